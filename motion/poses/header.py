"""A header that sends the ball straight ahead: it jumps if it must, draws back, and snaps through the ball."""

from dataclasses import dataclass

from ...basics.arrays import Floats, columns
from ...basics.table import Table
from ..body.build import STANDING_HEIGHT
from ..body.controls import FOOT_TARGET, GROUND, HEEL, HEIGHT
from .hands import EASY_HAND, LOW_HAND, SWUNG_BACK_HAND
from .key_pose import Curve, KeyPose, Keys, hand

LEAN = Table({1.1: 48.0, 1.6: 14.0})  # Of the trunk at the strike, by the height of the ball.
_HIPS_SHARE = 0.4  # Of a lean. The spine has the rest.
FEET_EXTRA_WIDTH = 0.05
FEET_AHEAD = 0.06
TOE_OUT = 8.0
RECOVERY_TIME = 0.6

_BRACING = hand(wrist=(0.62, 0.42, -0.12), fingers=(0.3, 0.9, 0.3), palm=(-0.3, 0.3, -0.9))
_COVERING = hand(wrist=(-0.1, 0.52, -0.64), fingers=(-0.7, 0.6, -0.3), palm=(-0.4, -0.7, -0.5))


@dataclass(frozen=True)
class Leap:
    """Arrays are (n,). With no rise, it leaves and lands at the strike."""

    leaves: Floats
    strike: Floats
    lands: Floats
    speed: Floats  # Upward, as it leaves.
    rise: Floats


def upper_body(leap: Leap, lean: Floats) -> Keys:
    standing = leap.lands + RECOVERY_TIME
    return (
        _leaning(leap.strike - 0.15, lean - 34.0),
        _leaning(leap.strike, lean),
        _leaning(leap.strike + 0.14, lean + 12.0),
        _leaning(standing, 4.0),
        KeyPose(0.4 * leap.leaves, near_hand=SWUNG_BACK_HAND, far_hand=SWUNG_BACK_HAND),
        KeyPose(leap.strike - 0.1, near_hand=_BRACING, far_hand=_BRACING),
        KeyPose(leap.strike + 0.14, near_hand=LOW_HAND, far_hand=LOW_HAND),
        KeyPose(standing, near_hand=EASY_HAND, far_hand=EASY_HAND),
    )


def upright_body(leap: Leap) -> Keys:
    """In a wall, whose hands stay down and in front."""
    standing = leap.lands + RECOVERY_TIME
    return (
        _leaning(0.45 * leap.leaves, 22.0),
        _leaning(leap.strike, 4.0),
        _leaning(leap.lands + 0.18, 16.0),
        _leaning(standing, 4.0),
        KeyPose(0.6 * leap.leaves, near_hand=_COVERING, far_hand=_COVERING),
        KeyPose(leap.lands + 0.1, near_hand=_COVERING, far_hand=_COVERING),
        KeyPose(standing, near_hand=EASY_HAND, far_hand=EASY_HAND),
    )


def pelvis(leap: Leap, place: Floats, top: Floats) -> Keys:
    """It is over `place` (n, 2) at the strike, and leaves the ground from the height `top` (n, 1)."""
    speed, loading = columns(leap.speed), 0.25 * columns(leap.rise)
    height = Curve(
        HEIGHT,
        (0.45 * leap.leaves, top - 0.1 - loading),
        (leap.leaves, top, speed),
        (leap.lands, top, -speed),
        (leap.lands + 0.18, top - 0.06 - loading),
        (leap.lands + RECOVERY_TIME, STANDING_HEIGHT - 0.02),
    )
    return height, Curve(GROUND, (leap.strike, place), (leap.lands + 0.3, place + columns(0.0, 0.08)))


def leaping_foot(leap: Leap, foot: int, here: Floats, spot: Floats) -> Keys:
    """From `here` (n, 2) it trails behind the body, and lands on `spot` (n, 2)."""
    leaves, lands = leap.leaves, leap.lands
    travel = Curve(
        FOOT_TARGET[foot, :2],
        (0.04, here),
        (leaves + 0.02, here),
        (leap.strike, spot - [0.0, 0.2]),
        (lands - 0.02, spot),
    )
    lift = Curve(
        FOOT_TARGET[foot, 2:], (0.08, 0.0), (leaves, 0.0), (leap.strike, columns(1.4 * leap.rise + 0.04)), (lands, 0.0)
    )
    heel = Curve(HEEL[foot], (0.5 * leaves, 0.0), (leaves + 0.02, 36.0), (lands - 0.02, 26.0), (lands + 0.12, 0.0))
    return travel, lift, heel


def _leaning(time: Floats, pitch: Floats | float) -> KeyPose:
    return KeyPose(time, turn=columns(0.0, 0.0, _HIPS_SHARE * pitch), bend=columns(0.0, 0.0, (1 - _HIPS_SHARE) * pitch))
