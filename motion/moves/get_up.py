"""Getting up from the right side: where knee, feet and hands go, for any build. In the body's own units."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ..body.build import Build
from ..body.controls import FAR, FOOT_LOCAL, NEAR, PELVIS, Move
from ..poses import get_up as poses
from ..poses.key_pose import play
from ..poses.stances import HALF_STANCE

RECOVERY_TIME = poses.STANDING

_KNEE_FROM_PELVIS = (0.1, 0.9)  # In thighs.
_FRONT_FOOT_AHEAD = 0.72  # Of the knee, in thighs.
_FRONT_FOOT_EXTRA_WIDTH = 0.08
_STANDING_FROM_FRONT_FOOT = (HALF_STANCE - 0.1, -0.16)
_KNEELING_SHIN_SHARE = 0.95
_BIGGEST_FOOT = 0.38  # With its ankle. A cartoon's must lie further back, or the leg could not fold enough.
_NEAR_HAND_FROM_PELVIS = (0.95, 0.7)  # In trunks.
_FAR_HAND_FROM_NEAR = (-0.55, 0.45)


def get_up(move: Move, build: Build, hands_free: Bools) -> None:
    lying = move.value(PELVIS)
    at, half_stance = _places(build, lying[:, :2]), columns(HALF_STANCE, 0.0)
    play(move, poses.UPPER_BODY)
    play(move, poses.pelvis(build, lying, at))
    play(move, poses.kneeling_leg(build, move.value(FOOT_LOCAL[NEAR]), at, at.standing + half_stance))
    play(move, poses.front_leg(move.value(FOOT_LOCAL[FAR]), at, at.standing - half_stance))
    play(move, poses.hands_on_ground(at, columns(hands_free.astype(float))))


def _places(build: Build, pelvis: Floats) -> poses.Places:
    thigh, trunk = build.thigh[:, None], build.trunk[:, None]
    knee, hand = pelvis + thigh * _KNEE_FROM_PELVIS, pelvis + trunk * _NEAR_HAND_FROM_PELVIS
    width = 2 * build.hip[:, None] + _FRONT_FOOT_EXTRA_WIDTH
    front_foot = knee + _FRONT_FOOT_AHEAD * thigh * poses.AHEAD - width * poses.ACROSS
    behind = _KNEELING_SHIN_SHARE * (build.leg - build.thigh) + build.ankle / 2 + build.foot
    behind += np.maximum(build.ankle + build.foot - _BIGGEST_FOOT, 0.0)
    return poses.Places(
        knee=knee,
        kneeling_foot=knee - behind[:, None] * poses.AHEAD,
        front_foot=front_foot,
        standing=front_foot + _STANDING_FROM_FRONT_FOOT,
        near_hand=hand,
        far_hand=hand + trunk * _FAR_HAND_FROM_NEAR,
    )
