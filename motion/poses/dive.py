"""A dive to the right: the step or the collapse, the push, the flight, and lying on the side.

The path of the pelvis until it lands is not here, since `moves.push` and `moves.flight` work it out for the ball.
Ankles are as FOOT_LOCAL has them.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import clamp, length
from ...basics.table import Table
from ..body.controls import (
    BEND,
    FAR,
    FOOT_CLEARANCE,
    FOOT_LOCAL,
    FOOT_TARGET,
    FOOT_UNPLANTED,
    FOOT_YAW,
    GROUND,
    HEEL,
    HEIGHT,
    NEAR,
    SPLAY,
    TUMBLE,
    TURN,
)
from .hands import BRACED_HAND, FENDING_HAND, STRETCHED_HAND, TRAILING_HAND
from .key_pose import Angles, Curve, KeyPose, Keys, hand

_ROLL = TURN[1:2]
_YAW_AND_PITCH = TURN[::2]

# The step out.
STEP_TOE_YAW = -42.0
STEP_AHEAD = 0.06
STEP_TIME = 0.15
STEP_TIME_PER_LENGTH = 0.15

# By the height at which the pelvis meets the ball. A low dive lets go with the knee still bent, to get down in time.
TAKE_OFF_HEIGHT = Table({0.2: 0.42, 0.5: 0.56, 0.85: 0.76, 1.2: 0.94})
LEG_EXTENSION = Table({0.2: 0.86, 0.6: 1.0})

# By the roll of the line to the ball: how far the spine arches over toward it. A high ball takes the most.
LEAST_ARCH = 9.0
ARCH = Table({60.0: 26.5, 85.0: LEAST_ARCH})

# By the speed at which it comes down: how far it rolls on, onto its back.
_TUMBLE = Table({2.2: 6.0, 4.2: 48.0})
_HURRIED_TUMBLE_SHARE = 0.3
_TUMBLE_TIME = 0.3
_HIPS_BACK_PER_DEGREE = 0.0022
_GATHERING_SPEED = 0.1  # At which the hips are coming forward again as it gets up.
_BOUNCE_PER_SPEED = 0.006
TIME_DOWN = 0.62
HURRIED_TIME_DOWN = 0.3

_NEAR_SWEPT = (0.1, 0.35, -0.68)
_NEAR_SWEPT_OUT = (0.05, 0.34, -0.74)
_NEAR_TRAILING = np.array([0.03, -0.06, -1.04])
_NEAR_KICKED_UP = (-0.12, 0.0, -0.92)
_NEAR_LYING = (-0.02, -0.08, -0.84)
_FAR_PUSHED_OFF = (-0.05, 0.0, -0.92)
_FAR_KNEE_UP = (-0.02, 0.02, -0.66)
_FAR_LEADING = (-0.1, -0.04, -0.64)
_FAR_KICKED_UP = (-0.46, 0.06, -0.74)
_FAR_LYING = (0.14, 0.26, -0.68)

_NEAR_HAND_SWINGING = hand(wrist=(0.55, 0.58, 0.05), fingers=(0.6, 0.6, 0.5), palm=(-0.5, 0.8, -0.3))
_FAR_HAND_SWINGING = hand(wrist=(-0.22, 0.72, -0.1), fingers=(-0.5, 0.8, 0.1), palm=(-0.6, 0.3, -0.7))
# Out toward the ground, and ahead of the chest, so that the elbow gives and the body does not land on it.
_FALL_BREAKING_HAND = hand(wrist=(0.5, 0.6, 0.42), fingers=(0.1, 0.7, 0.7), palm=(1.0, 0.0, -0.1))

# The quickest way down to a ball beside the feet: the near leg is taken from under the body.
COLLAPSE = (
    Curve(FOOT_TARGET[NEAR, 2:], (0.1, 0.1)),
    Curve(FOOT_UNPLANTED[NEAR], (0.04, 0.0), (0.3, 1.0)),
    Curve(FOOT_LOCAL[NEAR], (0.05, _NEAR_SWEPT), (0.4, _NEAR_SWEPT_OUT)),
    Curve(FOOT_CLEARANCE[NEAR], (0.05, 0.11)),
)


@dataclass(frozen=True)
class Flight:
    """The moments (n,) of a dive, from its take-off."""

    met: Floats  # The hands are at the ball.
    landing: Floats
    lowest: Floats  # The landing has been cushioned.
    still: Floats  # The slide is over.
    down: Floats  # It can start to get up.


def tilt(take_off: Floats, due: Floats, roll: Floats, spin: Floats, arch: Floats) -> Keys:
    """The trunk tips toward the ball, and unfolds from the crouch."""
    tipping = Curve(_ROLL, (take_off, columns(roll), columns(spin)))
    unfolding = Curve(_YAW_AND_PITCH, (take_off + 0.08, (0.0, 8.0)))
    arching = Curve(BEND, (clamp(due, 0.2, take_off + 0.2), columns(0.0, arch, 0.0)))
    return tipping, unfolding, arching


def arm_swing(take_off: Floats) -> Keys:
    swinging = KeyPose(np.maximum(0.55 * take_off, 0.2), near_hand=_NEAR_HAND_SWINGING, far_hand=_FAR_HAND_SWINGING)
    stretched = KeyPose(take_off + 0.1, near_hand=STRETCHED_HAND, far_hand=STRETCHED_HAND)
    return swinging, stretched


def far_leg_push(off: Floats, take_off: Floats, collapse: Bools, lift: Floats) -> Keys:
    """The foot comes down from its `lift` (n, 1), drives from its toes until `off`, and is carried with the knee up."""
    knee_up = np.maximum(take_off + 0.1, off + 0.36)
    return (
        Curve(HEEL[FAR], (0.4 * off, 0.0), (off, columns(np.where(collapse, 10.0, 30.0)))),
        Curve(FOOT_TARGET[FAR, 2:], (0.03, lift), (0.11, 0.0), (off, 0.0), (off + 0.08, 0.08)),
        Curve(FOOT_UNPLANTED[FAR], (off + 0.025, 0.0), (off + 0.33, 1.0)),
        Curve(FOOT_CLEARANCE[FAR], (0.05, 0.1)),
        Curve(FOOT_LOCAL[FAR], (off, _FAR_PUSHED_OFF), (knee_up, _FAR_KNEE_UP)),
        Curve(SPLAY[FAR], (off, 0.0), (knee_up, 0.7)),
    )


def near_heel_rise(take_off: Floats, heel: Floats) -> Keys:
    return (Curve(HEEL[NEAR], (take_off - 0.13, heel), (take_off + 0.03, 38.0)),)


def bounce(at: Flight, touching: Floats, fall: Floats, lying: Floats) -> Keys:
    """The pelvis comes down to the height `touching` at the speed `fall`, and settles at the height `lying`."""
    return (
        Curve(
            HEIGHT,
            (at.landing, columns(touching), columns(-fall)),
            (at.lowest, columns(lying)),
            (at.lowest + 0.1, columns(lying + _BOUNCE_PER_SPEED * fall)),
            (at.lowest + 0.22, columns(lying)),
        ),
    )


def slide_and_roll(at: Flight, touchdown: Floats, velocity: Floats, end: Floats, fall: Floats, hurried: Bools) -> Keys:
    """It slides from `touchdown` (n, 2) to `end`, rolls onto its back by its `fall`, and rolls back to get up."""
    tumble = columns(_TUMBLE(fall) * np.where(hurried, _HURRIED_TUMBLE_SHARE, 1.0))
    rolled = at.landing + np.minimum(_TUMBLE_TIME, 0.6 * (at.down - at.landing))
    slide = Curve(GROUND[:1], (at.landing, touchdown[:, :1], velocity[:, :1]), (at.still, end[:, :1]))
    hips_back = Curve(
        GROUND[1:],
        (at.landing, touchdown[:, 1:], velocity[:, 1:]),
        (rolled, end[:, 1:] - _HIPS_BACK_PER_DEGREE * tumble),
        (at.down, end[:, 1:] + 0.02, _GATHERING_SPEED),
    )
    return slide, hips_back, Curve(TUMBLE, (at.landing - 0.05, 0.0), (rolled, tumble), (at.down + 0.15, 0.0))


def trunk_in_flight(at: Flight, roll: Floats, arch: Floats, top_hand_only: Bools) -> Keys:
    """With the `roll` of the pelvis and the `arch` of the spine that meet the ball."""
    rolling = Curve(_ROLL, (at.met, columns(np.minimum(roll, 84.0))), (at.lowest, 82.0), (at.lowest + 0.16, 88.0))
    levelling = Curve(_YAW_AND_PITCH, (at.lowest + 0.1, (0.0, 6.0)))
    stretched = KeyPose(
        np.minimum(np.maximum(at.met, 0.12), 0.6 * at.lowest),
        bend=columns(0.0, arch + 5.0 * top_hand_only, -0.45 * arch),
    )
    landed = KeyPose(at.lowest, bend=Angles(roll=-11.0))
    lying = KeyPose(at.lowest + 0.4, bend=Angles(roll=-16.0, pitch=14.0))
    return rolling, levelling, stretched, landed, lying


def arms_in_flight(at: Flight, spare: Bools, falls: Bools) -> Keys:
    """`spare` (n, 2) is a hand that does not go for the ball. The lower arm of one who `falls` far breaks the fall."""
    near = np.where(spare[:, NEAR, None], BRACED_HAND, STRETCHED_HAND)
    near = np.where(falls[:, None], _FALL_BREAKING_HAND, near)
    reaching = KeyPose(0.2, near_hand=near, far_hand=np.where(spare[:, FAR, None], TRAILING_HAND, STRETCHED_HAND))
    landed = KeyPose(at.landing + 0.05, near_hand=near)
    fending = KeyPose(at.landing + 0.32, far_hand=FENDING_HAND)
    braced = KeyPose(at.landing + 0.45, near_hand=BRACED_HAND)
    return reaching, landed, fending, braced


def near_leg_trailing(at: Flight, ankle: Floats, unplanted: Floats) -> Keys:
    """From the `ankle` (n, 3) with which it pushed, it stays long, kicks up on landing, and drops after the slide."""
    trailing = _NEAR_TRAILING * clamp(length(ankle) / 0.94, 0.8, 1.0)[:, None]
    return (
        Curve(
            FOOT_LOCAL[NEAR],
            (0.01, ankle),
            (np.maximum(0.7 * at.landing, 0.15), trailing),
            (at.landing + 0.14, _NEAR_KICKED_UP),
            (at.still + 0.16, _NEAR_LYING),
        ),
        Curve(FOOT_UNPLANTED[NEAR], (0.015, unplanted), (0.13, 1.0)),
    )


def far_knee_leading(at: Flight, unplanted: Floats, collapse: Bools) -> Keys:
    """A leg that has driven until it was straight takes longer to fold than that of a `collapse`."""
    leading, lying = np.maximum(0.5 * at.landing, np.where(collapse, 0.15, 0.23)), at.still + 0.24
    return (
        Curve(FOOT_LOCAL[FAR], (leading, _FAR_LEADING), (at.landing + 0.16, _FAR_KICKED_UP), (lying, _FAR_LYING)),
        Curve(SPLAY[FAR], (leading, 0.8), (at.landing + 0.1, 0.5), (lying, -0.2)),
        Curve(FOOT_UNPLANTED[FAR], (0.03 + np.where(collapse, 0.2, 0.33) * (1 - unplanted[:, 0]), 1.0)),
    )


def feet_clear(at: Flight, yaw: Floats) -> Keys:
    """The heels stay clear while it rolls, or they would drag."""
    return (
        Curve(FOOT_TARGET[:, 2], (0.06, 0.14)),
        Curve(FOOT_YAW, (0.1, yaw)),
        Curve(
            FOOT_CLEARANCE,
            (0.02, 0.08),
            (at.still - 0.04, 0.08),
            (at.still + 0.12, 0.045),
            (at.still + 0.45, 0.03),
            (at.still + 0.7, 0.0),
        ),
    )


def leg_left_out(due: Floats, lying: Floats, ankle: Floats, spread: Floats) -> Keys:
    """The upper leg goes from its `ankle` (n, 3) to `spread` radians from the body's line, and drops by `lying`."""
    out = columns(-np.sin(spread), 0.08, -np.cos(spread))
    there = np.maximum(due - 0.03, 0.08 + 0.2 * length(out - ankle))
    return (Curve(FOOT_LOCAL[FAR], (there, out), (there + 0.1, out), (np.maximum(lying, there + 0.4), _FAR_LYING)),)
