"""Asking for a move on a frame."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.errors import AvaError
from ava_perception.blender.football import moves
from ava_perception.blender.session.states import session_of
from ava_perception.football import staging
from support.penalty_scene import hips_at, keeper_in, results, track


def hand_gap(scene, keeper, shot, frame):
    """From the ball's surface to the nearer wrist, on the evaluated pose."""
    ball = track(scene, shot.ava_shot.ball, [frame])[0, :3, 3]
    wrists = [keeper.matrix_world @ bone.head for bone in keeper.pose.bones if "hand" in bone.name.lower()]
    return np.linalg.norm(np.array(wrists) - ball, axis=1).min() - 0.11, ball


def touch_frame(scene):
    session = session_of(scene)
    return round(session.frame_of(session.take.simulation.world.game.referee.results.contact_time[-1]))


def test_a_keeper_that_holds_its_place_dives_high_on_the_frame(scene):
    keeper = keeper_in(scene, seconds=3.5, holds_place=True)
    keeper.location.x = 0.4
    shot = api.add_move(keeper, "dive_high_left", 55)
    assert results(scene)[0].outcome in ("catch", "parry")
    assert touch_frame(scene) == 55
    gap, ball = hand_gap(scene, keeper, shot, 55)
    assert gap < 0.4
    # It faces -Y, so its left is +X.
    assert ball[0] > 1.5
    assert ball[2] > 1.9
    track(scene, keeper, [shot.ava_shot.frame])
    assert np.allclose((keeper.matrix_world @ keeper.pose.bones["hips"].head)[:2], (0.4, 0), atol=0.2)


def test_the_operator_adds_a_move_on_the_current_frame(scene):
    keeper = keeper_in(scene, fps=30, seconds=3.1)
    scene.frame_set(70)
    assert bpy.ops.ava.add_move(move="step_left") == {"FINISHED"}
    assert (results(scene)[0].outcome, touch_frame(scene), scene.frame_current) == ("catch", 70, 70)
    before, after = (hips_at(scene, keeper, frame) for frame in (scene.objects["Shot 1"].ava_shot.frame, 70))
    assert after[0] - before[0] > 0.4


def test_a_keeper_stays_set_as_the_ball_flies_over(scene):
    keeper = keeper_in(scene, seconds=2.7, holds_place=True)
    shot = api.add_move(keeper, "set", 46)
    ball = track(scene, shot.ava_shot.ball, [46])[0, :3, 3]
    assert abs(ball[1]) < 1 < 2.6 < ball[2]
    assert np.allclose(hips_at(scene, keeper, 46), hips_at(scene, keeper, 12), atol=0.1)


def test_what_is_refused_or_cancelled_changes_nothing(scene, monkeypatch):
    keeper = keeper_in(scene, seconds=3)
    before = set(bpy.data.objects.keys()), set(bpy.data.meshes.keys())
    for who, move, frame, words in (
        (keeper, "scorpion", 40, "no move 'scorpion'. Choose from"),
        (scene.objects["Goal"], "punch", 40, "not a goalkeeper"),
        (keeper, "punch", 40.5, "whole frame"),
        (keeper, "punch", 5, r"too early.*Use frame \d+ or later"),
        (keeper, "punch", 70, r"Set the end to frame \d+"),
    ):
        with pytest.raises(AvaError, match=words):
            api.add_move(who, move, frame)
    work = moves.add_move(scene, keeper, "catch_low", 45)
    while next(work) < 0.3:
        pass
    work.close()
    monkeypatch.setattr(staging, "_BALLS_BY_ROUND", (2,))
    keeper.ava.vision_range = 0.1
    with pytest.raises(AvaError, match="No ball brought a dive_low_left"):
        api.add_move(keeper, "dive_low_left", 45)
    assert (set(bpy.data.objects.keys()), set(bpy.data.meshes.keys())) == before
    api.add_shot(frame=30)
    with pytest.raises(AvaError, match=r"'Shot 1' has the ball.*Use frame \d+ or later"):
        api.add_move(keeper, "catch_low", 50)
