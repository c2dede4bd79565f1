"""The sound of an animated stimulus hitting a mesh. A bend in its path is silent unless a surface is there."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import length
from .occluders import Scenery

_SLOWEST = 0.5  # m/s toward the surface.
_LOUDNESS_AT_ONE_METRE_A_SECOND = 70.0
# Hand-keyed bounces stop short of the floor, or sink into it, by about this much.
_SLACK = 0.02
# It may speed up on its way down, so the frame of the contact can cover more ground than the one before.
_SPEEDING_UP = 1.25


class Impacts:
    def __init__(self, audible: Bools, fps: float) -> None:
        self._audible, self._fps = audible, fps
        self._path: list[Floats] = []
        self._sounded = np.zeros(len(audible), bool)

    def read(self, position: Floats, axes: Floats, scenery: Scenery) -> Floats:
        """(S,) Decibels of the impacts since the frame before, or -inf. Call it for every frame in order."""
        self._path = [*self._path[-2:], position]
        loudness = np.full(len(position), -np.inf)
        if len(self._path) == 3:
            incoming, outgoing = np.diff(self._path, axis=0)
            bent = length(outgoing - incoming) * self._fps > _SLOWEST / 2
            for row in np.flatnonzero(bent & self._audible & ~self._sounded).tolist():
                speed = self._closing_speed(row, incoming[row], outgoing[row], axes[row], scenery)
                if speed > _SLOWEST:
                    loudness[row] = _LOUDNESS_AT_ONE_METRE_A_SECOND + 20 * np.log10(speed)
        self._sounded = np.isfinite(loudness)
        return loudness

    def _closing_speed(self, row: int, incoming: Floats, outgoing: Floats, axes: Floats, scenery: Scenery) -> float:
        """The speed at which it met a surface between the last two frames, or 0."""
        before = self._path[1][row]
        reach = _SPEEDING_UP * float(length(incoming)) + float(length(axes.T).max()) + _SLACK
        fastest = 0.0
        for surface in scenery.nearest(before, reach, row):
            distance = float(length(before - surface))
            # A centre that is on the surface came from the side that it was moving away from.
            normal = (before - surface) / distance if distance > 1e-5 else -incoming / max(length(incoming), 1e-9)
            approach, retreat = -float(incoming @ normal), float(outgoing @ normal)
            gap = distance - float(length(normal @ axes))
            reached = max(gap, 0) + max(gap + retreat, 0) <= _SPEEDING_UP * approach + 2 * _SLACK
            stopped = retreat > -approach / 2
            if reached and stopped and gap <= _SPEEDING_UP * approach + _SLACK:
                fastest = max(fastest, approach * self._fps)
        return fastest
