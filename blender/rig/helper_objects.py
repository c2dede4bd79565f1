"""An agent's helpers: the helper armature, the visible targets and the sensor markers that are made for it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...basics.geometry import frame_from
from ...motion.body.skeleton import EYES, Joint
from ..data import creation
from .armature import names
from .armature.bones import NO_BONE
from .plan import Plan
from .shared_data import helper_armature, sensor_mesh

HelperObjects = dict[str, Any]  # Objects by part.

_TARGET_SIZE = 0.06  # Metres, for an adult.


def generated_objects() -> dict[Object | None, list[Object]]:
    """By owner. Those that came with a linked agent belong to their library, and are left out."""
    owned = defaultdict(list)
    for obj in bpy.data.objects:
        if _is_local_and_ours(obj):
            owned[obj.get(names.OWNER)].append(obj)
    return owned


def release_copies() -> None:
    """Where an owner has a part twice, the user has copied it. The copy loses our stamps, and is then theirs."""
    twins = defaultdict(list)
    for owner, helpers in generated_objects().items():
        for one in helpers if owner else ():
            twins[owner, one[names.PART]].append(one)
    for same in twins.values():
        for copy in sorted(same, key=lambda one: (not creation.is_as_made(one), one.name))[1:]:
            del copy[names.PART], copy[names.OWNER]
            copy.hide_select = False


def as_helpers(objects: list[Any], plan: Plan) -> HelperObjects | None:
    """None unless they are exactly what `plan` asks for."""
    helpers = {obj[names.PART]: obj for obj in objects}
    if (
        len(objects) != len(helpers)
        or set(helpers) != set(plan.parts)
        or helpers[names.HELPER].get(names.PLAN) != plan.digest
    ):
        return None
    aimed = [
        (helpers[names.HELPER].pose.bones.get(strut.name), helpers[strut.target])
        for strut in plan.struts
        if strut.target
    ]
    return (
        helpers if all(bone and bone.constraints and bone.constraints[0].target == to for bone, to in aimed) else None
    )


def collection_in(scene: Scene) -> Any:
    for collection in scene.collection.children_recursive:
        if _is_local_and_ours(collection):
            return collection
    collection = bpy.data.collections.new(names.COLLECTION)
    collection[names.PART] = "collection"
    scene.collection.children.link(collection)
    return collection


def make_helpers(owner: Object, plan: Plan, collection: Any, metres_per_unit: float) -> HelperObjects:
    helpers: HelperObjects = {}

    def add(part: str, data: Any) -> Any:
        obj = helpers[part] = bpy.data.objects.new(names.object_name(owner, part), data)
        obj[names.PART], obj[names.OWNER], obj.hide_select = part, owner, True
        creation.sign(obj)
        collection.objects.link(obj)
        return obj

    for part, joint in {names.GAZE_TARGET: Joint.HEAD, **plan.targets}.items():
        target = add(part, None)
        target.empty_display_type = "PLAIN_AXES" if joint == Joint.HEAD else "SPHERE"
        target.empty_display_size = _TARGET_SIZE * plan.fit.body.size[0] / metres_per_unit
        target.rotation_mode, target.location = "QUATERNION", owner.matrix_world.translation
    for part, joint in plan.sensors.items():
        _attach(add(part, sensor_mesh(joint == Joint.HEAD)), owner, plan, joint)
    if plan.needs_space:
        space = add(names.SPACE, None)
        space.parent, space.empty_display_size = owner, 0.0

    helper = add(names.HELPER, helper_armature(plan.layout))
    # This builds the pose, which would otherwise wait for an evaluation of the scene.
    helper.data = helper.data
    helper[names.PLAN] = plan.digest
    for strut in plan.struts:
        if strut.constraint:
            constraint = helper.pose.bones[strut.name].constraints.new(strut.constraint)
            constraint.target = helpers[strut.target]
            if strut.constraint == "IK":
                constraint.chain_count, constraint.use_stretch = 2, False
    return helpers


def _attach(sensor: Any, owner: Any, plan: Plan, joint: int) -> None:
    fit, body, place = plan.fit, plan.fit.body, np.eye(4)
    if joint == Joint.HEAD:
        place[:3, 3] = body.rest[0, EYES].mean(axis=0)
    else:
        side = int(joint == Joint.HAND_R)
        place[:3, :3] = frame_from(body.palm[0, side], body.fingertip[0, side])
        place[:3, 3] = body.rest[0, joint] + body.fingertip[0, side] / 2
    place[:3, :3] *= body.size[0]
    carrier = fit.carriers[joint]
    local = np.linalg.solve(fit.rests[carrier], place)
    sensor.parent, sensor.hide_render, sensor.display_type = owner, True, "WIRE"
    if carrier != NO_BONE:
        sensor.parent_type, sensor.parent_bone = "BONE", fit.bones.names[carrier]
        # A bone's children hang from its tail.
        local[1, 3] -= owner.data.bones[sensor.parent_bone].length
    sensor.matrix_parent_inverse = Matrix(local.tolist())


def discard(objects: Iterable[Object]) -> None:
    """Delete generated objects, with the shared data and the collections that nothing else then needs."""
    if objects := list(objects):
        bpy.data.batch_remove(objects)
    blocks: Any
    for blocks in (bpy.data.armatures, bpy.data.meshes):
        for data in [data for data in blocks if not data.users and _is_local_and_ours(data)]:
            blocks.remove(data)
    for collection in list(filter(_is_local_and_ours, bpy.data.collections)):
        if not (collection.objects or collection.children):
            bpy.data.collections.remove(collection)


def _is_local_and_ours(data: Any) -> bool:
    return names.is_generated(data) and not (data.library or data.override_library)
