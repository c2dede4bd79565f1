"""Easing, angles and springs for one value at a time. `geometry` and `springs` have their like for whole arrays."""

from math import pi

import cython

if not cython.compiled:
    from math import exp, log, sqrt

    from .vectors import Vec

# A critically damped spring leaves the share (1 + x) e^-x of its way after x time constants, and half after this many.
_CONSTANTS_PER_HALF_LIFE = 1.67835


def clamp(value: float, low: float, high: float) -> float:
    """`high` wins where the two cross."""
    value = low if value < low else value
    return high if value > high else value


def ramp(value: float, start: float, end: float) -> float:
    """From 0 at `start` to 1 at `end`, and level beyond them."""
    return clamp((value - start) / (end - start), 0.0, 1.0)


def lerp(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def smoothstep(value: float) -> float:
    value = clamp(value, 0.0, 1.0)
    return value * value * (3 - 2 * value)


def minimum_jerk(phase: float) -> float:
    """The share of a smooth point-to-point movement that is done at `phase` (Flash & Hogan 1985)."""
    phase = clamp(phase, 0.0, 1.0)
    return phase * phase * phase * (10 + phase * (6 * phase - 15))


def pulse(age: float, rise: float, fall: float) -> float:
    """From 0 smoothly up to 1 at the age `rise`, and back to 0 over `fall`."""
    return smoothstep(min(age / rise, 1 - (age - rise) / fall))


def sign(value: float) -> float:
    return 1.0 if value > 0 else -1.0 if value < 0 else 0.0


def square(value: float) -> float:
    """Python's `**` may round otherwise than C's."""
    return value * value


def hypot(x: float, y: float) -> float:
    """Python's own rounds otherwise than C's."""
    return sqrt(x * x + y * y)


def radians(angle: float) -> float:
    return angle * (pi / 180)


def degrees(angle: float) -> float:
    return angle * (180 / pi)


def wrapped(angle: float) -> float:
    return (angle + pi) % (2 * pi) - pi


def decay(step: float, half_life: float) -> float:
    """The share of its way that is left to a lag after `step`."""
    return exp(-log(2.0) * step / half_life)


def lag(value: float, goal: float, step: float, half_life: float) -> float:
    """`value` after `step`, closing on `goal`. It is exact, however long the step."""
    return goal + (value - goal) * decay(step, half_life)


def stiffness_of(half_life: float) -> float:
    """Of the critically damped spring that goes half its way from rest in that time."""
    return _CONSTANTS_PER_HALF_LIFE / half_life


def spring(value: Vec, rate: Vec, goal: Vec, step: float, half_life: float) -> tuple[Vec, Vec]:
    """The value and rate of a critically damped spring after `step`. It is exact, so it cannot blow up."""
    stiffness, offset = stiffness_of(half_life), value - goal
    drift, left = (rate + offset * stiffness) * step, exp(-stiffness * step)
    return goal + (offset + drift) * left, (rate - drift * stiffness) * left
