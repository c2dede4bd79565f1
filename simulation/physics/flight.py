"""A ball in the air and on impact, measured on a football. Spin is a vector in radians a second.

A ball is a thin shell, so its mass grows with its area and the air slows every size alike.
"""

import cython
import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import GRAVITY

if not cython.compiled:
    from math import tanh

    from ...basics.scalars import lerp, ramp
    from ...basics.vectors import TINY, UP, ZERO, Index, Vec, float_at, put, put_vec, vec_at

FOOTBALL_RADIUS = 0.11
# Half the air's density times the cross-section over the mass (0.43 kg), per metre.
_AIR = 0.5 * 1.2 * np.pi * FOOTBALL_RADIUS**2 / 0.43
DRAG = 0.25 * _AIR
# The lift coefficient rises with the ratio of surface speed to air speed, to about 0.27 for a well-curled kick.
_MOST_LIFT = 0.33 * _AIR
_LIFT_SPIN_RATIO = 0.22
# A shell's moment of inertia, over its mass and radius squared.
INERTIA = 2 / 3
ROLLING_RESISTANCE = 1.1  # m/s^2, on grass.
# On a slope it is less, so that a ball rolls down all but the gentlest.
_SLOPE_RESISTANCE = 0.3
_SLOPING_COSINE = float(np.cos(np.radians(4)))
_LEVEL_COSINE = float(np.cos(np.radians(2)))
# Slower than this, in m/s, a ball does not leave what it hits.
LEAST_BOUNCE = 0.6


def acceleration(velocity: Vec, spin: Vec, radius: float) -> Vec:
    """Gravity, drag and the Magnus force."""
    speed, sideways = velocity.length(), spin.cross(velocity)
    strength = max(sideways.length(), TINY)
    lift = _MOST_LIFT * tanh(radius * strength / (_LIFT_SPIN_RATIO * speed * speed + TINY)) * speed * speed / strength
    return sideways * lift - velocity * (float(DRAG) * speed) - UP * GRAVITY


def accelerations(velocity: Floats, spin: Floats, radius: Floats) -> Floats:
    """(n, 3) Of several balls."""
    found = np.empty((len(velocity), 3))
    for row in range(len(velocity)):
        put_vec(acceleration(vec_at(velocity, row), vec_at(spin, row), float_at(radius, row)), found, row)
    return found


def flights(launch: Floats, time: Floats, spin: Floats, radius: Floats, steps: Index) -> tuple[Floats, Floats, Floats]:
    """Where balls from the origin get to in those times, their lowest heights on the way, and their velocities."""
    ends, dips, arrivals = np.empty((len(launch), 3)), np.empty(len(launch)), np.empty((len(launch), 3))
    for row in range(len(launch)):
        step, its_spin, its_radius = float_at(time, row) / steps, vec_at(spin, row), float_at(radius, row)
        position, velocity, lowest = ZERO, vec_at(launch, row), 0.0
        for _ in range(steps):
            midway = velocity + acceleration(velocity, its_spin, its_radius) * step / 2
            position += midway * step
            velocity += acceleration(midway, its_spin, its_radius) * step
            lowest = min(lowest, position.z)
        put_vec(position, ends, row)
        put(lowest, dips, row)
        put_vec(velocity, arrivals, row)
    return ends, dips, arrivals


def rolling_resistance(rise: float) -> float:
    """On a surface whose normal points up by that share."""
    return lerp(_SLOPE_RESISTANCE, ROLLING_RESISTANCE, ramp(rise, _SLOPING_COSINE, _LEVEL_COSINE))


def bounce(
    velocity: Vec, spin: Vec, radius: float, normal: Vec, restitution: float, friction: float
) -> tuple[Vec, Vec]:
    """Velocity and spin after an impact with Coulomb friction. Velocities are relative to the surface."""
    closing, inertia = max(-velocity.dot(normal), 0.0), float(INERTIA)
    push = closing * (1 + restitution) if closing > LEAST_BOUNCE else closing
    slip = velocity.reject(normal) - spin.cross(normal) * radius
    grip = (-slip * inertia / (1 + inertia)).limited(friction * push)
    return velocity + normal * push + grip, spin - normal.cross(grip) / (inertia * radius)
