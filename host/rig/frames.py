"""Rotations out of matrices that may be scaled, sheared or mirrored, taken the way Blender's constraints take them."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import cross, dot, length, reject, unit

# An axis that is shorter than this has been scaled away, and has no direction.
_COLLAPSED = 1e-6


def rotation_of(matrix: Floats) -> Floats:
    """(..., 3, 3) from (..., 3 or 4, 3 or 4). The y axis is kept; a mirror counts as a scale of -1 on every axis."""
    y = unit(matrix[..., :3, 1])
    x, z = unit(reject(matrix[..., :3, 0], y)), unit(reject(matrix[..., :3, 2], y))
    between, across = unit(x + z), unit(x - z)
    x, z = (between + across) / np.sqrt(2), (between - across) / np.sqrt(2)
    return np.stack([x, y, z], axis=-1) * np.copysign(1.0, dot(cross(x, y), z))[..., None, None]


def sizes_of(matrices: Floats) -> Floats:
    """(..., 3) The length of each axis."""
    return length(matrices[..., :3, :3].swapaxes(-1, -2))


def is_solid(matrices: Floats) -> Bools:
    """False where something has been scaled to nothing, as when a character pops in."""
    return sizes_of(matrices).min(axis=-1) > _COLLAPSED


def as_matrices(columns: Floats) -> Floats:
    """(..., 4, 4) from the (..., 16) that `foreach_get` gives."""
    return columns.reshape(*columns.shape[:-1], 4, 4).swapaxes(-1, -2).astype(float)
