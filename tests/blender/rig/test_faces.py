"""Lids, brows and mouths of several makes, on evaluated bones and shape keys."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from support.acting import add_sound, add_thing, person
from support.generated_rigs import humanoid
from support.rig_measures import Character, state_of_file
from support.scenes import add_ball, play, still_ball

ARKIT = [f"eye{name}{side}" for name in ("Blink", "Wide", "LookUp", "LookDown") for side in ("Left", "Right")]
CREATOR = [
    f"Eye_{name.format(side)}" for name in ("Blink_{}", "Wide_{}", "{}_Look_Up", "{}_Look_Down") for side in "LR"
]


def lidless():
    rig = humanoid().obj
    for bone in (one for one in rig.data.bones if "lid" in one.name):
        bone.name = bone.name.replace("lid", "ornament")
    return rig


def add_face(scene, rig, names, name="Face"):
    """Each key lifts or lowers a vertex: the first is the left lid, and the third the right."""
    face = add_ball(scene, name=name, radius=0.01)
    face.parent = rig
    face.shape_key_add(name="Basis")
    for key in names:
        block = face.shape_key_add(name=key, from_mix=False)
        block.value, lower = 0, key.lower()
        vertex = block.data[2 * ("right" in lower or "_r" in lower)]
        vertex.co.z += 0.004 if "wide" in lower or "up" in lower else -0.005 if "down" in lower else -0.01
    return face


def add_jaw(rig, name):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    head, jaw = rig.data.edit_bones["head"], rig.data.edit_bones.new(name)
    jaw.head, jaw.tail, jaw.parent, jaw.roll = head.head, np.add(head.head, (0, -0.09, -0.04)), head, 1.0
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig.pose.bones[name]


def value(face, name):
    return face.data.shape_keys.evaluated_get(bpy.context.evaluated_depsgraph_get()).key_blocks[name].value


def lid(face):
    return face.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices[0].co.z - face.data.vertices[0].co.z


def drop(character, jaw):
    """Degrees by which it points below the head."""
    ahead, up = (character.carried(character.head, way) for way in (character.forward, character.up))
    way = character.carried(jaw, character.forward)
    return np.degrees(np.arctan2(-way.dot(up), way.dot(ahead)))


def speaking(scene, rig):
    """From frame 8 to frame 31."""
    scene.frame_end = 40
    api.make_agent(rig)
    api.add_stimulus(rig)
    add_sound(rig, 8, 1.0)


def assert_speaks(opening, least):
    assert np.abs(opening[[*range(5), *range(36, 40)]]).max() < least / 20
    assert opening[8:30].max() > least
    assert np.count_nonzero(np.diff(np.sign(np.diff(opening[7:31]))) < 0) >= 3


@pytest.mark.parametrize("names", [ARKIT, CREATOR, ["Blink", "LookUp", "LookDown"], ["Fcl_EYE_Close"], ["eyes closed"]])
@pytest.mark.parametrize("height", [4.0, -0.6])
def test_lids_that_are_shape_keys_ride_on_the_eyes_and_all_is_given_back(scene, names, height):
    rig, scene.frame_end = lidless(), 20
    faces = [add_face(scene, rig, names, name) for name in ("Face", "Lashes")]
    faces[1].data.shape_keys.key_blocks[1].value = 0.05
    rest = lid(faces[1])
    still_ball(scene, (0, -3, height))
    before = state_of_file()
    api.make_agent(rig)
    rig.ava.head_share = rig.ava.blink_rate = rig.ava.restlessness = 0
    live = play(scene, lambda: [lid(faces[0]), lid(faces[1]) - rest])
    assert (live[-1] * np.sign(height) > 0.002).all()
    assert np.abs(live).max() < 0.007
    api.bake()
    assert play(scene, lambda: [lid(faces[0]), lid(faces[1]) - rest]) == pytest.approx(live, abs=1e-4)
    api.remove_agent(rig)
    assert state_of_file() == before
    for shapes in bpy.data.shape_keys:
        assert not shapes.keys()
        assert not any(block.slider_min for block in shapes.key_blocks)


def test_a_look_key_does_not_turn_an_eyeball_that_a_bone_has_turned(scene):
    rig, scene.frame_end = lidless(), 20
    face = add_face(scene, rig, ARKIT)
    face.vertex_groups.new(name="eye_l").add([1], 1.0, "REPLACE")
    for side in ("Left", "Right"):
        face.data.shape_keys.key_blocks[f"eyeLookUp{side}"].data[1].co.z += 0.004
    still_ball(scene, (0, -3, 4))
    api.make_agent(rig)
    scene.frame_set(20)
    assert value(face, "eyeLookUpLeft") == 0
    assert value(face, "eyeWideLeft") > 0.2


def test_lid_bones_follow_the_eyes(scene):
    one = person(scene, 24)
    one.obj.ava.head_share = one.obj.ava.blink_rate = 0
    ball = still_ball(scene)
    for height in (3.5, 0.0):
        ball.location = 0, -3, height
        scene.frame_set(24)
        eye, upper, lower = (drop(one, f"{name}.L") for name in ("eye", "upper_eyelid", "lower_eyelid"))
        assert abs(eye) > 15
        assert 0.2 < lower / eye < 0.6 < upper / eye < 1


@pytest.mark.parametrize("names", [[*ARKIT, "browInnerUp", "jawOpen"], ["Blink", "Surprised"]])
def test_a_startle_shuts_the_eyes_at_once_and_then_opens_the_face(scene, names):
    rig, scene.render.fps, scene.frame_end = lidless(), 120, 90
    face = add_face(scene, rig, names)
    api.make_agent(rig)
    rig.ava.blink_rate = 0
    add_sound(add_thing(scene, (0, -1.5, 1.6)), 13, 0.1, 105)
    values = play(scene, lambda: [value(face, name) for name in names])[12:]
    blink = values[:, 0] - values[0, 0]
    assert 0.02 <= (blink > 0.05).argmax() / 120 <= 0.04
    assert values[:, 0].max() > 0.95
    assert (values[-12, [2, -2, -1] if len(names) > 2 else [1]] > 0.25).all()


@pytest.mark.parametrize("name", ["jawOpen", "mouthOpen", "Jaw_Open", "Fcl_MTH_A", "vrc.v_aa", "viseme_aa", "A", "あ"])
def test_a_shape_key_speaks_on_every_mesh(scene, name):
    rig = lidless()
    faces = [add_face(scene, rig, ["mouthSmile", name], part) for part in ("Face", "Teeth")]
    speaking(scene, rig)
    for opening in play(scene, lambda: [value(face, name) for face in faces]).T:
        assert_speaks(opening, 0.3)


@pytest.mark.parametrize("name", ["jaw", "CC_Base_JawRoot", "mixamorig:Jaw", "lowerJaw", "Mandible"])
def test_a_jaw_bone_speaks_live_scrubbed_and_baked(scene, name):
    character = Character.of(humanoid())
    add_jaw(character.obj, "upperJaw"), add_jaw(character.obj, name)
    speaking(scene, character.obj)
    scene.frame_set(20)
    scrubbed, live = drop(character, name), play(scene, lambda: drop(character, name))
    assert_speaks(live, 5)
    assert live[19] == pytest.approx(scrubbed, abs=0.01)
    api.bake()
    assert play(scene, lambda: drop(character, name)) == pytest.approx(live, abs=0.1)


@pytest.mark.parametrize("name", ["Rocketbox", "Rigify IK"])
def test_the_jaws_of_other_people_s_rigs_speak(open_character, name):
    character, scene = open_character(name), bpy.context.scene
    scene.render.fps, jaw = 24, "Bip01 MJaw" if name == "Rocketbox" else "ORG-teeth.B"
    rest = drop(character, jaw)
    speaking(scene, character.obj)
    assert_speaks(play(scene, lambda: drop(character, jaw)) - rest, 5)


@pytest.mark.parametrize("how", ["viseme", "driver", "strip", "jaw", "lip", "constraint"])
def test_a_mouth_that_anything_else_animates_is_left_alone(scene, how):
    character = Character.of(humanoid())
    rig, face = character.obj, add_face(scene, character.obj, ["jawOpen"])
    teeth = add_face(scene, rig, ["viseme_PP"], "Teeth").data.shape_keys
    add_jaw(rig, "jaw"), add_jaw(rig, "lip_upper")
    speaking(scene, rig)
    scene.frame_set(12)
    assert value(face, "jawOpen") > 0
    if how == "driver":
        teeth.key_blocks[1].driver_add("value").driver.expression = "frame / 40"
    elif how == "constraint":
        tie = rig.pose.bones["jaw"].constraints.new("COPY_SCALE")
        tie.target = add_ball(scene, (0, 5, 0))
    elif how in ("jaw", "lip"):
        rig.pose.bones["lip_upper" if how == "lip" else how].keyframe_insert("rotation_quaternion")
    else:
        teeth.key_blocks[1].keyframe_insert("value")
        if how == "strip":
            teeth.animation_data.nla_tracks.new().strips.new("Line", 1, teeth.animation_data.action)
            teeth.animation_data.action = None
    assert np.abs(play(scene, lambda: [value(face, "jawOpen"), drop(character, "jaw")])).max() < 0.01
