"""Lags and springs, and what their half-life means."""

import numpy as np
import pytest
from ava_perception.basics.clock import THOUGHT
from ava_perception.basics.springs import LimitedSpring, Spring, settling_time, spring_delay
from ava_perception.perception.senses.self_knowledge import FeltMotion

HALF_LIFE = np.array(0.2)
STEP = 0.001
ZERO = np.zeros((1, 1))
ONE = np.ones((1, 1))


def limited(goal, steps, speed=100.0, acceleration=np.inf):
    """Where it is along x after each step."""
    half_life, speed, values = np.array([HALF_LIFE]), np.array([speed]), []
    spring = LimitedSpring(np.zeros((1, 1, 3)), half_life=half_life, most_speed=speed, most_acceleration=acceleration)
    for _ in range(steps):
        spring.follow(np.array([[[goal, 0.0, 0.0]]]), STEP)
        values.append(spring.value[0, 0, 0])
    return values


def test_each_goes_half_the_way_in_its_half_life():
    assert Spring(ZERO, half_life=HALF_LIFE).follow(ONE, 0.2) == pytest.approx(0.5, abs=1e-5)
    assert limited(1.0, 200)[-1] == pytest.approx(0.5, abs=0.005)


def test_the_felt_velocity_lags_by_its_half_life():
    felt, times = FeltMotion(np.zeros((1, 3)), np.zeros((1, 2))), np.arange(1, 21) * THOUGHT
    for time in times:
        felt.feel(np.array([[time, 0.0, 0.0]]), np.zeros((1, 2, 3)))
        assert felt.velocity[0, 0] == pytest.approx(1 - 0.5 ** (time / 0.173))


def test_the_settling_time_is_the_springs():
    assert Spring(ZERO, half_life=HALF_LIFE).follow(ONE, settling_time(0.1, 0.2)) == pytest.approx(0.9, abs=0.002)


def test_a_spring_trails_a_moving_goal_by_its_delay():
    spring = Spring(ZERO, half_life=HALF_LIFE)
    for time in np.arange(1, 3001) * STEP:
        spring.follow(time * ONE, STEP)
    assert 3 - spring.value == pytest.approx(float(spring_delay(HALF_LIFE)), abs=STEP)


def test_a_limited_spring_keeps_to_its_limits():
    values = limited(5.0, 1000, speed=1.0, acceleration=4.0)
    assert np.diff(values).max() / STEP == pytest.approx(1.0)
    assert np.diff(values, 2).max() / STEP**2 == pytest.approx(4.0)
