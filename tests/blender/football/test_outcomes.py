"""Asking for an outcome."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.errors import AvaError
from ava_perception.basics.progress import finish
from ava_perception.blender.data import notices
from ava_perception.blender.demos import goalkeeper
from ava_perception.blender.football.outcomes import find_outcome
from ava_perception.blender.football.stock.players import add_player
from ava_perception.blender.football.wanted import warning_for
from ava_perception.blender.session.states import session_of
from ava_perception.football import search
from ava_perception.football.keep_goal.briefing import Cues
from ava_perception.football.referee import Outcome
from ava_perception.football.replay import KeeperCopies
from ava_perception.football.wanted_outcomes import Endings, advice
from ava_perception.motion.body.skeleton import GAZE_JOINTS
from ava_perception.simulation.scene.source import SceneSample, still
from ava_perception.simulation.shared_start import SharedStart
from ava_perception.simulation.simulation import Simulation
from support.balls import RADIUS, SPOT, kicks, pitch_for, setup_for, standing, timeline
from support.core import run
from support.penalty_scene import hips_at, keeper_in, results, shoot


def attempt_of(shot):
    return shot.ava_shot.guess, shot.ava_shot.guess_timing, shot.ava_shot.seed


def test_a_shot_ends_the_same_alone_and_in_a_batch():
    aims = np.array([[2.0, 0, 0.5], [0.3, 0, 1.2], [-1.0, 0, 1.8]])

    def played(rows, apart):
        setup = setup_for(
            pitch_for(kicks(aims[rows], 19), 0.5), len(rows), apart, behaviour="keep", keeper="predictive"
        )
        source = still(SceneSample.plain(standing(len(rows)), SPOT[None, None], RADIUS))
        simulation = Simulation(replace(setup, identity=np.array(rows)), source)
        run(simulation, 1.3)
        return simulation.world.game.referee.results, simulation.world.position

    (batch, batch_balls), (alone, ball) = played([0, 1, 2], True), played([1], False)
    assert alone.outcome[0] == batch.outcome[1] != Outcome.GOAL
    assert alone.contact_time[0] == pytest.approx(batch.contact_time[1], abs=1e-7)
    assert np.allclose(ball[0], batch_balls[1], atol=1e-6)


def test_a_ball_that_is_put_back_nearer_the_goal_is_not_taken_for_a_shot():
    pitch = timeline(kicks([[12, 24, 0], [0, 0, 1]], [9, 25], [[8, 24, 0], SPOT]), [0.1, 2.6])
    pitch = replace(pitch, cues=Cues.at(np.zeros((1, 0))))
    source = still(SceneSample.plain(standing(1), SPOT[None, None], RADIUS))
    simulation = Simulation(setup_for(pitch, 1, apart=False, behaviour="keep"), source)
    expecting = run(simulation, 2.55, lambda now: np.isfinite(now.acting.cast.interception_time[0]))
    assert not expecting.any()
    assert np.allclose(simulation.focus.position[0], SPOT, atol=0.5)


def test_the_keeper_goes_the_wrong_way_on_request_and_another_take_differs(scene):
    keeper = keeper_in(scene, seconds=1.6)
    shot = shoot(scene, 2.0, 0.8, 24)
    shot.ava_shot.wanted, shot.ava_shot.in_doubt = "wrong_way", True
    bpy.ops.ava.find_outcome()
    assert warning_for(shot, "goal") is None
    first, hips = attempt_of(shot), hips_at(scene, keeper, 25)
    assert results(scene)[0].outcome == "goal"
    assert hips[0] < -0.4
    bpy.ops.ava.find_outcome(another=True)
    assert attempt_of(shot) != first
    assert results(scene)[0].outcome == "goal"
    assert hips[0] != hips_at(scene, keeper, 25)[0] < -0.4


def test_a_search_goes_on_from_the_state_of_the_scene_s_keeper(scene):
    keeper_in(scene, seconds=2.2, guess="none")
    api.make_agent(add_player(scene, "defender", (2, -7, 0), 0.0))
    shoot(scene, 1.8, 0.8, 18, time=0.6)
    scene.frame_set(scene.frame_end)
    session = session_of(scene)
    keeper = session.agents.index(scene.objects["Keeper"])
    copies = KeeperCopies(session.take, keeper, 2.2)
    start = SharedStart(copies.batch)
    # The ball is in the air, and the dive has begun. Only the ticks after the checkpoint at 1 s are played.
    assert len(list(copies.share(start, 1.1))) == 12
    branch = start.branch(*copies.batch(3))
    run(branch, 0.8)
    apart = np.abs(branch.pose.position - session.take.pose_at(branch.time).position[keeper])
    # Once it has the ball it looks about, and to a copy the other player is only a recording.
    assert np.delete(apart, GAZE_JOINTS, axis=1).max() < 1e-3
    assert branch.world.game.referee.results.agent.tolist() == [0, 1, 2]


def test_an_outcome_that_never_happens_is_refused_and_changes_nothing(scene, monkeypatch):
    monkeypatch.setattr(search, "_TAKES_BY_ROUND", (8,))
    keeper_in(scene, seconds=1.5)
    shot = shoot(scene, 3.4, 2.25, 40)
    with pytest.raises(AvaError, match=r"none of 8 takes gave a catch.*m from a glove.*lower the speed"):
        finish(find_outcome(scene, shot, "catch"))
    with pytest.raises(AvaError, match="Choose from catch"):
        finish(find_outcome(scene, shot, "miracle"))
    scene.frame_end = 20
    with pytest.raises(AvaError, match="Set the end to frame"):
        finish(find_outcome(scene, shot, "catch"))
    assert attempt_of(shot) == ("auto", 0, 0)


@pytest.mark.parametrize(
    ("wanted", "outcome", "part", "guesses", "words"),
    [
        ("catch", Outcome.WIDE, -1, True, "off target"),
        ("catch", Outcome.PARRY, 0, True, "cannot hold"),
        ("parry", Outcome.CATCH, 0, True, "Raise the speed"),
        ("near_miss", Outcome.CATCH, 0, True, "always saves"),
        ("wrong_way", Outcome.GOAL, -1, False, "Keeper to Human"),
    ],
)
def test_the_advice_fits_what_went_wrong(wanted, outcome, part, guesses, words):
    endings = Endings(*(np.array([value]) for value in (outcome, part, True, 0.0, 0.0, 0.0, 0.0)))
    assert words in advice(wanted, endings, guesses)


def test_the_demo_shows_a_second_save_a_free_kick_over_a_wall_and_a_penalty(scene):
    goalkeeper.build(scene)
    with notices.collected() as told:
        api.bake()
    first, second, free_kick, penalty = results(scene)
    assert not told
    assert (first.outcome, penalty.outcome) == ("parry", "goal")
    assert second.outcome in ("catch", "parry")
    assert free_kick.outcome != "wide"
    assert {first.agent, second.agent, free_kick.agent} - {None} == {scene.objects["Keeper"]}
    assert all(result.shot.ava_shot.kicker for result in (first, second, free_kick, penalty))
