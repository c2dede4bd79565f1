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


@dataclass(frozen=True)
class Played:
    """An armature on every frame. Matrices are (frames, 4, 4), and lists of bones come before that."""

    poses: dict[int, Floats]  # In the armature's space, of the linked bones and their parents at least.
    bases: Floats  # Of each driven bone, by its own animation.
    scales: Floats  # Likewise.
    swivels: dict[int, Floats]  # By link: in the world, what a swivel copies.
    flexes: Floats  # What each flex adds.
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
        self.blinks: list[list[float]] = []  # By frame.
        self._overruled: list[tuple[str, str]] = []
        self.sheared: list[str] = []  # The bones that inherit a shear in the bake, which they lack when live.

    @property
    def owners(self) -> set[Any]:
        """The data that the bake will animate."""
        return {self.obj, *(block.id_data for block in self.constraints.blinks)}

    def sample(self, depsgraph: Depsgraph) -> None:
        obj = self.obj.evaluated_get(depsgraph)
        self.sample_blinks()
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

    def sample_blinks(self) -> None:
        self.blinks.append([block.value for block in self.constraints.blinks])

    def close(self) -> None:
        """Note what the bake must switch off, and take our constraints' effect away."""
        self._overruled = [(one.path_from_id("mute"), _holder_path(one)) for one in self.constraints.overruled()]
        self.constraints.sleep()

    def channels(self) -> dict[Any, list[Channel]]:
        """By the data that they animate."""
        fit = self.plan.fit
        per_unit = abs(fit.scale) / (_REACH * fit.body.size[0])
        found = {self.obj: [channels.switch_channel(path, len(self.bones[0].shown)) for path, _ in self._overruled]}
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
        if self._is_bare:
            return [self._bare(*map(np.array, zip(*self._samples, strict=True)))]
        played = self.played or self._sampled()
        signs, links = np.copysign(1.0, played.scales), len(self.plan.links)
        own = Transforms.of_each(played.bases, signs)
        found, bases = self._linked(played, own), played.bases[links:]
        leads = np.array([flex.follows != NO_JOINT for flex in self.plan.flexes], bool)
        flexed = bases @ played.flexes
        flexed[leads] = played.flexes[leads] @ bases[leads]
        for flex, one, its_own, shown in zip(
            self.plan.flexes, Transforms.of_each(flexed, signs[links:]), own[links:], is_solid(bases), strict=True
        ):
            baked = Transforms(self._location(flex.bone, one, its_own), one.rotation, its_own.scale)
            found.append(BakedBone(flex.bone, baked, its_own, shown))
        return found

    def _sampled(self) -> Played:
        poses, bases, scales, helper, world = map(np.array, zip(*self._samples, strict=True))
        poses, bases, helper = (as_matrices(one).swapaxes(0, 1) for one in (poses, bases, helper))
        posed, swivels = dict(zip(self._posed, poses, strict=True)), dict(zip(self._swivels, helper, strict=False))
        return Played(posed, bases, scales.swapaxes(0, 1), swivels, helper[len(swivels) :], world)

    def _linked(self, played: Played, own: list[Transforms]) -> list[BakedBone]:
        posed, world, is_there = played.poses, played.world, is_solid(played.world)
        solver, found = Solver(self.obj, self.plan.fit.bones, posed, is_there), []
        muted = {path for path, _ in self._overruled}
        constrained = {holder for _, holder in self._overruled}
        for at, link in sorted(enumerate(self.plan.links), key=lambda pair: pair[1].bone):
            holder, pose = holder_of(self.obj, self.plan, link.bone), posed[link.bone]
            is_swivel = link.mode == "swivel"
            if is_swivel:
                pose = pose.copy()
                turned = np.linalg.solve(world[is_there], played.swivels[at][is_there])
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
