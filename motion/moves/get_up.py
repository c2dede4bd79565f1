"""Getting up from the right side: onto a hand and a knee, a foot forward, and up over that foot."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ..body.build import Build
from ..body.controls import (
    FAR,
    FOOT_CLEARANCE,
    FOOT_LOCAL,
    FOOT_TARGET,
    FOOT_UNPLANTED,
    FOOT_YAW,
    HAND,
    HEEL,
    KNEE,
    KNEELING,
    NEAR,
    PELVIS,
    PROP,
    PROPPED,
    SPLAY,
    Move,
)
from ..body.legs import KNEE_RADIUS
from ..poses.hands import AT_CHEST, EASY_HAND, GUARD_HAND, LOW_HAND, READY_HAND
from ..poses.key_pose import Angles, KeyPose, play
from ..poses.stances import EASY, EASY_HEIGHT, HALF_STANCE, READY_HEIGHT, TOE_OUT

# When each stage is reached.
_PROPPED, _LIFTING, _KNEELING, _SET, _RISEN, _STEPPED, RECOVERY_TIME = 0.36, 0.56, 0.78, 0.98, 1.36, 1.68, 1.92

# Drawing the knees up points the shins back and away from the head, so it kneels facing this way.
_HEADING = -38.0
_AHEAD = np.array([np.sin(np.radians(-_HEADING)), np.cos(np.radians(_HEADING))])
_ACROSS = np.array([_AHEAD[1], -_AHEAD[0]])
_KNEELING_HEEL = 78.0
_FEET_AHEAD = -EASY.pelvis[1]
_TRUNK_POSES = (
    KeyPose(_PROPPED, turn=Angles(yaw=-6.0, roll=58.0, pitch=24.0), bend=Angles(yaw=-8.0, roll=-14.0, pitch=16.0)),
    KeyPose(_LIFTING, turn=Angles(yaw=-22.0, roll=32.0, pitch=52.0), bend=Angles(pitch=20.0), far_hand=READY_HAND),
    KeyPose(_KNEELING, turn=Angles(yaw=_HEADING, roll=12.0, pitch=52.0), bend=Angles(yaw=6.0, roll=4.0, pitch=20.0)),
    KeyPose(_SET, turn=Angles(yaw=_HEADING, roll=2.0, pitch=34.0), bend=Angles(yaw=8.0, pitch=12.0), carry=AT_CHEST),
    KeyPose(_RISEN, turn=Angles(yaw=0.7 * _HEADING, roll=-3.0, pitch=36.0), far_hand=LOW_HAND),
    KeyPose(RECOVERY_TIME, turn=EASY.turn, bend=EASY.bend, far_hand=EASY_HAND),
)


def get_up(move: Move, build: Build, hands_free: Bools) -> None:
    lying = move.value(PELVIS)
    thigh = build.thigh[:, None]
    knee = lying[:, :2] + thigh * [0.1, 0.9]
    front_foot = knee + 0.72 * thigh * _AHEAD - (2 * build.hip[:, None] + 0.08) * _ACROSS
    place = front_foot + columns(HALF_STANCE - 0.1, -0.16)
    _raise_trunk(move, build, lying, knee, front_foot, place)
    _kneel(move, build, knee, place + columns(HALF_STANCE, 0.0))
    _plant_front_foot(move, front_foot, place - [HALF_STANCE, 0.0])
    _lean_on_hand(move, build, lying, hands_free)


def _raise_trunk(move: Move, build: Build, lying: Floats, knee: Floats, front_foot: Floats, place: Floats) -> None:
    """The pelvis swings up about the knee, which therefore stays where it is."""
    over_knee = knee - build.hip[:, None] * _ACROSS
    knee_height = KNEE_RADIUS * build.girth + 0.015

    def at(ground: Floats, height: Floats | float) -> Floats:
        return columns(ground[:, 0], ground[:, 1], height)

    move.key(
        PELVIS,
        (_PROPPED, lying + columns(0.0, 0.04, 0.02)),
        (_LIFTING, at(0.7 * lying[:, :2] + 0.3 * over_knee, knee_height + 0.74 * build.thigh)),
        (_KNEELING, at(over_knee - 0.12 * _AHEAD, knee_height + 0.97 * build.thigh)),
        (_SET, at(over_knee, knee_height + 1.02 * build.thigh)),
        (_RISEN, at(0.5 * over_knee + 0.5 * front_foot, READY_HEIGHT)),
        (_STEPPED, at(place - [0.05, _FEET_AHEAD], EASY_HEIGHT - 0.03)),
        (RECOVERY_TIME, at(place - [0.0, _FEET_AHEAD], EASY_HEIGHT)),
    )
    play(move, _TRUNK_POSES)


def _kneel(move: Move, build: Build, knee: Floats, spot: Floats) -> None:
    """The lower leg folds, tucks its toes under, pushes off them, and steps up beside the other."""
    behind = 0.95 * (build.leg - build.thigh) + 0.5 * build.ankle + build.foot
    # A cartoon's big foot must lie further back, or the leg could not fold enough.
    behind += np.maximum(build.ankle + build.foot - 0.38, 0.0)
    kneeling = knee - behind[:, None] * _AHEAD
    move.key(FOOT_CLEARANCE[NEAR], (0.08, 0.07))
    move.key(KNEE[NEAR], (0.01, columns(knee[:, 0], knee[:, 1], KNEE_RADIUS * build.girth + 0.02)))
    move.key(KNEELING[NEAR], (0.02, 0.0), (0.25, 1.0), (_SET, 1.0), (_RISEN - 0.1, 0.0))
    move.key(FOOT_LOCAL[NEAR], (0.05, move.value(FOOT_LOCAL[NEAR])), (_PROPPED, (-0.1, 0.1, -0.5)))
    move.key(FOOT_UNPLANTED[NEAR], (0.2, 1.0), (_LIFTING - 0.06, 0.0))
    _place_then_step(move, NEAR, kneeling, _HEADING, _LIFTING, spot, -TOE_OUT, _RISEN - 0.14, _STEPPED)
    move.key(HEEL[NEAR], (0.1, _KNEELING_HEEL), (_SET, _KNEELING_HEEL), (_RISEN - 0.14, 56.0), (_STEPPED, 0.0))


def _plant_front_foot(move: Move, first: Floats, spot: Floats) -> None:
    move.key(FOOT_CLEARANCE[FAR], (0.08, 0.08))
    move.key(
        FOOT_LOCAL[FAR],
        (0.05, move.value(FOOT_LOCAL[FAR])),
        (_PROPPED, (0.0, 0.25, -0.6)),
        (_KNEELING, (-0.2, 0.4, -0.3)),
    )
    move.key(FOOT_UNPLANTED[FAR], (_PROPPED, 1.0), (_KNEELING, 0.0))
    _place_then_step(move, FAR, first, 0.5 * _HEADING, _KNEELING + 0.06, spot, TOE_OUT, _STEPPED, RECOVERY_TIME)
    move.key(SPLAY[FAR], (_LIFTING, 0.2), (_RISEN, 0.0))
    move.key(HEEL[FAR], (0.1, 0.0))


def _place_then_step(
    move: Move, foot: int, first: Floats, yaw: float, down: float, last: Floats, last_yaw: float, up: float, end: float
) -> None:
    """Plant a loose foot on `first` at the time `down`, and step from there to `last` between `up` and `end`."""
    clear, arrive, way = up + 0.2 * (end - up), up + 0.8 * (end - up), last - first
    move.key(
        FOOT_TARGET[foot, :2],
        (0.1, first),
        (up, first),
        (clear, first + 0.02 * way),
        (arrive, last - 0.02 * way),
        (end, last),
    )
    move.key(
        FOOT_TARGET[foot, 2:],
        (0.1, 0.06),
        (down - 0.09, 0.06),
        (down, 0.0),
        (up, 0.0),
        (clear, 0.05),
        (arrive, 0.05),
        (end, 0.0),
    )
    move.key(FOOT_YAW[foot], (0.1, yaw), (clear, yaw), (arrive, last_yaw))


def _lean_on_hand(move: Move, build: Build, lying: Floats, hands_free: Bools) -> None:
    """The lower hand pushes on the ground under the shoulder, and the other joins it. With a ball it does without."""
    prop = columns(lying[:, 0] + 0.95 * build.trunk, lying[:, 1] + 0.7 * build.trunk, 0.0)
    leaning = columns(hands_free.astype(float))
    move.key(PROP[NEAR], (0.01, prop))
    move.key(PROPPED[NEAR], (0.02, 0.0), (0.2, leaning), (_KNEELING - 0.12, leaning), (_SET + 0.05, 0.0))
    move.key(PROP[FAR], (0.01, prop + columns(-0.55 * build.trunk, 0.45 * build.trunk, 0.0)))
    move.key(PROPPED[FAR], (0.1, 0.0), (_LIFTING - 0.05, leaning), (_LIFTING + 0.08, leaning), (_SET, 0.0))
    move.key(HAND[NEAR], (_PROPPED, GUARD_HAND), (_SET, READY_HAND), (_RISEN, LOW_HAND), (RECOVERY_TIME, EASY_HAND))
