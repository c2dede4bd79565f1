"""What the user touched is theirs."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.keys import curves_of
from ava_perception.blender.data.members import agents_in
from support.bakes import (
    assert_alike,
    bake_strip,
    catcher,
    flight_of,
    onlooker,
    performance,
    saved_values,
    sway,
    whole_state,
)
from support.generated_rigs import humanoid
from support.rig_measures import go_to
from support.scenes import assert_same, difference, key, passing_ball, played

MARK = float(np.float32(0.4321))


def mark(action, curve=0):
    curves_of(action)[curve].keyframe_points[-1].co.y = MARK


def tracks(owner):
    return [(track.name, track.mute) for track in owner.animation_data.nla_tracks]


def test_every_kind_of_edit_is_noticed(scene):
    rig, _ = onlooker(scene, 9)
    edits = [
        lambda strip: setattr(curves_of(strip.action)[1].keyframe_points[0], "interpolation", "CONSTANT"),
        lambda strip: curves_of(strip.action)[1].modifiers.new("NOISE"),
        lambda strip: setattr(curves_of(strip.action)[1], "mute", True),
        lambda strip: setattr(strip, "blend_in", 1),
        lambda strip: setattr(strip.action, "name", "Good one"),
    ]
    api.bake()
    for count, edit in enumerate(edits, 1):
        edit(bake_strip(rig))
        api.bake()
        assert len(api.kept_takes()) == count


def test_an_edited_bake_is_kept_muted_and_can_be_brought_back(scene, capsys):
    rig, ball = onlooker(scene, swaying=True)
    api.bake()
    plain = performance(rig, ball)
    mark(bake_strip(rig).action, 1)
    bake_strip(rig).scale = 1.5
    edited = performance(rig, ball)
    api.bake()
    assert "'Kept Bake 1'" in capsys.readouterr().out
    assert_alike(plain, performance(rig, ball))
    api.go_live()
    assert rig.animation_data.action and tracks(rig) == [("Kept Bake 1", True)]
    assert_alike(plain, performance(rig, ball))
    for _ in range(2):
        assert bpy.ops.ava.bring_back(take="Kept Bake 1") == {"FINISHED"}
        assert_alike(edited, performance(rig, ball), 1e-5, 0.005)
    assert api.kept_takes() == ["Kept Bake 1"]
    with pytest.raises(api.AvaError, match="Choose one of: 'Kept Bake 1'"):
        api.bring_back("Another")


@pytest.mark.parametrize("part", ["blinks", "ball"])
def test_an_edit_to_any_part_keeps_all_through_removing_and_making_the_agent(scene, part):
    rig, ball = catcher(scene)
    api.bake()
    mark(flight_of(ball) if part == "ball" else bake_strip(bpy.data.shape_keys[0]).action, -1)
    edited = performance(rig, ball)
    api.remove_agent(rig)
    assert MARK in saved_values() and not ball.constraints
    assert difference(*performance(rig, ball, [1, 26])[0][:, :-1])[1] < 0.001
    api.make_agent(rig)
    api.bring_back("Kept Bake 1")
    assert_alike(edited, performance(rig, ball))


@pytest.mark.parametrize("copy", [lambda: api.bake(frames=(2, 4)), api.flatten, lambda: api.bring_back("Kept Bake 1")])
def test_a_copy_of_an_edit_is_kept_once_its_take_has_been_deleted(scene, copy):
    rig, _ = onlooker(scene, 9)
    api.bake()
    mark(bake_strip(rig).action, 1)
    api.bake(frames=(2, 4))
    copy()
    assert api.kept_takes() == ["Kept Bake 1"]
    rig.animation_data.nla_tracks.remove(rig.animation_data.nla_tracks["Kept Bake 1"])
    api.go_live()
    assert MARK in saved_values()


def test_an_edit_in_tweak_mode_is_kept(scene):
    rig, ball = onlooker(scene, swaying=True)
    api.bake()
    plain, animation = performance(rig, ball), rig.animation_data
    animation.nla_tracks.active = animation.nla_tracks["AVA Bake"]
    bake_strip(rig).select = animation.use_tweak_mode = True
    mark(bake_strip(rig).action, 1)
    api.bake()
    assert MARK in saved_values()
    assert_alike(plain, performance(rig, ball))


def test_reloading_and_renaming_are_no_edits_and_the_pose_comes_back(scene, tmp_path):
    rig, ball = onlooker(scene)
    api.remove_agent(rig)
    rig.pose.bones["neck"].rotation_quaternion = (0.99, 0.1, 0, 0.1)
    own = performance(rig, ball, [1])
    api.make_agent(rig)
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "baked.blend"))
    rig, ball = bpy.data.objects["Rig"], bpy.data.objects["Ball"]
    go_to(bpy.context.scene, 9)
    for named in (rig, *rig.data.bones, *bpy.data.shape_keys[0].key_blocks):
        named.name = f'New "{named.name}"'
    api.remove_agent(rig)
    assert rig.animation_data is None and len(bpy.data.actions) == 1
    assert_alike(own, performance(rig, ball, [1]), 1e-5, 0.005)


@pytest.mark.parametrize("bakes_again", [False, True])
def test_a_renamed_bake_goes_on_playing_with_its_blinks_and_its_ball(scene, bakes_again):
    rig, ball = catcher(scene)
    sway(rig, ["neck"])
    api.bake()
    baked = performance(rig, ball)
    assert np.ptp(baked[1]) > 0.01 and (ball.matrix_world.translation - ball.location).length > 0.01
    rig.animation_data.nla_tracks["AVA Bake"].name = "AVA Bake take 1"
    if bakes_again:
        api.bake()
    api.remove_agent(rig)
    assert_alike(baked, performance(rig, ball))


def test_a_bake_that_is_renamed_and_muted_is_a_kept_take(scene):
    rig, ball = onlooker(scene)
    api.bake()
    first = performance(rig, ball)
    track = rig.animation_data.nla_tracks["AVA Bake"]
    track.name, track.mute = "First", True
    api.bake()
    assert_alike(first, performance(rig, ball))
    ball.delta_location.x = 2
    api.bake()
    api.bring_back("First")
    ball.delta_location.x = 0
    assert_alike(first, performance(rig, ball))


def test_a_track_that_only_has_our_name_is_the_users(scene):
    rig, _ = onlooker(scene, 3)
    action = sway(rig)
    rig.animation_data.action = None
    track = rig.animation_data.nla_tracks.new()
    track.name = "AVA Bake"
    track.strips.new("Mine", 1, action)
    api.bake()
    api.remove_agent(rig)
    assert tracks(rig) == [("AVA Bake", False)] and action.users


@pytest.mark.parametrize("setting", [("scale", 2), ("frame_start_ui", 3), ("action_frame_end", 3)])
def test_the_own_strip_keeps_its_timing(scene, setting):
    rig, _ = onlooker(scene, 5, swaying=True)
    api.bake()
    setattr(rig.animation_data.nla_tracks["Own action under AVA Bake"].strips[0], *setting)
    leg = rig.pose.bones.find("thigh_l")
    retimed = played(scene, rig)[:, leg]
    for step in (api.bake, api.go_live, api.bake, lambda: api.remove_agent(rig)):
        step()
        assert_same(retimed, played(scene, rig)[:, leg])


def test_a_caught_ball_whose_animation_is_cleared_and_keyed_afresh(scene):
    _, ball = catcher(scene)
    api.bake()
    go_to(scene, 26)
    mark(flight_of(ball), -1)
    ball.animation_data_clear()
    key(ball, {1: (2, -6, 1), 26: (3, -6, 1)})
    api.bake()
    go_to(scene, 1)
    assert ball.matrix_world.translation[:] == pytest.approx((2, -6, 1))
    assert MARK in saved_values()


def test_an_unedited_bake_leaves_nothing(scene):
    scene.frame_end = 6
    rig = humanoid().obj
    sway(rig)
    passing_ball(scene)
    before = whole_state()
    api.make_agent(rig)
    for step in (api.bake, lambda: api.bake(frames=(2, 5)), api.flatten, api.bake, api.flatten):
        step()
    api.remove_agent(rig)
    assert whole_state() == before


def test_a_bake_of_the_first_release_has_no_digest_and_so_is_always_kept(scene, tmp_path):
    fixture = Path(__file__).parents[2] / "release" / "fixtures" / "baked_1.blend"
    bpy.ops.wm.open_mainfile(filepath=shutil.copy(fixture, tmp_path))
    scene, objects = bpy.context.scene, bpy.data.objects
    rig, ball, frames = objects["Keeper"], objects["Football"], [scene.frame_end // 2, scene.frame_end]

    def shown():
        return played(scene, rig, frames), np.array(ball.matrix_world)

    before, values = shown(), saved_values()
    api.go_live()
    assert values <= saved_values()
    api.bring_back("Kept Bake 1")
    for then, now in zip(before, shown(), strict=True):
        assert_same(then, now)
    api.remove_agent(agents_in(scene))
    assert values <= saved_values()
