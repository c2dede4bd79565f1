"""The parts of the motion models that depend on the object: turning, gravity, drag and bounces.

A state is (3, 3), with position, velocity and acceleration as rows. m counts the models, a the
airborne ones, and k the spans of one track.
"""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import GRAVITY, TINY, clamp, length
from .habits import Habits
from .models import AIRBORNE, column

_DRAG = column("drag")[AIRBORNE]
TURN_FADE = 0.2  # 1/s
_LEAST_GRAVITY = 2.0  # m/s^2, what is left of it under the strongest lift.
_GENTLE_IMPACT = 1.0  # m/s. A ball that lands more softly, or rolls, keeps its level speed.


def swing(span: Floats, frequency: Floats) -> Floats:
    """(..., 3, 3) The transition of a' = -(w^2 + fade^2) v - 2 fade a, which draws circles and pendulums alike."""
    turned = np.exp((1j * frequency - TURN_FADE) * span)
    sine, cosine = turned.imag / frequency, turned.real
    stiffness, faded = frequency**2 + TURN_FADE**2, TURN_FADE * sine
    kept = cosine + faded
    reach = (1 - kept) / stiffness
    transition = np.zeros((*span.shape, 3, 3))
    transition[..., 0, 0], transition[..., 0, 1], transition[..., 0, 2] = 1, sine + 2 * TURN_FADE * reach, reach
    transition[..., 1, 1], transition[..., 1, 2] = kept, sine
    transition[..., 2, 1], transition[..., 2, 2] = -stiffness * sine, cosine - faded
    return transition


def fly(state: Floats, moved: Floats, span: Floats, habits: Habits) -> Floats:
    """Add gravity, drag and bounces to `moved` (n, k, m, 3, 3), the linear motion of `state` over spans (n, k).

    Returns the speed (n, k, a) at which each airborne model first hit the ground, or 0.
    """
    flight, fall = moved[:, :, AIRBORNE], GRAVITY * span
    flight[..., 0, 2] -= (fall * span / 2)[..., None]
    flight[..., 1, 2] -= fall[..., None]
    # Quadratic drag, at the speed of the flight's middle. Exact on a straight line.
    launch, elapsed = state[:, None, AIRBORNE, 1], span[..., None, None]
    gained = flight[..., 1, :] - launch
    midway = launch + gained / 2
    slowing = (_DRAG * length(midway))[..., None] * elapsed + TINY
    flight[..., 0, :] -= (launch + gained / 3) * (elapsed * (1 - np.log1p(slowing) / slowing))
    flight[..., 1, :] -= midway * (slowing / (1 + slowing))

    under = flight[..., 0, 2] < habits.ground[:, None, None]
    impact = np.zeros(under.shape)
    if under.any():
        track, sample, model = under.nonzero()
        start, elapsed = state[track, AIRBORNE.start + model], span[track, sample]
        flight[under], impact[under] = _bounce(
            start,
            flight[under],
            elapsed,
            habits.ground[track],
            habits.restitution[track, model],
            habits.carry[track, model],
        )
    return impact


def _bounce(
    start: Floats, end: Floats, elapsed: Floats, ground: Floats, restitution: Floats, carry: Floats
) -> tuple[Floats, Floats]:
    """The true end and the impact speed of flights from `start` that would `end` below the ground."""
    # The parabola through both ends stands in for the flight, so that drag and lift count.
    height, climb = start[:, 0, 2], start[:, 1, 2]
    pull = np.maximum(2 * (height + climb * elapsed - end[:, 0, 2]) / (elapsed**2 + TINY), _LEAST_GRAVITY)
    speed = np.sqrt(climb**2 + 2 * pull * np.maximum(height - ground, 0.0))
    since = np.maximum(elapsed - (climb + speed) / pull, 0.0)
    rise, end[:, 1, 2] = _hops(speed, since, restitution)
    end[:, 0, 2], end[:, 2, 2] = ground + rise, 0
    lost = end[:, 1, :2] * ((1 - carry) * clamp(speed - _GENTLE_IMPACT, 0.0, 1.0))[:, None]
    end[:, 0, :2] -= lost * since[:, None]
    end[:, 1, :2] -= lost
    return end, speed


def _hops(speed: Floats, since: Floats, restitution: Floats) -> tuple[Floats, Floats]:
    """Height and climb rate `since` seconds after an impact. The hops' durations form a geometric series."""
    total = 2 / GRAVITY * speed * restitution / (1 - restitution) + TINY
    left = np.maximum(1 - since / total, TINY)
    scale = restitution ** np.floor(np.log(left) / np.log(restitution))
    launch, aloft = speed * restitution * scale, total * (scale - left)
    slowed = GRAVITY * aloft
    return aloft * (launch - slowed / 2), launch - slowed
