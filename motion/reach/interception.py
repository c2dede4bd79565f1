"""Where and when to meet an object: the most comfortable point of its forecast path that a hand can get to in time."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import TINY, clamp, dot, length
from ...perception.prediction.forecast import Forecast

SHORTEST_MOVE = 0.1
# Costs, in arm's lengths: per second too late, per second of waiting, and per arm's length that the plan shifts.
_LATENESS, _WAITING, _FICKLENESS = 8.0, 0.25, 0.3
_OUT_OF_REACH = 6.0


@dataclass(frozen=True)
class Workspace:
    """All in the chest's frame, as the character's own animation carries it."""

    shoulders: Floats  # (A, 2, 3)
    arm: Floats  # (A,) Shoulder to palm.
    lean: Floats  # (A,) What the torso can add to that.
    speed: Floats  # (A,)
    allowed: Bools  # (A, 2) Hands that may be used.

    @property
    def sweet_spot(self) -> Floats:
        return self.shoulders.mean(axis=1) + self.arm[:, None] * np.array([0.0, 0.6, -0.15])

    def excess(self, point: Floats) -> Floats:
        """(A, H) How far points (A, H, 3) lie beyond reach, or behind the back."""
        distance = np.where(self.allowed[:, None], length(point[:, :, None] - self.shoulders[:, None]), np.inf).min(
            axis=-1
        )
        behind = self.shoulders[:, :1, 1] - 0.15 * self.arm[:, None] - point[..., 1]
        return np.maximum(distance - (self.arm + self.lean)[:, None], behind)


@dataclass(frozen=True)
class Interception:
    point: Floats  # (A, 3)
    time: Floats  # (A,)
    velocity: Floats  # (A, 3)
    excess: Floats  # (A,) Positive when it is out of reach.


def intercept(now: float, path: Forecast, space: Workspace, palms: Floats, planned: Floats) -> Interception:
    """`path` and `palms` (A, 2, 3) are in the chest's frame; `planned` (A, 3) is the last choice, or NaN."""
    sweet, arm = space.sweet_spot[:, None], space.arm[:, None]
    start, stride = path.position[:, :-1], np.diff(path.position, axis=1)
    # A fast ball can cross the whole workspace between two samples.
    share = clamp(dot(sweet - start, stride) / np.maximum(dot(stride, stride), TINY), 0.0, 1.0)
    point, time = start + stride * share[..., None], path.time[:, :-1] + np.diff(path.time, axis=1) * share
    way = np.where(space.allowed[:, None], length(point[:, :, None] - palms[:, None]), np.inf).min(axis=-1)
    late = np.maximum(SHORTEST_MOVE * np.minimum(4 * way / arm, 1.0) + way / space.speed[:, None] - (time - now), 0.0)
    excess = space.excess(point)
    shift = np.nan_to_num(length(point - planned[:, None]))
    cost = (length(point - sweet) + _OUT_OF_REACH * np.maximum(excess, 0.0) + _FICKLENESS * shift) / arm
    best = np.arange(len(point)), (cost + _LATENESS * late + _WAITING * (time - now)).argmin(axis=1)
    return Interception(point[best], time[best], path.velocity[best], excess[best])
