"""The ready stance, and the shapes that hands take."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import smoothstep
from ..body.skeleton import SIDES
from .controls import BEND, CARRY, CHANNELS, FOOT_YAW, HAND, HEIGHT, PELVIS, REACH, SPOT, TUCK, TURN, Move, columns

READY_HEIGHT = 0.77
READY_TURN = (0.0, 0.0, 30.0)
READY_BEND = (0.0, 0.0, 6.0)
EASY_HEIGHT = 0.885
EASY_TURN = (0.0, 0.0, 7.0)
HALF_STANCE = 0.28
# The ankles stand this far ahead of the pelvis, which puts the weight over the balls of the feet.
FEET_AHEAD = 0.07
TOE_OUT = 14.0
AT_CHEST = (0.0, 0.46, -0.2)
BEFORE_FACE = (0.1, 0.68, 0.36)
_SETTLE_TIME = 0.55

# Breathing, shifting its weight and stirring its hands: each channel's amplitude, and its period in seconds.
_STIRS = (
    (BEND[2], 1.3, 2.6),
    (PELVIS[0], 0.016, 3.1),
    (TURN[0], 2.5, 4.3),
    (BEND[1], 1.8, 3.7),
    (HAND[0, 1], 0.05, 2.9),
    (HAND[1, 1], 0.05, 3.9),
    (HAND[0, 2], 0.05, 4.7),
    (HAND[1, 2], 0.05, 3.3),
)
_STIRRED, _AMPLITUDES, _PERIODS = (np.array(column) for column in zip(*_STIRS, strict=True))
STIR_COUNT = len(_STIRS)

# Right hands, as the HAND control holds them.
READY_HAND = np.array([0.4, 0.68, -0.32, 0.5, 0.8, 0.3, -0.6, 0.7, -0.3])
EASY_HAND = np.array([0.2, 0.18, -0.9, 0.05, 0.35, -0.9, -0.95, -0.2, 0.0])
LOW_HAND = np.array([0.32, 0.42, -0.68, 0.2, 0.7, -0.6, -0.9, 0.3, 0.0])
GUARD_HAND = np.array([-0.02, 0.66, -0.1, -0.1, 0.7, 0.7, -0.7, 0.5, -0.4])
STRETCHED_HAND = np.array([0.02, 0.42, 0.82, 0.0, 0.25, 1.0, -0.3, 0.9, -0.2])
BRACED_HAND = np.array([0.0, 0.72, 0.42, -0.1, 0.6, 0.8, -0.5, 0.7, -0.5])
TRAILING_HAND = np.array([0.58, 0.36, -0.55, 0.6, 0.5, -0.6, -0.6, 0.6, -0.3])
# Both hands, as they swing into a dive to the right.
SWINGING_HANDS = np.array(
    [
        *(0.22, 0.72, -0.1, 0.5, 0.8, 0.1, 0.6, 0.3, -0.7),
        *(0.55, 0.58, 0.05, 0.6, 0.6, 0.5, -0.5, 0.8, -0.3),
    ]
)


def left(hand: Floats) -> Floats:
    return hand * np.tile([-1.0, 1.0, 1.0], 3)


def both(hand: Floats) -> Floats:
    return np.concatenate([left(hand), hand])


def ready_controls(agents: int) -> Floats:
    """(A, CHANNELS) Set, with the ankles on either side of the origin."""
    controls = np.zeros(CHANNELS)
    controls[PELVIS] = 0.0, -FEET_AHEAD, READY_HEIGHT
    controls[TURN], controls[BEND], controls[CARRY] = READY_TURN, READY_BEND, AT_CHEST
    controls[SPOT[:, 0]] = SIDES * HALF_STANCE
    controls[FOOT_YAW[:, 0]] = -SIDES * TOE_OUT
    controls[TUCK] = 0.0, 0.0, -0.9
    controls[HAND.ravel()] = both(READY_HAND)
    return np.tile(controls, (agents, 1))


def standing_height(easy: Bools) -> Floats:
    return np.where(easy, EASY_HEIGHT, READY_HEIGHT)


def settle(move: Move, easy: Bools) -> None:
    """Bring the trunk and hands to the ready stance or, for those that are `easy` (n,), up out of it."""
    move.key(HEIGHT, (_SETTLE_TIME, columns(standing_height(easy))))
    move.key(TURN, (_SETTLE_TIME, np.where(easy[:, None], EASY_TURN, READY_TURN)))
    move.key(BEND, (_SETTLE_TIME, READY_BEND))
    move.key(HAND, (_SETTLE_TIME, np.where(easy[:, None], both(EASY_HAND), both(READY_HAND))))
    move.key(REACH, (_SETTLE_TIME, 0.0))


def stirred(controls: Floats, now: Floats, phases: Floats) -> Floats:
    """`controls` with the small movements of a body that is upright, at the `phases` (A, STIR_COUNT) in turns."""
    upright = 1 - smoothstep(np.abs(controls[:, TURN[1], None]) / 30)
    moved = controls.copy()
    moved[:, _STIRRED] += upright * _AMPLITUDES * np.sin(2 * np.pi * (now[:, None] / _PERIODS + phases))
    return moved
