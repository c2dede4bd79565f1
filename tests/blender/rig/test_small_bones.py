"""Toes bend, soles are measured on the skin, and twist bones share the twist."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.geometry import from_rotation_vector, unit
from ava_perception.blender import rig
from ava_perception.motion.body.skeleton import FEET, Joint
from support.generated_rigs import humanoid
from support.rig_measures import Character, at_rest, keyed_bones, show_pose, throw_at
from support.scenes import assert_same, bone_matrices, played


def rigged(obj):
    """Its batch and its own pose."""
    api.make_agent(obj)
    rigs = rig.RigBatch(bpy.context.scene, [obj])
    return rigs, rigs.read(bpy.context.evaluated_depsgraph_get())


def show(rigs, pose, own):
    show_pose(rigs, pose, own, pose.position[:, Joint.HEAD] + pose.rotation[:, Joint.HEAD, :, 1])
    bpy.context.view_layer.update()


def turn_of(before, after):
    """The rotation vector in degrees, in the world."""
    axis, angle = (after.to_quaternion() @ before.to_quaternion().inverted()).to_axis_angle()
    return np.array(axis) * np.degrees((angle + np.pi) % (2 * np.pi) - np.pi)


@pytest.mark.parametrize(
    ("name", "toes"),
    [
        ("Quaternius", ["ball_l"]),
        ("Rocketbox", ["Bip01 L Toe0"]),
        ("KayKit", ["toes.l"]),
        ("MakeHuman", [f"toe{at}-1.L" for at in range(1, 6)]),
        ("Rigify IK", ["DEF-toe.L"]),
        ("Rigify FK", ["DEF-toe.L"]),
    ],
)
def test_toes_bend_up_at_the_ball(open_character, name, toes):
    character = at_rest(open_character(name))
    before = [character.matrix(toe) for toe in toes]
    rigs, own = rigged(character.obj)
    frame, pose = own.rotation[0, Joint.FOOT_L], own.copy()
    ball = own.position[0, Joint.FOOT_L] + frame @ rigs.body.ball[0, 0]
    assert np.allclose(ball, np.mean([one.translation for one in before], axis=0), atol=1e-3)
    pose.toes[0, 0] = np.radians(30)
    show(rigs, pose, own)
    for toe, start in zip(toes, before, strict=True):
        turn = turn_of(start, character.matrix(toe))
        assert np.linalg.norm(turn) == pytest.approx(30, abs=0.2) and turn @ frame[:, 0] > 28


def test_a_foot_without_toes_bends_nowhere(scene):
    body = rigged(humanoid(["no_toes"]).obj)[0].body
    assert np.array_equal(body.ball, body.toe)


@pytest.mark.parametrize("name", ["Quaternius", "Rocketbox", "KayKit", "CesiumMan"])
def test_the_tip_of_the_foot_is_where_the_skin_s_is(open_character, name):
    obj = at_rest(open_character(name)).obj
    rigs, own = rigged(obj)
    depsgraph, ankle = bpy.context.evaluated_depsgraph_get(), own.position[0, Joint.FOOT_L]
    skins = [one.evaluated_get(depsgraph) for one in obj.children if one.type == "MESH" and one.vertex_groups]
    points = np.array([skin.matrix_world @ vertex.co for skin in skins for vertex in skin.data.vertices]) - ankle
    points, toe = points @ own.rotation[0, Joint.FOOT_L], rigs.body.toe[0, 0]
    shoe = points[(points[:, 2] < 0) & (np.abs(points[:, 0]) < 0.11)]
    assert shoe[:, 2].min() == pytest.approx(toe[2], abs=0.002)
    assert (shoe[:, :2] @ unit(toe[:2])).max() == pytest.approx(np.linalg.norm(toe[:2]), abs=0.005)
    assert np.allclose(rigs.body.rest[0, FEET, 2], -rigs.body.toe[0, :, 2])


# Degrees, for an upper arm that rolls by 80, and for a hand that rolls by 80 with half of that in the forearm's joint.
SHARES = {
    "twists_in_chain": {"": 20, "_twist": 60},
    "twist_leaves": {"_twist": 60},
    "twists_apart": {"_twist": 20, "_twist.1": 60},
}


@pytest.mark.parametrize("segment", ["upper_arm", "forearm", "thigh", "shin"])
@pytest.mark.parametrize("quirk", SHARES)
def test_twist_bones_take_their_share_of_a_roll(scene, quirk, segment):
    names = "plain" if quirk == "twists_apart" else "scrambled"
    generated = humanoid([quirk, "askew_tails"], seed=3, names=names, shuffled=True)
    character, called = Character.of(generated), generated.roles
    rigs, own = rigged(character.obj)
    bent, joint = own.copy(), Joint[f"{segment}_r".upper()]
    bent.turn(joint, from_rotation_vector(own.rotation[:, joint, :, 2 * (joint < Joint.THIGH_L)] * 0.7))
    show(rigs, bent, own)
    before = {end: character.matrix(called[f"{segment}_r{end}"]) for end in SHARES[quirk]}
    axis, pose = unit(bent.position[0, joint + 1] - bent.position[0, joint]), bent.copy()
    for rolled in (joint, joint + (segment in ("forearm", "shin"))):
        pose.turn(rolled, from_rotation_vector(axis[None] * np.radians(40)))
    show(rigs, pose, own)
    for end, wanted in SHARES[quirk].items():
        after = character.matrix(called[f"{segment}_r{end}"])
        assert np.allclose(turn_of(before[end], after), axis * wanted, atol=0.3)
        assert np.linalg.norm(np.cross(np.array(after.translation) - pose.position[0, joint], axis)) < 1e-3
    for end in (Joint.HAND_R, Joint.FOOT_R):
        assert np.allclose(character.place(called[end.name.lower()]), pose.position[0, end], atol=1e-3)


def test_make_human_s_second_bones_are_twist_bones(open_character):
    character = open_character("MakeHuman")
    rigs, own = rigged(character.obj)
    before, pose = character.matrix("lowerarm02.L"), own.copy()
    axis = unit(own.position[:, Joint.HAND_L] - own.position[:, Joint.FOREARM_L])
    pose.turn(Joint.HAND_L, from_rotation_vector(axis * np.radians(80)))
    show(rigs, pose, own)
    assert 50 < turn_of(before, character.matrix("lowerarm02.L")) @ axis[0] < 70
    assert np.allclose(character.place("wrist.L"), own.position[0, Joint.HAND_L], atol=1e-3)


def test_a_twist_bone_that_the_rig_turns_is_left_to_it(scene):
    obj = humanoid(["twists_in_chain"]).obj
    bones = obj.pose.bones
    bones["forearm_l_twist"].driver_add("rotation_quaternion", 2)
    follow = bones["upper_arm_r_twist"].constraints.new("COPY_ROTATION")
    follow.target, follow.subtarget = obj, "upper_arm_r"
    assert not rigged(obj)[0].theirs.any()
    flexed = {bone.name for bone in bones if "twist" in bone.name and "AVA Flex" in bone.constraints}
    assert {name for name in flexed if "arm" in name} == {"forearm_r_twist", "upper_arm_l_twist"}


@pytest.mark.parametrize("quirk", SHARES)
def test_twists_lie_on_the_own_animation_and_are_baked_as_they_played(scene, quirk):
    character = Character.of(humanoid([quirk], shuffled=True))
    obj = character.obj
    for name in ("forearm_l", "forearm_l_twist", "hand_l"):
        obj.pose.bones[name].rotation_quaternion = (0.98, 0.1, 0.15, 0.05)
    throw_at(scene, character, 10)
    bpy.context.view_layer.update()
    own = bone_matrices(obj)
    api.make_agent(obj, "catcher")
    live = played(scene, obj)
    api.bake()
    assert {"forearm_l_twist", "upper_arm_r_twist"} <= keyed_bones(obj)
    assert_same(live, played(scene, obj), 0.001, 0.1)
    api.go_live()
    obj.ava.influence_gaze = obj.ava.influence_arms = obj.ava.influence_body = 0
    assert_same(own, played(scene, obj)[-1], 3e-4, 0.05)
