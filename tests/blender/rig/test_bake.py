"""The bake lies over the character's own animation, equals live playback, and can be taken back."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.bake.keying import reduced
from ava_perception.blender.data import keys, nla
from hypothesis import given
from hypothesis import strategies as st
from mathutils import Euler
from support.bakes import FRAMES, onlooker, sway
from support.generated_rigs import humanoid
from support.rig_measures import Character, baked_keys, go_to, keyed_bones, state_of_file, stimulus_at, throw_at
from support.scenes import add_ball, assert_same, bone_matrices, difference, key, passing_ball, played


@pytest.fixture
def character(scene):
    scene.frame_end = FRAMES
    return Character.of(humanoid(["a_pose"]))


def assert_round_trip(scene, obj, preset="observer", again=False):
    """Live, baked, perhaps baked and live again, and removed. Returns the live poses."""
    own = played(scene, obj)
    go_to(scene, 1)
    before = state_of_file()
    api.make_agent(obj, preset)
    live = played(scene, obj)
    assert difference(own, live)[1] > 10
    api.bake()
    assert not [one for bone in obj.pose.bones for one in bone.constraints if one.name.startswith("AVA")]
    assert not [one.name for one in bpy.data.objects if one.name.startswith(f"AVA {obj.name} helper")]
    assert_same(live, played(scene, obj), 0.001, 0.1)
    if again:
        first = baked_keys(obj)
        api.bake()
        second = baked_keys(obj)
        assert first.keys() == second.keys()
        assert all(np.allclose(first[curve], second[curve], atol=1e-6) for curve in first)
        api.go_live()
        assert_same(live, played(scene, obj))
    api.remove_agent(obj)
    assert_same(own, played(scene, obj))
    go_to(scene, 1)
    assert state_of_file() == before
    return live


def test_a_never_keyed_rig_with_locked_channels_and_a_pose(scene, character):
    for bone in character.obj.pose.bones:
        bone.lock_rotation = bone.lock_location = (True, False, True)
        bone.rotation_quaternion = Euler((0.05, 0, 0.03)).to_quaternion()
    character.obj["mine"] = 3
    throw_at(scene, character, FRAMES)
    assert_round_trip(scene, character.obj, "catcher", again=True)


@pytest.mark.parametrize("mode", ["QUATERNION", "ZXY", "AXIS_ANGLE"])
def test_keys_are_continuous_in_each_bone_s_own_mode_and_none_is_idle(scene, character, mode):
    obj = character.obj
    for bone in obj.pose.bones:
        bone.rotation_mode = mode
    throw_at(scene, character, FRAMES)
    api.make_agent(obj, "catcher")
    live = played(scene, obj)
    api.bake()
    assert_same(live, played(scene, obj), 0.001, 0.1)
    wanted = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(mode, "rotation_euler")
    curves = baked_keys(obj)
    assert {path.rpartition(".")[2] for path, _ in curves} <= {wanted, "location"}
    assert all(np.ptp(points[:, 1]) > 0 for points in curves.values() if len(points) > 1)
    assert mode == "AXIS_ANGLE" or all(len(points) > 1 for points in curves.values())
    # Halfway between two keys, no bone takes the long way round.
    for frame in range(1, FRAMES):
        scene.frame_set(frame, subframe=0.5)
        assert difference(bone_matrices(obj), live[frame - 1])[1] < difference(live[frame], live[frame - 1])[1] + 1


def test_bones_that_the_agent_leaves_alone_get_no_keys(scene):
    rig, _ = onlooker(scene)
    api.bake()
    assert "head" in keyed_bones(rig) and keyed_bones(rig) <= {"spine", "chest", "neck", "head"}


def test_an_active_action_that_repeats(scene, character):
    for curve in keys.curves_of(sway(character.obj, frames=(3, 8))):
        curve.modifiers.new("CYCLES").mode_after = "MIRROR"
    passing_ball(scene)
    assert_round_trip(scene, character.obj)


def test_an_action_combined_with_strips(scene, character):
    obj = character.obj
    animation, walk = obj.animation_data_create(), sway(obj)
    animation.nla_tracks.new().strips.new("Walk", 3, walk)
    animation.action = None
    sway(obj, ("chest", "thigh_l", "thigh_r"), -0.4)
    animation.action_blend_type, animation.action_influence = "COMBINE", 0.5
    passing_ball(scene)
    assert_round_trip(scene, obj)


def test_a_shared_action_still_plays_on_the_other_object(scene, character):
    sway(character.obj)
    other = character.obj.copy()
    other.location.x = 5
    scene.collection.objects.link(other)
    own = played(scene, other)
    passing_ball(scene)
    api.make_agent(character.obj)
    live = played(scene, character.obj)
    api.bake()
    assert_same(live, played(scene, character.obj), 0.001, 0.1)
    assert_same(own, played(scene, other))


def test_the_rig_s_own_ik_and_constraints(scene, character):
    obj, handle = character.obj, add_ball(scene, name="Handle", radius=0.01)
    key(handle, {1: (0.45, -0.2, 1.1), FRAMES: (0.3, -0.3, 1.2)})
    solver = obj.pose.bones["forearm_l"].constraints.new("IK")
    solver.target, solver.chain_count = handle, 2
    follow = obj.pose.bones["head"].constraints.new("COPY_ROTATION")
    follow.target, follow.influence = handle, 0.1
    throw_at(scene, character, FRAMES)
    live = assert_round_trip(scene, obj, "catcher", again=True)
    wrist = live[-1, obj.pose.bones.find("hand_l"), :3, 3]
    assert np.linalg.norm(wrist - (0.3, -0.3, 1.2)) > 0.1


@pytest.mark.parametrize("preset", ["catcher", "goalkeeper"])
def test_at_zero_influence_it_plays_only_its_own_animation(scene, preset):
    character = Character.of(humanoid(["twists_in_chain", "long_spine", "biped"], shuffled=True))
    obj = character.obj
    sway(obj, ("hips", "spine.1", "neck", "eye_l", "forearm_l_twist", "forearm_r", "index_l.1", "shin_l"))
    throw_at(scene, character, FRAMES)
    own = played(scene, obj)
    api.make_agent(obj, preset)
    obj.ava.influence_gaze = obj.ava.influence_arms = obj.ava.influence_body = 0
    assert_same(own, played(scene, obj), 3e-4, 0.05)


def test_the_own_animation_can_be_changed_and_baked_again(scene, character):
    obj = character.obj
    action = sway(obj)
    passing_ball(scene)
    api.make_agent(obj)
    api.bake()
    for curve in keys.curves_of(action):
        curve.keyframe_points[1].co.y *= 1 if curve.array_index == 0 else -1
        curve.update()
    # Keying now makes a new action, which lies over everything.
    sway(obj, ("thigh_r",))
    api.bake()
    baked = played(scene, obj)
    api.go_live()
    assert_same(baked, played(scene, obj), 0.001, 0.1)
    api.remove_agent(obj)
    go_to(scene, FRAMES)
    assert (
        obj.pose.bones["thigh_l"].rotation_quaternion.x < -0.1 < 0.1 < obj.pose.bones["thigh_r"].rotation_quaternion.x
    )
    assert not [track.name for track in obj.animation_data.nla_tracks if "AVA" in track.name]


def test_a_cancelled_bake_keeps_the_earlier_one(scene, character):
    sway(character.obj)
    passing_ball(scene)
    api.make_agent(character.obj)
    api.bake()
    go_to(scene, 5)
    before = state_of_file()

    def cancel(done):
        if done > 0.75:
            raise api.AvaError("Stopped")

    with pytest.raises(api.AvaError, match="Stopped"):
        api.bake(progress=cancel)
    assert state_of_file() == before


def test_a_bake_still_plays_after_the_scene_changed_while_it_was_muted(scene, character):
    passing_ball(scene)
    api.make_agent(character.obj)
    api.bake()
    baked = played(scene, character.obj)
    with nla.track_muted([character.obj], "AVA Bake"):
        add_ball(scene, (9, 9, 9), "Newcomer")
        scene.frame_set(1)
    assert_same(baked, played(scene, character.obj))


def test_a_solo_track_is_refused_before_anything_changes(scene, character):
    passing_ball(scene)
    character.obj.animation_data_create().nla_tracks.new().is_solo = True
    api.make_agent(character.obj)
    with pytest.raises(api.AvaError, match="solo"):
        api.bake()


def test_key_reduction_stays_within_its_tolerance(scene, character):
    obj = character.obj
    throw_at(scene, character, 24)
    api.make_agent(obj, "catcher")
    api.bake()
    exact, count = played(scene, obj), sum(map(len, baked_keys(obj).values()))
    scene.ava.key_tolerance = np.radians(2)
    api.bake()
    assert sum(map(len, baked_keys(obj).values())) < 0.7 * count
    assert_same(exact, played(scene, obj), 0.02, 2.0)


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=30), st.floats(0.001, 2))
def test_reduced_keys_redraw_the_curve(values, tolerance):
    frames, values = np.arange(len(values), dtype=float), np.array(values)
    kept = reduced(frames, values[:, None], tolerance)
    assert np.abs(np.interp(frames, frames[kept], values[kept]) - values).max() <= tolerance


def test_lids_that_are_shape_keys(scene):
    scene.frame_end = FRAMES
    character = Character.of(humanoid(["no_eyes"]))
    face = add_ball(scene, name="Face", radius=0.01)
    face.parent = character.obj
    for name in ("Basis", "eyeBlinkLeft", "eyeBlinkRight", "smile"):
        face.shape_key_add(name=name).value = 0.1
    blocks = face.data.shape_keys.key_blocks
    stimulus_at(scene, character, character.beside(0, -30))

    def lids():
        return np.array(
            [[go_to(scene, frame), *(block.value for block in blocks[1:])][1:] for frame in range(1, FRAMES + 1)]
        )

    before = state_of_file()
    api.make_agent(character.obj)
    live = lids()
    assert live[:, :2].max(axis=0).min() > 0.2 and np.allclose(live[:, 2], 0.1)
    api.bake()
    assert np.allclose(lids(), live, atol=1e-4)
    api.remove_agent(character.obj)
    go_to(scene, 1)
    assert state_of_file() == before


def test_cesium_man_keeps_his_walk(open_character):
    character = open_character("CesiumMan")
    scene, obj = bpy.context.scene, character.obj
    throw_at(scene, character, FRAMES)
    legs = [at for at, bone in enumerate(obj.pose.bones) if bone.name.startswith("leg")]
    own = played(scene, obj)
    assert difference(own[0, legs], own[-1, legs])[1] > 20
    live = assert_round_trip(scene, obj, "catcher")
    assert np.array_equal(own[:, legs], live[:, legs])
    api.make_agent(obj)
    api.bake()
    assert np.abs(own[:, legs] - played(scene, obj)[:, legs]).max() < 1e-6
