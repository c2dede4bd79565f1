"""The location, rotation and scale that give a bone a pose, as nearly as those three can."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import FORWARD, IDENTITY, about, inverse
from ..rig.armature.frames import is_solid, rotation_of, sizes_of

_ROLL_ROUNDS = 4


@dataclass(frozen=True)
class Transforms:
    """Of several bones, or without the first axis, of one."""

    location: Floats  # (bones, frames, 3)
    rotation: Floats  # (bones, frames, 3, 3)
    scale: Floats  # (bones, frames, 3)

    @classmethod
    def of(cls, matrices: Floats, signs: Floats) -> "Transforms":
        """A matrix does not tell which of its axes are mirrored, so `signs` (bones, frames, 3) does."""
        axes = matrices[..., :3, :3] * signs[..., None, :]
        rotation, solid = on_each_frame(rotation_of, axes), is_solid(axes)
        for bone in np.flatnonzero(~solid.all(axis=1)):
            rotation[bone] = filled(rotation[bone], solid[bone], IDENTITY)
        return cls(matrices[..., :3, 3].copy(), rotation, sizes_of(axes) * signs)

    @property
    def matrices(self) -> Floats:
        matrices = np.zeros((*self.location.shape[:-1], 4, 4))
        matrices[..., :3, :3] = self.rotation * self.scale[..., None, :]
        matrices[..., :3, 3], matrices[..., 3, 3] = self.location, 1.0
        return matrices


def on_each_frame(function: Callable[[Floats], Floats], matrices: Floats) -> Floats:
    """Of (bones, frames, n, n). Many bones never move, and then one frame serves for all."""
    moving = (matrices != matrices[:, :1]).any(axis=(1, 2, 3))
    if moving.all():
        return function(matrices)
    found = function(matrices[:, :1]).repeat(matrices.shape[1], axis=1)
    if moving.any():
        found[moving] = function(matrices[moving])
    return found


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
