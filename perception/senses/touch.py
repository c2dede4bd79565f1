"""Touch: sensors along the bones, which report where and when the world found a contact."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Ints, select
from ...basics.clock import THOUGHT
from ...basics.geometry import IDENTITY, length
from .percepts import DelayLine, Percepts, Sense, thoughts_in
from .pipeline import PASSED, Pipeline
from .sensor import Sensor, Tuning, gather
from .settings import TouchSettings
from .truth import Touches, Truth

_POSITION_ERROR_METRES = 0.02
_SIZE_ERROR_SHARE = 0.03


class Touch:
    def __init__(self, settings: TouchSettings, pipeline: Pipeline, keys: Ints) -> None:
        self._whole_body = settings.touch_sensors == "body"
        self._delay = thoughts_in(settings.touch_delay)
        self._pipeline = pipeline
        self._keys = keys

    def sense(
        self,
        thought: int,
        head: Sensor,
        touches: Touches,
        on_hand: Bools,
        truth: Truth,
        tuning: Tuning,
        line: DelayLine,
    ) -> None:
        """Report the contacts since the last thought; `on_hand` (n,) marks those on a hand."""
        touches = select(touches, on_hand | self._whole_body[touches.agent])
        signal = np.zeros(self._keys.shape, bool)
        signal[touches.agent, touches.stimulus] = True
        passed = self._pipeline.run(gather(Sense.TOUCH, head, signal, truth, tuning)) == PASSED
        first = np.unique(touches.agent * signal.shape[1] + touches.stimulus, return_index=True)[1]
        felt = select(touches, first[passed[touches.agent[first], touches.stimulus[first]]])
        keys = self._keys[felt.agent, felt.stimulus]
        misjudged = np.exp(_SIZE_ERROR_SHARE * noise.normal(keys, "felt size", thought))
        percepts = Percepts.blank(Sense.TOUCH, felt.agent, felt.stimulus, np.minimum(felt.time, thought * THOUGHT))
        percepts.position[:] = felt.centre + _POSITION_ERROR_METRES * noise.normal(keys, "touch", thought, 3)
        percepts.covariance[:] = _POSITION_ERROR_METRES**2 * IDENTITY
        percepts.half_size[:] = length(truth.axes[felt.agent, felt.stimulus]) * misjudged
        percepts.held[:] = truth.held[felt.agent] == felt.stimulus[:, None]
        line.send(percepts, thought + self._delay[felt.agent])
