"""Real and generated rigs look and reach, with no bone named by hand."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import from_rotation_vector
from ava_perception.behaviours.traits import BUILT_IN
from ava_perception.blender import rig
from ava_perception.motion.body.skeleton import Joint
from mathutils import Vector
from support.generated_rigs import chain_rig, humanoid, quadruped, random_rig
from support.rig_measures import Character, go_to, keyed_bones, part_of, show_pose, stimulus_at, throw_at
from support.rigs import SAMPLES
from support.scenes import assert_same, bone_matrices, played, still_ball

CHARACTERS = [*SAMPLES, "Rigify IK", "Rigify FK"]


def look_aside(scene, character, frame=24, **where):
    """Returns the point that it was given to look at."""
    scene.frame_set(frame)
    point = character.beside(**where)
    scene.frame_set(1)
    stimulus_at(scene, character, point)
    api.make_agent(character.obj)
    # A cow-sized or house-sized sample still has to see that far.
    character.obj.ava.vision_range = 20 * character.height
    go_to(scene, frame)
    return point


def assert_reaches(scene, character):
    """Each wrist follows its visible target to a few reachable places."""
    api.make_agent(character.obj, "catcher")
    character.obj.ava.liveliness = 0
    go_to(scene, 1)
    for side, (upper, lower, hand) in zip("lr", character.arms, strict=True):
        shoulder, elbow, wrist = map(character.place, (upper, lower, hand))
        span = (elbow - shoulder).length + (wrist - elbow).length
        for degrees, raised, share in ((0, 0, 0.7), (40, 50, 0.9), (-30, -40, 0.5)):
            line = (character.beside(degrees, raised) - character.place(character.head)).normalized()
            target = part_of(character.obj, f"hand_{side} target")
            target.location = shoulder + line * span * share
            assert (character.place(hand) - target.location).length < min(0.01, 0.02 * span)


@pytest.mark.parametrize("name", CHARACTERS)
def test_a_real_rig_looks_45_degrees_aside_and_reaches(open_character, name):
    character = open_character(name)
    scene = bpy.context.scene
    character.assert_looks_at(look_aside(scene, character))
    if character.arms:
        assert_reaches(scene, character)


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_rig_looks_45_degrees_aside_and_reaches(scene, seed):
    character = Character.of(random_rig(seed, "lying" if seed % 4 == 3 else "scrambled"))
    character.assert_looks_at(look_aside(scene, character, degrees=45 if seed % 2 else -45))
    assert_reaches(scene, character)


@pytest.mark.parametrize("name", ["Rocketbox", "Rigify IK", "Rigify FK"])
def test_a_real_rig_s_catch_is_baked_as_it_played(open_character, name):
    character = open_character(name)
    scene, obj = bpy.context.scene, character.obj
    throw_at(scene, character, frames=14)
    wrist = character.arms[1][2]
    start = character.place(wrist)
    api.make_agent(obj, "catcher")
    live = played(scene, obj)
    assert (character.place(wrist) - start).length > 0.1 * character.height
    assert (character.place(wrist) - part_of(obj, "hand_r target").location).length < 0.01
    api.bake()
    assert_same(live, played(scene, obj), 0.001, 0.1)
    if name.startswith("Rigify"):
        assert not [bone for bone in keyed_bones(obj) if bone.startswith(("ORG", "DEF", "MCH"))]
        assert obj.pose.bones["upper_arm_parent.L"]["IK_FK"] == name.endswith("FK")


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_eyes_go_up_to_a_raised_target_however_the_character_is_turned(scene, turn):
    character = Character.of(humanoid())
    character.obj.rotation_euler.z = np.radians(turn)
    point = look_aside(scene, character, degrees=0, raised=25)
    assert character.carried("eye_l", character.forward).z > character.carried("head", character.forward).z > 0.1
    character.assert_looks_at(point)


@pytest.mark.parametrize("seed", range(2))
def test_rolls_and_rest_axes_do_not_spoil_the_aim(scene, seed):
    character = Character.of(humanoid(["askew_tails"], seed, shuffled=True))
    look_aside(scene, character, frame=16, raised=-15)
    assert character.aim_error(part_of(character.obj, "gaze target").location) < 0.05


def catch_in_metres(scene, unit=1.0, scale=1.0, turn=0.0):
    """The joints' places through a catch, in the character's own frame."""
    scene.unit_settings.scale_length = unit
    character = Character.of(humanoid(["a_pose"]))
    obj = character.obj
    obj.data.transform(np.diag([1 / scale / unit] * 3 + [1]).tolist())
    obj.data.update_tag()
    obj.scale, obj.rotation_euler.z = [scale] * 3, turn
    scene.frame_set(1)
    throw_at(scene, character, frames=14)
    api.make_agent(obj, "catcher")
    places = played(scene, obj, [5, 14])[..., :3, 3] * unit
    return places @ np.array(obj.rotation_euler.to_matrix())


@pytest.mark.parametrize("changed", [{"scale": 0.01, "turn": np.pi / 2}, {"unit": 0.01}])
def test_scale_and_units_change_nothing_in_metres(scene, changed):
    plain = catch_in_metres(scene)
    bpy.ops.wm.read_homefile(use_empty=True)
    assert np.abs(plain[1] - plain[0]).max() > 0.1
    assert np.abs(catch_in_metres(bpy.context.scene, **changed) - plain).max() < 0.002


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1.15, 0.95, 1.05)])
def test_a_mirrored_or_stretched_rig_under_a_moving_parent(scene, scale):
    character = Character.of(humanoid())
    parent = bpy.data.objects.new("Cart", None)
    scene.collection.objects.link(parent)
    character.obj.parent, character.obj.scale = parent, scale
    for frame, turn in ((1, 0.5), (14, 0.7)):
        parent.rotation_euler.z = parent.location.x = turn
        parent.keyframe_insert("rotation_euler", frame=frame)
        parent.keyframe_insert("location", frame=frame)
    scene.frame_set(1)
    ball = throw_at(scene, character, 14)
    api.make_agent(character.obj, "catcher")
    live = played(scene, character.obj, [5, 10, 14])
    for side in "lr":
        target = part_of(character.obj, f"hand_{side} target").location
        assert min((character.place(arm[2]) - target).length for arm in character.arms) < 0.005
        assert (target - ball.location).length < 0.3
    api.bake()
    assert_same(live, played(scene, character.obj, [5, 10, 14]), 0.001, 0.1)


@pytest.mark.parametrize(("scale", "quirks"), [((1.2, 1.2, 1), ()), ((0.9, 1, 1.15), ("askew_tails", "a_pose"))])
def test_on_an_unevenly_scaled_rig_hands_and_feet_go_where_the_body_puts_them(scene, scale, quirks):
    character = Character.of(humanoid(quirks))
    character.obj.scale = scale
    bpy.context.view_layer.update()
    api.make_agent(character.obj)
    rigs = rig.RigBatch(scene, [character.obj])
    own = rigs.read(bpy.context.evaluated_depsgraph_get())
    pose = own.copy()
    turns = {Joint.CHEST: (0.2, 0, 0.4), Joint.UPPER_ARM_R: (0, 0.6, 0.8), Joint.FOREARM_R: (0, 0, 1.5)}
    for joint, turn in (turns | {Joint.THIGH_L: (0.9, 0, 0), Joint.SHIN_L: (-1.2, 0, 0)}).items():
        pose.turn(joint, from_rotation_vector(own.rotation[:, joint] @ turn))
    show_pose(rigs, pose, own, np.array([character.beside(0)]))
    for end in (Joint.HAND_R, Joint.FOOT_L):
        assert np.linalg.norm(np.array(character.place(end.name.lower())) - pose.position[0, end]) < 0.005


def test_a_quadruped_looks_and_does_not_reach(scene):
    character = Character(quadruped(), "b4")
    point = character.beside()
    stimulus_at(scene, character, point)
    before = bone_matrices(character.obj)
    api.make_agent(character.obj, "catcher")
    go_to(scene, 20)
    character.assert_looks_at(point)
    moved = np.abs(bone_matrices(character.obj) - before).max(axis=(1, 2)) > 1e-5
    assert [bone.name for bone, has in zip(character.obj.pose.bones, moved, strict=True) if has] == ["b3", "b4"]


@pytest.mark.parametrize("names", [["head"], ["Neck", "Head"], ["root", "spine", "neck", "head", "head_end"]])
def test_a_bare_chain_looks(scene, names):
    character = Character(chain_rig(names), next(name for name in names if name.lower() == "head"))
    ball = still_ball(scene, (2, -2, 1.4))
    api.make_agent(character.obj)
    go_to(scene, 20)
    character.assert_looks_at(ball.location)


@pytest.mark.parametrize("kind", ["camera", "empty"])
def test_a_plain_object_is_its_own_head(scene, kind):
    scene.frame_end = 20
    obj, mount = (bpy.data.objects.new(name, None) for name in ("Watcher", "Mount"))
    ahead = Vector((0, -1, 0))
    if kind == "camera":
        obj, ahead = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera")), Vector((0, 0, -1))
        obj.rotation_euler = (np.radians(80), 0, np.pi)
    obj.parent, obj.delta_rotation_euler.z, mount.location, mount.rotation_euler.z = mount, 0.2, (0, 0, 2), -0.1
    for one in (obj, mount):
        scene.collection.objects.link(one)
    ball = still_ball(scene, (2, -3, 1))
    api.make_agent(obj)
    go_to(scene, 20)
    live = obj.matrix_world.copy()
    assert np.degrees((live.to_3x3() @ ahead).angle(ball.location - live.translation)) < 2
    api.bake()
    go_to(scene, 20)
    assert not obj.constraints
    assert_same(np.array(live), np.array(obj.matrix_world))


def test_a_grip_curls_the_fingers_toward_the_palm(scene):
    character = Character.of(humanoid(["askew_tails", "leaf_bones"], seed=2, shuffled=True))
    rig.set_up(scene, [character.obj], BUILT_IN["reach"])
    rigs = rig.RigBatch(scene, [character.obj])
    pose = rigs.read(bpy.context.evaluated_depsgraph_get())
    before = {bone: character.place(bone) for bone in ("middle_l.3", "middle_r.3", "thumb_r.3", "lid_l")}
    pose.grip[0, 1], pose.lids[0] = 0.6, 1.0
    show_pose(rigs, pose, pose, np.array([character.beside(0)]))
    moves = {bone: (character.place(bone) - start) / character.height for bone, start in before.items()}
    assert moves["middle_l.3"].length < 1e-5
    assert moves["middle_r.3"].z < -0.02
    assert moves["thumb_r.3"].z < -0.005
    assert moves["lid_l"].z < -0.003


def test_sensors_ride_on_their_bones_and_do_not_render(scene):
    character = Character.of(humanoid(["askew_tails"], seed=1, shuffled=True))
    throw_at(scene, character, frames=14)
    api.make_agent(character.obj, "catcher")
    go_to(scene, 20)
    eyes = (character.place("eye_l") + character.place("eye_r")) / 2
    for part, near, within in (("head", eyes, 1e-4), ("hand_l", character.place("middle_l.0"), 0.02)):
        sensor = part_of(character.obj, f"{part} sensor")
        assert sensor.hide_render and sensor.visible_get()
        assert (sensor.matrix_world.translation - near).length < within * character.height
