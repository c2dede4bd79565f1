"""From the poses of a rig's bones to their channels, with each bone solved under its parent as that will be baked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Matrix

from ...basics.arrays import Bools, Floats, assign, select
from ..rig.armature.bones import Bones
from ..rig.armature.frames import is_solid
from .transforms import Transforms, filled, under_shear

# A smaller shear or stretch than this share is left unkeyed. It moves a wrist by under 0.3 mm.
_SLIGHT = 3e-4
_IDENTITY = np.eye(4)


class Solver:
    def __init__(self, obj: Any, bones: Bones, posed: dict[int, Floats], is_there: Bools) -> None:
        """`posed` holds (frames, 4, 4) in the armature's space, as played, for the bones to solve and their parents."""
        self._obj, self._bones, self._posed, self._is_there = obj, bones, posed, is_there
        self.sheared: list[str] = []

    def solve(
        self, indices: Sequence[int], poses: Floats, own: Transforms, moves: Sequence[bool], keeps_scale: Sequence[bool]
    ) -> tuple[Transforms, Bools]:
        """The channels of those bones, parents first, and the frames on which each can be seen."""
        bones, poses, signs = self._bones, poses.copy(), np.copysign(1.0, own.scale)
        unmoved = np.broadcast_to(_IDENTITY, poses.shape[1:])
        above = np.array([self._posed.get(bones.parents[index], unmoved) for index in indices])
        shown = self._is_there & is_solid(above) & is_solid(poses)
        for at in np.flatnonzero(~shown.all(axis=1)):
            above[at], poses[at] = filled(above[at], shown[at], _IDENTITY), filled(poses[at], shown[at], _IDENTITY)
        baked, is_sheared = self._under(indices, above, poses, signs)

        # By bone: from its pose as played to its pose as baked, where the two differ.
        shifts: dict[int, Floats] = {}
        for at in np.flatnonzero(shown.any(axis=1)).tolist():
            index, alone = indices[at], slice(at, at + 1)
            shift = next((shifts[one] for one in bones.lineage(bones.parents[index]) if one in shifts), None)
            if shift is not None:
                above[at] = filled(shift @ above[at], shown[at], _IDENTITY)
                again, is_sheared[alone] = self._under(indices[alone], above[alone], poses[alone], signs[alone])
                assign(baked, alone, again)
            if is_sheared[at] and inherits_all(self._bone(index)):
                assign(baked, at, under_shear(above[at] @ bones.local_rests[index], poses[at], select(baked, at)))
                self.sheared.append(bones.names[index])
            if bones.connected[index] or not (moves[at] or shift is not None):
                baked.location[at] = own.location[at]
            if is_sheared[at] or shift is not None:
                shifts[index] = self._reached(index, above[at], select(baked, at).matrices) @ np.linalg.inv(poses[at])

        stretch = (np.abs(1 - own.scale / baked.scale) * shown[..., None]).max(axis=(1, 2))
        is_scaled = shown & ((stretch >= _SLIGHT) & ~np.array(keeps_scale))[:, None]
        baked.scale[~is_scaled] = own.scale[~is_scaled]
        unseen = np.flatnonzero(~shown.any(axis=1))
        assign(baked, unseen, select(own, unseen))
        return baked, shown

    def _under(self, indices: Sequence[int], above: Floats, poses: Floats, signs: Floats) -> tuple[Transforms, Bools]:
        """The channels that come nearest to `poses` under parents at `above`, and which bones they leave sheared."""
        local = np.linalg.solve(above @ self._bones.local_rests[indices, None], poses)
        for at, index in enumerate(indices):
            if not inherits_all(self._bone(index)):
                local[at] = _converted(self._bone(index), poses[at], above[at], to_local=True)
        baked = Transforms.of(local, signs)
        shear = np.abs(baked.rotation - local[..., :3, :3] / baked.scale[..., None, :])
        return baked, shear.max(axis=(1, 2, 3)) > _SLIGHT

    def _reached(self, index: int, above: Floats, basis: Floats) -> Floats:
        if inherits_all(bone := self._bone(index)):
            return above @ self._bones.local_rests[index] @ basis
        return _converted(bone, basis, above, to_local=False)

    def _bone(self, index: int) -> Any:
        return self._obj.data.bones[self._bones.names[index]]


def inherits_all(bone: Any) -> bool:
    return bool(bone.use_inherit_rotation and bone.use_local_location and bone.inherit_scale == "FULL")


def _converted(bone: Any, matrices: Floats, above: Floats, to_local: bool) -> Floats:
    """Blender's own conversion, for a bone that does not inherit all of its parent's transform."""
    above_rest = bone.parent.matrix_local if bone.parent else Matrix.Identity(4)
    fixed = {"matrix_local": bone.matrix_local, "parent_matrix_local": above_rest, "invert": to_local}
    pairs = zip(matrices.tolist(), above.tolist(), strict=True)
    return np.array([bone.convert_local_to_pose(Matrix(one), parent_matrix=Matrix(up), **fixed) for one, up in pairs])
