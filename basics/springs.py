"""Values that follow a goal smoothly. Each is set by its half-life, in which it goes half the way from rest."""

import cython
import numpy as np

from .arrays import Floats

if not cython.compiled:
    from .scalars import spring, stiffness_of
    from .vectors import RIGHT, Index, Vec, float_at, put, put_vec, vec_at

_CONSTANTS_PER_HALF_LIFE = stiffness_of(1.0)
_CONSTANTS = np.linspace(12.0, 0.0, 49)


def spring_delay(half_life: Floats) -> Floats:
    """The time by which a spring trails a steadily moving goal."""
    return 2 * half_life / _CONSTANTS_PER_HALF_LIFE


def settling_time(share: float, half_life: float) -> float:
    """From rest until a spring has only that `share` of its way left."""
    # After x time constants, the share (1 + x) e^-x is left.
    constants = np.interp(share, (1 + _CONSTANTS) * np.exp(-_CONSTANTS), _CONSTANTS)
    return float(constants * half_life / _CONSTANTS_PER_HALF_LIFE)


class Spring:
    """Critically damped. Each step is exact, so it cannot blow up however long that is."""

    def __init__(self, value: Floats, *, half_life: Floats | float) -> None:
        self.value, self.rate = value, np.zeros_like(value)
        self._stiffness = _CONSTANTS_PER_HALF_LIFE / half_life

    def follow(self, goal: Floats, step: Floats | float) -> Floats:
        offset = self.value - goal
        drift = (self.rate + self._stiffness * offset) * step
        decay = np.exp(-self._stiffness * step)
        self.value = goal + (offset + drift) * decay
        self.rate = (self.rate - self._stiffness * drift) * decay
        return self.value


class Smoothed:
    """`Spring`s for compiled code to step one by one. There is a row for each agent, and so many `columns`."""

    def __init__(self, agents: int, columns: int, half_life: float) -> None:
        self.value, self.rate = np.zeros((2, agents, columns))
        self._half_life = half_life

    def follow(self, goal: float, row: Index, column: Index, step: float) -> float:
        values, rates = self.value, self.rate
        value, rate = RIGHT * float_at(values, row, column), RIGHT * float_at(rates, row, column)
        value, rate = spring(value, rate, RIGHT * goal, step, self._half_life)
        put(value.x, values, row, column)
        put(rate.x, rates, row, column)
        return value.x

    def stop_at(self, value: float, row: Index, column: Index) -> None:
        put(value, self.value, row, column)
        put(0.0, self.rate, row, column)

    def reset(self, row: Index) -> None:
        columns: Index = self.value.shape[1]
        for column in range(columns):
            self.stop_at(0.0, row, column)


def limited_spring(
    value: Vec, rate: Vec, goal: Vec, step: float, half_life: float, most_speed: float, most_acceleration: float
) -> tuple[Vec, Vec]:
    """The value and rate after `step` of a critically damped spring that has limits, as a muscle does.

    They leave no exact step, so keep steps under a third of the half-life.
    """
    stiffness = stiffness_of(half_life)
    pull = (((goal - value) * stiffness - rate * 2) * stiffness).limited(most_acceleration)
    rate = (rate + pull * step).limited(most_speed)
    return value + rate * step, rate


class LimitedSpring:
    """A `limited_spring` for each of the vectors (A, k, 3), with a half-life and a top speed (A,) for each agent."""

    def __init__(self, value: Floats, *, half_life: Floats, most_speed: Floats, most_acceleration: float) -> None:
        self.value, self.rate = value.copy(), np.zeros_like(value)
        self._half_life, self._most_speed, self._most_acceleration = half_life, most_speed, most_acceleration

    def follow(self, goal: Floats, step: float) -> None:
        values, rates = self.value, self.rate
        count: Index = values.shape[1]
        for row in range(len(values)):
            half_life, fastest = float_at(self._half_life, row), float_at(self._most_speed, row)
            for at in range(count):
                value, rate, wanted = vec_at(values, row, at), vec_at(rates, row, at), vec_at(goal, row, at)
                value, rate = limited_spring(value, rate, wanted, step, half_life, fastest, self._most_acceleration)
                put_vec(value, values, row, at)
                put_vec(rate, rates, row, at)
