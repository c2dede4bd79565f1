"""Where and when to meet an object: the most comfortable point of its forecast path that a hand can get to in time."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import FORWARD, TINY, clamp, dot, length, smoothstep

SHORTEST_MOVE = 0.1
# Costs, in arm's lengths: per second too late, per second of waiting, and per arm's length that the plan shifts.
_LATENESS, _WAITING, _FICKLENESS = 20.0, 0.25, 0.3
_OUT_OF_REACH = 6.0
# Per arm's length by which a point is nearer to the body than the hands can work.
_CRAMPED = 3.0
# In arm's lengths: how near to the chest the palms come, and how far beyond the shoulders that holds.
_NEAREST, _ELBOW_ROOM = 0.33, 0.45
# What stays slower than this share of the hand's speed is followed, this far ahead, at this cost per second off that.
_QUICK, _FOLLOWING_LEAD, _FOLLOWING = 0.4, 0.25, 4.0
# People let a toss come down to them: the cost per m/s at which the object rises.
_RISING = 0.25


@dataclass(frozen=True)
class Workspace:
    """All in the chest's frame, as the character's own animation carries it."""

    shoulders: Floats  # (A, 2, 3)
    arm: Floats  # (A,) Shoulder to palm.
    lean: Floats  # (A,) What the torso can add to that.
    speed: Floats  # (A,)
    allowed: Bools  # (A, 2) Hands that may be used.

    def place(self, offset: Floats | tuple[float, float, float]) -> Floats:
        """(A, 1 or 2, 3) The points at `offset`, in arm's lengths, from between the shoulders."""
        return (self.shoulders[:, :1] + self.shoulders[:, 1:]) / 2 + self.arm[:, None, None] * np.asarray(offset)

    def nearest(self, point: Floats, to: Floats) -> Floats:
        """(A, H) From points (A, H, 3) to the nearer of a pair (A, 2, 3), on a side that may be used."""
        distance = np.where(self.allowed[..., None], length(point[:, None] - to[:, :, None]), np.inf)
        return np.minimum(distance[:, 0], distance[:, 1])

    def excess(self, point: Floats) -> Floats:
        """(A, H) How far points (A, H, 3) lie beyond reach, or behind the back."""
        behind = self.shoulders[:, :1, 1] - 0.15 * self.arm[:, None] - point[..., 1]
        return np.maximum(self.nearest(point, self.shoulders) - (self.arm + self.lean)[:, None], behind)

    def clearance(self, point: Floats) -> Floats:
        """(..., A, H) How far forward points (..., A, H, 3) must go to leave room for trunk, face and elbows."""
        x, y, z = np.moveaxis((point - self.place((0.0, 0.0, 0.0))) / self.arm[:, None, None], -1, 0)
        half_width = (self.shoulders[:, 1, :1] - self.shoulders[:, 0, :1]) / (2 * self.arm[:, None])
        before_body = smoothstep((half_width + _ELBOW_ROOM - np.abs(x)) / 0.25) * smoothstep(3.0 - 4 * z)
        return np.maximum(before_body * (_NEAREST - y), 0.0) * self.arm[:, None]


@dataclass(frozen=True)
class Interception:
    point: Floats  # (A, 3)
    ahead: Floats  # (A,) Seconds from now.
    velocity: Floats  # (A, 3)
    excess: Floats  # (A,) Positive when it is out of reach.
    quick: Bools  # (A,) It is to be met, and not followed.


@cache
def _halving(count: int) -> Floats:
    """The matrix that puts a sample midway between every two of `count`."""
    return np.maximum(1 - np.abs(np.arange(2 * count - 1)[:, None] / 2 - np.arange(count)), 0.0)


def intercept(ahead: Floats, path: Floats, space: Workspace, palms: Floats, planned: Floats) -> Interception:
    """`path` (A, H, 3) holds the object at the times `ahead` (H,); `planned` (A, 3) is the last choice, or NaN."""
    halves = _halving(len(ahead))
    ahead, path = halves @ ahead, halves @ path
    sweet, arm, step = space.place((0.0, 0.65, -0.2)), space.arm[:, None], ahead[1:] - ahead[:-1]
    start, stride = path[:, :-1], path[:, 1:] - path[:, :-1]
    # A fast ball can cross the whole workspace between two samples.
    share = clamp(dot(sweet - start, stride) / np.maximum(dot(stride, stride), TINY), 0.0, 1.0)
    point, time, velocity = start + stride * share[..., None], ahead[:-1] + step * share, stride / step[:, None]
    way = space.nearest(point, palms)
    late = np.maximum(SHORTEST_MOVE * np.minimum(4 * way / arm, 1.0) + way / space.speed[:, None] - time, 0.0)
    excess = space.excess(point)
    shift = np.fmax(length(point - planned[:, None]), 0.0)
    cost = (length(point - sweet) + _OUT_OF_REACH * np.maximum(excess, 0.0) + _FICKLENESS * shift) / arm
    cost += _CRAMPED * space.clearance(point - 0.15 * arm[..., None] * FORWARD) / arm
    cost += _LATENESS * late + _WAITING * time + _RISING * np.maximum(velocity[..., 2], 0.0)
    quick = length(velocity[:, : velocity.shape[1] // 2]).max(axis=1) > _QUICK * space.speed
    cost += _FOLLOWING * np.abs(time - _FOLLOWING_LEAD) * ~quick[:, None]
    best = np.arange(len(point)), cost.argmin(axis=1)
    return Interception(point[best], time[best], velocity[best], excess[best], quick)
