"""One rig's live poses, sampled in bulk and turned into what its channels must hold to give them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from bpy.types import Depsgraph
from mathutils import Matrix

from ...basics.arrays import Bools, Floats, concatenate, select
from ...motion.body.skeleton import PARENT
from ..rig.armature import names
from ..rig.armature.bones import NO_BONE, read_all
from ..rig.armature.frames import as_matrices, is_solid, rotation_of
from ..rig.copy_constraints import CopyConstraints, holder_of
from ..rig.fitting.flexes import NO_JOINT
from ..rig.fitting.links import ROOT
from ..rig.helper_objects import HelperObjects
from ..rig.plan import Plan, flex_name, link_name
from ..rig.rig_batch import pose_places
from . import channels
from .carried import Carried
from .channels import Channel
from .solving import Solver
from .transforms import Transforms

_FINGER_JOINTS = 3
_REACH = 0.2  # Metres, for an adult: about the shortest limb segment that a moved control can turn.


@dataclass(frozen=True)
class Baked:
    """The driven bones of a rig: the linked ones, parents first, and then the flexed ones."""

    bones: list[int]  # NO_BONE is the object itself.
    channels: Transforms
    own: Transforms
    shown: Bools  # (bones, frames) False while it is scaled to nothing.
    # By place in `bones`: how it played (frames, 4, 4), in the armature's space. The rest have only channels.
    poses: dict[int, Floats]


@dataclass(frozen=True)
class Played:
    """An armature on every frame. Matrices are (frames, 4, 4), and lists of bones come before that."""

    poses: dict[int, Floats]  # In the armature's space, of the linked bones and their parents at least.
    bases: Floats  # Of each driven bone, by its own animation.
    scales: Floats  # Likewise.
    swivels: dict[int, Floats]  # By link: in the world, what a swivel copies.
    flexed: Floats  # The basis of each flexed bone, with its flex.
    world: Floats


class Recording:
    def __init__(self, constraints: CopyConstraints, helpers: HelperObjects) -> None:
        self.obj, self.plan, self.constraints = constraints.obj, constraints.plan, constraints
        self._helper = helpers[names.HELPER]
        plan, bones = self.plan, self.plan.fit.bones
        self.driven = [link.bone for link in plan.links] + [flex.bone for flex in plan.flexes]
        self._is_bare = self.driven == [NO_BONE]
        linked = [link.bone for link in plan.links if link.bone != NO_BONE]
        self._posed = sorted({*linked, *(bones.parents[bone] for bone in linked)} - {NO_BONE})
        self._places = [pose_places(self.obj, plan, some) for some in (self._posed, self.driven)]
        # What the user's constraints or IK add to these must not be keyed, so they are read from the helper.
        self._swivels = [at for at, link in enumerate(plan.links) if link.mode == "swivel"]
        self._copied = list(map(link_name, self._swivels)) + [flex_name(at) for at in range(len(plan.flexes))]
        self._copied_places = [self._helper.pose.bones.find(name) for name in self._copied]
        self._samples: list[tuple[Floats, ...]] = []
        self.played: Played | None = None  # Given in place of the samples.
        self.face_values: list[list[list[float]]] = []  # By frame and setting.
        self._carried = Carried(self.obj, plan)
        self._overruled: list[tuple[str, str]] = []
        self.sheared: list[str] = []  # The bones that inherit a shear in the bake, which they lack when live.

    @property
    def owners(self) -> set[Any]:
        """The data that the bake will animate."""
        return {self.obj, *(one.holder.id_data for one in self.constraints.face.settings)}

    def sample(self, depsgraph: Depsgraph) -> None:
        obj = self.obj.evaluated_get(depsgraph)
        self.sample_face()
        if self._is_bare:
            self._samples.append(bare_channels(obj))
            return
        self._carried.sample(obj)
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

    def sample_face(self) -> None:
        self.face_values.append([one.values() for one in self.constraints.face.settings])

    def close(self) -> None:
        """Note what the bake must switch off, and take our constraints' effect away."""
        overruled = self._carried.not_kept(self.constraints.overruled())
        self._overruled = [(one.path_from_id("mute"), _holder_path(one)) for one in overruled]
        self.constraints.sleep()

    def channels(self) -> dict[Any, list[Channel]]:
        """By the data that they animate."""
        fit = self.plan.fit
        per_unit = abs(fit.scale) / (_REACH * fit.body.size[0])
        baked, frames = self.baked, self.baked.shown.shape[1]
        found = {self.obj: [channels.switch_channel(path, frames) for path, _ in self._overruled]}
        found[self.obj] += channels.transform_channels(self.holders, baked.channels, baked.own, per_unit)
        for at, setting in enumerate(self.constraints.face.settings):
            values = np.array([frame[at] for frame in self.face_values])
            found.setdefault(setting.holder.id_data, []).extend(channels.face_channel(setting, values))
        return found

    @property
    def depth(self) -> int:
        """The most keyed bones that lie on one chain, along which their errors add up."""
        linked = {link.joint for link in self.plan.links}
        depth = [0] * len(PARENT)
        for joint, parent in enumerate(PARENT.tolist()):
            depth[joint] = depth[parent] + (joint in linked)
        return max(depth) + (ROOT in linked) + _FINGER_JOINTS * bool(self.plan.flexes)

    @property
    def holders(self) -> list[Any]:
        """Of the bones of `baked`."""
        return [holder_of(self.obj, self.plan, bone) for bone in self.baked.bones]

    @cached_property
    def baked(self) -> Baked:
        """Once it is closed."""
        if self._is_bare:
            return self._bare(*map(np.array, zip(*self._samples, strict=True)))
        played, links = self.played or self._sampled(), self.plan.links
        order = [*sorted(range(len(links)), key=self.driven.__getitem__), *range(len(links), len(self.driven))]
        bones, signs = [self.driven[at] for at in order], np.copysign(1.0, played.scales[order])
        own, linking, flexing = Transforms.of(played.bases[order], signs), slice(len(links)), slice(len(links), None)
        linked, shown, poses = self._linked(played, order[linking], select(own, linking))
        if not self.plan.flexes:
            return Baked(bones, linked, own, shown, poses)
        flexed, is_connected = (
            Transforms.of(played.flexed, signs[flexing]),
            self.plan.fit.bones.connected[bones[flexing]],
        )
        only_turns = [self.plan.fit.bones.names[bone] not in self.plan.drive.played for bone in bones[flexing]]
        flexed.scale[only_turns] = own.scale[flexing][only_turns]
        flexed.location[is_connected] = own.location[flexing][is_connected]
        shown = np.concatenate([shown, is_solid(played.flexed)])
        return Baked(bones, concatenate([linked, flexed]), own, shown, poses)

    def _sampled(self) -> Played:
        poses, bases, scales, helper, world = map(np.array, zip(*self._samples, strict=True))
        poses, bases, helper = (as_matrices(one).swapaxes(0, 1) for one in (poses, bases, helper))
        posed, swivels = dict(zip(self._posed, poses, strict=True)), dict(zip(self._swivels, helper, strict=False))
        flexed = flexed_bases(self.plan, bases[len(self.plan.links) :], helper[len(swivels) :])
        return Played(posed, bases, scales.swapaxes(0, 1), swivels, flexed, world)

    def _linked(self, played: Played, order: list[int], own: Transforms) -> tuple[Transforms, Bools, dict[int, Floats]]:
        """As in `Baked`, for the links in that order."""
        links, world, is_there = [self.plan.links[at] for at in order], played.world, is_solid(played.world)
        poses = np.array([played.poses[link.bone] for link in links])
        for at, swivel in played.swivels.items():
            poses[order.index(at), is_there, :3, :3] = rotation_of(np.linalg.solve(world[is_there], swivel[is_there]))
        carriers = self._carried.carriers()
        for at, link in enumerate(links):
            if link.bone in carriers:
                poses[at] = np.linalg.pinv(carriers[link.bone]) @ poses[at]
        muted = {path for path, _ in self._overruled}
        constrained = {holder for _, holder in self._overruled}
        moves, keeps_scale = [], []
        for link in links:
            holder = holder_of(self.obj, self.plan, link.bone)
            moves.append(link.moves or holder.path_from_id() in constrained)
            # The user's constraints on scale stay on, and must not be applied twice.
            stays_constrained = any(
                not (one.mute or one.name.startswith(names.CONSTRAINTS) or one.path_from_id("mute") in muted)
                for one in holder.constraints
            )
            keeps_scale.append(link.mode == "swivel" or stays_constrained)
        solver = Solver(self.obj, self.plan.fit.bones, played.poses, is_there)
        linked, shown = solver.solve([link.bone for link in links], poses, own, moves, keeps_scale)
        self.sheared = solver.sheared
        return linked, shown, {at: played.poses[link.bone] for at, link in enumerate(links) if link.mode != "swivel"}

    def _bare(self, played: Floats, basis: Floats) -> Baked:
        signs = np.ones((1, len(played), 3))
        baked, own = Transforms.of(played[None], signs), Transforms.of(basis[None], signs)
        moves = self.plan.links[0].moves or self._overruled
        baked = Transforms(baked.location if moves else own.location, baked.rotation, own.scale)
        return Baked([NO_BONE], baked, own, is_solid(played)[None], {0: played})


def flexed_bases(plan: Plan, bases: Floats, added: Floats) -> Floats:
    """Does what the constraints of the flexes do. All are (flexes, frames, 4, 4)."""
    leads = np.array([flex.follows != NO_JOINT for flex in plan.flexes], bool)
    flexed = bases @ added
    flexed[leads] = added[leads] @ bases[leads]
    return flexed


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
