"""A T- or A-pose is nobody's animation, however it is held. Any other pose is the user's."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.motion.body.parts import Part
from mathutils import Matrix, Vector
from support.generated_rigs import add_skin, humanoid
from support.rig_measures import Character, go_to, key_bones, push_down, theirs, turn_bone
from support.rigs import import_sample
from support.scenes import assert_same, played

LEGS, SPINE, ARM_L, ARM_R = Part
SIDES = (("l", 1), ("r", -1))


def both(obj, name, axis, degrees):
    """The right side mirrors the left. The character faces -Y."""
    for side, sign in SIDES:
        turn_bone(obj, name.format(side), axis, degrees * (1 if axis == "X" else sign))


def imported(rest="A", quirks=()):
    """Posed in a T over a rest in an A, or the other way round, with every part a little off its rest."""
    obj = humanoid([*quirks, *["a_pose"] * (rest == "A")]).obj
    turn_bone(obj, "hips", "X", 2), turn_bone(obj, "spine", "X", -4), both(obj, "thigh_{}", "Y", 3)
    both(obj, "clavicle_{}", "Y", -4), both(obj, "upper_arm_{}", "Y", -46 if rest == "A" else 50)
    both(obj, "index_{}.0", "Y", -8)
    obj.pose.bones["hips"].location.y = 0.01
    return obj


def assert_at_ease(scene, character, droop=0.85):
    go_to(scene, 2)
    for upper, _, hand in character.arms:
        assert (character.place(upper) - character.place(hand)).normalized().z > droop


def assert_whole_and_at_ease(scene, obj):
    scene.frame_end = 3
    api.make_agent(obj)
    arms = [(f"upper_arm_{side}", None, f"hand_{side}") for side in "lr"]
    assert_at_ease(scene, Character(obj, "head", arms=arms))
    assert theirs(scene) == set()


HOLDS = {
    "posed": lambda obj: None,
    "one key": lambda obj: key_bones(obj, [1]),
    "a stub": lambda obj: key_bones(obj, [1, 2]),
    "a long action": lambda obj: key_bones(obj, [0, 60]),
    "a stub on the arms": lambda obj: key_bones(obj, [1, 2], ["upper_arm_l", "upper_arm_r"]),
    "a stub on the hips": lambda obj: key_bones(obj, [1, 2], ["hips"]),
    "a strip": lambda obj: (key_bones(obj, [1, 2]), push_down(obj)),
}


@pytest.mark.parametrize("hold", HOLDS)
@pytest.mark.parametrize("rest", "AT")
def test_however_it_is_held(scene, rest, hold):
    obj = imported(rest)
    HOLDS[hold](obj)
    assert_whole_and_at_ease(scene, obj)
    assert "AVA Flex" in obj.pose.bones["index_l.0"].constraints


@pytest.mark.parametrize("hold", ["a stub", "a stub on the arms", "a stub on the hips"])
def test_a_stub_over_arms_that_rest_in_a_t(scene, hold):
    obj = humanoid().obj
    obj.pose.bones["hips"].location.y = 0.02 * (hold != "a stub on the arms")
    HOLDS[hold](obj)
    assert_whole_and_at_ease(scene, obj)


@pytest.mark.parametrize("kind", ["gltf", "fbx"])
def test_through_an_exporter_and_an_importer(scene, tmp_path, kind):
    obj, path = imported(), str(tmp_path / ("avatar.glb" if kind == "gltf" else "avatar.fbx"))
    skin, scene.frame_end = add_skin(obj, obj.data.bones.keys()), 2
    key_bones(obj, [1, 2])
    getattr(bpy.ops.export_scene, kind)(filepath=path)
    bpy.data.batch_remove([obj, skin])
    getattr(bpy.ops.import_scene, kind)(filepath=path)
    assert_whole_and_at_ease(scene, next(one for one in scene.objects if one.type == "ARMATURE"))


@pytest.mark.parametrize("name", ["Rigify IK", "Rigify FK", "CloudRig"])
def test_on_a_control_rig(open_character, name):
    character, scene = open_character(name), bpy.context.scene
    obj, scene.frame_end = character.obj, 3
    for (upper, _, hand), (side, sign) in zip(character.arms, (("L", 1), ("R", -1)), strict=True):
        shoulder = character.place(upper)
        turn = (character.place(hand) - shoulder).rotation_difference(Vector((sign, 0, 0))).to_matrix().to_4x4()
        names = {"Rigify IK": ["hand_ik"], "Rigify FK": ["upper_arm_fk"], "CloudRig": ["FK-UpperArm", "IK-Wrist"]}
        for control in (obj.pose.bones[f"{one}.{side}"] for one in names[name]):
            control.matrix = Matrix.Translation(shoulder) @ turn @ Matrix.Translation(-shoulder) @ control.matrix
        assert abs((character.place(hand) - shoulder).normalized().z) < 0.1
    api.make_agent(obj)
    assert_at_ease(scene, character)


POSES = {
    "seated": ({LEGS}, lambda obj: (both(obj, "thigh_{}", "X", -90), both(obj, "shin_{}", "X", 90))),
    "astride": ({LEGS}, lambda obj: both(obj, "thigh_{}", "Y", -25)),
    "lying": ({LEGS}, lambda obj: turn_bone(obj, "hips", "X", -90)),
    "bowing": ({SPINE}, lambda obj: turn_bone(obj, "spine", "X", 30)),
    "one arm raised": ({ARM_L}, lambda obj: turn_bone(obj, "upper_arm_l", "Y", -70)),
    "arms crossed": (None, lambda obj: (both(obj, "upper_arm_{}", "Y", 70), both(obj, "forearm_{}", "Y", 105))),
    "hands on hips": (None, lambda obj: (both(obj, "upper_arm_{}", "Y", 45), both(obj, "forearm_{}", "Y", 85))),
    "at attention": (None, lambda obj: both(obj, "upper_arm_{}", "Y", 82)),
    "cheering": (None, lambda obj: both(obj, "upper_arm_{}", "Y", -40)),
    "sleepwalking": (None, lambda obj: both(obj, "upper_arm_{}", "Z", -80)),
    "hands up": (None, lambda obj: both(obj, "forearm_{}", "Y", -80)),
    "pushing walls": (None, lambda obj: both(obj, "hand_{}", "Y", -70)),
}


@pytest.mark.parametrize("name", POSES)
def test_a_real_pose_stays_the_user_s(scene, name):
    obj, (parts, strike), scene.frame_end = imported(), POSES[name], 2
    strike(obj)
    if len(name) % 2:
        key_bones(obj, [1, 2])
    api.make_agent(obj)
    # Without arms in a T or an A, the small turns of the rest are as likely the user's as an importer's.
    assert theirs(scene) == (parts or set(Part))


@pytest.mark.parametrize("keyed", [False, True])
def test_one_arm_that_is_raised_to_level_is_no_t_pose(scene, keyed):
    obj, scene.frame_end = humanoid(["a_pose"]).obj, 2
    turn_bone(obj, "upper_arm_l", "Y", -50)
    if keyed:
        key_bones(obj, [1])
    api.make_agent(obj)
    assert theirs(scene) == {ARM_L}
    turn_bone(obj, "forearm_r", "X", -70)
    assert ARM_L in theirs(scene)


@pytest.mark.parametrize("rest", "AT")
def test_the_least_edit_makes_a_part_the_user_s_and_leaves_the_others(scene, rest):
    obj = imported(rest)
    assert_whole_and_at_ease(scene, obj)
    for name, parts in (("spine", {SPINE}), ("forearm_l", {SPINE, ARM_L}), ("forearm_r", {SPINE, ARM_L, ARM_R})):
        obj.pose.bones[name].rotation_quaternion.x += 0.6 if name == "forearm_r" else 0.02
        assert theirs(scene) == parts


def test_arms_that_pass_through_a_t_are_animated_and_a_fist_is_kept(scene):
    obj, scene.frame_end = imported(), 4
    for joint in range(3):
        for finger in ("index", "middle", "ring", "pinky"):
            turn_bone(obj, f"{finger}_r.{joint}", "Y", -70)
    key_bones(obj, [1, 4])
    turn_bone(obj, "forearm_l", "Y", -60)
    key_bones(obj, [4], ["forearm_l"])
    api.make_agent(obj)
    for frame in (1, 4):
        go_to(scene, frame)
        obj.ava.liveliness -= 0.1
        assert theirs(scene) == {ARM_L}
    assert not obj.pose.bones["index_r.0"].constraints


def test_it_is_baked_as_it_played_and_the_pose_is_left_as_it_was(scene):
    obj, scene.frame_end = imported(quirks=["twists_in_chain"]), 3
    own = played(scene, obj)
    api.make_agent(obj)
    live = played(scene, obj)
    for step in (api.bake, api.bake, api.go_live):
        step()
        assert_same(live, played(scene, obj), 0.001, 0.1)
    api.remove_agent(obj)
    assert_same(own, played(scene, obj))


@pytest.mark.parametrize("name", ["Quaternius", "Rocketbox", "VRM", "AutoRigPro", "CloudRig"])
def test_a_sample_without_a_clip_stands_at_ease(open_character, name):
    character, scene = open_character(name), bpy.context.scene
    scene.frame_end = 3
    api.make_agent(character.obj)
    assert_at_ease(scene, character)
    assert theirs(scene) == set()


@pytest.mark.parametrize(
    "name", ["CesiumMan", "KayKit", "CMU", "../motion/accad_B3_Walk.bvh", "../clips/quaternius_loops.glb"]
)
def test_a_sample_with_a_clip_plays_it_until_it_is_handed_over(scene, samples, name):
    obj, scene.frame_start, scene.frame_end = import_sample(samples, name, untouched=True), 1, 8
    own = played(scene, obj)
    api.make_agent(obj)
    roles = obj.ava_rig
    arms = [[getattr(roles, f"{part}_{side}") for part in ("upper_arm", "forearm", "hand")] for side in "lr"]
    limbs = [obj.pose.bones.find(one) for one in (roles.foot_l, roles.foot_r, arms[0][2], arms[1][2])]
    size = np.ptp(own[0, :, :3, 3], axis=0).max()
    assert np.abs(played(scene, obj) - own)[:, limbs, :3, 3].max() < 0.02 * size
    bpy.context.view_layer.objects.active = obj
    bpy.ops.ava.hand_over()
    # The knight is too stout for its arms to hang. Its own idle has them at 0.7, and its walk at 0.5.
    assert_at_ease(scene, Character(obj, roles.head, arms=arms), 0.5 if name == "KayKit" else 0.85)
    assert theirs(scene) == set()
    hips, head, foot = (obj.matrix_world @ obj.pose.bones[one].head for one in (roles.hips, roles.head, roles.foot_l))
    assert 0 < foot.z < 0.15 * size and (head - hips).normalized().z > 0.95
    bpy.ops.ava.take_back()
    assert np.abs(played(scene, obj) - own)[:, limbs, :3, 3].max() < 0.02 * size


@pytest.mark.parametrize("source", ["generated", "sample"])
def test_a_stub_that_folds_the_skeleton_up_is_set_aside(scene, request, source):
    if source == "sample":
        obj = import_sample(request.getfixturevalue("samples"), "MakeHuman", untouched=True)
    else:
        obj = humanoid().obj
        for bone in (one for one in obj.pose.bones if one.parent):
            bone.location = bone.bone.matrix_local.inverted() @ bone.parent.bone.head_local
        key_bones(obj, [1])
    action, scene.frame_end = obj.animation_data.action, 3
    api.make_agent(obj)
    roles, bones = obj.ava_rig, obj.pose.bones
    assert_at_ease(scene, Character(obj, roles.head, arms=[(roles.upper_arm_l, None, roles.hand_l)]))
    eye, head = bones[roles.eye_l], bones[roles.head]
    assert (eye.head - head.head).length == pytest.approx((eye.bone.head_local - head.bone.head_local).length, 1e-3)
    api.remove_agent(obj)
    assert obj.animation_data.action == action


def test_a_sample_s_own_t_pose_clip(scene, samples):
    obj = import_sample(samples, "../clips/quaternius_loops.glb")
    obj.animation_data.action, scene.frame_end = bpy.data.actions["T-Pose"], 3
    api.make_agent(obj)
    assert theirs(scene) == set()
