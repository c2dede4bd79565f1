"""What a coach looks for: the set, the hands, the footwork and the dive."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.clock import TICK, TICKS_PER_SECOND
from ava_perception.basics.geometry import UP, length, rotate, unit
from ava_perception.football.referee import Outcome
from ava_perception.motion.body.skeleton import FEET, HANDS, THIGHS, UPPER_ARMS, Joint
from support import keeper_measures as measures
from support.football import Shot, each_alone, match, shots_of
from support.keeping import film, staged
from support.terrain import terrain

DOWN, KICK = 0.11, 1.2
KICKED = round(KICK * TICKS_PER_SECOND)


def shots(*rows):
    return [Shot((0, distance, DOWN), (x, 0, z), speed, KICK) for distance, x, z, speed in rows]


SOFT = shots(
    *((distance, 0.1, z, speed) for distance, speed in ((12, 15), (16, 18), (20, 20)) for z in (1.6, 1.9, 2.1))
)
HIGH_HANDS = shots((16, 0.0, 1.2, 22), (16, 0.15, 1.45, 22), (16, -0.1, 1.7, 24))
LOW_HANDS = shots((16, 0.0, 0.2, 22), (16, 0.1, 0.4, 24), (16, -0.1, 0.55, 26))
HIGH_DIVES = shots((19, 2.3, 1.9, 24), (19, -2.6, 1.9, 23), (18, 3.1, 2.1, 25), (18, -3.1, 2.1, 25))
LONG = shots((28, 3.4, 0.3, 23), (28, -3.4, 0.5, 23))
ALONG_THE_GROUND = shots((16, 0.0, DOWN, 22), (16, 0.3, DOWN, 12))
CHIPS = shots((12.5, 0.0, 2.15, 13.2), (13, 0.3, 2.2, 13.6), (14, -0.1, 2.05, 14.9))
IN_POSITION = [*SOFT, *CHIPS, *HIGH_HANDS, *LOW_HANDS, *ALONG_THE_GROUND, *HIGH_DIVES, *LONG]


@pytest.fixture(scope="module")
def take():
    return each_alone(IN_POSITION, 3.6)


@pytest.fixture(scope="module")
def walking_out():
    """He is on his way out from his line when he hears the whistle."""
    wide = [Shot((x, y, DOWN), (2.6, 0, 1.1), time=KICK) for x, y in ((0, 16), (9, 12), (-6, 25))]
    return each_alone([*SOFT, *wide], 3.0, from_the_line=True)


def agents(listed):
    return [IN_POSITION.index(shot) for shot in listed]


def pelvis(take, agent):
    return take.position[:, agent, THIGHS].mean(axis=1)


def meeting(take, agent):
    """The tick at which the ball first comes level with the hands."""
    return np.argmax(take.ball[:, agent, 1] < take.position[:, agent, HANDS, 1].max(axis=1) + 0.3)


def assert_set(take, tick, agent):
    position, hips = take.position[tick, agent], take.rotation[tick, agent, Joint.HIPS]
    ahead = unit(hips[:, 1] * (1 - UP))
    assert length(np.diff(pelvis(take, agent)[[tick - 5, tick + 5], :2], axis=0))[0] / (10 * TICK) < 0.5
    assert abs(np.diff(position[FEET] @ ahead)[0]) < 0.2
    assert ((position[HANDS] - position[Joint.HIPS]) @ ahead > 0.25).all()
    assert (position[HANDS, 2] > 0.7).all()


def test_he_is_set_at_the_kick_wherever_he_has_got_to(walking_out):
    for agent in range(walking_out.position.shape[1]):
        assert_set(walking_out, KICKED, agent)


@pytest.mark.parametrize(
    ("played", "player"),
    [(Shot((-9, 13, DOWN), (5, 12, DOWN), 13, 0.6), (6, 15)), (Shot((1, 24, DOWN), (0, 13, DOWN), 6.5, 1.0), (4, 20))],
    ids=["a pass arrives", "he runs onto it"],
)
def test_he_is_set_as_a_player_gets_to_a_moving_ball(played, player):
    listed = [played, Shot(played.aim, (-2, 0, 0.5), 20, None, kicker=1, chained=True)]
    kick = shots_of(listed).time[1]
    assert_set(match(listed, kick + 0.1, [player], (0, 1.8)), round(TICKS_PER_SECOND * kick), 0)


def test_he_only_creeps_while_a_player_stands_over_the_ball():
    take = match([Shot((6, 15, DOWN), (2, 0, 1), 20, KICK, kicker=1)], KICK + 0.1, [(6.5, 16.2)], (0, 0.3))
    assert_set(take, KICKED, 0)


def test_a_soft_shot_at_his_head_is_no_goal(take, walking_out):
    for one in (take, walking_out):
        assert Outcome.GOAL not in one.results.outcome[: len(SOFT)]
    assert Outcome.GOAL not in take.results.outcome[agents(CHIPS)]


def test_he_gets_down_to_a_low_ball_with_his_knees_and_keeps_his_chest_up(take):
    for agent in agents(ALONG_THE_GROUND):
        scooping = take.activity[:, agent] == "low scoop"
        trunk = unit(take.position[:, agent, UPPER_ARMS].mean(axis=1) - pelvis(take, agent))[scooping]
        assert take.results.outcome[agent] >= Outcome.PARRY
        assert trunk[:, 2].min() > np.cos(np.radians(65))


def test_the_ball_drops_out_of_the_net(walking_out, take):
    ball = np.concatenate([walking_out.ball, take.ball[: len(walking_out.ball)]], axis=1)
    high_in_net = (ball[1:, :, 1] < -1) & (ball[1:, :, 2] > 1)
    assert high_in_net.any()
    assert (high_in_net & (np.abs(np.diff(ball[..., 2], axis=0)) / TICK < 0.5)).sum(axis=0).max() * TICK < 0.2


@pytest.mark.parametrize(("listed", "up"), [(HIGH_HANDS, 1), (LOW_HANDS, -1)], ids=["W", "basket"])
def test_the_hands_are_behind_the_ball_with_thumbs_or_little_fingers_together(take, listed, up):
    body = take.simulation.setup.body
    for agent in agents(listed):
        turn = take.rotation[meeting(take, agent), agent, HANDS]
        fingers, palms = unit(rotate(turn, body.fingertip[agent])), rotate(turn, body.palm[agent])
        thumbs_inward = np.cross(palms, fingers)[:, 0]
        assert (up * fingers[:, 2] > 0.4).all()
        assert (up * thumbs_inward > 0.6).all()
        assert (np.abs(palms[:, 0]) < 0.6).all()


def test_given_time_he_runs_across_before_he_dives(take):
    for agent in agents(LONG):
        leaves = np.argmax(~np.isin(take.activity[:, agent], ("ready", "hop", "side step")))
        assert abs(pelvis(take, agent)[leaves, 0]) > 0.6
        assert take.ball[:, agent, 1].min() > 0 or take.results.outcome[agent] == Outcome.PARRY
    assert length(np.diff(take.position[..., THIGHS, :2].mean(axis=2), axis=0)).max() / TICK < 3.7


def test_the_far_leg_gives_most_of_a_dives_speed(take):
    for agent in agents(HIGH_DIVES):
        side, speed = np.sign(IN_POSITION[agent].aim[0]), np.abs(np.diff(pelvis(take, agent)[:, 0])) / TICK
        far_toe = measures.toes(*take.of(agent))[: meeting(take, agent), int(side < 0), 2]
        assert speed[np.flatnonzero(far_toe < measures.TOUCHING)[-1]] > 0.6 * speed.max()


def test_in_a_high_dive_the_top_arm_comes_over_and_the_other_breaks_the_fall(take):
    for agent in agents(HIGH_DIVES):
        top, met = int(IN_POSITION[agent].aim[0] < 0), meeting(take, agent)
        position, apex = take.position[:, agent], pelvis(take, agent)[:, 2].argmax()
        spine = take.rotation[apex, agent, Joint.CHEST, :, 2]
        assert (position[apex, HANDS][top] - position[apex, Joint.HEAD]) @ spine > 0.2
        if take.results.outcome[agent] != Outcome.CATCH:
            hand, shoulder = position[met:, HANDS, 2][:, 1 - top], position[met:, UPPER_ARMS, 2][:, 1 - top]
            assert 0 < np.argmax(hand < 0.12) < np.argmax(shoulder < 0.25)


def test_he_dives_lies_and_gets_up_on_a_slope():
    rise = np.array([0.18, -0.08])
    setup, sample = staged([(y, z, 22, 19, "none") for y in (-2.4, 2.4) for z in (0.7, 1.7)])
    position = film(setup, replace(sample, surfaces=terrain(planes=[((0, 0, 0), (*-rise, 1))])), 5.4).position
    above = position[..., 2] - position[..., :2] @ rise
    assert above.min() > -0.01
    assert (above[:, :, THIGHS].mean(axis=2).min(axis=0) < 0.22).all()
    assert (above[:, :, Joint.HEAD].min(axis=0) < 0.4).all()
    assert above[-36:, :, FEET].min(axis=(0, 2)) == pytest.approx(above[30, :, FEET].min(axis=1), abs=0.015)
    assert length(np.diff(position[30:], 2, axis=0)).max() < 0.07
