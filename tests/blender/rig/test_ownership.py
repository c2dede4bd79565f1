"""A part that the user keyed, posed or constrained is theirs, and only what may move is driven."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import rig
from ava_perception.blender.session.states import session_of
from ava_perception.motion.body.parts import Part
from ava_perception.motion.body.skeleton import Joint
from mathutils import Euler, Matrix
from support.generated_rigs import humanoid
from support.rig_measures import Character, go_to, keyed_bones, show_pose, theirs, throw_at
from support.scenes import add_ball, assert_same, bone_matrices, key, passing_ball

LEGS, SPINE, ARM_L, ARM_R = Part


def driven(obj):
    return {bone.name for bone in obj.pose.bones if any(one.name.startswith("AVA") for one in bone.constraints)}


def pose(obj, name, angle=0.4, frame=None):
    bone = obj.pose.bones[name]
    bone.matrix_basis = Euler((angle, 0, 0)).to_matrix().to_4x4()
    if frame is not None:
        bone.keyframe_insert(
            "rotation_quaternion" if bone.rotation_mode == "QUATERNION" else "rotation_euler", frame=frame
        )


@pytest.fixture
def agent(scene):
    scene.frame_end = 6
    obj = humanoid().obj
    passing_ball(scene)
    api.make_agent(obj)
    return obj


@pytest.mark.parametrize("frame", [None, 3])
def test_each_bone_claims_the_part_that_it_moves(scene, agent, frame):
    claims = {"hips": {LEGS}, "shin_r": {LEGS}, "chest": {SPINE}, "clavicle_l": {ARM_L}, "hand_r": {ARM_R}}
    for name in (*claims, "neck", "head", "eye_l", "index_l.1"):
        pose(agent, name, frame=frame)
        assert theirs(scene) == claims.get(name, set()), name
        agent.animation_data_clear()
        pose(agent, name, 0.001)
    assert theirs(scene) == set()


def test_keyed_fingers_are_left_as_they_are_at_ease_and_by_a_catcher(scene, agent):
    pose(agent, "index_l.1", frame=1)
    go_to(scene, 2)
    assert {"hand_l", "middle_r.1"} <= driven(agent) and not driven(agent) & {"index_l.1", "middle_l.1"}
    agent.ava.behaviour = "reach"
    go_to(scene, 2)
    assert {"hand_l", "middle_r.1"} <= driven(agent) and not driven(agent) & {"index_l.1", "middle_l.1"}


def test_only_keys_that_play_on_bones_claim(scene, agent):
    key(agent, {1: (0, 0, 0), 6: (0, -0.2, 0)})
    assert theirs(scene) == set()
    pose(agent, "forearm_l", 0, frame=1)
    assert theirs(scene) == {ARM_L}
    animation = agent.animation_data
    track = animation.nla_tracks.new()
    track.strips.new("Wave", 1, animation.action)
    animation.action = None
    assert theirs(scene) == {ARM_L}
    track.mute = True
    assert theirs(scene) == set()


def test_an_importer_s_rest_action_claims_only_what_is_then_keyed_off_rest(scene, agent):
    for bone in agent.pose.bones:
        pose(agent, bone.name, 1e-4, frame=1)
    assert theirs(scene) == set()
    pose(agent, "upper_arm_r", frame=5)
    assert theirs(scene) == {ARM_R}


def test_drivers_and_constraints_claim(scene, agent):
    bones = agent.pose.bones
    bones["chest"].driver_add("rotation_quaternion", 1).driver.expression = "frame / 100"
    solver = bones["forearm_l"].constraints.new("IK")
    solver.target, solver.chain_count = add_ball(scene, (0.4, -0.3, 1.2), "Rail", 0.01), 2
    go_to(scene, 2)
    assert theirs(scene) == {SPINE, ARM_L}
    assert not solver.mute and not driven(agent) & {"clavicle_l", "upper_arm_l", "hand_l", "index_l.1"}
    assert {"hips", "foot_l", "hand_r", "index_r.1"} <= driven(agent)
    # A catcher takes the arm and mutes the IK, which stays the user's for all that.
    agent.ava.behaviour = "reach"
    go_to(scene, 3)
    assert solver.mute
    agent.ava.liveliness = 0.5
    assert theirs(scene) == {SPINE, ARM_L}


def test_liveliness_and_behaviour_rig_it_again(scene, agent):
    gaze = {"spine", "chest", "neck", "head", "eye_l", "eye_r", "lid_l", "lid_r"}
    go_to(scene, 2)
    everything = driven(agent)
    assert everything > gaze | {"hips", "hand_l", "foot_r"}
    agent.ava.liveliness = 0
    go_to(scene, 2)
    assert driven(agent) == gaze
    agent.ava.behaviour = "walk"
    go_to(scene, 2)
    assert driven(agent) == everything
    agent.ava.behaviour = "look"
    for frame, value in ((5, 1.0), (2, 0.0)):
        agent.ava.liveliness = value
        agent.ava.keyframe_insert("liveliness", frame=frame)
    go_to(scene, 1)
    assert driven(agent) == everything
    session = session_of(scene)
    assert session.samples(0).liveliness[0] == 0
    go_to(scene, 5)
    assert session.samples(session.time_of(5)).liveliness[0] == 1


def test_what_a_bake_leaves_in_the_bones_is_not_the_user_s_pose(scene, tmp_path):
    character = Character.of(humanoid())
    throw_at(scene, character, 8)
    api.make_agent(character.obj, "catcher")
    name = character.obj.name
    for step in ("bake", "bake", "reload", "mute", "bake", "go_live", "reload"):
        scene, obj = bpy.context.scene, bpy.data.objects[name]
        go_to(scene, 8)
        if step == "reload":
            bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "agent.blend"))
            bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "agent.blend"))
        elif step == "mute":
            assert "upper_arm_l" in keyed_bones(obj)
            obj.animation_data.nla_tracks["AVA Bake"].mute = True
        else:
            getattr(api, step)()
        assert theirs(bpy.context.scene) == set(), step


def test_a_bake_that_is_deleted_by_hand_leaves_only_what_the_user_then_posed(scene):
    character = Character.of(humanoid())
    obj = character.obj
    throw_at(scene, character, 8)
    api.make_agent(obj, "catcher")
    api.bake()
    go_to(scene, 7)
    tracks = obj.animation_data.nla_tracks
    tracks.remove(tracks["AVA Bake"])
    pose(obj, "forearm_l", 0.9)
    go_to(scene, 2)
    assert theirs(scene) == {ARM_L}
    assert obj.pose.bones["forearm_l"].rotation_quaternion.angle == pytest.approx(0.9)


def test_an_arm_is_handed_over_while_it_is_posed(scene, agent):
    go_to(scene, 3)
    bpy.context.view_layer.objects.active = agent
    bpy.ops.object.mode_set(mode="POSE")
    go_to(scene, 3)
    pose(agent, "upper_arm_l", 1.0)
    bpy.context.view_layer.update()
    arm = agent.pose.bones["upper_arm_l"]
    local = agent.convert_space(pose_bone=arm, matrix=arm.matrix, from_space="POSE", to_space="LOCAL")
    assert_same(np.array(local), np.array(arm.matrix_basis))
    go_to(scene, 4)
    assert "upper_arm_l" not in driven(agent) and "upper_arm_r" in driven(agent)
    assert all(one.influence == 1 for bone in agent.pose.bones for one in bone.constraints)


@pytest.mark.parametrize(
    ("name", "claimed"), [("Quaternius", ()), ("Rocketbox", ()), ("VRM", ()), ("KayKit", Part), ("CesiumMan", Part)]
)
def test_samples_as_imported(open_character, name, claimed):
    api.make_agent(open_character(name).obj)
    assert theirs(bpy.context.scene) == set(claimed)


def test_on_rigify_the_animator_s_controls_count(open_character):
    obj, scene = open_character("Rigify IK").obj, bpy.context.scene
    api.make_agent(obj)
    go_to(scene, 1)
    claims = dict.fromkeys(("root", "torso", "hips", "foot_ik.L", "foot_heel_ik.R", "shin_fk.L"), LEGS)
    claims |= dict.fromkeys(("hand_ik.L", "forearm_fk.L", "shoulder.L", "forearm_tweak.L"), ARM_L)
    claims |= {"chest": SPINE, "spine_fk.003": SPINE, "upper_arm_ik_target.R": ARM_R}
    fit = session_of(scene).rigs.plans[0].fit
    for name in (*claims, "neck", "head", "eyes", "jaw_master", "f_index.01.L", "thumb.01_master.R"):
        pose(obj, name)
        assert rig.ownership.owned_in(obj, fit).parts == ({claims[name]} if name in claims else set()), name
        pose(obj, name, 0)


@pytest.mark.parametrize("name", ["Rigify IK", "Rigify FK", "Rocketbox"])
def test_the_user_s_arm_rides_on_hips_that_we_move(open_character, name):
    character, scene = open_character(name), bpy.context.scene
    obj, arm = character.obj, character.arms[0]
    if name == "Rigify IK":
        obj.pose.bones["hand_ik.L"].matrix = Matrix.Translation((-0.2, -0.25, 0)) @ obj.pose.bones["hand_ik.L"].matrix
    else:
        pose(obj, "forearm_fk.L" if name == "Rigify FK" else arm[1], 0.8)
    own = np.array([character.matrix(bone) for bone in arm])
    api.make_agent(obj)
    rigs = rig.RigBatch(scene, [obj])
    moved = rigs.read(bpy.context.evaluated_depsgraph_get())
    before = moved.copy()
    hips, turn = moved.position[0, Joint.HIPS].copy(), Matrix.Rotation(2.0, 4, "Z")
    moved.turn(Joint.HIPS, np.array(turn.to_3x3())[None])
    moved.position += (0.5, 0.2, 0)
    show_pose(rigs, moved, before, np.array([character.beside(115)]))
    carried = np.array(Matrix.Translation(hips + np.array([0.5, 0.2, 0])) @ turn @ Matrix.Translation(-hips))
    assert_same(carried @ own, np.array([character.matrix(bone) for bone in arm]), 0.001, 0.2)
    assert not driven(obj) & {*arm, "upper_arm_fk.L", "hand_fk.L", "upper_arm_ik.L"}


def carrier_at(scene, frame):
    go_to(scene, frame)
    session = session_of(scene)
    return session.samples(session.time_of(frame)).carrier


def test_a_parent_carries_and_a_path_does_not(scene, agent):
    scene.unit_settings.scale_length = 0.5
    key(agent, {1: (0, 0, 0), 6: (0, -0.2, 0)})
    assert carrier_at(scene, 6) is None
    bpy.ops.curve.primitive_nurbs_path_add()
    path = agent.parent = bpy.context.object
    assert carrier_at(scene, 6) is None
    boat = key(add_ball(scene, name="Boat"), {1: (0, 0, 0), 6: (2, 0, 0)})
    for child in (path, agent):
        child.parent = boat
        assert np.allclose(carrier_at(scene, 6)[0], Matrix.Translation((1, 0, 0)))


def test_a_bone_carries_and_a_child_of_takes_over_without_a_jump(scene, agent):
    horse = humanoid().obj
    for frame, angle in ((1, 0), (6, 0.5)):
        pose(horse, "chest", angle, frame)
    agent.parent, agent.parent_type, agent.parent_bone = horse, "BONE", "chest"
    carrier = carrier_at(scene, 4)[0]
    assert_same(carrier, bone_matrices(horse)[horse.pose.bones.find("chest")])
    agent.parent = None
    hold = agent.constraints.new("CHILD_OF")
    hold.target = key(add_ball(scene, name="Boat"), {1: (5, 0, 0), 6: (5.5, 0, 0)})
    for frame, influence in ((3, 0), (4, 1)):
        hold.influence = influence
        hold.keyframe_insert("influence", frame=frame)
    assert np.allclose(
        [carrier_at(scene, frame)[0, 0, 3] for frame in range(1, 7)], [0, 0, 0, 0.1, 0.2, 0.3], atol=1e-5
    )
