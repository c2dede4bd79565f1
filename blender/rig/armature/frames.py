"""Rotations out of matrices that may be scaled, sheared or mirrored, taken the way Blender's constraints take them."""

import numpy as np

from ....basics.arrays import Bools, Floats
from ....basics.geometry import TINY

# An axis that is shorter than this has been scaled away, and has no direction.
_COLLAPSED = 1e-6
_NEXT_AXIS = np.array([1, 2, 0])
_PREVIOUS_AXIS = np.array([2, 0, 1])


def rotation_of(matrix: Floats) -> Floats:
    """(..., 3, 3) from (..., 3 or 4, 3 or 4). The y axis is kept; a mirror counts as a scale of -1 on every axis."""
    # With the batch last, NumPy's inner loops are long.
    axes = np.ascontiguousarray(matrix[..., :3, :3].reshape(-1, 3, 3).T, float)
    y = _unit(axes[1:2])
    x, z = _unit(axes[::2] - (axes[::2] * y).sum(axis=1, keepdims=True) * y)
    between, across = _unit(np.array([x + z, x - z])) / np.sqrt(2)
    rotation = np.array([between + across, y[0], between - across])
    x, y, z = rotation
    rotation *= np.copysign(
        1.0, ((x[_NEXT_AXIS] * y[_PREVIOUS_AXIS] - x[_PREVIOUS_AXIS] * y[_NEXT_AXIS]) * z).sum(axis=0)
    )
    return np.ascontiguousarray(rotation.T).reshape(*matrix.shape[:-2], 3, 3)


def _unit(axes: Floats) -> Floats:
    """Of (axes, 3, n)."""
    return axes / np.maximum(np.sqrt((axes * axes).sum(axis=1, keepdims=True)), TINY)


def sizes_of(matrices: Floats) -> Floats:
    """(..., 3) The length of each axis."""
    axes = matrices[..., :3, :3]
    return np.sqrt(np.einsum("...ij,...ij->...j", axes, axes, dtype=float))


def is_solid(matrices: Floats) -> Bools:
    """False where something has been scaled to nothing, as when a character pops in."""
    sized = sizes_of(matrices) > _COLLAPSED
    return sized[..., 0] & sized[..., 1] & sized[..., 2]


def as_matrices(columns: Floats) -> Floats:
    """(..., 4, 4) from the (..., 16) that `foreach_get` gives."""
    return columns.reshape(*columns.shape[:-1], 4, 4).swapaxes(-1, -2).astype(float)
