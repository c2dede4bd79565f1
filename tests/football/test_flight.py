"""Launch, flight, the ground and the goal."""

import numpy as np
import pytest
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import length
from ava_perception.football.goal_frame import NET_GIVE
from ava_perception.football.launch import solve_launch, why_impossible
from ava_perception.football.referee import OUTCOMES, Outcome
from support.balls import ASIDE, RADIUS, SPOT, kicks, last, pitch_for, play, standing, timeline


def paths(wanted, seconds):
    pitch = pitch_for(wanted)
    ticks = [world.position[:, 0] for _, world, _ in play(pitch, standing(len(wanted.aim), ASIDE), seconds)]
    return pitch.shots, np.array(ticks)


def test_a_shot_passes_through_its_aim_whatever_its_spin():
    random, count = np.random.default_rng(1), 60
    aim = random.uniform([-3.3, 0, 0.4], [3.3, 0, 2.2], (count, 3))
    start = random.uniform([-8, 9, 0], [8, 22, 0.1], (count, 3))
    spins = {"curl": random.uniform(-9, 9, count), "topspin": random.uniform(-2, 3, count)}
    shots, path = paths(kicks(aim, random.uniform(23, 34, count), start, **spins), 1.8)
    assert np.allclose(length(shots.velocity), length(path[1] - path[0]) / TICK, rtol=0.01)
    for row in range(count):
        at_aim = [np.interp(shots.flight_time[row], np.arange(len(path)) * TICK, axis) for axis in path[:, row].T]
        assert length(at_aim - aim[row]) < 0.004


def test_curl_bends_to_the_kickers_left_and_topspin_dips():
    _, path = paths(kicks([[0, 0, 1.0]] * 3, 22, curl=[0, 8, 0], topspin=[0, 0, 8]), 0.3)
    plain, curled, dipping = path[-1]
    # The kicker faces -Y, so a ball that bends to the left starts out toward -X.
    assert curled[0] < -0.2
    assert dipping[2] > plain[2] + 0.2


def test_a_slow_shot_along_the_ground_rolls_there_on_time():
    shots, path = paths(kicks([2.0, 0, 0.0], 8), 1.75)
    assert np.allclose(path[..., 2], RADIUS)
    assert length(path[round(shots.flight_time[0] / TICK), 0] - [2, 0, RADIUS]) < 0.06


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        (kicks([0, 0, 2.0], 8), "at least 13 m/s"),
        (kicks([0, 0, 0.0], 3), "falls short"),
        (kicks([0, 0, 1.0], 0), "above 0"),
        (kicks([0, 0, 1.0], 200), "at most 60"),
        (kicks(SPOT, 20), "at its start"),
        (kicks([0, -400, 1.0], 30), "nearer"),
        (kicks([0, 0, 0.1], 40, topspin=-15), "backspin"),
    ],
)
def test_an_impossible_shot_says_why(wanted, words):
    assert not solve_launch(wanted).possible[0]
    assert words in why_impossible(wanted, 0)


def test_a_ball_bounces_lower_each_time_and_comes_to_rest():
    _, path = paths(kicks([10, 10, 2.0], 7, [10, 11, 0.0]), 9.0)
    height = path[:, 0, 2]
    peaks = height[1:-1][(height[1:-1] > height[:-2]) & (height[1:-1] > height[2:]) & (height[1:-1] > 0.12)]
    assert len(peaks) > 3
    assert (np.diff(peaks) < 0).all()
    assert height.min() > RADIUS - 1e-9
    assert length(path[-1, 0] - path[-2, 0]) < 1e-6


def test_the_net_keeps_what_goes_in_and_keeps_out_the_rest():
    random, count = np.random.default_rng(2), 400
    aim = random.uniform([-5, 0, 0], [5, 0, 3.2], (count, 3))
    start = random.uniform([-12, 6, 0], [12, 12, 0], (count, 3))
    pitch = pitch_for(kicks(aim, random.uniform(20, 60, count), start))
    entered = np.zeros(count, bool)
    for _, world, _ in play(pitch, standing(count, ASIDE), 2.0):
        x, y, z = world.position[:, 0].T
        inside = (np.abs(x) < 3.72) & (y > -1.8) & (z < 2.5)
        entered |= inside & (y < -0.17)
        assert ((np.abs(x) < 3.72 + NET_GIVE) & (y > -1.8 - 2 * NET_GIVE) & (z < 2.5 + NET_GIVE))[entered].all()
        assert (np.hypot(np.abs(x) - 3.72, y)[z < 2.5] > 0.169).all()
    assert (inside | (z > 0.5))[entered].all()
    scored = world.game.referee.results.outcome == Outcome.GOAL
    assert (scored == entered).all()
    assert scored[(np.abs(aim[:, 0]) < 3.3) & (aim[:, 2] < 2.25)].all()
    assert not scored[(np.abs(aim[:, 0]) > 3.8) | (aim[:, 2] > 2.6)].any()


def test_a_shot_off_the_post_comes_back_and_is_heard():
    pitch = pitch_for(kicks([3.72, 0, 1.0], 25, [3.72, 11, 0]), 0.1)
    ticks = [(time, world.loudness[0, 0], world) for time, world, _ in play(pitch, standing(1, ASIDE), 0.9)]
    kick, post = (time for time, loudness, _ in ticks if loudness > 80)
    world = ticks[-1][2]
    assert (kick, post) == pytest.approx((0.1, 0.1 + pitch.shots.flight_time[0]), abs=0.02)
    assert world.position[0, 0, 1] > 3
    assert OUTCOMES[world.game.referee.results.outcome[0]] == "wide"


def test_shots_follow_each_other_with_one_ball():
    pitch = timeline(kicks([[1, 0, 1], [5, 0, 1], [-2, 0, 2]], 24), [2.5, 0.2, 5.0])
    world = last(play(pitch, standing(1, ASIDE), 6.0, apart=False))
    assert [OUTCOMES[outcome] for outcome in world.game.referee.results.outcome] == ["goal", "wide", "goal"]
    trail = world.props.trails.of(0)
    assert len(trail.cuts) == 2
    assert np.allclose(trail.at(trail.cuts[0])[0], SPOT)
    assert trail.at(trail.cuts[0] - 0.001)[0][1] < 0
