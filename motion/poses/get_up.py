"""Getting up from the right side: onto a hand and a knee, a foot forward, and up over that foot.

Ankles are as FOOT_LOCAL has them.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, columns
from ..body.build import Build
from ..body.controls import (
    FAR,
    FOOT_CLEARANCE,
    FOOT_LOCAL,
    FOOT_TARGET,
    FOOT_UNPLANTED,
    FOOT_YAW,
    HEEL,
    KNEE,
    KNEELING,
    NEAR,
    PELVIS,
    PROP,
    PROPPED,
    SPLAY,
)
from ..body.legs import KNEE_RADIUS
from .hands import AT_CHEST, EASY_HAND, GUARD_HAND, LOW_HAND, READY_HAND
from .key_pose import Angles, Curve, KeyPose, Keys
from .stances import EASY, EASY_HEIGHT, READY_HEIGHT, TOE_OUT
from .step import ARRIVING, CLEAR, CREEP

# When each stage is reached.
_PROPPED = 0.36
_LIFTING = 0.56
_KNEELING = 0.78
_SET = 0.98
_RISEN = 1.36
_STEPPED = 1.68
STANDING = 1.92

# Drawing the knees up points the shins back and away from the head, so it kneels facing this way.
_HEADING = -38.0
AHEAD = np.array([np.sin(np.radians(-_HEADING)), np.cos(np.radians(_HEADING))])
ACROSS = np.array([AHEAD[1], -AHEAD[0]])

_KNEELING_HEEL = 78.0
_FEET_AHEAD_OF_PELVIS = -EASY.pelvis[1]
_NEAR_FOLDED = (-0.1, 0.1, -0.5)
_FAR_DRAWN_UP = (0.0, 0.25, -0.6)
_FAR_BROUGHT_ROUND = (-0.2, 0.4, -0.3)

UPPER_BODY = (
    KeyPose(
        _PROPPED,
        turn=Angles(yaw=-6.0, roll=58.0, pitch=24.0),
        bend=Angles(yaw=-8.0, roll=-14.0, pitch=16.0),
        near_hand=GUARD_HAND,
    ),
    KeyPose(_LIFTING, turn=Angles(yaw=-22.0, roll=32.0, pitch=52.0), bend=Angles(pitch=20.0), far_hand=READY_HAND),
    KeyPose(_KNEELING, turn=Angles(yaw=_HEADING, roll=12.0, pitch=52.0), bend=Angles(yaw=6.0, roll=4.0, pitch=20.0)),
    KeyPose(
        _SET,
        turn=Angles(yaw=_HEADING, roll=2.0, pitch=34.0),
        bend=Angles(yaw=8.0, pitch=12.0),
        near_hand=READY_HAND,
        carry=AT_CHEST,
    ),
    KeyPose(_RISEN, turn=Angles(yaw=0.7 * _HEADING, roll=-3.0, pitch=36.0), near_hand=LOW_HAND, far_hand=LOW_HAND),
    KeyPose(STANDING, turn=EASY.turn, bend=EASY.bend, near_hand=EASY_HAND, far_hand=EASY_HAND),
)


@dataclass(frozen=True)
class Places:
    """On the ground, each (n, 2)."""

    knee: Floats
    kneeling_foot: Floats
    front_foot: Floats
    standing: Floats  # Between the feet, at the end.
    near_hand: Floats
    far_hand: Floats


def pelvis(build: Build, lying: Floats, at: Places) -> Keys:
    """From `lying` (n, 3) it swings up about the knee, which therefore stays where it is."""
    over_knee, knee_height = at.knee - build.hip[:, None] * ACROSS, KNEE_RADIUS * build.girth + 0.015
    return (
        Curve(
            PELVIS,
            (_PROPPED, lying + columns(0.0, 0.04, 0.02)),
            (_LIFTING, _over(0.7 * lying[:, :2] + 0.3 * over_knee, knee_height + 0.74 * build.thigh)),
            (_KNEELING, _over(over_knee - 0.12 * AHEAD, knee_height + 0.97 * build.thigh)),
            (_SET, _over(over_knee, knee_height + 1.02 * build.thigh)),
            (_RISEN, _over((over_knee + at.front_foot) / 2, READY_HEIGHT)),
            (_STEPPED, _over(at.standing - [0.05, _FEET_AHEAD_OF_PELVIS], EASY_HEIGHT - 0.03)),
            (STANDING, _over(at.standing - [0.0, _FEET_AHEAD_OF_PELVIS], EASY_HEIGHT)),
        ),
    )


def kneeling_leg(build: Build, ankle: Floats, at: Places, last: Floats) -> Keys:
    """From its `ankle` (n, 3) the lower leg folds, tucks its toes under, pushes off them, and steps up to `last`."""
    pushed_off = _RISEN - 0.14
    return (
        Curve(FOOT_CLEARANCE[NEAR], (0.08, 0.07)),
        Curve(KNEE[NEAR], (0.01, _over(at.knee, KNEE_RADIUS * build.girth + 0.02))),
        Curve(KNEELING[NEAR], (0.02, 0.0), (0.25, 1.0), (_SET, 1.0), (_RISEN - 0.1, 0.0)),
        Curve(FOOT_LOCAL[NEAR], (0.05, ankle), (_PROPPED, _NEAR_FOLDED)),
        Curve(FOOT_UNPLANTED[NEAR], (0.2, 1.0), (_LIFTING - 0.06, 0.0)),
        Curve(HEEL[NEAR], (0.1, _KNEELING_HEEL), (_SET, _KNEELING_HEEL), (pushed_off, 56.0), (_STEPPED, 0.0)),
        *_plant_then_step(NEAR, at.kneeling_foot, _HEADING, last, -TOE_OUT, down=_LIFTING, up=pushed_off, end=_STEPPED),
    )


def front_leg(ankle: Floats, at: Places, last: Floats) -> Keys:
    """From its `ankle` (n, 3) the upper leg comes round, takes the weight, and steps to `last`."""
    return (
        Curve(FOOT_CLEARANCE[FAR], (0.08, 0.08)),
        Curve(FOOT_LOCAL[FAR], (0.05, ankle), (_PROPPED, _FAR_DRAWN_UP), (_KNEELING, _FAR_BROUGHT_ROUND)),
        Curve(FOOT_UNPLANTED[FAR], (_PROPPED, 1.0), (_KNEELING, 0.0)),
        Curve(SPLAY[FAR], (_LIFTING, 0.2), (_RISEN, 0.0)),
        Curve(HEEL[FAR], (0.1, 0.0)),
        *_plant_then_step(
            FAR, at.front_foot, _HEADING / 2, last, TOE_OUT, down=_KNEELING + 0.06, up=_STEPPED, end=STANDING
        ),
    )


def hands_on_ground(at: Places, leaning: Floats) -> Keys:
    """The lower hand pushes on the ground under the shoulder, and the other joins it, as far as it is `leaning`."""
    return (
        Curve(PROP[NEAR], (0.01, _over(at.near_hand, 0.0))),
        Curve(PROPPED[NEAR], (0.02, 0.0), (0.2, leaning), (_KNEELING - 0.12, leaning), (_SET + 0.05, 0.0)),
        Curve(PROP[FAR], (0.01, _over(at.far_hand, 0.0))),
        Curve(PROPPED[FAR], (0.1, 0.0), (_LIFTING - 0.05, leaning), (_LIFTING + 0.08, leaning), (_SET, 0.0)),
    )


def _plant_then_step(
    foot: int, first: Floats, yaw: float, last: Floats, last_yaw: float, *, down: float, up: float, end: float
) -> Keys:
    """A loose foot comes `down` on `first`, and steps from there to `last` between `up` and `end`."""
    clear, arriving, way = up + CLEAR * (end - up), up + ARRIVING * (end - up), last - first
    travel = Curve(
        FOOT_TARGET[foot, :2],
        (0.1, first),
        (up, first),
        (clear, first + CREEP * way),
        (arriving, last - CREEP * way),
        (end, last),
    )
    lift = Curve(
        FOOT_TARGET[foot, 2:],
        (0.1, 0.06),
        (down - 0.09, 0.06),
        (down, 0.0),
        (up, 0.0),
        (clear, 0.05),
        (arriving, 0.05),
        (end, 0.0),
    )
    return travel, lift, Curve(FOOT_YAW[foot], (0.1, yaw), (clear, yaw), (arriving, last_yaw))


def _over(ground: Floats, height: Floats | float) -> Floats:
    return columns(ground[:, 0], ground[:, 1], height)
