"""Kickers, loft and chains, the net and the cuts, in scenes and on evaluated bones."""

import math

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data import notices
from ava_perception.blender.football.stock.players import add_player
from ava_perception.blender.stock.stage import add_camera
from mathutils import Vector
from support.acting import add_thing, place_of
from support.penalty_scene import keeper_in, shoot, spectator_in, track
from support.scenes import inventory, key, play

SPOT, DOWN = (0, -11, 0.11), 0.11


def striker(scene, location=(-1.5, -15, 0)):
    return add_player(scene, "attacker", location, math.pi)


def bone(rig, name):
    return rig.matrix_world @ rig.pose.bones[name].head


def path_of(scene, shot):
    return track(scene, shot.ava_shot.ball, range(scene.frame_start, scene.frame_end + 1))[:, :3, 3]


@pytest.mark.parametrize(("foot", "toe"), [("right", "toe.R"), ("left", "toe.L")])
def test_a_kicker_runs_up_and_strikes_on_the_frame_and_the_keeper_times_it(scene, foot, toe):
    keeper, kicker = keeper_in(scene, seconds=3.6, guess="left", hearing_range=0.1), striker(scene)
    shot = shoot(scene, 2, 1, 24, time=3, kicker=kicker)
    shot.ava_shot.kick = foot
    api.bake()
    toes, hips = play(scene, lambda: [bone(kicker, toe), bone(keeper, "hips")]).swapaxes(0, 1)
    kick = shot.ava_shot.frame - 1
    assert np.linalg.norm(toes[kick] - SPOT) < 0.19
    assert toes[kick + 1, 1] - toes[kick - 1, 1] > 0.45
    assert toes[kick + 5, 2] > 0.4
    assert abs(hips[kick - 12, 0]) < 0.1 < 0.5 < hips[kick + 10, 0]
    assert api.shot_results()[0].agent != kicker


def test_a_cross_is_headed_in_one_flight(scene):
    spectator_in(scene, 2.6)
    header = striker(scene, (0, -11, 0))
    cross = api.add_shot((15, -6, DOWN), (1, -9, 2.0), frame=10, loft=math.radians(24))
    shot = api.add_shot((1, -9, 2.0), (-3, 0.35, 0.4), speed=14, kicker=header)
    path, frame = path_of(scene, cross), shot.ava_shot.frame
    assert shot.ava_shot.chained
    assert math.degrees(math.asin(Vector(path[10] - path[9]).normalized().z)) == pytest.approx(24, abs=1)
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < cross.ava_shot.speed / 24
    scene.frame_set(frame)
    assert (bone(header, "head") + Vector((0, 0, 0.1)) - Vector(path[frame - 1])).length < 0.3
    assert path[frame + 10, 1] > -4
    assert str(api.shot_results()[0]) == "Pass"


def test_a_pass_that_comes_early_is_stopped_and_meet_ball_times_the_next_shot(scene):
    spectator_in(scene, 2.6)
    first = api.add_shot((8, -14, DOWN), (0, -14, DOWN), speed=10, frame=2)
    assert bpy.ops.ava.add_next_shot(shot=first.name) == {"FINISHED"}
    second = scene.objects["Shot 2"]
    arrival, second.ava_shot.frame = second.ava_shot.frame, 60
    assert np.linalg.norm(path_of(scene, first)[arrival + 2 : 60] - (0, -14, DOWN), axis=1).max() < 0.1
    first.ava_shot.aim.location.x = 3
    bpy.ops.ava.meet_ball(shot=second.name)
    assert second.ava_shot.frame < arrival - 4
    api.remove_shot(first)
    assert second.location.x == pytest.approx(3)


def test_a_shot_that_cannot_be_struck_says_why(scene):
    spectator_in(scene, 2.5)
    shoot(scene, 6, 1, 20, time=0.2, kicker=striker(scene, (0, -30, 0)))
    follow_up = api.add_shot((3, -6, DOWN), frame=54, kicker=striker(scene, (3, -8, 0)))
    follow_up.ava_shot.chained = True
    with notices.collected() as told:
        api.bake()
    assert ["cannot get to the ball" in told[0], "Click Meet Ball" in told[1]] == [True, True]


def test_a_defender_s_block_and_the_frame_are_named(scene):
    spectator_in(scene, 3.5)
    defender = add_player(scene, "defender", (0, -8, 0), 0.0)
    api.make_agent(defender)
    defender.ava.liveliness = 0
    shoot(scene, 0, 1.6, 25, time=0.1)
    api.add_shot((6, -9, DOWN), (3.68, 0.35, 2.2), speed=35, frame=60, ball=add_thing(scene, (0, 0, 0)))
    blocked, off_the_post = api.shot_results()
    assert (blocked.agent, blocked.woodwork, str(blocked)) == (defender, False, "Blocked by Defender")
    assert off_the_post.woodwork


def test_sync_to_clip_puts_the_shot_on_a_recorded_kick(scene, samples):
    spectator_in(scene, 1)
    bpy.ops.import_anim.bvh(filepath=str(samples / "motion" / "cmu_kick_3.bvh"), global_scale=0.056, use_fps_scale=True)
    player = bpy.context.object
    player.location.y, scene.frame_end = -14, round(player.animation_data.action.frame_range[1])
    shot = shoot(scene)
    shot.ava_shot.kicker = player
    before = play(scene, lambda: [bone(player, name) for name in ("LeftToeBase", "RightToeBase")])
    assert bpy.ops.ava.sync_shot() == {"FINISHED"}
    toes = play(scene, lambda: [bone(player, name) for name in ("LeftToeBase", "RightToeBase")])
    kick = shot.ava_shot.frame - 1
    assert np.array_equal(toes, before)
    assert np.linalg.norm(toes[kick] - shot.location, axis=1).min() < 0.25
    assert np.linalg.norm(toes[kick] - toes[kick - 1], axis=1).max() * 24 > 6


def test_the_net_bulges_live_and_baked_and_goes_with_the_agent(scene):
    keeper = spectator_in(scene, 2.5)
    shot, net = shoot(scene, 2.5, 1.3, 28, time=0.1), scene.objects["Net"]
    scene.objects["Goal"].ava_goal.added_for = None

    def furthest():
        return max(corner[1] for corner in net.evaluated_get(bpy.context.evaluated_depsgraph_get()).bound_box)

    live, ball = play(scene, furthest), path_of(scene, shot)[:, 1] - 0.35
    assert live.max() - live[0] > 0.25
    assert (ball < live).all()
    assert live[-1] == pytest.approx(live[0], abs=0.01)
    api.bake()
    assert play(scene, furthest) == pytest.approx(live, abs=0.005)
    api.remove_agent(keeper)
    assert not (net.modifiers or bpy.data.node_groups)


def test_a_shared_ball_cuts_off_camera_or_is_warned_of(scene):
    spectator_in(scene, 6.1)
    shot, _ = shoot(scene, 3.3, 2.2, 30, time=0.2), shoot(scene, time=6)
    camera = add_camera(scene, (0, -25, 2), (0, 0, 1))
    with notices.collected() as told:
        api.bake()
    assert "in view of the camera" in told[0]
    for frame, x in ((59, 0), (60, 100), (64, 100), (65, 0)):
        camera.location.x = x
        camera.keyframe_insert("location", frame=frame)
    with notices.collected() as told:
        api.bake()
    jump = np.linalg.norm(np.diff(path_of(scene, shot), axis=0), axis=1).argmax() + 2
    assert not told
    assert 60 < jump <= 64


def test_a_ball_is_not_taken_out_of_the_hands_while_there_is_time(scene):
    keeper = keeper_in(scene, seconds=5.2, guess="none")
    shot, _ = shoot(scene, 0.1, 1.2, 14, time=0.2), shoot(scene, time=5)
    scene.frame_set(scene.frame_end)
    path = path_of(scene, shot)
    scene.frame_set(int(jump := np.linalg.norm(np.diff(path, axis=0), axis=1).argmax() + 1))
    assert api.shot_results()[0].outcome == "catch"
    assert (bone(keeper, "hand.R") - Vector(path[jump - 1])).length > 1


def test_find_works_for_a_ball_of_the_user_s_own_and_guesses_only_from_near(scene):
    keeper_in(scene, seconds=3)
    ball = key(add_thing(scene, (0, 0, 0)), {30: (0, -12, 0.2), 46: (2, 0.35, 0.6), 49: (2.3, 2, 0.6)})
    with pytest.raises(api.AvaError, match="Take Over"):
        api.find_outcome(ball, "save")
    ball.ava_stimulus.take_over = True
    for wanted, is_in in (("goal", True), ("save", False)):
        api.find_outcome(ball, wanted)
        scene.frame_set(62)
        assert (place_of(ball).y > 0.5 and abs(place_of(ball).x) < 3.7) == is_in
    api.remove_stimulus(ball)
    far = api.add_shot((0, -20, DOWN), (1.5, 0.35, 1), speed=22, frame=24)
    with pytest.raises(api.AvaError, match=r"within 13\.5 m"):
        api.find_outcome(far, "wrong_way")
    api.find_outcome(far, "save", another=True)
    assert far.ava_shot.guess == "auto"


def test_bad_shots_change_nothing(scene):
    keeper = keeper_in(scene)
    thing = add_thing(scene, (5, 5, 5))
    before = inventory()
    for options, cause in (
        ({"kicker": keeper}, "keeps goal"),
        ({"kicker": thing}, "armature"),
        ({"loft": 30}, "radians"),
        ({"loft": 0.02, "aim": (0, 0, 2)}, "Try more"),
        ({"kind": "corner"}, "free_kick"),
    ):
        with pytest.raises(api.AvaError, match=cause):
            api.add_shot(**options)
    assert inventory() == before
