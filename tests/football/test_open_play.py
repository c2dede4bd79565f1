"""Where the keeper stands, and what it does about lobs, crosses, through balls and loose balls."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.geometry import angle_between, length
from ava_perception.basics.progress import finish
from ava_perception.football.referee import Outcome
from ava_perception.football.trials.kicks import Kicks, draw_open_play
from ava_perception.football.trials.run import keeper_profile, run_trials, stage
from ava_perception.motion.body.skeleton import FEET, Joint
from support import keeper_measures as measures
from support.football import Shot, each_alone, match
from support.keeping import film

DOWN, POSTS = 0.11, np.array([[-3.72, 0.0], [3.72, 0.0]])


def standing(take, seconds, agent=0):
    return take.position[round(120 * seconds), agent, FEET, :2].mean(axis=0)


def test_it_comes_out_along_the_bisector_and_faces_the_ball():
    starts = np.array([(0, 18), (10, 4), (-7, 12), (3, 6), (-9, 22)], float)
    take = each_alone([Shot((*start, DOWN), (0, 0, 1), time=3.5) for start in starts], 3.0, from_the_line=True)
    for agent, ball in enumerate(starts):
        place = standing(take, 2.6, agent)
        left, right = (angle_between(np.append(place - ball, 0), np.append(post - ball, 0)) for post in POSTS)
        assert abs(left - right) < 0.25 * (left + right)
        assert 0.5 < place[1] < 3
        assert angle_between(take.rotation[312, agent, Joint.HIPS, :, 1] * [1, 1, 0], np.append(ball - place, 0)) < 0.2


def test_it_has_a_foot_on_the_line_at_a_penalty_and_takes_the_open_side_of_a_wall():
    penalty = match([Shot((0, 11, DOWN), (2, 0, 1), time=3.0, kind="penalty")], 2.3)
    assert np.abs(standing(penalty, 2.2)).max() < 0.2
    for side in (-1, 1):
        wall = [(side * (0.3 + 0.5 * place), 12) for place in range(3)]
        take = match([Shot((0, 21, DOWN), (2, 0, 2), 21, 3.0, kind="free_kick")], 2.3, wall)
        assert standing(take, 2.2) == pytest.approx((-0.7 * side, 0.9), abs=0.3)


def test_it_goes_back_for_lobs_and_tips_them_over():
    take = each_alone(
        [Shot((x, 18, DOWN), (x / 4, 0, 2.1), loft=loft) for x in (-3, 0, 3) for loft in (32, 37, 43)], 4.2
    )
    assert (take.results.outcome >= Outcome.PARRY).mean() > 0.8
    assert (take.activity == "tip over").any(axis=0).mean() > 0.6
    assert (take.position[:, :, Joint.HIPS, 1].min(axis=0) < 1.2).all()


def test_it_claims_crosses_and_leaves_those_that_are_too_far_out():
    near = [Shot((side * 20, 6, DOWN), (0, out, 2.2), loft=30) for side in (-1, 1) for out in (2, 2.5, 3, 3.5)]
    take = each_alone([*near, Shot((20, 12, DOWN), (0, 11, 2.2), loft=30)], 4.0)
    assert (take.results.agent[:-1] >= 0).mean() > 0.7
    assert (take.results.outcome == Outcome.CATCH).sum() >= 3
    assert take.position[:, -1, Joint.HIPS, 1].max() < 3


def test_it_punches_a_cross_that_it_is_challenged_for():
    take = match([Shot((20, 6, DOWN), (0, 3, 2.3), loft=30)], 4.0, [(-0.5, 4.2)], keeper=(0.5, 1.6))
    assert "punch" in take.activity[:, 0]
    assert take.results.outcome[0] == Outcome.PARRY
    assert take.ball[-1, 0, 1] > 7


def test_it_comes_out_and_spreads_itself_in_a_one_on_one():
    through = Shot((1, 20, DOWN), (1, 7.6, DOWN), 6.6, 1.0)
    take = match([through, Shot(through.aim, (0.2, 0, 0.5), 14, None, kicker=1, chained=True)], 4.4, [(2, 20.5)])
    kick = round(120 * take.simulation.setup.pitch.shots.time[1])
    assert take.activity[kick, 0] == "spreading"
    assert take.position[kick, 0, Joint.HIPS, 1] > 4
    assert length(np.diff(take.position[kick, 0, FEET], axis=0))[0] > 0.7


def test_it_gathers_a_ball_that_stops_short_and_rolls_it_out():
    take = each_alone([Shot((6, 5, DOWN), (3.0, 4.2, DOWN), 3.0), Shot((0, 4, DOWN), (0, 3.4, DOWN), 1.3)], 10)
    for agent in range(2):
        assert {"gathering", "throw"} <= set(take.activity[:, agent])
        assert take.ball[-1, agent, 1] > 9


def test_no_dive_goes_through_a_post_and_every_landing_is_its_own():
    random = np.random.default_rng(4)
    starts = random.uniform((-12, 4), (12, 16), (40, 2))
    aims = random.uniform((2.2, 0.2), (3.5, 2.2), (40, 2)) * np.column_stack([np.resize([1, -1], 40), np.ones(40)])
    take = each_alone([Shot((*start, DOWN), (x, 0, z), 21) for start, (x, z) in zip(starts, aims, strict=True)], 6)
    assert length(take.position[..., None, :2] - POSTS).min() > 0.12
    filmed = [(body, agent, place[::4], turn[::4]) for body, agent, place, turn in map(take.of, range(40))]
    assert max(measures.longest_freeze(*one, 30) for one in filmed) <= 4
    assert max(measures.joint_speeds(*one).max() for one in filmed) <= 35
    down = take.position[:, :, Joint.HIPS, 2] < 0.25
    on_its_back = (take.rotation[:, :, Joint.HIPS, 2, 1] * down).max(axis=0)[down.any(axis=0)]
    assert np.ptp(on_its_back) > 0.3
    assert "reacting" in take.activity


def test_a_keeper_that_perceives_nothing_is_told_of_no_kick():
    kicks = Kicks.penalties(*np.array([[3.3], [2.2], [20.0], [11.0]]))
    setup, sample = stage(
        kicks, keeper_profile("human", vision_range=0.1, hearing_range=0.1, guess="left"), np.arange(1)
    )
    pitch = setup.pitch
    later = replace(
        pitch,
        shots=replace(pitch.shots, time=pitch.shots.time + 0.5),
        cues=replace(pitch.cues, time=pitch.cues.time + 0.5),
    )
    assert np.array_equal(film(setup, sample, 2).position, film(replace(setup, pitch=later), sample, 2).position)


def test_it_stops_under_half_from_close_and_most_from_far():
    kicks = draw_open_play(240, 0)
    saved, distance = finish(run_trials(kicks, keeper_profile("human"))).saved, np.hypot(kicks.distance, kicks.offset)
    assert 0.33 < saved[distance < 12].mean() < 0.55
    assert 0.72 < saved[distance > 18].mean() < 0.95
