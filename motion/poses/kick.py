"""The last stride of a kick with the right foot, and the steps after it, for a ball that leaves straight ahead."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, columns
from ...basics.table import Table
from ..body.build import STANDING_HEIGHT
from ..body.controls import FAR, FOOT_TARGET, FOOT_YAW, GROUND, HEEL, HEIGHT, NEAR
from .hands import EASY_HAND, LOW_HAND, SWUNG_BACK_HAND
from .key_pose import Angles, Curve, KeyPose, Keys, hand
from .step import ON_THE_GROUND

# From the ball, over the ground, at the strike.
PELVIS_PLACE = np.array([-0.27, -0.25])
STANDING_FOOT_PLACE = np.array([-0.33, -0.06])

EFFORT = Table({6.0: 0.35, 24.0: 1.0})  # By the speed of the ball: how full a swing it takes.
_STRIKING_HEIGHT = Table({0.35: 0.88, 1.0: 0.85})  # Of the pelvis, by effort.
_FULL_FOOT_VELOCITY = (-1.0, 13.0)
_POINTED_TOES = 52.0
ROOM = Table({0.15: 0.0, 0.9: 0.3})  # By the height of the ball: how much further off it stands, each way.
_LEAN_AWAY = Table({0.15: 0.0, 0.9: 34.0})  # By the height of the ball.
RUN_ON_TIME = 1.2
_CARRIED_OFF_TIME = Table({1.2: 0.44, 3.0: 0.2})  # By the speed of the pelvis. From a run, it lands with a hop.
_FOOTFALL_LEAD_TIME = 0.16

_FLUNG_OUT = hand(wrist=(0.86, 0.1, 0.12), fingers=(1.0, 0.1, 0.2), palm=(0.0, 0.5, -0.9))
_ACROSS_CHEST = hand(wrist=(-0.12, 0.62, -0.36), fingers=(-0.7, 0.7, 0.0), palm=(-0.6, -0.6, -0.4))
_PUMPED_BACK = hand(wrist=(0.26, -0.06, -0.72), fingers=(0.1, 0.7, -0.7), palm=(-0.95, -0.1, 0.0))
_LOW_AHEAD = hand(wrist=(0.2, 0.5, -0.62), fingers=(0.0, 0.9, -0.3), palm=(-0.9, 0.0, -0.3))


@dataclass(frozen=True)
class Moments:
    """Each (n,)."""

    pushed_off: Floats  # The kicking foot leaves the ground.
    planted: Floats  # The other comes down beside the ball.
    strike: Floats
    highest: Floats  # The top of the follow-through.
    carried_off: Floats  # The standing foot leaves the ground.
    landed: Floats  # On the kicking foot.
    stepped: Floats  # On the other.
    standing: Floats

    @classmethod
    def around(cls, strike: Floats, speed: Floats) -> "Moments":
        """`speed` is that of the pelvis at the strike."""
        return cls(
            pushed_off=np.maximum(strike - 0.38, 0.05),
            planted=strike - 0.13,
            strike=strike,
            highest=strike + 0.19,
            carried_off=strike + _CARRIED_OFF_TIME(speed),
            landed=strike + 0.44,
            stepped=strike + 0.8,
            standing=strike + RUN_ON_TIME,
        )


@dataclass(frozen=True)
class RunOn:
    """After the strike, the pelvis slows evenly from that `speed` (n,) at that `place` (n, 2)."""

    place: Floats
    speed: Floats

    def after(self, time: Floats | float) -> Floats:
        return self.place + columns(0.0, self.speed * time * (1 - time / (2 * RUN_ON_TIME)))

    def footfall(self, time: Floats | float, aside: Floats) -> Floats:
        return self.after(time) + columns(aside, _FOOTFALL_LEAD_TIME * self.speed * (1 - time / RUN_ON_TIME))


def upper_body(at: Moments, effort: Floats, height: Floats) -> Keys:
    """The chest winds against the hips, and the far arm balances the leg. It leans away from a ball at a `height`."""
    full, away = effort[:, None], columns(0.0, -_LEAN_AWAY(height), 0.0)

    def arm(shape: Floats) -> Floats:
        return EASY_HAND + (shape - EASY_HAND) * (0.3 + 0.7 * full)

    wound_up = KeyPose(
        at.planted,
        turn=full * Angles(yaw=-28.0, roll=-10.0, pitch=4.0) + 0.6 * away,
        bend=full * Angles(yaw=40.0, pitch=-10.0),
        near_hand=arm(_LOW_AHEAD),
        far_hand=arm(_FLUNG_OUT),
    )
    striking = KeyPose(
        at.strike,
        turn=full * Angles(yaw=-6.0, roll=-17.0, pitch=-8.0) + away,
        bend=full * Angles(yaw=4.0, roll=6.0, pitch=16.0),
    )
    followed_through = KeyPose(
        at.highest,
        turn=full * Angles(yaw=22.0, roll=-10.0, pitch=-12.0) + 0.7 * away,
        bend=full * Angles(yaw=-40.0, roll=6.0, pitch=32.0),
        near_hand=arm(SWUNG_BACK_HAND),
        far_hand=arm(_ACROSS_CHEST),
    )
    landed = KeyPose(
        at.landed + 0.06,
        turn=full * Angles(yaw=10.0, pitch=8.0),
        bend=full * Angles(yaw=-16.0, pitch=10.0),
        near_hand=arm(_PUMPED_BACK),
        far_hand=arm(_LOW_AHEAD),
    )
    stepped = KeyPose(
        at.stepped + 0.05,
        turn=full * Angles(yaw=-6.0, pitch=4.0),
        bend=full * Angles(yaw=12.0, pitch=6.0),
        near_hand=arm(_LOW_AHEAD),
        far_hand=arm(_PUMPED_BACK),
    )
    standing = KeyPose(
        at.standing, turn=Angles(pitch=4.0), bend=Angles(pitch=5.0), near_hand=LOW_HAND, far_hand=EASY_HAND
    )
    return wound_up, striking, followed_through, landed, stepped, standing


def pelvis(at: Moments, effort: Floats, run: RunOn) -> Keys:
    travel = Curve(GROUND, (at.strike, run.place, columns(0.0, run.speed)), (at.standing, run.after(RUN_ON_TIME)))
    height = Curve(
        HEIGHT,
        (0.55 * at.planted, columns(0.87 + 0.05 * effort)),
        (at.strike - 0.04, columns(_STRIKING_HEIGHT(effort))),
        (at.highest + 0.06, columns(0.88 + 0.08 * effort)),
        (at.landed + 0.1, 0.86),
        (at.stepped - 0.06, 0.9),
        (at.stepped + 0.12, 0.88),
        (at.standing, STANDING_HEIGHT - 0.03),
    )
    return travel, height


def standing_foot(at: Moments, here: Floats, spot: Floats, last: Floats) -> Keys:
    """From `here` (n, 3) it reaches for its `spot` (n, 2), heel first, is carried off it, and steps on to `last`."""
    leaves, arrives = at.carried_off, at.stepped
    lifted = np.where(here[:, 2:] < ON_THE_GROUND, here[:, :2], here[:, :2] + 0.12 * (spot - here[:, :2]))
    travel = Curve(
        FOOT_TARGET[FAR, :2],
        (0.18 * at.planted, lifted),
        (at.planted - 0.02, spot),
        (leaves + 0.02, spot),
        (arrives - 0.03, last),
    )
    lift = Curve(
        FOOT_TARGET[FAR, 2:],
        (0.35 * at.planted, np.maximum(here[:, 2:], 0.16)),
        (at.planted - 0.04, 0.04),
        (at.planted, 0.0),
        (leaves, 0.0),
        (leaves + 0.16, columns(0.05 + 0.07 * (last - spot)[:, 1])),
        (arrives - 0.08, 0.04),
        (arrives, 0.0),
    )
    heel = Curve(
        HEEL[FAR],
        (at.planted - 0.02, -16.0),
        (at.planted + 0.07, 0.0),
        (at.strike + 0.04, 0.0),
        (leaves, 36.0),
        (leaves + 0.14, 48.0),
        (arrives - 0.03, -8.0),
        (arrives + 0.08, 0.0),
    )
    return travel, lift, heel, Curve(FOOT_YAW[FAR], (at.planted - 0.05, 4.0))


def kicking_foot(
    at: Moments, effort: Floats, here: Floats, yaw: Floats, strike: Floats, landing: Floats, last: Floats
) -> Keys:
    """From `here` (n, 3) it swings back, through the `strike` (n, 3), onto its `landing`, and on to `last` (n, 2)."""
    wound, steps_on, arrives = at.planted - 0.01, at.stepped + 0.02, at.standing - 0.04
    back = columns(strike[:, 0] + 0.08 + strike[:, 2] / 4, np.maximum(strike[:, 1] - 0.25 - 1.0 * effort, here[:, 1]))
    through = strike[:, :2] + columns(-0.22 * effort, 0.33 + 1.08 * effort)
    travel = Curve(
        FOOT_TARGET[NEAR, :2],
        (at.pushed_off + 0.02, here[:, :2]),
        (wound, back),
        (at.strike, strike[:, :2], effort[:, None] * _FULL_FOOT_VELOCITY),
        (at.highest, through),
        (at.landed - 0.03, landing),
        (steps_on + 0.02, landing),
        (arrives - 0.03, last),
    )
    lift = Curve(
        FOOT_TARGET[NEAR, 2:],
        (at.pushed_off, 0.0),
        (wound, columns(0.1 + 0.4 * effort + strike[:, 2] / 3)),
        (at.strike, strike[:, 2:]),
        (at.highest, columns(np.maximum(0.58 * effort, strike[:, 2] + 0.15))),
        (at.landed, 0.0),
        (steps_on, 0.0),
        (steps_on + 0.14, 0.07),
        (arrives, 0.0),
    )
    heel = Curve(
        HEEL[NEAR],
        (at.pushed_off + 0.02, 38.0),
        (wound, columns(40.0 + 85.0 * effort)),
        (at.strike, columns(_POINTED_TOES * effort)),
        (at.highest, columns(-20.0 * effort)),
        (at.landed, 0.0),
        (at.landed + 0.16, 0.0),
        (steps_on + 0.04, 38.0),
        (arrives, 0.0),
    )
    # A gentle ball is struck with the inside of the foot.
    opening = Curve(
        FOOT_YAW[NEAR], (at.pushed_off, yaw), (at.strike, columns(-50.0 + 34.0 * effort)), (at.landed - 0.06, -6.0)
    )
    return travel, lift, heel, opening
