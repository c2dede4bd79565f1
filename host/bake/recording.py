"""One rig's live poses, sampled in bulk and turned into what its channels must hold to give them."""

from typing import Any

import numpy as np
from bpy.types import Depsgraph
from mathutils import Matrix

from ...basics.arrays import Floats
from ...motion.body.skeleton import PARENT
from ..data.keys import Curve
from ..rig import names
from ..rig.bones import NO_BONE, read_all
from ..rig.copy_constraints import CopyConstraints, holder_of
from ..rig.flexes import NO_JOINT
from ..rig.frames import as_matrices, rotation_of
from ..rig.helper_objects import HelperObjects
from ..rig.plan import flex_name, link_name
from ..rig.rig_batch import pose_places
from .channels import Channels

_FINGER_JOINTS = 3
_REACH = 0.2  # Metres, for an adult: about the shortest limb segment that a moved control can turn.


class Recording:
    def __init__(self, constraints: CopyConstraints, helpers: HelperObjects) -> None:
        self.obj, self._plan, self._constraints, self._helper = (
            constraints.obj,
            constraints.plan,
            constraints,
            helpers[names.HELPER],
        )
        plan, bones = self._plan, self._plan.fit.bones
        self._driven = [link.bone for link in plan.links] + [flex.bone for flex in plan.flexes]
        self._is_bare = self._driven == [NO_BONE]
        linked = [link.bone for link in plan.links if link.bone != NO_BONE]
        self._posed = sorted({*linked, *(bones.parents[bone] for bone in linked)} - {NO_BONE})
        self._places = [pose_places(self.obj, plan, some) for some in (self._posed, self._driven)]
        # What the user's constraints or IK add to these must not be keyed, so they are read from the helper.
        copied = [link_name(at) for at, link in enumerate(plan.links) if link.mode == "swivel"]
        self._copied = copied + [flex_name(at) for at in range(len(plan.flexes))]
        self._copied_places = [self._helper.pose.bones.find(name) for name in self._copied]
        self._samples: list[tuple[Floats, ...]] = []
        self._blinks: list[list[float]] = []
        self._overruled: list[tuple[str, str]] = []

    @property
    def owners(self) -> set[Any]:
        """The data that the bake will animate."""
        return {self.obj, *(block.id_data for block in self._constraints.blinks)}

    def sample(self, depsgraph: Depsgraph) -> None:
        obj = self.obj.evaluated_get(depsgraph)
        self._blinks.append([block.value for block in self._constraints.blinks])
        if self._is_bare:
            self._samples.append(_bare_channels(obj))
            return
        bones = obj.pose.bones
        sample = read_all(bones, "matrix", 16)[self._places[0]], read_all(bones, "matrix_basis", 16)[self._places[1]]
        if self._copied:
            helper = read_all(self._helper.evaluated_get(depsgraph).pose.bones, "matrix", 16)[self._copied_places]
            self._samples.append((*sample, helper, np.array(obj.matrix_world)))
        else:
            self._samples.append(sample)

    def close(self) -> None:
        """Note what the bake must switch off. Call it while our constraints are still on."""
        self._overruled = [(one.path_from_id("mute"), _holder_path(one)) for one in self._constraints.overruled()]

    def curves(self, frames: Floats, tolerance: float) -> dict[Any, list[Curve]]:
        """By the data that they animate. No bone strays more than `tolerance` radians, with all its parents' errors."""
        fit = self._plan.fit
        channels = Channels(frames, tolerance / self._depth(), _REACH * fit.body.size[0] / abs(fit.scale))
        curves = [Curve(path, 0, frames[:1], np.ones(1), "CONSTANT") for path, _ in self._overruled]
        constrained = {holder for _, holder in self._overruled}
        moves = [link.moves for link in self._plan.links] + [True] * len(self._plan.flexes)
        for bone, moved, (baked, own) in zip(self._driven, moves, self._transforms(), strict=True):
            holder = holder_of(self.obj, self._plan, bone)
            free = bone == NO_BONE or not fit.bones.connected[bone]
            if free and (moved or (holder.path_from_id() if bone != NO_BONE else "") in constrained):
                curves += channels.location(holder, baked, own)
            curves += channels.rotation(holder, baked, own)
        found = {self.obj: curves}
        for block, values in zip(self._constraints.blinks, np.array(self._blinks).T, strict=True):
            found.setdefault(block.id_data, []).extend(channels.value(block, values))
        return found

    def _transforms(self) -> list[tuple[Floats, Floats]]:
        """For each driven bone, (frames, 4, 4) as baked and as its own channels have it."""
        columns = [np.array(column) for column in zip(*self._samples, strict=True)]
        if self._is_bare:
            return [(columns[0], columns[1])]
        posed = dict(zip(self._posed, as_matrices(columns[0]).swapaxes(0, 1), strict=True))
        own = as_matrices(columns[1]).swapaxes(0, 1)
        copied = dict(zip(self._copied, as_matrices(columns[2]).swapaxes(0, 1), strict=True)) if self._copied else {}
        baked = []
        for at, link in enumerate(self._plan.links):
            matrices = posed[link.bone]
            if link.mode == "swivel":
                matrices = matrices.copy()
                matrices[:, :3, :3] = rotation_of(np.linalg.solve(columns[3], copied[link_name(at)]))
            baked.append(self._local(link.bone, matrices, posed))
        for at, flex in enumerate(self._plan.flexes):
            basis, added = own[len(self._plan.links) + at], copied[flex_name(at)]
            baked.append(basis @ added if flex.follows == NO_JOINT else added @ basis)
        return list(zip(baked, own, strict=True))

    def _local(self, index: int, matrices: Floats, posed: dict[int, Floats]) -> Floats:
        bones = self._plan.fit.bones
        bone, parent = self.obj.data.bones[bones.names[index]], bones.parents[index]
        rest = bones.matrices[index]
        above = posed[parent] if parent != NO_BONE else np.broadcast_to(np.eye(4), matrices.shape)
        above_rest = bones.matrices[parent] if parent != NO_BONE else np.eye(4)
        if bone.use_inherit_rotation and bone.use_local_location and bone.inherit_scale == "FULL":
            return np.linalg.solve(above @ np.linalg.solve(above_rest, rest), matrices)
        fixed = {"matrix_local": bone.matrix_local, "parent_matrix_local": Matrix(above_rest.tolist()), "invert": True}
        pairs = zip(matrices.tolist(), above.tolist(), strict=True)
        return np.array(
            [bone.convert_local_to_pose(Matrix(one), parent_matrix=Matrix(up), **fixed) for one, up in pairs]
        )

    def _depth(self) -> int:
        """The most keyed bones that lie on one chain."""
        linked = {link.joint for link in self._plan.links}
        depth = [0] * len(PARENT)
        for joint, parent in enumerate(PARENT.tolist()):
            depth[joint] = depth[parent] + (joint in linked)
        return max(depth) + _FINGER_JOINTS * bool(self._plan.flexes)


def _holder_path(constraint: Any) -> str:
    return constraint.path_from_id().rpartition("constraints[")[0].removesuffix(".")


def _bare_channels(obj: Any) -> tuple[Floats, Floats]:
    """An object's channels as baked and as its own, less its delta transform, which Blender adds to either."""
    basis = obj.matrix_parent_inverse.inverted_safe() @ obj.matrix_local if obj.parent else obj.matrix_world
    delta = Matrix.Identity(3)
    if obj.rotation_mode == "QUATERNION":
        delta = obj.delta_rotation_quaternion.normalized().to_matrix()
    elif obj.rotation_mode != "AXIS_ANGLE":
        delta = obj.delta_rotation_euler.to_matrix()
    both = np.array([basis, obj.matrix_basis])
    both[:, :3, :3] = np.array(delta).T @ both[:, :3, :3] * np.sign(np.array(obj.scale) * obj.delta_scale)
    both[:, :3, 3] -= obj.delta_location
    return both[0], both[1]
