"""A bake is what played, or it is refused and changes nothing."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.rig.armature.frames import rotation_of
from support.bakes import FRAMES, assert_alike, catcher, onlooker, performance, whole_state
from support.scenes import assert_same, key, played, watcher


def assert_refused(*words):
    before = whole_state()
    with pytest.raises(api.AvaError) as refusal:
        api.bake()
    assert all(word in str(refusal.value) for word in words), refusal.value
    assert whole_state() == before


@pytest.mark.parametrize("path", ["scale", 'pose.bones["chest"].scale'])
def test_popping_in_from_scale_0(scene, path):
    rig, _ = onlooker(scene)
    rig.ava.liveliness = 1
    key(rig, {2: (0, 0, 0), 5: (1, 1, 1)}, path)
    scene.frame_set(8)
    live = played(scene, rig, range(3, FRAMES + 1))
    api.bake()
    assert_same(live, played(scene, rig, range(3, FRAMES + 1)), 0.001, 0.1)
    assert np.isfinite(played(scene, rig, [1, 2])).all()


def test_squash_and_stretch_moves_no_joint(scene, capsys):
    rig, _ = catcher(scene, 18)
    rig.data.bones["forearm_l"].inherit_scale = "ALIGNED"
    for bone in ("chest", "upper_arm_l"):
        key(rig, {1: (1, 1, 1), 20: (1.2, 0.8, 1.1)}, f'pose.bones["{bone}"].scale')
    joints = [rig.pose.bones.find(name) for name in ("head", "forearm_l", "hand_l", "hand_r")]
    live = played(scene, rig)[:, joints]
    api.bake()
    baked = played(scene, rig)[:, joints]
    assert np.abs(live - baked)[..., :3, 3].max() < 0.001
    assert_same(*(np.pad(rotation_of(one), [(0, 0), (0, 0), (0, 1), (0, 1)]) for one in (live, baked)), 1, 0.1)
    assert "shear" in capsys.readouterr().out
    for parent in ("chest", "upper_arm_l"):
        for bone in rig.data.bones[parent].children:
            bone.inherit_scale = "NONE"
    api.go_live()
    live = played(scene, rig)
    api.bake()
    assert_same(live, played(scene, rig), 0.001, 0.1)
    assert "shear" not in capsys.readouterr().out


def test_a_bone_that_its_constraint_turns_and_stretches(scene):
    rig, ball = onlooker(scene)
    stretch = rig.pose.bones["head"].constraints.new("STRETCH_TO")
    stretch.target, stretch.rest_length, stretch.influence = ball, 2, 0.3
    live = played(scene, rig)
    api.bake()
    assert np.abs(live - played(scene, rig)).max() < 0.001


def test_a_constraint_that_is_keyed_on_and_off(scene):
    rig, ball = onlooker(scene)
    follow = rig.pose.bones["head"].constraints.new("DAMPED_TRACK")
    follow.target, follow.influence = ball, 0.3
    key(rig, {1: True, 3: False, 5: True}, follow.path_from_id("mute"))
    live = played(scene, rig)
    api.bake()
    assert_same(live, played(scene, rig), 0.001, 0.1)


@pytest.mark.parametrize("is_baked", [False, True])
def test_a_driver_on_a_driven_bone_is_named(scene, is_baked):
    rig, _ = onlooker(scene, swaying=True)
    if is_baked:
        api.bake()
    for curve, value in zip(rig.pose.bones["neck"].driver_add("rotation_quaternion"), "1000", strict=True):
        curve.driver.expression = value
    # It looks only between the frames that every bake checks.
    key(rig, {7: 0.0, 8: 1.0, 11: 1.0, 12: 0.0}, "ava.influence_gaze")
    assert_refused("'neck'", "driver sets its rotation")


def test_another_handler_that_moves_the_bake_is_suspected(scene):
    rig, _ = onlooker(scene)

    def meddle(scene, depsgraph):
        for track in rig.animation_data.nla_tracks if rig.animation_data else ():
            track.mute = True

    bpy.app.handlers.frame_change_pre.append(meddle)
    try:
        assert_refused("the bone", "handler")
    finally:
        bpy.app.handlers.frame_change_pre.remove(meddle)


def test_rest_position_is_refused(scene):
    rig, _ = onlooker(scene, 3)
    api.bake()
    rig.data.pose_position = "REST"
    assert_refused("Rest Position")


def test_a_preview_range_past_the_end_is_baked(scene):
    rig, ball = onlooker(scene)
    scene.frame_end, scene.use_preview_range, scene.frame_preview_end = 5, True, FRAMES
    live = performance(rig, ball, range(1, FRAMES + 1))
    api.bake()
    assert_alike(live, performance(rig, ball, range(1, FRAMES + 1)))


@pytest.mark.parametrize("liveliness", [0, 1])
def test_a_scene_with_no_stimulus_bakes(scene, liveliness):
    rig = watcher(scene, 6)
    rig.ava.liveliness = liveliness
    live = played(scene, rig)
    api.bake()
    assert_same(live, played(scene, rig), 0.001, 0.1)
