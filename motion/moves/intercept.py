"""Where and when to meet a thing: the most comfortable point of its forecast path that the body can get to in time.

The constants are in the body's own units.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import TINY, clamp, dot, length

# The times ahead at which it considers meeting the thing.
AHEAD = 0.06 + np.linspace(0.0, 1.0, 25) ** 1.3 * 1.6
_HALVES = np.maximum(1 - np.abs(np.arange(2 * len(AHEAD) - 1)[:, None] / 2 - np.arange(len(AHEAD))), 0.0)
# From between the shoulders, in arm's lengths.
_SWEET_SPOT = np.array([0.0, 0.65, -0.25])
_NEAREST_CATCH = 0.4

# Costs are in arm's lengths from the sweet spot.
_COST_PER_TIME_LATE = 20.0
_COST_PER_TIME_WAITED = 0.25
_COST_PER_RISING_SPEED = 0.25
_COST_PER_ARM_REPLANNED = 0.3
_COST_PER_ARM_OUT_OF_REACH = 6.0
_COST_PER_ARM_TOO_NEAR = 2.0
_COST_PER_ARM_STEPPED = 0.4
_COST_PER_ARM_JUMPED = 2.0

_CHASED_SHARE = 0.7  # Of the way that the thing flies.
_HAND_DELAY = 0.1
_HAND_SPEED = 4.5
_STEP_DELAY = 0.1
_STEP_ACCELERATION = 6.0
_TOP_SPEED = 3.6
_LOWEST_CATCH = 0.12
_HIGHEST_JUMP = 0.4
_CROUCHING_REACH = 0.65


@dataclass(frozen=True)
class Workspace:
    """In the body's own units, from between its shoulders and in the way that it faces. Arrays are (A, 1)."""

    arm: Floats  # Shoulder to palm.
    shoulder: Floats
    lean: Floats  # What the torso can add to the arm.
    height: Floats  # Of the shoulders.
    steps: Bools


@dataclass(frozen=True)
class Choice:
    point: Floats  # (A, 3)
    ahead: Floats  # (A,)
    velocity: Floats  # (A, 3)
    excess: Floats  # (A,) How far out of reach it is, wherever the feet go.
    late: Floats  # (A,) By how long they would get there too late.


def running_time(way: Floats) -> Floats:
    """To get that far from a stand, in the body's own units."""
    return _STEP_DELAY + np.sqrt(2 * way / _STEP_ACCELERATION) + way**2 / (_TOP_SPEED * (way + 3))


def choose_intercept(path: Floats, ahead: Floats, space: Workspace, planned: Floats) -> Choice:
    """`path` (A, H, 3) holds the thing at the times `ahead` (A, H); `planned` (A, 3) is the last choice, or NaN."""
    ahead, path = ahead @ _HALVES.T, _HALVES @ path
    arm, step, sweet = space.arm, np.diff(ahead), space.arm[..., None] * _SWEET_SPOT
    start, stride = path[:, :-1], np.diff(path, axis=1)
    # A fast ball can cross the whole workspace between two samples.
    share = clamp(dot(sweet - start, stride) / np.maximum(dot(stride, stride), TINY), 0.0, 1.0)
    point, time, velocity = start + stride * share[..., None], ahead[:, :-1] + step * share, stride / step[..., None]
    x, y, z = point[..., 0], point[..., 1], point[..., 2]

    level = np.hypot(np.maximum(np.abs(x) - space.shoulder, 0.0), y)
    behind, longest = np.maximum(-0.15 * arm - y, 0.0), arm + space.lean
    rooted = np.maximum(np.hypot(level, z) - longest, behind)
    within = np.sqrt(
        np.maximum(longest**2 - clamp(z, -np.sqrt(np.abs(longest**2 - _CROUCHING_REACH**2)), 0.95 * arm) ** 2, 0.04)
    )
    way = np.maximum(np.maximum(level - within, behind), 0.0) * space.steps
    excess = np.where(space.steps, np.maximum(z - arm - _HIGHEST_JUMP, _LOWEST_CATCH - space.height - z), rooted)
    # It does not run further than the thing flies, which keeps it from charging at whoever is about to throw.
    excess = np.maximum(excess, way - _CHASED_SHARE * length((point - path[:, :1])[..., :2]) - arm)
    late = np.maximum(running_time(way) - time, 0.0) * (way > 0)

    offset = point - sweet
    cost = np.hypot(length(offset[..., :2]) * np.where(space.steps, _COST_PER_ARM_STEPPED, 1.0), offset[..., 2])
    cost += _COST_PER_ARM_OUT_OF_REACH * np.maximum(excess, 0.0) + _COST_PER_ARM_JUMPED * np.maximum(z - 0.9 * arm, 0.0)
    cost += (
        _COST_PER_ARM_TOO_NEAR
        * np.maximum(_NEAREST_CATCH * arm - y, 0.0)
        * (np.abs(x) < arm / 2)
        * np.minimum(1.0, 0.3 / time)
    )
    cost += _COST_PER_ARM_REPLANNED * np.fmax(length(point - planned[:, None]), 0.0)
    hands_late = np.maximum(_HAND_DELAY + np.minimum(length(offset), arm) / _HAND_SPEED - time, 0.0)
    hands_late *= np.isnan(planned[:, :1])
    cost = (
        cost / arm
        + _COST_PER_TIME_LATE * (late + hands_late)
        + _COST_PER_TIME_WAITED * time
        + _COST_PER_RISING_SPEED * np.maximum(velocity[..., 2], 0.0)
    )
    best = np.arange(len(point)), cost.argmin(axis=1)
    return Choice(point[best], time[best], velocity[best], excess[best], late[best])
