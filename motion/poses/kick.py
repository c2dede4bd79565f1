"""The last stride of a kick with the right foot, for a ball that leaves straight ahead."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, columns
from ..body.build import STANDING_HEIGHT
from ..body.controls import FAR, FOOT_TARGET, FOOT_YAW, GROUND, HEEL, HEIGHT, NEAR
from .hands import EASY_HAND, SWUNG_BACK_HAND
from .key_pose import Angles, Curve, KeyPose, Keys, hand
from .step import ON_THE_GROUND
from .table import Table

# From the ball, over the ground, at the strike.
PELVIS_PLACE = np.array([-0.22, -0.28])
STANDING_FOOT_PLACE = np.array([-0.36, -0.1])

EFFORT = Table({6.0: 0.35, 24.0: 1.0})  # By the speed of the ball: how full a swing it takes.
_STRIKING_HEIGHT = Table({0.35: 0.87, 1.0: 0.82})  # Of the pelvis, by effort.
_FULL_FOOT_VELOCITY = (-1.0, 10.0)
_POINTED_TOES = 52.0

_FLUNG_OUT = hand(wrist=(0.86, 0.1, 0.12), fingers=(1.0, 0.1, 0.2), palm=(0.0, 0.5, -0.9))
_ACROSS_CHEST = hand(wrist=(-0.12, 0.62, -0.36), fingers=(-0.7, 0.7, 0.0), palm=(-0.6, -0.6, -0.4))
_LOW_AHEAD = hand(wrist=(0.2, 0.5, -0.62), fingers=(0.0, 0.9, -0.3), palm=(-0.9, 0.0, -0.3))


@dataclass(frozen=True)
class Moments:
    """Each (n,)."""

    pushed_off: Floats  # The kicking foot leaves the ground.
    planted: Floats  # The other comes down beside the ball.
    strike: Floats
    highest: Floats  # The top of the follow-through.
    landed: Floats
    standing: Floats

    @classmethod
    def around(cls, strike: Floats) -> "Moments":
        return cls(
            pushed_off=np.maximum(strike - 0.36, 0.05),
            planted=strike - 0.14,
            strike=strike,
            highest=strike + 0.22,
            landed=strike + 0.5,
            standing=strike + 0.95,
        )


def upper_body(at: Moments, effort: Floats) -> Keys:
    """The chest winds against the hips, and the far arm balances the leg."""
    full = effort[:, None]

    def arm(shape: Floats) -> Floats:
        return EASY_HAND + (shape - EASY_HAND) * (0.3 + 0.7 * full)

    wound_up = KeyPose(
        at.planted,
        turn=full * Angles(yaw=-26.0, roll=-8.0, pitch=2.0),
        bend=full * Angles(yaw=38.0, pitch=-4.0),
        near_hand=arm(_LOW_AHEAD),
        far_hand=arm(_FLUNG_OUT),
    )
    striking = KeyPose(
        at.strike,
        turn=full * Angles(yaw=-4.0, roll=-13.0, pitch=-8.0),
        bend=full * Angles(yaw=2.0, roll=7.0, pitch=22.0),
    )
    followed_through = KeyPose(
        at.highest,
        turn=full * Angles(yaw=22.0, roll=-9.0, pitch=-14.0),
        bend=full * Angles(yaw=-40.0, roll=6.0, pitch=34.0),
        near_hand=arm(SWUNG_BACK_HAND),
        far_hand=arm(_ACROSS_CHEST),
    )
    standing = KeyPose(
        at.standing, turn=Angles(pitch=3.0), bend=Angles(pitch=4.0), near_hand=EASY_HAND, far_hand=EASY_HAND
    )
    return wound_up, striking, followed_through, standing


def pelvis(at: Moments, effort: Floats, place: Floats, speed: Floats, end: Floats) -> Keys:
    """It passes `place` (n, 2) at that `speed`, and comes to rest at `end` (n, 2)."""
    travel = Curve(GROUND, (at.strike, place, columns(0.0, speed)), (at.standing - 0.1, end))
    height = Curve(
        HEIGHT,
        (0.55 * at.planted, columns(0.86 + 0.04 * effort)),
        (at.strike - 0.04, columns(_STRIKING_HEIGHT(effort))),
        (at.highest, columns(0.87 + 0.05 * effort)),
        (at.landed + 0.1, 0.87),
        (at.standing, STANDING_HEIGHT - 0.02),
    )
    return travel, height


def standing_foot(at: Moments, here: Floats, spot: Floats, last: Floats) -> Keys:
    """From `here` (n, 3) it reaches for its `spot` (n, 2), heel first, rises onto its toes, and steps up to `last`."""
    leaves, arrives = at.landed - 0.04, at.standing - 0.08
    lifted = np.where(here[:, 2:] < ON_THE_GROUND, here[:, :2], here[:, :2] + 0.12 * (spot - here[:, :2]))
    travel = Curve(
        FOOT_TARGET[FAR, :2],
        (0.18 * at.planted, lifted),
        (at.planted - 0.03, spot),
        (leaves + 0.06, spot),
        (arrives - 0.06, last),
    )
    lift = Curve(
        FOOT_TARGET[FAR, 2:],
        (0.35 * at.planted, np.maximum(here[:, 2:], 0.14)),
        (at.planted - 0.04, 0.03),
        (at.planted, 0.0),
        (leaves, 0.0),
        (leaves + 0.08, 0.05),
        (arrives - 0.08, 0.04),
        (arrives, 0.0),
    )
    heel = Curve(
        HEEL[FAR],
        (at.planted - 0.02, -16.0),
        (at.planted + 0.07, 0.0),
        (at.strike + 0.04, 0.0),
        (at.highest, 24.0),
        (leaves, 36.0),
        (arrives, 0.0),
    )
    return travel, lift, heel, Curve(FOOT_YAW[FAR], (at.planted - 0.05, 4.0))


def kicking_foot(at: Moments, effort: Floats, here: Floats, yaw: Floats, strike: Floats, last: Floats) -> Keys:
    """From `here` (n, 3) it swings back, through the place of the `strike` (n, 3), and down on `last` (n, 2)."""
    wound = at.planted + 0.01
    back = columns(strike[:, 0] + 0.08, np.maximum(strike[:, 1] - 0.3 - 0.55 * effort, here[:, 1]))
    through = strike[:, :2] + columns(-0.22 * effort, 0.28 + 0.85 * effort)
    travel = Curve(
        FOOT_TARGET[NEAR, :2],
        (at.pushed_off + 0.02, here[:, :2]),
        (wound, back),
        (at.strike, strike[:, :2], effort[:, None] * _FULL_FOOT_VELOCITY),
        (at.highest, through),
        (at.landed - 0.05, last),
    )
    lift = Curve(
        FOOT_TARGET[NEAR, 2:],
        (np.minimum(0.04, at.pushed_off / 2), 0.0),
        (at.pushed_off, 0.0),
        (wound, columns(0.1 + 0.42 * effort + strike[:, 2] / 3)),
        (at.strike, strike[:, 2:]),
        (at.highest, columns(np.maximum(0.52 * effort, strike[:, 2] + 0.1))),
        (at.landed - 0.06, 0.04),
        (at.landed, 0.0),
    )
    heel = Curve(
        HEEL[NEAR],
        (at.pushed_off / 2, 4.0),
        (at.pushed_off + 0.02, 38.0),
        (wound, columns(40.0 + 85.0 * effort)),
        (at.strike, columns(_POINTED_TOES * effort)),
        (at.highest, columns(-28.0 * effort)),
        (at.landed, 0.0),
    )
    # A gentle ball is struck with the inside of the foot.
    opening = Curve(
        FOOT_YAW[NEAR], (at.pushed_off, yaw), (at.strike, columns(-50.0 + 34.0 * effort)), (at.landed - 0.06, -6.0)
    )
    return travel, lift, heel, opening
