"""Eyes turn only as far as the face allows, whether they are bones, shape keys or objects."""

import json
from functools import partial

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.rig.skin import look_keys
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


WAYS = ("HorizontalInner", "HorizontalOuter", "VerticalUp", "VerticalDown")


def imported_vrm(folder, version, degrees):
    """A generated humanoid with those ranges, by way of a file."""
    path, obj = folder / "doll.gltf", humanoid().obj
    skin = add_box(bpy.context.scene, (0, 0, 1), (0.1,) * 3)
    skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = obj
    skin.vertex_groups.new(name="hips").add(range(8), 1, "ADD")
    bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLTF_SEPARATE")
    bpy.data.batch_remove([obj, skin])
    prefix, end = ("lookAt", "yRange") if version == 0 else ("rangeMap", "outputScale")
    maps = {prefix + way: {end: most} for way, most in zip(WAYS, degrees, strict=True)}
    extensions = {"VRM": {"firstPerson": maps}} if version == 0 else {"VRMC_vrm": {"lookAt": maps | {"type": "bone"}}}
    path.write_text(json.dumps(json.loads(path.read_text()) | {"extensions": extensions}))
    enabled = bpy.context.preferences.addons.new()
    enabled.module = "ava_perception"
    try:
        bpy.ops.import_scene.gltf(filepath=str(path))
    finally:
        bpy.context.preferences.addons.remove(enabled)
    return next(one for one in bpy.data.objects if one.type == "ARMATURE")


def eye_turns(scene, obj):
    """The most degrees that each eye turns inward, outward, up and down, as it is made to look all round."""
    character, scene.frame_end = Character(obj, "head"), 60
    api.make_agent(obj)
    for at, point in enumerate([(3, -1, 1.7), (-3, -1, 1.7), (0, -2, 4), (0, -2, -1), (3, -1, 1.7)]):
        api.add_beat(obj, "look", 10 + 12 * at, point)

    def turns():
        head = np.array([character.carried("head", axis) for axis in np.eye(3)])
        (left, _, up), (right, _, _) = (head @ character.carried(f"eye_{side}", (0, -1, 0)) for side in "lr")
        across = np.degrees(np.arcsin(np.array([left, -right]) / np.sqrt(1 - up**2)))
        return [[-out, out, np.degrees(np.arcsin(up)), -np.degrees(np.arcsin(up))] for out in across]

    return play(scene, turns).max(axis=0)


@pytest.mark.parametrize(("version", "degrees"), [(0, (6, 14, 4, 9)), (1, (15, 8, 11, 0))])
def test_each_eye_of_a_vrm_keeps_to_each_of_its_four_ranges(scene, tmp_path, version, degrees):
    short = degrees - eye_turns(scene, imported_vrm(tmp_path, version, degrees))
    # Converging takes up to a degree from the eye that leads.
    assert short.min() > -0.05 and short.max() < 1


@pytest.fixture
def vrm_settings():
    """The VRM add-on's properties for the eyes, with its names and defaults."""
    made = []

    def group(**members):
        made.append(type(f"VrmGroup{len(made)}", (bpy.types.PropertyGroup,), {"__annotations__": members}))
        bpy.utils.register_class(made[-1])
        return bpy.props.PointerProperty(type=made[-1])

    ways = ("horizontal_inner", "horizontal_outer", "vertical_up", "vertical_down")
    maps = {f"range_map_{way}": group(output_scale=bpy.props.FloatProperty(default=10)) for way in ways}
    humanoid_bones = group(human_bones=group(hips=group(node=group(bone_name=bpy.props.StringProperty()))))
    vrm1 = group(look_at=group(type=bpy.props.StringProperty(default="bone"), **maps), humanoid=humanoid_bones)
    bpy.types.Armature.vrm_addon_extension = group(spec_version=bpy.props.StringProperty(default="1.0"), vrm1=vrm1)
    yield lambda obj: obj.data.vrm_addon_extension.vrm1
    del bpy.types.Armature.vrm_addon_extension
    for one in reversed(made):
        bpy.utils.unregister_class(one)


def test_an_edit_in_the_vrm_add_on_outranks_the_file_and_the_user_s_limit_outranks_both(scene, tmp_path, vrm_settings):
    obj = imported_vrm(tmp_path, 1, (6, 14, 4, 9))
    look_at = vrm_settings(obj).look_at
    look_at.range_map_vertical_up.output_scale = 10
    assert declared_degrees(obj.data) == (6, 14, 10, 9)
    look_at.type = "expression"
    assert declared_degrees(obj.data) is None
    obj.data["ava_eye_range"] = 20
    assert declared_degrees(obj.data) == (20,) * 4


def test_a_rig_whose_bones_the_vrm_add_on_has_only_mapped_is_no_vrm(scene, vrm_settings):
    character = Character.of(humanoid())
    vrm_settings(character.obj).humanoid.human_bones.hips.node.bone_name = "hips"
    assert widest_turn(scene, character) > 25


@pytest.mark.parametrize(
    "pattern",
    ["look_{way}.{e}", "eyeLook{Way}_{e}", "Eye_{e}_Look_{w}", "Look_{e}_{Way}", "{Eye}EyeLook{Way}", "look_{w}.{e}"],
)
def test_a_look_key_s_name_tells_its_eye_from_its_way(scene, pattern):
    face, wanted = add_ball(scene, name="Face"), {}
    face.shape_key_add(name="Basis")
    for eye, side in (("Left", -1), ("Right", 1)):
        for way, turn in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}.items():
            name = pattern.format(way=way.lower(), Way=way, w=way[0] if turn[0] else way, e=eye[0], Eye=eye)
            wanted[face.shape_key_add(name=name).name] = [side, *turn]
    assert {block.name: look for block, *look in look_keys([face])} == wanted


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
