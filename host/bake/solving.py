"""From the poses of a rig's bones to their channels, with each bone solved under its parent as that will be baked."""

from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ...basics.arrays import Bools, Floats
from ..rig.bones import NO_BONE, Bones
from ..rig.frames import is_solid
from .transforms import Transforms, filled, under_shear

# A smaller shear or stretch than this share is left unkeyed. It moves a wrist by under 0.3 mm.
_SLIGHT = 3e-4
_IDENTITY = np.eye(4)


class Solver:
    def __init__(self, obj: Any, bones: Bones, posed: dict[int, Floats], is_there: Bools) -> None:
        """`posed` holds (frames, 4, 4) in the armature's space, as played, for the bones to solve and their parents."""
        self._obj, self._bones, self._posed, self._is_there = obj, bones, posed, is_there
        # By bone: from its pose as played to its pose as baked, where the two differ.
        self._shifts: dict[int, Floats] = {}
        self.sheared: list[str] = []

    def solve(
        self, index: int, pose: Floats, own: Transforms, moves: bool, keeps_scale: bool
    ) -> tuple[Transforms, Bools]:
        """Its channels, and the frames on which it can be seen. Call it for parents before their children."""
        bones, parent = self._bones, self._bones.parents[index]
        bone = self._obj.data.bones[bones.names[index]]
        above = self._posed[parent] if parent != NO_BONE else np.broadcast_to(_IDENTITY, pose.shape)
        shift = next((self._shifts[one] for one in bones.lineage(parent) if one in self._shifts), None)
        shown = self._is_there & is_solid(above) & is_solid(pose)
        if not shown.any():
            return own, shown
        above, pose = (
            filled(above if shift is None else shift @ above, shown, _IDENTITY),
            filled(pose, shown, _IDENTITY),
        )
        above_rest = bones.matrices[parent] if parent != NO_BONE else _IDENTITY
        inherits_all = bone.use_inherit_rotation and bone.use_local_location and bone.inherit_scale == "FULL"
        space = above @ np.linalg.solve(above_rest, bones.matrices[index])
        local = np.linalg.solve(space, pose) if inherits_all else _converted(bone, pose, above, above_rest, True)
        baked = Transforms.of(local, np.copysign(1.0, own.scale))
        is_sheared = np.abs((baked.matrices - local)[:, :3, :3] / baked.scale[:, None]).max() > _SLIGHT
        if is_sheared and inherits_all:
            baked = under_shear(space, pose, baked)
            self.sheared.append(bone.name)
        if keeps_scale or np.abs(1 - own.scale / baked.scale)[shown].max() < _SLIGHT:
            scale = own.scale
        else:
            scale = np.where(shown[:, None], baked.scale, own.scale)
        if bones.connected[index] or not (moves or shift is not None):
            baked = replace(baked, location=own.location)
        if is_sheared or shift is not None:
            basis = baked.matrices
            reached = space @ basis if inherits_all else _converted(bone, basis, above, above_rest, False)
            self._shifts[index] = reached @ np.linalg.inv(pose)
        return replace(baked, scale=scale), shown


def _converted(bone: Any, matrices: Floats, above: Floats, above_rest: Floats, to_local: bool) -> Floats:
    """Blender's own conversion, for a bone that does not inherit all of its parent's transform."""
    fixed = {"matrix_local": bone.matrix_local, "parent_matrix_local": Matrix(above_rest.tolist()), "invert": to_local}
    pairs = zip(matrices.tolist(), above.tolist(), strict=True)
    return np.array([bone.convert_local_to_pose(Matrix(one), parent_matrix=Matrix(up), **fixed) for one, up in pairs])
