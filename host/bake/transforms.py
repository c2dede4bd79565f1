"""The location, rotation and scale that give a bone a pose, as nearly as those three can."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import FORWARD, IDENTITY, about, inverse
from ..rig.frames import is_solid, rotation_of, sizes_of

_ROLL_ROUNDS = 4


@dataclass(frozen=True)
class Transforms:
    location: Floats  # (frames, 3)
    rotation: Floats  # (frames, 3, 3)
    scale: Floats  # (frames, 3)

    @classmethod
    def of(cls, matrices: Floats, signs: Floats) -> "Transforms":
        """A matrix does not tell which of its axes are mirrored, so `signs` (frames, 3) does."""
        axes = matrices[:, :3, :3] * signs[:, None]
        # Most bones have no animation of their own, and then one frame serves for all.
        distinct = axes[:1] if (axes == axes[0]).all() else axes
        rotation = filled(rotation_of(distinct), is_solid(distinct), IDENTITY)
        return cls(matrices[:, :3, 3], np.broadcast_to(rotation, axes.shape), sizes_of(distinct) * signs)

    @classmethod
    def of_each(cls, matrices: Floats, signs: Floats) -> list["Transforms"]:
        """For several bones (bones, frames, 4, 4) at once."""
        if not is_solid(matrices).all():
            return list(map(cls.of, matrices, signs))
        axes = matrices[..., :3, :3] * signs[..., None, :]
        moving = (axes != axes[:, :1]).any(axis=(1, 2, 3))
        rotation = np.repeat(rotation_of(axes[:, :1]), axes.shape[1], axis=1)
        rotation[moving] = rotation_of(axes[moving])
        return list(map(cls, matrices[..., :3, 3], rotation, sizes_of(axes) * signs))

    @property
    def matrices(self) -> Floats:
        matrices = np.tile(np.eye(4), (len(self.location), 1, 1))
        matrices[:, :3, :3], matrices[:, :3, 3] = self.rotation * self.scale[:, None], self.location
        return matrices


def filled(values: Floats, known: Bools, fallback: Floats) -> Floats:
    """A row that is not known takes the next that is, or else the last. If none is, they take `fallback`."""
    if known.all():
        return values
    rows: Ints = np.flatnonzero(known)
    if not len(rows):
        return np.broadcast_to(fallback, values.shape)
    return values[rows[np.minimum(np.searchsorted(rows, np.arange(len(known))), len(rows) - 1)]]


def under_shear(space: Floats, pose: Floats, start: Transforms) -> Transforms:
    """For a bone whose parent is unevenly scaled, so that turning it shears it. `start` already aims its length.

    No channel can undo the shear. The result has the roll of `pose`, and the lengths of its axes.
    """
    rotation, signs = start.rotation, np.copysign(1.0, start.scale)
    wanted, axes = inverse(rotation_of(pose)), space[:, :3, :3]
    for _ in range(_ROLL_ROUNDS):
        left = wanted @ rotation_of(axes @ rotation * signs[:, None])
        rotation = rotation @ about(FORWARD, -np.arctan2(left[:, 0, 2], left[:, 0, 0]))
    return Transforms(start.location, rotation, signs * sizes_of(pose) / sizes_of(axes @ rotation))
