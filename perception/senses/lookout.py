"""Where a hidden object should come back into view: the first point of its forecast path that nothing covers.

This looks at the scenery, as anyone may, and never at the object.
"""

from collections.abc import Callable

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import THOUGHT
from ..attention.focus import Focus
from ..memory.beliefs import OUT_OF_SIGHT
from ..prediction.forecast import Forecast
from .truth import Blocked

_THOUGHTS_BETWEEN_LOOKS = 12
_AHEAD = np.linspace(0.0, 1.5, 16)


class Lookout:
    def __init__(self, agents: int) -> None:
        self.expected = np.full((agents, 3), np.nan)
        self._stimulus: Ints = np.full(agents, -1)

    def update(
        self, thought: int, eye: Floats, focus: Focus, forecast: Callable[[Ints, Floats], Forecast], blocked: Blocked
    ) -> None:
        hidden = focus.moving & (focus.age > OUT_OF_SIGHT)
        self.expected[~hidden | (focus.stimulus != self._stimulus)] = np.nan
        self._stimulus = focus.stimulus
        if thought % _THOUGHTS_BETWEEN_LOOKS or not hidden.any():
            return
        agents, points = np.flatnonzero(hidden), len(_AHEAD)
        path = forecast(agents, np.tile(thought * THOUGHT + _AHEAD, (len(agents), 1))).position
        viewer = agents.repeat(points)
        covered = blocked(eye[viewer], path.reshape(-1, 3), viewer, focus.stimulus[viewer]).reshape(-1, points)
        emerges = covered[:, 0] & ~covered.all(axis=1)
        self.expected[agents] = np.where(emerges[:, None], path[np.arange(len(agents)), covered.argmin(axis=1)], np.nan)
