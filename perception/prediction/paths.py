"""The parts of the motion models that depend on the object: turning, gravity, drag and bounces.

A state is a matrix with position, velocity and acceleration as rows. A flier is an airborne model, counted from 0.
"""

from math import nan

import cython

from ...basics.geometry import GRAVITY
from .habits import Habits
from .models import AIRBORNE, column

if not cython.compiled:
    from math import cos, exp, floor, log, log1p, sin, sqrt

    from ...basics.matrices import transposed
    from ...basics.scalars import clamp, square
    from ...basics.vectors import TINY, UP, Index, Mat, Vec, float_at

_DRAG = column("drag")[AIRBORNE]
TURN_FADE = 0.2  # 1/s
_LEAST_GRAVITY = 2.0  # m/s^2, what is left of it under the strongest lift.
_GENTLE_IMPACT = 1.0  # m/s. A ball that lands more softly, or rolls, keeps its level speed.


def swing(span: float, frequency: float) -> Mat:
    """The transition of a' = -(w^2 + fade^2) v - 2 fade a, which draws circles and pendulums alike."""
    left = exp(-TURN_FADE * span)
    sine, cosine = left * sin(frequency * span) / frequency, left * cos(frequency * span)
    stiffness, faded = square(frequency) + square(TURN_FADE), TURN_FADE * sine
    kept = cosine + faded
    reach = (1 - kept) / stiffness
    of_velocity = Vec(sine + 2 * TURN_FADE * reach, kept, -stiffness * sine)
    return Mat(Vec(1.0, 0.0, 0.0), of_velocity, Vec(reach, sine, cosine - faded))


def fly(
    start: Mat, position: Vec, velocity: Vec, span: float, habits: Habits, track: Index, flier: Index
) -> tuple[Vec, Vec, float]:
    """Add gravity, drag and bounces to the position and velocity to which a state's linear motion leads over `span`.

    Also returns the speed at which it first hit the ground, or NaN.
    """
    height, launch = start.up.x, transposed(start).forward
    position -= UP * (GRAVITY * span * span / 2)
    velocity -= UP * (GRAVITY * span)
    # Quadratic drag, at the speed of the flight's middle. Exact on a straight line.
    gained = velocity - launch
    midway = launch + gained / 2
    slowing = float_at(_DRAG, flier) * midway.length() * span + TINY
    position -= (launch + gained / 3) * (span * (1 - log1p(slowing) / slowing))
    velocity -= midway * (slowing / (1 + slowing))
    ground = float_at(habits.ground, track)
    if not position.z < ground:
        return position, velocity, nan

    # The parabola through both ends stands in for the flight, so that drag and lift count.
    pull = max(2 * (height + launch.z * span - position.z) / (square(span) + TINY), _LEAST_GRAVITY)
    impact = sqrt(square(launch.z) + 2 * pull * max(height - ground, 0.0))
    since = max(span - (launch.z + impact) / pull, 0.0)
    rise, climb = _hops(impact, since, float_at(habits.restitution, track, flier))
    lost = velocity * ((1 - float_at(habits.carry, track, flier)) * clamp(impact - _GENTLE_IMPACT, 0.0, 1.0))
    return (position - lost * since).level() + UP * (ground + rise), (velocity - lost).level() + UP * climb, impact


@cython.cfunc
def _hops(speed: float, since: float, restitution: float) -> tuple[float, float]:
    """Height and climb rate `since` seconds after an impact. The hops' durations form a geometric series."""
    total = 2 / GRAVITY * speed * restitution / (1 - restitution) + TINY
    left, shrinking = max(1 - since / total, TINY), log(restitution)
    scale = exp(floor(log(left) / shrinking) * shrinking)
    launch, aloft = speed * restitution * scale, total * (scale - left)
    slowed = GRAVITY * aloft
    return aloft * (launch - slowed / 2), launch - slowed
