"""The depth of the seat is what Blender's own deformation of the skin shows."""

import json

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.rig.lifecycle import current_plan
from ava_perception.blender.session.states import session_of
from mathutils import Matrix, Vector
from support.rig_measures import at_rest, go_to
from support.skins import SEAT_RADIUS, add_rigify_skin, skin_points

THIGHS = {
    "Quaternius": [("thigh_l", "calf_l"), ("thigh_r", "calf_r")],
    "Rocketbox": [("Bip01 L Thigh", "Bip01 L Calf"), ("Bip01 R Thigh", "Bip01 R Calf")],
    "Rigify FK": [("thigh_fk.L", "shin_fk.L"), ("thigh_fk.R", "shin_fk.R")],
}


def seat_depth(obj):
    api.make_agent(obj)
    go_to(bpy.context.scene, 1)
    return session_of(bpy.context.scene).setup.body.seat_depth[0]


def depth_when_seated(character, thighs):
    obj = character.obj
    for names in thighs:
        thigh, shin = (obj.pose.bones[name] for name in names)
        turn = (shin.head - thigh.head).rotation_difference(Vector(character.forward)).to_matrix().to_4x4()
        thigh.matrix = Matrix.Translation(thigh.head) @ turn @ Matrix.Translation(-thigh.head) @ thigh.matrix
    bpy.context.view_layer.update()
    hips = np.mean([character.place(thigh) for thigh, _ in thighs], axis=0)
    offsets = skin_points(obj) - hips
    depth = -offsets[np.linalg.norm(offsets[:, :2], axis=1) < 0.2, 2].min()
    at_rest(character)
    return depth


@pytest.mark.parametrize("name", THIGHS)
def test_it_is_that_of_the_seated_skin(open_character, name):
    character = at_rest(open_character(name))
    if name.startswith("Rigify"):
        add_rigify_skin(character.obj)
    assert depth_when_seated(character, THIGHS[name]) == pytest.approx(seat_depth(character.obj), abs=0.015)


def test_what_hangs_from_the_hips_is_not_sat_on(open_character):
    obj = open_character("Rigify FK").obj
    skin = add_rigify_skin(obj)
    skin.data.vertices[0].co.z -= 0.3
    bpy.ops.mesh.primitive_cone_add(
        radius1=0.35, radius2=0.17, depth=0.4, end_fill_type="NOTHING", location=(0, 0, 0.9)
    )
    skirt = bpy.context.object
    skirt.modifiers.new("Armature", "ARMATURE").object = obj
    skirt.vertex_groups.new(name="DEF-spine").add(range(len(skirt.data.vertices)), 1, "REPLACE")
    assert seat_depth(obj) == pytest.approx(SEAT_RADIUS, abs=0.015)


def test_without_a_skin_or_a_stored_measure_it_is_an_adults(open_character):
    obj = open_character("Rigify FK").obj
    depth = seat_depth(obj)
    assert depth == pytest.approx(0.09 * session_of(bpy.context.scene).setup.body.size[0])
    obj.ava_rig.drive = json.dumps({key: one for key, one in json.loads(obj.ava_rig.drive).items() if key != "seat"})
    assert np.allclose(current_plan(bpy.context.scene, obj).fit.body.seat_depth, depth)
