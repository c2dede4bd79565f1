"""Limbs whose elbows and knees turn no faster than a person's, and keep out of the ground."""

import cython
import numpy as np

from ...basics.arrays import Floats
from .limbs import Limbs
from .skeleton import Pose

if not cython.compiled:
    from math import sqrt

    from ...basics.scalars import clamp, square
    from ...basics.vectors import TINY, UP, Index, Vec, float_at, int_at, put_vec, vec_at
    from .limbs import joint_ahead, solve_limb

_FASTEST_RADIANS_PER_SECOND = 10.5


class SwivellingLimbs:
    def __init__(self, limbs: Limbs, step: Floats) -> None:
        self.limbs = limbs
        self.most = _FASTEST_RADIANS_PER_SECOND * step
        self.outward = np.zeros((len(step), 2, 3))  # The way that each knee or elbow last pointed.


def turn_toward(way: Vec, wanted: Vec, most: float) -> Vec:
    """The unit vector `way`, turned toward the unit vector `wanted` by at most about `most` radians.

    From a `way` of zero it is there at once.
    """
    return (way + (wanted - way).limited(most)).unit()


def swivel(
    pair: SwivellingLimbs, pose: Pose, row: Index, side: Index, target: Vec, pole: Vec, lowest: float, soft_from: float
) -> None:
    """`solve_limb`, with the knee or elbow swung up about its limb as far as keeps it above `lowest`."""
    limbs, position = pair.limbs, pose.position
    upper = int_at(limbs.upper, side)
    root, middle, end = vec_at(position, row, upper), vec_at(position, row, upper + 1), vec_at(position, row, upper + 2)
    first, second, along = (middle - root).length(), (end - middle).length(), (target - root).unit()
    distance = clamp((target - root).length(), 0.2 * float_at(limbs.span, row, side), 0.99 * (first + second))
    ahead = joint_ahead(first, second, distance)
    out = sqrt(max(square(first) - square(ahead), TINY))
    outward = turn_toward(vec_at(pair.outward, row, side), pole.reject(along).unit(), float_at(pair.most, row))
    outward, upward = outward.reject(along).unit(), UP.reject(along).unit()
    needed = (lowest - root.z - ahead * along.z) / max(out * upward.z, TINY)
    rise = clamp(outward.dot(upward), clamp(needed, -1.0, 0.9), 1.0)
    outward = outward.reject(upward).unit() * sqrt(1 - square(rise)) + upward * rise
    put_vec(outward, pair.outward, row, side)
    solve_limb(limbs, pose, row, side, target, outward, soft_from)
