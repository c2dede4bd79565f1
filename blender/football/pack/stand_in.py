"""A copy of a character, free of its animation and its scene, that takes poses as a live agent does."""

from typing import Any

import numpy as np
from bpy.types import Scene
from mathutils import Matrix

from ....basics.arrays import Floats, select
from ....basics.geometry import FORWARD, length, rotate
from ....behaviours.traits import Traits
from ....motion.body.skeleton import Joint, Pose
from ... import rig
from ...rig.armature.bones import NO_BONE, read_all
from ...rig.armature.frames import as_matrices
from ...rig.controls.bench import isolate
from ...rig.copy_constraints import take_off
from ...rig.fitting.properties import shape_of
from ...rig.lifecycle import current_plan, rig_up, unrig
from ...rig.ownership import owned_in
from ...rig.rig_batch import pose_places
from ...rig.set_aside import set_aside
from ...session.validate import check_able
from .skins import copy_skins, dress
from .workshop import Workshop, name_lent

# From the keeper's frame to the world's, and back: Blender's characters face -Y.
HALF_TURN = np.diag([-1.0, -1.0, 1.0])
# An object whose origin is within this share of the stature from the ground under its hips keeps that origin.
_NEAR_ORIGIN_SHARE = 0.1
_GAZE_METRES = 10.0


class StandIn:
    """It stands at the origin and faces -Y. Its root stays at rest, since poses are given in place."""

    def __init__(self, shop: Workshop, scene: Scene, keeper: Any, traits: Traits) -> None:
        self._shop = shop
        self.obj = obj = shop.add(keeper.copy())
        obj.data = shop.own(keeper.data.copy())
        self.skins = copy_skins(shop, scene, keeper)
        dress(self.skins, obj)
        _free(obj, self.skins)
        obj.matrix_world = keeper.matrix_world
        shop.evaluated(obj)
        # A refusal must name the original.
        with name_lent(obj, keeper.name), rig.tried([obj]):
            check_able(obj, traits)
        self._loosen_hips()
        shop.undo.callback(unrig, shop.scene, [obj])
        rig.set_up(shop.scene, [obj], traits)
        if (plan := current_plan(shop.scene, obj)).drive.reasons:
            unrig(shop.scene, [obj])
            set_aside(obj, plan.fit, owned_in(obj, plan.fit))
            rig.set_up(shop.scene, [obj], traits)
        self._rigs = rig.RigBatch(shop.scene, [obj])
        self.fit, self.root, self.body = self._rigs.plans[0].fit, self._rigs.plans[0].root, self._rigs.body
        obj.matrix_world = Matrix(self._placing().tolist())
        self._places = pose_places(obj, self._rigs.plans[0], range(len(self.fit.bones)))

    def wake(self) -> None:
        """Once its skins have gone to another armature, so that a pose costs no skinning."""
        rigs, scene = self._rigs, self._shop.scene
        rigs.leave_root(0)
        rig_up(scene, [self.obj], rigs.plans)
        rigs.bind()
        self._shop.evaluated(self.obj)
        self._own = rigs.read(scene.view_layers[0].depsgraph)

    def posed(self, poses: Pose, row: int) -> Floats:
        """(bones, 4, 4) In the armature's space, for a pose in the keeper's frame."""
        pose = select(poses, slice(row, row + 1))
        pose = pose.with_joints(pose.position @ HALF_TURN, HALF_TURN @ pose.rotation)
        gaze = pose.position[:, Joint.HEAD] + rotate(pose.rotation[:, Joint.HEAD], FORWARD * _GAZE_METRES)
        self._rigs.show(pose, self._own, gaze, None)
        return as_matrices(read_all(self._shop.evaluated(self.obj).pose.bones, "matrix", 16)[self._places])

    def dismiss(self) -> None:
        unrig(self._shop.scene, [self.obj])
        self._shop.scene.collection.objects.unlink(self.obj)

    def _loosen_hips(self) -> None:
        """Hips that are Connected could not leave their parent for a dive."""
        hips = rig.detect(self.obj)["hips"]
        if self.obj.data.bones[hips].use_connect:
            with self._shop.editing(self.obj) as bones:
                bones[hips].use_connect = False

    def _placing(self) -> Floats:
        to_character, placing = self.fit.rests[NO_BONE], np.eye(4)
        # The fit also has the scale that a pose gives the whole body, which the bones keep.
        scale = np.cbrt(abs(np.linalg.det(shape_of(self.obj)) / np.linalg.det(to_character)))
        placing[:3, :3] = HALF_TURN @ to_character[:3, :3] * scale
        if length(to_character[:3, 3]) > _NEAR_ORIGIN_SHARE * self.body.stature[0]:
            placing[:3, 3] = HALF_TURN @ to_character[:3, 3] / self._shop.unit
        return placing


def _free(obj: Any, skins: list[Any]) -> None:
    """Bones keep their scale, which importers use for a rest pose's."""
    obj.data.animation_data_clear()
    obj.data.pose_position = "POSE"
    take_off(obj, skins)
    isolate(obj)
    obj.ava_rig.property_unset("set_aside")
    for name in ("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"):
        setattr(obj, name, obj.bl_rna.properties[name].default_array[:])
    if obj.animation_data:
        for track in obj.animation_data.nla_tracks[:]:
            obj.animation_data.nla_tracks.remove(track)
    for bone in obj.pose.bones:
        bone.matrix_basis = Matrix.Diagonal((*bone.scale, 1.0))
