"""What stands in the way and is on no map: people who are not moving, and things that are only believed in."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import length

_ANKLE_SHARE = 0.03  # Of its height: what is lower is trodden on.


@dataclass(frozen=True)
class Obstacles:
    """Boxes along the world's axes, with rounded corners. In metres."""

    low: Floats  # (n, 3)
    high: Floats
    radius: Floats  # (n,) Added all round, over the ground.
    is_person: Bools  # (n,) It may yet move, so a way through it is still a way.

    @classmethod
    def people(cls, feet: Floats, radius: Floats, height: Floats, lean: Floats | None = None) -> "Obstacles":
        """One with a `lean` (n, 2) is also at the end of that."""
        if lean is not None and (leans := lean.any(axis=1)).any():
            feet = np.vstack([feet, (feet + np.column_stack([lean, np.zeros(len(lean))]))[leans]])
            radius, height = np.append(radius, radius[leans]), np.append(height, height[leans])
        return cls(feet, feet + np.outer(height, (0.0, 0.0, 1.0)), radius, np.ones(len(feet), bool))

    @classmethod
    def boxes(cls, low: Floats, high: Floats) -> "Obstacles":
        return cls(low, high, np.zeros(len(low)), np.zeros(len(low), bool))

    def room(self, points: Floats, height: float, least: float = 0.0) -> Floats:
        """(m,) From a body of that height, with its feet at each point (m, 3), to the nearest; or inf."""
        return self.gaps(points, height, least).min(axis=1, initial=np.inf)

    def gaps(self, points: Floats, height: float, least: float = 0.0) -> Floats:
        """(m, n) The same to each."""
        place, level = points[:, None, :2], points[:, 2:]
        gap = length(np.maximum(np.maximum(self.low[:, :2] - place, place - self.high[:, :2]), 0.0)) - self.radius
        is_level = (self.high[:, 2] > level + _ANKLE_SHARE * height) & (self.low[:, 2] < level + height)
        return np.where(is_level, np.maximum(gap, least), np.inf)
