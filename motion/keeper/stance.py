"""The ready stance, and the shapes that hands take."""

import numpy as np

from ...basics.arrays import Floats
from ..skeleton import SIDES
from .controls import BEND, CARRY, CHANNELS, FOOT_YAW, HAND, HEIGHT, PELVIS, REACH, SPOT, TUCK, TURN, Move

READY_HEIGHT = 0.77
READY_TURN = (0.0, 0.0, 30.0)
READY_BEND = (0.0, 0.0, 6.0)
HALF_STANCE = 0.29
# The ankles stand this far ahead of the pelvis, which puts the weight over the balls of the feet.
FEET_AHEAD = 0.07
TOE_OUT = 14.0
AT_CHEST = (0.0, 0.48, -0.16)

# Right hands, as the HAND control holds them.
READY_HAND = np.array([0.3, 0.72, -0.32, 0.35, 0.9, 0.3, -0.7, 0.55, -0.4])
LOW_HAND = np.array([0.32, 0.42, -0.68, 0.2, 0.7, -0.6, -0.9, 0.3, 0.0])
GUARD_HAND = np.array([-0.02, 0.66, -0.1, -0.1, 0.7, 0.7, -0.7, 0.5, -0.4])
STRETCHED_HAND = np.array([0.02, 0.42, 0.82, 0.0, 0.25, 1.0, -0.3, 0.9, -0.2])
BRACED_HAND = np.array([0.0, 0.72, 0.42, -0.1, 0.6, 0.8, -0.5, 0.7, -0.5])
TRAILING_HAND = np.array([0.42, 0.55, -0.3, 0.2, 0.9, 0.1, -0.7, 0.3, -0.6])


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


def settle(move: Move, duration: float) -> None:
    """Bring the trunk and hands back to the ready stance."""
    move.key(HEIGHT, (duration, READY_HEIGHT))
    move.key(TURN, (duration, READY_TURN))
    move.key(BEND, (duration, READY_BEND))
    move.key(HAND, (duration, both(READY_HAND)))
    move.key(REACH, (duration, 0.0))
