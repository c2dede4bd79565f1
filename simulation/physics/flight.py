"""A ball in the air and on impact, measured on a football. Spin is a vector in radians a second.

A ball is a thin shell, so its mass grows with its area and the air slows every size alike.
"""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import GRAVITY, TINY, UP, cross, dot, length, limit_length, reject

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
_SLOPING_COSINE = np.cos(np.radians(4))
_LEVEL_COSINE = np.cos(np.radians(2))
# Slower than this, in m/s, a ball does not leave what it hits.
LEAST_BOUNCE = 0.6


def acceleration(velocity: Floats, spin: Floats, radius: Floats) -> Floats:
    """Gravity, drag and the Magnus force, for balls (n, 3)."""
    speed, sideways = length(velocity), cross(spin, velocity)
    strength = np.maximum(length(sideways), TINY)
    lift = _MOST_LIFT * np.tanh(radius * strength / (_LIFT_SPIN_RATIO * speed**2 + TINY)) * speed**2 / strength
    return sideways * lift[:, None] - velocity * (DRAG * speed)[:, None] - GRAVITY * UP


def rolling_resistance(normal: Floats) -> Floats:
    return np.interp(normal[:, 2], (_SLOPING_COSINE, _LEVEL_COSINE), (_SLOPE_RESISTANCE, ROLLING_RESISTANCE))


def bounce(
    velocity: Floats, spin: Floats, radius: Floats, normal: Floats, restitution: Floats, friction: Floats
) -> tuple[Floats, Floats]:
    """Velocity and spin after an impact with Coulomb friction. Velocities are relative to the surface."""
    closing = np.maximum(-dot(velocity, normal), 0.0)
    push = closing * (1 + restitution * (closing > LEAST_BOUNCE))
    slip = reject(velocity, normal) - cross(spin, normal) * radius[:, None]
    grip = limit_length(-slip * INERTIA / (1 + INERTIA), friction * push)
    return velocity + normal * push[:, None] + grip, spin - cross(normal, grip) / (INERTIA * radius[:, None])
