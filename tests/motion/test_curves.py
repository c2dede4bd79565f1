"""Curves that are keyed as they play, and the poses and mirrored moves that key them."""

import numpy as np
import pytest
from ava_perception.motion.body.controls import BEND, CHANNELS, FAR, HEEL, NEAR, Move
from ava_perception.motion.body.curves import Curves, within_strength
from ava_perception.motion.poses.key_pose import Angles, Curve, KeyPose, play

FIRST = np.zeros((1, 1), int)
TIMES = np.linspace(0.0, 3.0, 301)


def key(curves, *keys, pace=1.0):
    """The first channel of the first agent."""
    curves.key(FIRST, FIRST, np.ones((1, 1)), keys, pace)
    return curves


def keyed(*keys, pace=1.0):
    return key(Curves(np.zeros((2, 2))), *keys, pace=pace)


def at(curves, time):
    curves.advance(np.full(len(curves.value), time))
    return curves.value[0, 0], curves.rate[0, 0]


def test_it_passes_through_its_keys_and_holds_the_last():
    curves = keyed((0.5, 1.0), (1.0, -2.0), (2.0, 3.0))
    assert [at(curves, time)[0] for time in (0.0, 0.5, 1.0, 2.0, 50.0)] == pytest.approx([0, 1, -2, 3, 3])
    assert not curves.value[1].any() and not curves.value[:, 1].any()


def test_it_never_overshoots_and_is_still_between_equal_keys():
    curves = keyed((0.1, 5.0), (1.0, 5.1), (2.0, 5.1), (2.1, 0.0))
    values = np.array([at(curves, time)[0] for time in TIMES])
    assert (np.diff(values[:101]) > 0).all()
    assert values[100:201] == pytest.approx(5.1)
    assert values.min() > -1e-9


def test_a_given_rate_is_met_and_the_last_is_kept():
    curves = keyed((1.0, 1.0, -3.0), (2.0, 0.0, 2.0))
    assert at(curves, 1.0) == pytest.approx((1.0, -3.0))
    assert at(curves, 3.0) == pytest.approx((2.0, 2.0))


def test_keying_again_keeps_value_and_rate_and_drops_the_old_future():
    curves = keyed((1.0, 1.0), (2.0, 9.0), (3.0, 20.0))
    before = at(curves, 0.4)
    assert at(key(curves, (0.5, -1.0)), 0.4) == pytest.approx(before)
    assert at(curves, 0.9) == pytest.approx((-1.0, 0.0))
    assert at(curves, 5.0) == pytest.approx((-1.0, 0.0))


def test_a_long_step_lands_where_short_ones_do():
    keys = (0.2, 1.0), (0.3, 2.0), (0.4, 0.0), (4.0, 1.0)
    stepped = keyed(*keys)
    assert [at(stepped, time) for time in TIMES][-1] == at(keyed(*keys), TIMES[-1])


def test_keys_that_are_overdue_or_out_of_order_come_at_once_in_turn():
    curves = keyed((-1.0, 1.0), (0.0, 2.0), (1.0, 3.0), (0.5, 4.0))
    assert at(curves, 0.002)[0] == pytest.approx(2.0)
    assert at(curves, 1.01) == pytest.approx((4.0, 0.0))


def test_pace_stretches_the_delays():
    assert at(keyed((1.0, 1.0), pace=2.0), 1.0)[0] == pytest.approx(0.5)


def test_a_restart_coasts_to_a_stop():
    curves = Curves(np.zeros((1, 1)))
    curves.restart(FIRST[0], FIRST[0], np.array([[3.0]]), np.array([[2.0]]), 0.5)
    assert at(curves, 0.25)[1] == pytest.approx(1.0)
    assert at(curves, 1.0) == pytest.approx((3.5, 0.0))


def test_poses_and_curves_are_mirrored_and_timed_for_each_body():
    curves, time = Curves(np.zeros((2, CHANNELS))), np.array([1.0, 2.0])
    poses = KeyPose(time, bend=Angles(yaw=10.0, pitch=20.0)), Curve(HEEL[NEAR], (time, 30.0))
    play(Move(curves, np.arange(2), np.array([1.0, -1.0])), poses)
    curves.advance(np.ones(2))
    assert curves.value[:, BEND] == pytest.approx(np.array([[10, 0, 20], [-5, 0, 10]]))
    assert curves.value[:, HEEL[[FAR, NEAR], 0]] == pytest.approx(np.array([[0, 30], [15, 0]]))


@pytest.mark.parametrize("wanted", [(0.5, 1.0), (9.0, 0.0), (-9.0, 5.0)])
def test_an_end_within_strength_needs_no_more_than_that(wanted):
    end = within_strength(*np.array([0.0, 0.0, *wanted, 1.0]), -2.0, 3.0)
    curves = keyed((1.0, *end))
    acceleration = np.diff([at(curves, time)[1] for time in TIMES[:101]]) / TIMES[1]
    assert acceleration.min() > -2.001 and acceleration.max() < 3.001
    assert (end == pytest.approx(wanted)) == (wanted == (0.5, 1.0))
