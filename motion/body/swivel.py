"""Limbs whose elbows and knees turn no faster than a person's, and keep out of the ground."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import TINY, UP, clamp, dot, length, limit_length, reject, unit
from .limbs import Limbs
from .skeleton import Pose

_FASTEST_RADIANS_PER_SECOND = 10.5


def turn_toward(way: Floats | None, wanted: Floats, most: Floats) -> Floats:
    """The unit vector `way`, turned toward the unit vector `wanted` by at most about `most` radians."""
    return wanted if way is None else unit(way + limit_length(wanted - way, most))


class SwivellingLimbs:
    def __init__(self, limbs: Limbs, step: Floats) -> None:
        self._limbs = limbs
        self._most = _FASTEST_RADIANS_PER_SECOND * step[:, None]
        self._outward: Floats | None = None

    def solve(self, pose: Pose, target: Floats, pole: Floats, lowest: Floats, soft_from: Floats | float) -> None:
        """`Limbs.solve`, with each knee or elbow swung up about its limb as far as keeps it above `lowest`."""
        limbs = self._limbs
        root = pose.position[:, limbs.upper]
        first = length(pose.position[:, limbs.lower] - root)
        second = length(pose.position[:, limbs.end] - pose.position[:, limbs.lower])
        along = unit(target - root)
        distance = clamp(length(target - root), 0.2 * limbs.span, 0.99 * (first + second))
        ahead = (first**2 - second**2 + distance**2) / (2 * distance)
        out = np.sqrt(np.maximum(first**2 - ahead**2, TINY))
        outward = unit(reject(turn_toward(self._outward, unit(reject(pole, along)), self._most), along))
        upward = unit(reject(UP, along))
        needed = (lowest - root[..., 2] - ahead * along[..., 2]) / np.maximum(out * upward[..., 2], TINY)
        rise = clamp(dot(outward, upward), clamp(needed, -1.0, 0.9), 1.0)[..., None]
        self._outward = unit(reject(outward, upward)) * np.sqrt(1 - rise**2) + upward * rise
        limbs.solve(pose, target, self._outward, soft_from)
