"""Control rigs are driven and keyed at their controls, and measured here on the bones that carry the skin."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import rig
from ava_perception.blender.data import notices
from mathutils import Vector
from support.control_rigs import LIMBS, control_rig
from support.rig_measures import baked_keys, go_to, keyed_bones, part_of, state_of_file, stimulus_at, throw_at
from support.scenes import assert_same, key, played

# Each limb's three joints with {} for the side, the sides, and how the names of the animator's controls begin.
REAL = {
    "CloudRig": (
        ("DEF-UpperArm_1.{} DEF-Forearm_1.{} DEF-Wrist.{}", "DEF-Thigh_1.{} DEF-Knee_1.{} DEF-Foot.{}"),
        "LR",
        ("FK-", "IK-Wrist", "IK-Foot", "POLE-", "STR-Knee", "STR-Forearm", "TORSO-", "CHST-", "root"),
    ),
    "AutoRigPro": (
        ("c_arm_twist_offset.{} forearm_stretch.{} hand.{}", "thigh_twist.{} leg_stretch.{} foot.{}"),
        "lr",
        ("c_",),
    ),
}


def joints_of(obj, poses, limbs):
    """(frames, limbs, 3 joints, 3)"""
    return poses[:, [[obj.pose.bones.find(name) for name in limb] for limb in limbs]][..., :3, 3]


def real_limbs(name):
    limbs, sides, _ = REAL[name]
    return [limb.replace("{}", side).split() for limb in limbs for side in sides]


def stretch(obj, poses, limbs):
    rest = np.array([[obj.matrix_world @ obj.data.bones[name].head_local for name in limb] for limb in limbs])
    lengths = [np.linalg.norm(np.diff(one, axis=-2), axis=-1) for one in (joints_of(obj, poses, limbs), rest)]
    return np.abs(lengths[0] / lengths[1] - 1).max()


def skin_of(obj, poses):
    return poses[:, [bone.bone.use_deform for bone in obj.pose.bones]]


def walk(scene, character):
    scene.frame_end = 30
    key(character.obj, {1: (0, 0, 0), 30: (0, -1.5, 0)})
    api.make_agent(character.obj)


def catch(scene, character):
    throw_at(scene, character, 20)
    api.make_agent(character.obj, "catcher")


def dive(scene, character):
    scene.frame_end = 50
    api.make_agent(character.obj, "goalkeeper")
    api.add_shot(aim=(2.4, 0.2, 1.2), speed=19, frame=18)
    character.obj.ava.guess = "left"


@pytest.mark.parametrize("act", [walk, catch, dive])
@pytest.mark.parametrize("name", REAL)
def test_a_real_one_moves_by_its_controls_alone_and_stretches_no_limb(open_character, name, act):
    character, limbs = open_character(name), real_limbs(name)
    scene, obj = bpy.context.scene, character.obj
    act(scene, character)
    assert not rig.detect(obj).doubts
    live = played(scene, obj)
    joints = joints_of(obj, live, limbs)
    for at, end in enumerate(("hand_l", "hand_r", "foot_l", "foot_r")):
        assert np.linalg.norm(joints[-1, at, 2] - part_of(obj, f"{end} target").location) < 0.01
    if act is walk:
        assert np.ptp(joints[:, 2, 2, 1] - joints[:, 3, 2, 1]) > 0.7
    elif act is catch:
        assert (
            np.linalg.norm(joints[-1, :2, 2] - bpy.data.objects["Ball"].matrix_world.translation, axis=1).min() < 0.25
        )
    else:
        assert joints[:, 2:, 0, 2].min() < 0.3 and np.ptp(joints[:, 2, 0, 0]) > 1
    api.bake()
    baked = played(scene, obj)
    assert_same(skin_of(obj, live), skin_of(obj, baked), 0.002, 1.0)
    assert max(stretch(obj, poses, limbs) for poses in (live, baked)) < 0.02
    assert all(bone.startswith(REAL[name][2]) for bone in keyed_bones(obj))
    assert not [path for path, _ in baked_keys(obj) if "constraints" in path]


@pytest.mark.parametrize(
    ("name", "controls"),
    [
        ("CloudRig", ("TORSO-Spine1", "CHST-Spine1", "HIP-Spine1", "FK-Head", "IK-Wrist.L", "FK-Forearm.R")),
        ("AutoRigPro", ("c_root_master.x", "c_spine_02.x", "c_root.x", "c_head.x", "c_hand_ik.l", "c_arms_pole.r")),
    ],
)
def test_with_no_influence_the_animators_own_pose_stays(open_character, name, controls):
    character = open_character(name)
    scene, obj = bpy.context.scene, character.obj
    throw_at(scene, character, 6)
    obj.location, obj.rotation_euler.z = (0.2, 0.1, 0), 0.3
    for bone in map(obj.pose.bones.get, controls):
        bone.rotation_mode, bone.rotation_euler.x = "XYZ", 0.2
        bone.location.y = -0.06 * any(word in bone.name for word in ("IK-", "_ik", "pole"))
        bone.keyframe_insert("rotation_euler", frame=1)
    own = played(scene, obj, [6])
    api.make_agent(obj, "catcher")
    obj.ava.influence_gaze = obj.ava.influence_arms = obj.ava.influence_body = 0
    assert_same(skin_of(obj, own), skin_of(obj, played(scene, obj, [6])), 0.003, 2.0)
    api.bake()
    assert_same(skin_of(obj, own), skin_of(obj, played(scene, obj, [6])), 0.003, 2.0)


def assert_looks_and_reaches(scene, made):
    character, obj = made.character, made.character.obj
    ball = throw_at(scene, character, 16)
    api.make_agent(obj, "catcher")
    live = played(scene, obj)
    assert not rig.detect(obj).wiring.stuck
    assert character.aim_error(part_of(obj, "gaze target").location) < 3
    assert min((character.place(arm[2]) - ball.location).length for arm in character.arms) < 0.2 * character.height
    for limb in LIMBS:
        assert (character.place(made.skin[limb[2]]) - part_of(obj, f"{limb[2]} target").location).length < 0.01
    api.bake()
    baked = played(scene, obj)
    assert_same(skin_of(obj, live), skin_of(obj, baked), 0.002, 1.0)
    assert stretch(obj, baked, [[made.skin[role] for role in limb] for limb in LIMBS]) < 0.02
    return keyed_bones(obj)


@pytest.mark.parametrize("seed", range(6))
def test_a_generated_one_with_scrambled_names_works(scene, seed):
    made = control_rig(seed)
    keyed = assert_looks_and_reaches(scene, made)
    assert keyed.isdisjoint(made.skin.values())
    # Without widgets, nothing tells the first bone of an IK chain from a control.
    assert keyed <= made.controls or not any(bone.custom_shape for bone in made.character.obj.pose.bones)


def test_a_keyed_switch_between_fk_and_ik_stays_the_animators(scene):
    made = control_rig(1)
    obj = made.character.obj
    for path in made.switches:
        for frame, value in ((4, 0.0), (12, 1.0)):
            obj[path[2:-2]] = value
            obj.keyframe_insert(path, frame=frame)
    assert_looks_and_reaches(scene, made)
    go_to(scene, 1)
    assert [obj.path_resolve(path) for path in made.switches] == [0] * 4


def test_a_switch_that_is_thrown_later_is_followed(scene):
    made = control_rig(2)
    api.make_agent(made.character.obj)
    go_to(scene, 2)
    for path in made.switches:
        made.character.obj[path[2:-2]] = 1 - made.character.obj.path_resolve(path)
    made.character.obj.update_tag()
    assert_looks_and_reaches(scene, made)


@pytest.mark.parametrize(("cut", "named"), [("forearm_l", "left arm"), ("shin_r", "right leg"), ("head", "head")])
def test_a_part_that_does_not_follow_is_named_and_left_alone(scene, cut, named):
    made = control_rig(1, cut)
    character, obj = made.character, made.character.obj
    scene.frame_end = 20
    point = character.beside(30)
    stimulus_at(scene, character, point)
    with notices.collected() as told:
        api.make_agent(obj)
    assert [text for text in told if f"The {named} does not follow" in text]
    assert [doubt for doubt in rig.detect(obj).doubts if f"The {named} does not follow" in doubt.text]
    api.bake()
    go_to(scene, 20)
    turned = obj.pose.bones[made.skin[cut]]
    above = made.skin[{"forearm_l": "upper_arm_l", "shin_r": "thigh_r", "head": "chest"}[cut]]
    way = Vector(turned.bone.vector)
    assert character.carried(turned.name, way).angle(character.carried(above, way)) < 1e-3
    assert cut == "head" or character.aim_error(point) < 5


def test_a_keeper_whose_leg_does_not_follow_is_refused_and_nothing_changes(scene):
    obj = control_rig(1, "shin_l").character.obj
    before = state_of_file()
    with pytest.raises(api.AvaError, match=r"cannot keep goal.*left leg does not follow"):
        api.make_agent(obj, "goalkeeper")
    assert state_of_file() == before


def test_removing_the_agent_leaves_the_rig_as_it_was(open_character):
    obj = open_character("CloudRig").obj
    before = state_of_file()
    api.make_agent(obj)
    go_to(bpy.context.scene, 3)
    api.remove_agent(obj)
    go_to(bpy.context.scene, 1)
    assert state_of_file() == before
