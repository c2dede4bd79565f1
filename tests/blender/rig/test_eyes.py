"""Eyes turn only as far as the face allows, whether they are bones, shape keys or objects."""

import types
from functools import partial

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.rig.vrm import declared_degrees
from mathutils import Matrix, Vector
from support.generated_rigs import humanoid
from support.rig_measures import Character, go_to, state_of_file
from support.rigs import import_sample, rigify_human
from support.scenes import add_ball, add_box, play, still_ball

POINT = Vector((2, -2, 2.2))


def widest_turn(scene, character):
    """Degrees, of an eye in the head, as it looks to one side."""
    scene.frame_end = 24
    still_ball(scene, character.beside(50))
    api.make_agent(character.obj)
    way = partial(character.carried, direction=character.forward)
    turns = play(scene, lambda: np.degrees(way(character.eyes[0]).angle(way(character.head))))
    character.assert_looks_at(bpy.data.objects["Ball"].location)
    return turns.max()


@pytest.mark.parametrize(("depth", "least", "most"), [(0.07, 5, 12), (0.012, 25, 46)])
def test_a_flat_iris_far_from_its_pivot_turns_little_and_the_head_does_the_rest(scene, depth, least, most):
    character = Character.of(humanoid())
    for eye in character.eyes:
        iris = add_box(scene, (0, 0, 0), (1, 1, 1))
        iris.data.transform(
            Matrix.LocRotScale(character.place(eye) + Vector((0, -depth, 0)), None, (0.03, 0.003, 0.03))
        )
        iris.parent = iris.modifiers.new("Armature", "ARMATURE").object = character.obj
        iris.vertex_groups.new(name=eye).add(range(8), 1, "ADD")
    assert least < widest_turn(scene, character) < most


def test_a_vrm_keeps_to_the_range_that_it_declares(scene, samples):
    enabled = bpy.context.preferences.addons.new()
    enabled.module = "ava_perception"
    try:
        obj = import_sample(samples, "VRM")
    finally:
        bpy.context.preferences.addons.remove(enabled)
    assert 5 < widest_turn(scene, Character(obj, "Head", ("eye_L", "eye_R"), forward=(0, 1, 0))) < 11


def test_the_vrm_add_ons_settings_are_read():
    group = types.SimpleNamespace
    humanoid_bones = group(human_bones=group(hips=group(node=group(bone_name="Hips"))))
    look_at = group(type="bone", range_map_horizontal_outer=group(output_scale=12.0))
    settings = group(spec_version="1.0", vrm1=group(humanoid=humanoid_bones, look_at=look_at))
    armature = group(get={}.get, vrm_addon_extension=settings)
    assert declared_degrees(armature) == 12
    look_at.type = "expression"
    assert declared_degrees(armature) is None


def assert_live_and_baked(scene, character, line_of_sight):
    """The eyes make up what the head leaves, and all is given back."""
    scene.frame_end = 20
    still_ball(scene, POINT)
    before = state_of_file()
    api.make_agent(character.obj)
    for _ in range(2):
        go_to(scene, 20)
        wanted = POINT - character.place("head")
        assert np.degrees(character.carried("head", character.forward).angle(wanted)) > 6
        assert np.degrees(line_of_sight().angle(wanted)) < 3
        api.bake()
    api.remove_agent(character.obj)
    go_to(scene, 1)
    assert state_of_file() == before


@pytest.mark.parametrize(
    "names",
    [
        ("eyeLookOutLeft", "eyeLookInLeft", "eyeLookUpLeft", "eyeLookDownLeft"),
        ("Eye_L_Look_L", "Eye_L_Look_R", "Eye_L_Look_Up", "Eye_L_Look_Down"),
        ("LookLeft", "LookRight", "LookUp", "LookDown"),
    ],
)
def test_eyes_that_are_shape_keys(scene, names):
    character = Character.of(humanoid(["no_eyes"]))
    face = add_ball(scene, name="Face")
    face.parent = character.obj
    for name in ("Basis", *names):
        face.shape_key_add(name=name).value = 0

    def line_of_sight():
        shapes = face.data.shape_keys.evaluated_get(bpy.context.evaluated_depsgraph_get())
        left, right, up, down = (np.sin(np.radians(30) * shapes.key_blocks[name].value) for name in names)
        assert min(left, right) == min(up, down) == 0
        across, above = left - right, up - down
        return character.carried("head", (across, -np.sqrt(1 - across**2 - above**2), above))

    assert_live_and_baked(scene, character, line_of_sight)


@pytest.mark.parametrize("mode", ["XYZ", "QUATERNION"])
def test_eyes_that_are_objects(scene, mode):
    character = Character.of(humanoid(["no_eyes", "askew_tails"], seed=3))
    eyes = [add_ball(scene, name=f"Eye.{side}", radius=0.012) for side in "LR"]
    for eye, x in zip(eyes, (0.03, -0.03), strict=True):
        eye.parent, eye.parent_type, eye.parent_bone, eye.rotation_mode = character.obj, "BONE", "head", mode
        bpy.context.view_layer.update()
        eye.matrix_world = Matrix.Translation(character.place("head") + Vector((x, -0.08, 0.08)))
    bpy.context.view_layer.update()
    assert_live_and_baked(scene, character, lambda: -eyes[0].matrix_world.col[1].xyz)
    assert not any(eye.delta_rotation_euler[:] != (0, 0, 0) or eye.delta_rotation_quaternion.angle for eye in eyes)


def test_rigify_s_upgraded_face_looks_with_its_eye_controls(scene):
    character = Character(rigify_human(upgraded_face=True), "DEF-spine.006", ("DEF-eye.L", "DEF-eye.R"))
    assert widest_turn(scene, character) > 15
