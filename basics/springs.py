"""Values that follow a goal smoothly. Each is set by its half-life, in which it goes half the way from rest."""

import numpy as np

from .arrays import Floats
from .geometry import limit_length, smoothstep

# A critically damped spring leaves the share (1 + x) e^-x of its way after x time constants, and half after this many.
_CONSTANTS_PER_HALF_LIFE = 1.67835
_CONSTANTS = np.linspace(12.0, 0.0, 49)


def lag(value: Floats, goal: Floats | float, step: Floats | float, *, half_life: Floats | float) -> Floats:
    """`value` after `step`, closing on `goal`. It is exact, however long the step."""
    return goal + (value - goal) * np.exp2(-step / half_life)


def lag_delay(half_life: Floats) -> Floats:
    """The time by which a `lag` trails a steadily moving goal."""
    return half_life / np.log(2)


def spring_delay(half_life: Floats) -> Floats:
    """The time by which a spring trails a steadily moving goal."""
    return 2 * half_life / _CONSTANTS_PER_HALF_LIFE


def settling_time(share: float, half_life: float) -> float:
    """From rest until a spring has only that `share` of its way left."""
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


class LimitedSpring:
    """A critically damped spring of vectors (..., k), within a speed and an acceleration (...,), as a muscle is.

    The limits leave no exact step, so keep steps under a third of the half-life. That may be changed as it goes.
    """

    def __init__(
        self, value: Floats, *, half_life: Floats, most_speed: Floats, most_acceleration: Floats | None = None
    ) -> None:
        self.value, self.rate, self.half_life = value, np.zeros_like(value), half_life
        self._most_speed, self._most_acceleration = most_speed, most_acceleration

    def follow(self, goal: Floats, step: float, shift: Floats | None = None) -> Floats:
        """A `shift` moves it at once, as far as its speed allows, and leaves no momentum."""
        stiffness = _CONSTANTS_PER_HALF_LIFE / self.half_life
        way = goal - self.value if shift is None else goal - self.value - shift
        pull = stiffness * (stiffness * way - 2 * self.rate)
        if self._most_acceleration is not None:
            pull = limit_length(pull, self._most_acceleration)
        if shift is None:
            velocity = self.rate = limit_length(self.rate + pull * step, self._most_speed)
        else:
            velocity = limit_length(self.rate + pull * step + shift / step, self._most_speed)
            self.rate = velocity - shift / step
        self.value = self.value + velocity * step
        return self.value


def pulse(age: Floats, rise: float, fall: float) -> Floats:
    """From 0 smoothly up to 1 at the age `rise`, and back to 0 over `fall`."""
    return smoothstep(np.minimum(age / rise, 1 - (age - rise) / fall))
