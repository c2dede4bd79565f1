"""How a keeper gives a ball back: three throws and three rolls, with the right hand. The first of each is the usual."""

import numpy as np

from ...basics.geometry import turn_matrix
from ..requests.kinds import Manner
from .hands import EASY_HAND
from .key_pose import Angles, KeyPose, Vector, hand, left
from .stances import EASY, EASY_HEIGHT
from .throws import ThrowPoses

# The wrist from its shoulder in arm lengths, and the ways of the fingers and the palm.
_Arm = tuple[Vector, Vector, Vector]


def _pose(
    time: float, pelvis: Vector, turn: Angles, bend: Angles, right: _Arm, other: _Arm, rear_heel: float = 0.0
) -> KeyPose:
    """The arms are given along the throw, as they must swing however the chest turns. Both have x to the right."""
    chest = turn_matrix(np.array(turn)) @ np.linalg.matrix_power(turn_matrix(np.array(bend) / 2), 2)
    near, far = (hand(*(np.array(arm) @ chest)) for arm in (right, other))
    return KeyPose(time, pelvis[2], pelvis[:2], turn, bend, near, left(far), heels=(0.0, rear_heel))


def _upright(time: float) -> KeyPose:
    return KeyPose(time, EASY_HEIGHT - 0.04, (0.0, 0.0), EASY.turn, EASY.bend, EASY_HAND, EASY_HAND, heels=(0.0, 0.0))


_AIMING = ((-0.1, 0.85, 0.35), (0.0, 0.9, 0.4), (0.5, 0.3, -0.8))
_LEVEL = ((-0.25, 0.85, -0.1), (-0.1, 1.0, 0.1), (0.2, 0.1, -1.0))
_PULLING = ((-0.45, 0.45, -0.35), (0.0, 1.0, 0.0), (0.7, 0.0, -0.7))
_TUCKED = ((-0.3, 0.05, -0.6), (0.0, 0.9, -0.3), (1.0, 0.0, 0.0))
_TRAILING = ((-0.3, -0.45, -0.65), (-0.1, -0.1, -1.0), (1.0, 0.0, 0.0))
_BALANCING = ((-0.65, 0.35, -0.5), (-0.6, 0.6, -0.4), (0.2, -0.3, -0.9))
_WINGED = ((-0.8, -0.15, -0.42), (-0.9, 0.0, -0.4), (0.4, 0.0, -0.9))
_ACROSS = ((-0.3, 0.55, -0.68), (-0.4, 0.3, -0.85), (-0.5, -0.8, 0.0))
_CRADLING = ((0.35, 0.05, -0.8), (0.3, 0.5, -0.8), (-0.5, 0.75, 0.4))
_LOW_BEHIND = ((0.2, -0.84, -0.45), (0.1, -0.75, -0.65), (-0.1, 0.65, -0.75))
_SKIMMING = ((0.1, 0.02, -0.97), (0.0, 0.05, -1.0), (-0.1, 1.0, 0.05))
_SENDING = ((0.04, 0.56, -0.8), (0.0, 0.55, -0.85), (0.0, 0.85, 0.55))
_FOLLOWING = ((0.0, 0.92, -0.22), (0.0, 1.0, 0.0), (-0.2, 0.0, 1.0))

# fmt: off
# Side-on, with a straight arm that comes from behind the hip and over the top.
_SLING = ThrowPoses(release=1.0, stagger=0.34, poses=(
    _pose(0.32, (0.02, -0.1, 0.86), Angles(-28, 2, 8), Angles(-16, 4, 6), _CRADLING, _LEVEL),
    _pose(0.62, (0.04, -0.17, 0.81), Angles(-52, 7, 4), Angles(-28, 11, 0),
          ((0.3, -0.82, -0.4), (0.3, -0.9, -0.2), (0.5, 0.0, 0.85)), _AIMING),
    _pose(0.78, (0.02, -0.07, 0.81), Angles(-38, 3, 2), Angles(-32, 4, -6),
          ((0.36, -0.8, 0.38), (0.2, -0.9, 0.35), (0.2, 0.4, 0.9)), _LEVEL),
    _pose(0.92, (-0.01, 0.06, 0.84), Angles(-8, -4, 5), Angles(-14, -13, -4),
          ((0.27, -0.12, 0.93), (0.1, -0.4, 0.9), (0.0, 0.9, 0.4)), _PULLING, 22.0),
    _pose(1.06, (-0.03, 0.14, 0.85), Angles(8, -4, 14), Angles(10, -11, 8),
          ((0.14, 0.72, 0.64), (0.0, 0.75, 0.65), (0.0, 0.65, -0.75)), _TUCKED, 40.0),
    _pose(1.3, (-0.04, 0.19, 0.81), Angles(15, 0, 24), Angles(22, -4, 16), _ACROSS, _TRAILING, 48.0),
    _upright(1.75),
))
# From beside the ear, with a bent arm: quick and flat.
_JAVELIN = ThrowPoses(release=0.76, stagger=0.26, poses=(
    _pose(0.24, (0.01, -0.07, 0.87), Angles(-20, 0, 5), Angles(-12, 2, 0),
          ((0.45, 0.3, -0.15), (0.3, 0.3, 0.9), (-0.7, 0.6, 0.2)), _LEVEL),
    _pose(0.5, (0.03, -0.13, 0.84), Angles(-42, 4, 2), Angles(-28, 6, -5),
          ((0.42, -0.48, 0.25), (0.3, -0.7, 0.65), (0.1, 0.7, 0.7)), _AIMING),
    _pose(0.66, (0.0, 0.02, 0.81), Angles(-10, -2, 8), Angles(-16, -5, -3),
          ((0.48, -0.08, 0.42), (0.1, -0.5, 0.85), (0.0, 0.85, 0.5)), _PULLING, 15.0),
    _pose(0.82, (-0.02, 0.11, 0.81), Angles(9, -2, 15), Angles(13, -7, 8),
          ((0.22, 0.85, 0.36), (0.0, 0.75, 0.65), (0.0, 0.65, -0.75)), _TUCKED, 34.0),
    _pose(1.02, (-0.03, 0.13, 0.82), Angles(12, 0, 18), Angles(18, -3, 12), _ACROSS, _TUCKED, 38.0),
    _upright(1.35),
))
# From a crouch, with a straight arm that comes round below the shoulder.
_SIDEARM = ThrowPoses(release=0.88, stagger=0.34, poses=(
    _pose(0.28, (0.02, -0.09, 0.84), Angles(-26, 2, 12), Angles(-18, 4, 8), _CRADLING, _LEVEL),
    _pose(0.56, (0.04, -0.15, 0.76), Angles(-50, 6, 16), Angles(-34, 6, 6),
          ((0.35, -0.85, -0.28), (0.4, -0.9, -0.1), (0.85, 0.35, 0.35)), _LEVEL),
    _pose(0.78, (0.0, 0.03, 0.73), Angles(-12, 6, 16), Angles(-14, 9, 5),
          ((0.94, -0.12, -0.16), (0.95, -0.3, 0.0), (0.3, 0.9, 0.25)), _PULLING, 20.0),
    _pose(0.94, (-0.03, 0.13, 0.75), Angles(12, 4, 17), Angles(14, 7, 6),
          ((0.48, 0.83, 0.05), (0.4, 0.9, 0.1), (-0.85, 0.4, 0.2)), _TUCKED, 38.0),
    _pose(1.16, (-0.04, 0.16, 0.79), Angles(20, 0, 16), Angles(28, 2, 7),
          ((-0.5, 0.7, 0.0), (-0.8, 0.6, 0.1), (-0.6, -0.8, 0.0)), _TRAILING, 44.0),
    _upright(1.55),
))
# As a bowler does: a long lunge, with the fingers brushing the grass.
_BOWL = ThrowPoses(release=0.93, stagger=0.38, poses=(
    _pose(0.28, (0.01, -0.08, 0.83), Angles(-10, 0, 18), Angles(-8, 3, 10), _CRADLING, _BALANCING),
    _pose(0.6, (0.0, -0.07, 0.68), Angles(-20, 2, 34), Angles(-20, 4, 12), _LOW_BEHIND, _BALANCING, 25.0),
    _pose(0.86, (-0.03, 0.08, 0.5), Angles(-8, 6, 50), Angles(-12, 9, 20), _SKIMMING, _WINGED, 55.0),
    _pose(1.0, (-0.04, 0.13, 0.5), Angles(-2, 5, 50), Angles(-2, 9, 18), _SENDING, _WINGED, 60.0),
    _pose(1.25, (-0.04, 0.14, 0.6), Angles(4, 2, 36), Angles(8, 4, 8), _FOLLOWING, _WINGED, 50.0),
    _upright(1.85),
))
# A short step and a stoop, with little backswing.
_QUICK_ROLL = ThrowPoses(release=0.66, stagger=0.24, poses=(
    _pose(0.22, (0.01, -0.09, 0.83), Angles(-8, 0, 22), Angles(-6, 3, 12), _CRADLING, _BALANCING),
    _pose(0.44, (0.01, -0.1, 0.73), Angles(-16, 3, 42), Angles(-14, 6, 16),
          ((0.22, -0.6, -0.72), (0.1, -0.5, -0.85), (-0.1, 0.85, -0.5)), _BALANCING),
    _pose(0.6, (-0.01, -0.04, 0.68), Angles(-8, 5, 48), Angles(-10, 8, 19), _SKIMMING, _BALANCING, 15.0),
    _pose(0.73, (-0.02, 0.02, 0.69), Angles(0, 4, 46), Angles(0, 7, 16), _SENDING, _WINGED, 26.0),
    _pose(0.92, (-0.02, 0.06, 0.77), Angles(4, 1, 28), Angles(8, 2, 8), _FOLLOWING, _WINGED, 26.0),
    _upright(1.3),
))
# For pace: a high backswing, and the arm sweeps wide of the body.
_SWEPT_ROLL = ThrowPoses(release=1.1, stagger=0.36, poses=(
    _pose(0.34, (0.02, -0.1, 0.85), Angles(-20, 0, 14), Angles(-14, 3, 8), _CRADLING, _LEVEL),
    _pose(0.74, (0.04, -0.12, 0.72), Angles(-38, 2, 32), Angles(-34, 0, 10),
          ((0.35, -0.9, -0.05), (0.3, -0.95, 0.0), (0.5, 0.15, -0.85)), _BALANCING),
    _pose(1.02, (0.03, 0.05, 0.53), Angles(-14, 18, 42), Angles(-12, 18, 16),
          ((0.52, -0.05, -0.83), (0.5, 0.0, -0.85), (0.0, 1.0, 0.0)), _WINGED, 50.0),
    _pose(1.16, (0.0, 0.13, 0.53), Angles(0, 15, 42), Angles(4, 16, 14),
          ((0.36, 0.62, -0.67), (0.3, 0.65, -0.7), (-0.2, 0.75, 0.6)), _WINGED, 58.0),
    _pose(1.42, (-0.04, 0.15, 0.66), Angles(12, 3, 28), Angles(20, 4, 6),
          ((-0.25, 0.88, 0.1), (-0.4, 0.85, 0.3), (-0.6, -0.4, 0.7)), _TRAILING, 48.0),
    _upright(1.95),
))
# fmt: on
DISTRIBUTION = {Manner.SLUNG: (_SLING, _JAVELIN, _SIDEARM), Manner.ROLLED: (_BOWL, _QUICK_ROLL, _SWEPT_ROLL)}
