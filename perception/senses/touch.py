"""Touch: sensors along the bones, which report where and when the world found a contact."""

import cython
import numpy as np

from ...basics.arrays import Ints
from ...basics.clock import THOUGHT
from ...basics.noise import name_key
from .percepts import DelayLine, Percepts, Sense, thoughts_in
from .pipeline import PASSED, Pipeline
from .sensor import Sensor, Tuning, gather
from .settings import TouchSettings
from .truth import Touches, Truth

if not cython.compiled:
    from math import exp

    from ...basics.matrices import scaled
    from ...basics.noise import Key, address, normal_at
    from ...basics.scalars import square
    from ...basics.vectors import IDENTITY, Index, bool_at, float_at, int_at, put, put_mat, put_vec, vec_at
    from .sensor import half_size_of, noise_at

_POSITION_ERROR_METRES = 0.02
_SIZE_ERROR_SHARE = 0.03
_TOUCH = name_key("touch")
_FELT_SIZE = name_key("felt size")


class Touch:
    def __init__(self, settings: TouchSettings, pipeline: Pipeline, keys: Ints, hand_parts: Index) -> None:
        """The first `hand_parts` of a body's parts are those of its hands."""
        self._whole_body, self._hand_parts = settings.touch_sensors == "body", hand_parts
        self._delay = thoughts_in(settings.touch_delay)
        self._pipeline = pipeline
        self._keys = keys

    def sense(
        self, thought: Index, head: Sensor, ticks: list[Touches], truth: Truth, tuning: Tuning, line: DelayLine
    ) -> None:
        """Report the first contact of each pair in the ticks since the last thought."""
        signal, first = np.zeros(self._keys.shape, bool), np.empty((*self._keys.shape, 2), int)
        for tick in range(len(ticks)):
            touches = ticks[tick]
            for contact in range(len(touches.agent)):
                agent, stimulus = int_at(touches.agent, contact), int_at(touches.stimulus, contact)
                has_sensor = bool_at(self._whole_body, agent) or int_at(touches.part, contact) < self._hand_parts
                if has_sensor and not bool_at(signal, agent, stimulus):
                    put(True, signal, agent, stimulus)
                    put(tick, first, agent, stimulus, 0)
                    put(contact, first, agent, stimulus, 1)
        agents, stimuli = (self._pipeline.run(gather(Sense.TOUCH, head, signal, truth, tuning)) == PASSED).nonzero()
        percepts = Percepts.blank(Sense.TOUCH, agents, stimuli, thought * THOUGHT)
        for row in range(len(agents)):
            agent, stimulus = int_at(agents, row), int_at(stimuli, row)
            tick, contact = int_at(first, agent, stimulus, 0), int_at(first, agent, stimulus, 1)
            self._report(thought, ticks[tick], contact, truth, percepts, row)
        line.send(percepts, thought + self._delay[agents])

    def _report(
        self, thought: Index, touches: Touches, contact: Index, truth: Truth, percepts: Percepts, row: Index
    ) -> None:
        agent, stimulus = int_at(percepts.agent, row), int_at(percepts.stimulus, row)
        key: Key = self._keys.item(agent, stimulus)
        slip = noise_at(address(key, _TOUCH, thought), 3) * _POSITION_ERROR_METRES
        misjudged = exp(_SIZE_ERROR_SHARE * normal_at(address(key, _FELT_SIZE, thought), 0, 1))
        put(min(float_at(touches.time, contact), float_at(percepts.time, row)), percepts.time, row)
        put_vec(vec_at(touches.centre, contact) + slip, percepts.position, row)
        put_mat(scaled(IDENTITY, square(_POSITION_ERROR_METRES)), percepts.covariance, row)
        put_vec(half_size_of(truth, agent, stimulus) * misjudged, percepts.half_size, row)
        for hand in range(2):
            put(int_at(truth.held, agent, hand) == stimulus, percepts.held, row, hand)
