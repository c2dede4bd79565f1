"""Walking back to its place after a dive, one stride at a time. The near foot is the one that swings."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import clamp, dot, unit
from .controls import BEND, FAR, GROUND, HAND, HEEL, HEIGHT, NEAR, SPOT, TURN, Build, Move, columns
from .footwork import standing_place, swing
from .stance import EASY_HAND, EASY_HEIGHT, left

STRIDE, STRIDE_TIME = 0.56, 0.47

# It never turns its back on the pitch, and turns by at most this much in a stride.
_MOST_HEADING, _MOST_TURN = 82.0, 50.0
_ARM_SWING = np.array([0.0, 0.22, 0.03, 0.0, 0.3, 0.0, 0.0, 0.0, 0.0])


def stride(move: Move, build: Build) -> None:
    here, planted = standing_place(move), move.value(SPOT[FAR, :2])
    way, yaw = unit(-here), move.value(TURN)[:, 0]
    wanted = clamp(np.degrees(np.arctan2(-way[:, 0], np.abs(way[:, 1]))), -_MOST_HEADING, _MOST_HEADING)
    heading = clamp(wanted, yaw - _MOST_TURN, yaw + _MOST_TURN)
    across = columns(np.cos(np.radians(heading)), np.sin(np.radians(heading)))
    ahead = np.maximum(dot(planted - here, way) + STRIDE, 0.7 * STRIDE)
    spot = here + way * ahead[:, None] + across * (build.hip[:, None] + 0.02)
    swing(move, NEAR, spot, heading - 7.0, 0.08 * STRIDE_TIME, STRIDE_TIME)
    _carry_trunk(move, (spot + planted) / 2, way * STRIDE / STRIDE_TIME, heading)
    move.key(HEEL[NEAR], (0.25 * STRIDE_TIME, 34.0), (0.85 * STRIDE_TIME, 0.0))
    move.key(HEEL[FAR], (0.5 * STRIDE_TIME, 0.0), (STRIDE_TIME, 16.0))
    move.key(HAND, (1.05 * STRIDE_TIME, np.concatenate([left(EASY_HAND + _ARM_SWING), EASY_HAND - _ARM_SWING])))


def _carry_trunk(move: Move, pelvis: Floats, velocity: Floats, heading: Floats) -> None:
    """The pelvis vaults over the planted leg and turns with the swinging one; the chest turns against it."""
    move.key(GROUND, (STRIDE_TIME, pelvis, velocity), (1.4 * STRIDE_TIME, pelvis + velocity * STRIDE_TIME / 6))
    move.key(HEIGHT, (0.55 * STRIDE_TIME, EASY_HEIGHT + 0.02), (1.05 * STRIDE_TIME, EASY_HEIGHT - 0.015))
    move.key(TURN, (STRIDE_TIME, columns(heading + 4.0, 0.0, 6.0)))
    move.key(BEND, (STRIDE_TIME, columns(-8.0 - 0.15 * heading, 0.0, 3.0)))
