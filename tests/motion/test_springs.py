"""Lags and springs, and what their half-life means."""

import numpy as np
import pytest
from ava_perception.basics.springs import LimitedSpring, Spring, lag, lag_delay, settling_time, spring_delay

HALF_LIFE = np.array(0.2)
STEP = 0.001
ZERO = np.zeros((1, 1))
ONE = np.ones((1, 1))


def limited(speed=100.0, acceleration=None):
    return LimitedSpring(ZERO, half_life=HALF_LIFE, most_speed=np.array([speed]), most_acceleration=acceleration)


def test_each_goes_half_the_way_in_its_half_life():
    assert lag(ZERO, ONE, 0.2, half_life=HALF_LIFE) == pytest.approx(0.5)
    assert Spring(ZERO, half_life=HALF_LIFE).follow(ONE, 0.2) == pytest.approx(0.5, abs=1e-5)
    spring = limited()
    assert [spring.follow(ONE, STEP) for _ in range(200)][-1] == pytest.approx(0.5, abs=0.005)


def test_the_settling_time_is_the_springs():
    assert Spring(ZERO, half_life=HALF_LIFE).follow(ONE, settling_time(0.1, 0.2)) == pytest.approx(0.9, abs=0.002)


def test_each_trails_a_moving_goal_by_its_delay():
    spring, lagging = Spring(ZERO, half_life=HALF_LIFE), ZERO
    for time in np.arange(1, 3001) * STEP:
        spring.follow(time * ONE, STEP)
        lagging = lag(lagging, time, STEP, half_life=HALF_LIFE)
    assert 3 - spring.value == pytest.approx(float(spring_delay(HALF_LIFE)), abs=STEP)
    assert 3 - lagging == pytest.approx(float(lag_delay(HALF_LIFE)), abs=STEP)


def test_a_limited_spring_keeps_to_its_limits():
    spring = limited(speed=1.0, acceleration=np.array([4.0]))
    values = np.ravel([spring.follow(5 * ONE, STEP) for _ in range(1000)])
    assert np.diff(values).max() / STEP == pytest.approx(1.0)
    assert np.diff(values, 2).max() / STEP**2 == pytest.approx(4.0)


def test_a_shift_leaves_no_momentum():
    spring = limited()
    assert spring.follow(0.05 * ONE, STEP, 0.05 * ONE) == pytest.approx(0.05)
    assert spring.rate == pytest.approx(0.0)
