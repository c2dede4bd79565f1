"""Where a hidden object should come back into view: the first point of its forecast path that nothing covers.

Only scenery that is in its view and its range counts as cover, and the object itself is never looked at.
"""

from collections.abc import Callable

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.clock import THOUGHT
from ..basics.geometry import limit_length
from ..perception.attention.focus import Focus
from ..perception.memory.beliefs import OUT_OF_SIGHT_SECONDS
from ..perception.prediction.forecast import Forecast
from ..perception.senses.sensor import Sensor
from ..perception.senses.settings import VisionSettings
from ..perception.senses.truth import Blocked
from .sight import facing

_THOUGHTS_BETWEEN_LOOKS = 12
_AHEAD = np.linspace(0.0, 1.5, 16)


class Lookout:
    def __init__(self, settings: VisionSettings) -> None:
        self._settings, agents = settings, len(settings.vision_range)
        self.expected = np.full((agents, 3), np.nan)
        self._stimulus: Ints = np.full(agents, -1)

    def update(
        self,
        thought: int,
        eye: Sensor,
        range_share: Floats,
        focus: Focus,
        forecast: Callable[[Ints, Floats], Forecast],
        blocked: Blocked,
    ) -> None:
        hidden = focus.moving & (focus.age > OUT_OF_SIGHT_SECONDS)
        self.expected[~hidden | (focus.stimulus != self._stimulus)] = np.nan
        self._stimulus = focus.stimulus
        if thought % _THOUGHTS_BETWEEN_LOOKS or not hidden.any():
            return
        agents, points = np.flatnonzero(hidden), len(_AHEAD)
        path = forecast(agents, np.tile(thought * THOUGHT + _AHEAD, (len(agents), 1))).position
        viewer = agents.repeat(points)
        reach = (self._settings.vision_range * range_share)[agents, None]
        rays = limit_length(path - eye.position[agents, None], reach).reshape(-1, 3)
        start = eye.position[viewer]
        covered = blocked(start, start + rays, viewer, focus.stimulus[viewer]).reshape(-1, points)
        covered &= facing(self._settings, eye, viewer, path.reshape(-1, 3)).reshape(-1, points)
        emerges = covered[:, 0] & ~covered.all(axis=1)
        self.expected[agents] = np.where(emerges[:, None], path[np.arange(len(agents)), covered.argmin(axis=1)], np.nan)
