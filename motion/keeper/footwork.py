"""Steps and hops. A foot travels only while it is clear of the ground."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import GRAVITY, length, limit_length
from .controls import FAR, FOOT_YAW, GROUND, HAND, HEEL, HEIGHT, NEAR, SPOT, Move, columns
from .stance import FEET_AHEAD, HALF_STANCE, LOW_HAND, READY_HAND, READY_HEIGHT, TOE_OUT, both

LONGEST_STEP = 0.58
QUICK_STEP = 0.34
EASY_STEP = 0.5
# From the start of a hop to its landing.
HOP_TIME = 0.4

_STEP_CLEARANCE = 0.07
# A swing's keys: the share of its time, of its way and of its clearance.
_SWING = ((0.2, 0.02, 0.65), (0.8, 0.98, 0.65))
_PUT_DOWN = 0.08
_HOP_FLIGHT = 0.2


def swing(move: Move, foot: int, to: Floats, yaw: Floats | float, start: Floats | float, end: Floats | float) -> None:
    """Lift a foot at `start` and plant it on `to` (n, 2) at `end`. One that is in the air need not wait."""
    spot = move.value(SPOT[foot])
    here, lifted = spot[:, :2], spot[:, 2] > 1e-3
    start = np.where(lifted, 0.0, start)
    duration, way = end - start, to - here
    clearance = _STEP_CLEARANCE * np.clip(length(way) / 0.25, 0.6, 1.2)[:, None]
    (leave, left, low), (arrive, arrived, _) = _SWING
    drift = move.rate(SPOT[foot, :2]) * (leave * duration)[:, None]
    move.key(
        SPOT[foot, :2],
        (start, here + move.rate(SPOT[foot, :2]) * 1e-3, move.rate(SPOT[foot, :2])),
        (start + leave * duration, here + left * way + drift / 2),
        (start + arrive * duration, here + arrived * way),
        (end, to),
    )
    move.key(
        SPOT[foot, 2:],
        (start, spot[:, 2:]),
        (start + leave * duration, low * clearance),
        (start + duration / 2, clearance),
        (start + arrive * duration, low * clearance),
        (end, 0.0),
    )
    turned = np.reshape(yaw, (-1, 1))
    move.key(FOOT_YAW[foot], (start + leave * duration, move.value(FOOT_YAW[foot])), (end - leave * duration, turned))


def put_down(move: Move, foot: int) -> None:
    """Plant a foot where it is, or straight below."""
    spot = move.value(SPOT[foot])
    stop = 0.6 * _PUT_DOWN
    move.key(SPOT[foot, :2], (stop, spot[:, :2] + move.rate(SPOT[foot, :2]) * stop / 2))
    move.key(SPOT[foot, 2:], (stop / 2, spot[:, 2:]), (_PUT_DOWN + stop / 2, 0.0))
    move.key(FOOT_YAW[foot], (stop, move.value(FOOT_YAW[foot])))


def standing_place(move: Move) -> Floats:
    """(n, 2) The point between the feet."""
    return (move.value(SPOT[FAR, :2]) + move.value(SPOT[NEAR, :2])) / 2


def side_step(move: Move, toward: Floats, duration: Floats | float) -> None:
    """One shuffle toward the place `toward` (n, 2): the near foot leads, the far one follows, and they never cross."""
    here = standing_place(move)
    place = here + limit_length(toward - here, LONGEST_STEP)
    apart = np.array([HALF_STANCE, 0.0])
    swing(move, NEAR, place + apart, -TOE_OUT, 0.0, 0.55 * duration)
    swing(move, FAR, place - apart, TOE_OUT, 0.45 * duration, duration)
    pelvis = place - [0.0, FEET_AHEAD]
    # With further to go, the body keeps moving into the next step.
    onward = limit_length(toward - place, LONGEST_STEP) * 0.7 / np.reshape(duration, (-1, 1))
    move.key(GROUND, (duration, pelvis, onward), (1.4 * duration, pelvis + onward * np.reshape(duration, (-1, 1)) / 6))
    move.key(HEEL, (0.3 * duration, (10.0, 8.0)), (0.7 * duration, (14.0, 0.0)), (1.1 * duration, 0.0))


def bob(move: Move, duration: Floats | float, height: Floats | float) -> None:
    """The rise and fall of a side step, about the pelvis height `height`."""
    move.key(HEIGHT, (0.4 * duration, columns(height - 0.025)), (0.9 * duration, columns(height + 0.01)))


def hop(move: Move) -> None:
    """The split step: a dip, a small jump, and a landing that loads both legs."""
    leave, speed, top = HOP_TIME - _HOP_FLIGHT, GRAVITY * _HOP_FLIGHT / 2, READY_HEIGHT + 0.04
    move.key(
        HEIGHT,
        (0.45 * leave, READY_HEIGHT - 0.02),
        (leave, top, speed),
        (HOP_TIME, top, -speed),
        (HOP_TIME + 0.14, READY_HEIGHT - 0.04),
        (HOP_TIME + 0.45, READY_HEIGHT),
    )
    move.key(SPOT[:, 2], (leave, 0.0), (leave + _HOP_FLIGHT / 2, 0.055), (HOP_TIME, 0.0))
    move.key(HEEL, (0.4 * leave, 0.0), (leave + 0.04, 16.0), (HOP_TIME - 0.03, 12.0), (HOP_TIME + 0.08, 0.0))
    move.key(HAND, (leave, both(LOW_HAND)), (HOP_TIME + 0.1, both(READY_HAND)))
