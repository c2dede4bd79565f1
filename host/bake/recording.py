"""One rig's live poses, sampled in bulk and turned into what its channels must hold to give them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from bpy.types import Depsgraph
from mathutils import Matrix

from ...basics.arrays import Bools, Floats
from ...motion.body.skeleton import PARENT
from ..rig import names
from ..rig.bones import NO_BONE, read_all
from ..rig.copy_constraints import CopyConstraints, holder_of
from ..rig.flexes import NO_JOINT
from ..rig.frames import as_matrices, is_solid, rotation_of
from ..rig.helper_objects import HelperObjects
from ..rig.plan import flex_name, link_name
from ..rig.rig_batch import pose_places
from . import channels
from .channels import Channel
from .solving import Solver
from .transforms import Transforms

_FINGER_JOINTS = 3
_REACH = 0.2  # Metres, for an adult: about the shortest limb segment that a moved control can turn.


@dataclass(frozen=True)
class BakedBone:
    bone: int  # NO_BONE is the object itself.
    baked: Transforms
    own: Transforms
    shown: Bools  # (frames,) False while it is scaled to nothing.
    # (frames, 4, 4) How it played, in the armature's space. None if only its channels can be compared with that.
    pose: Floats | None = None


class Recording:
    def __init__(self, constraints: CopyConstraints, helpers: HelperObjects) -> None:
        self.obj, self.plan, self.constraints = constraints.obj, constraints.plan, constraints
        self._helper = helpers[names.HELPER]
        plan, bones = self.plan, self.plan.fit.bones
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
        self.blinks: list[list[float]] = []  # By frame.
        self._overruled: list[tuple[str, str]] = []
        self.sheared: list[str] = []  # The bones that inherit a shear in the bake, which they lack when live.

    @property
    def owners(self) -> set[Any]:
        """The data that the bake will animate."""
        return {self.obj, *(block.id_data for block in self.constraints.blinks)}

    def sample(self, depsgraph: Depsgraph) -> None:
        obj = self.obj.evaluated_get(depsgraph)
        self.blinks.append([block.value for block in self.constraints.blinks])
        if self._is_bare:
            self._samples.append(bare_channels(obj))
            return
        bones, (posed, driven) = obj.pose.bones, self._places
        helper = self._helper.evaluated_get(depsgraph).pose.bones if self._copied else None
        self._samples.append(
            (
                read_all(bones, "matrix", 16)[posed],
                read_all(bones, "matrix_basis", 16)[driven],
                read_all(bones, "scale", 3)[driven],
                read_all(helper, "matrix", 16)[self._copied_places] if helper else np.empty((0, 16)),
                np.array(obj.matrix_world),
            )
        )

    def close(self) -> None:
        """Note what the bake must switch off, and take our constraints' effect away."""
        self._overruled = [(one.path_from_id("mute"), _holder_path(one)) for one in self.constraints.overruled()]
        self.constraints.sleep()

    def channels(self) -> dict[Any, list[Channel]]:
        """By the data that they animate."""
        fit = self.plan.fit
        per_unit = abs(fit.scale) / (_REACH * fit.body.size[0])
        found = {self.obj: [channels.switch_channel(path, len(self._samples)) for path, _ in self._overruled]}
        for one in self.bones:
            holder, baked, own = holder_of(self.obj, self.plan, one.bone), one.baked, one.own
            found[self.obj] += channels.vector_channel(holder, "location", baked.location, own.location, per_unit)
            found[self.obj] += channels.rotation_channel(holder, baked.rotation, own.rotation)
            found[self.obj] += channels.vector_channel(holder, "scale", baked.scale, own.scale, 1.0)
        for block, values in zip(self.constraints.blinks, np.array(self.blinks).T, strict=True):
            found.setdefault(block.id_data, []).extend(channels.shape_channel(block, values))
        return found

    @property
    def depth(self) -> int:
        """The most keyed bones that lie on one chain, along which their errors add up."""
        linked = {link.joint for link in self.plan.links}
        depth = [0] * len(PARENT)
        for joint, parent in enumerate(PARENT.tolist()):
            depth[joint] = depth[parent] + (joint in linked)
        return max(depth) + _FINGER_JOINTS * bool(self.plan.flexes)

    @cached_property
    def bones(self) -> list[BakedBone]:
        """Once it is closed: the linked bones, parents first, and then the flexed ones."""
        columns = [np.array(column) for column in zip(*self._samples, strict=True)]
        if self._is_bare:
            return [self._bare(*columns)]
        poses, bases, scales, helper, world = columns
        signs = np.copysign(1.0, scales.swapaxes(0, 1))
        bases = as_matrices(bases).swapaxes(0, 1)
        own = [Transforms.of(*pair) for pair in zip(bases, signs, strict=True)]
        posed = dict(zip(self._posed, as_matrices(poses).swapaxes(0, 1), strict=True))
        copied = dict(zip(self._copied, as_matrices(helper).swapaxes(0, 1), strict=True))
        found = self._linked(posed, own, copied, world)
        for at, flex in enumerate(self.plan.flexes):
            row = len(self.plan.links) + at
            basis, added = bases[row], copied[flex_name(at)]
            flexed = Transforms.of(basis @ added if flex.follows == NO_JOINT else added @ basis, signs[row])
            baked = Transforms(self._location(flex.bone, flexed, own[row]), flexed.rotation, own[row].scale)
            found.append(BakedBone(flex.bone, baked, own[row], is_solid(bases[row])))
        return found

    def _linked(
        self, posed: dict[int, Floats], own: list[Transforms], copied: dict[str, Floats], world: Floats
    ) -> list[BakedBone]:
        is_there = is_solid(world)
        solver, found = Solver(self.obj, self.plan.fit.bones, posed, is_there), []
        muted = {path for path, _ in self._overruled}
        constrained = {holder for _, holder in self._overruled}
        for at, link in sorted(enumerate(self.plan.links), key=lambda pair: pair[1].bone):
            holder, pose = holder_of(self.obj, self.plan, link.bone), posed[link.bone]
            is_swivel = link.mode == "swivel"
            if is_swivel:
                pose = pose.copy()
                turned = np.linalg.solve(world[is_there], copied[link_name(at)][is_there])
                pose[is_there, :3, :3] = rotation_of(turned)
            # The user's constraints on scale stay on, and must not be applied twice.
            keeps_scale = is_swivel or any(
                not (one.mute or one.name.startswith(names.CONSTRAINTS) or one.path_from_id("mute") in muted)
                for one in holder.constraints
            )
            moves = link.moves or holder.path_from_id() in constrained
            baked, shown = solver.solve(link.bone, pose, own[at], moves, keeps_scale)
            found.append(BakedBone(link.bone, baked, own[at], shown, None if is_swivel else pose))
        self.sheared = solver.sheared
        return found

    def _bare(self, played: Floats, basis: Floats) -> BakedBone:
        signs = np.ones((len(played), 3))
        baked, own = Transforms.of(played, signs), Transforms.of(basis, signs)
        moves = self.plan.links[0].moves or self._overruled
        baked = Transforms(baked.location if moves else own.location, baked.rotation, own.scale)
        return BakedBone(NO_BONE, baked, own, is_solid(played), played)

    def _location(self, bone: int, baked: Transforms, own: Transforms) -> Floats:
        return own.location if self.plan.fit.bones.connected[bone] else baked.location


def _holder_path(constraint: Any) -> str:
    return constraint.path_from_id().rpartition("constraints[")[0].removesuffix(".")


def bare_channels(obj: Any) -> tuple[Floats, Floats]:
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
