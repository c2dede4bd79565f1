"""A keeper's moves that end on the feet: a jump, a block with the right foot, and a hop."""

from dataclasses import dataclass

from ...basics.arrays import Floats, columns
from ...basics.geometry import GRAVITY
from ...basics.table import Table
from ..body.controls import FOOT_GROUND, FOOT_TARGET, GROUND, HEEL, HEIGHT
from .hands import LOW_HAND, READY_HAND, SPREAD_HAND, TRAILING_HAND
from .key_pose import Angles, Curve, KeyPose, Keys
from .stances import READY, READY_HEIGHT
from .step import STOPPING_TIME

UPRIGHT_HEIGHT = 0.88
_TIPTOE_HEIGHT = UPRIGHT_HEIGHT + 0.09
RECOVERY_TIME = 0.25  # From a jump's landing.
_DRIFT_RUN_UP_TIME = 0.1  # At its full speed, the drift before take-off would take this long.

BLOCK_STEP_TIME = 0.22
BLOCK_TIME = BLOCK_STEP_TIME + 0.3
BLOCK_TOE_YAW = -62.0
BLOCK_FOOT_AHEAD = 0.2
BLOCK_PELVIS_SHARE = 0.44  # Of the way from the standing foot to the blocking one.
BLOCK_HEIGHT = Table({0.7: 0.7, 1.45: 0.52})  # By how many legs apart the feet are.
BLOCK_PELVIS_TIME = BLOCK_STEP_TIME + 0.06
BLOCK = (
    KeyPose(BLOCK_STEP_TIME, heels=(14.0, 0.0)),
    KeyPose(
        0.28,
        turn=Angles(yaw=-12.0, roll=-6.0, pitch=20.0),
        bend=Angles(yaw=4.0, roll=14.0, pitch=10.0),
        near_hand=SPREAD_HAND,
        far_hand=TRAILING_HAND,
    ),
)

# The split step: a dip, a small jump, and a landing that loads both legs.
HOP_LANDS = 0.4
_HOP_FLIGHT = 0.2
_HOP_LEAVES = HOP_LANDS - _HOP_FLIGHT
_HOP_SPEED = GRAVITY * _HOP_FLIGHT / 2
_HOP_HEIGHT = READY_HEIGHT + 0.04
_DIPPED_HAND = (LOW_HAND + READY_HAND) / 2
HOP = (
    Curve(
        HEIGHT,
        (0.45 * _HOP_LEAVES, READY_HEIGHT - 0.02),
        (_HOP_LEAVES, _HOP_HEIGHT, _HOP_SPEED),
        (HOP_LANDS, _HOP_HEIGHT, -_HOP_SPEED),
    ),
    Curve(
        HEEL, (0.4 * _HOP_LEAVES, 0.0), (_HOP_LEAVES + 0.04, 16.0), (HOP_LANDS - 0.03, 12.0), (HOP_LANDS + 0.08, 0.0)
    ),
    KeyPose(0.7 * _HOP_LEAVES, near_hand=_DIPPED_HAND, far_hand=_DIPPED_HAND),
    KeyPose(HOP_LANDS - 0.05, near_hand=READY_HAND, far_hand=READY_HAND),
)


def hop_foot(foot: int, lift: Floats, places: tuple[Floats, Floats], grounds: tuple[Floats, Floats]) -> Keys:
    """It comes down from its `lift` (n, 1) on the first place, and goes to the second only while it is in the air."""
    clear, top, arriving = _HOP_LEAVES + 0.015, _HOP_LEAVES + _HOP_FLIGHT / 2, HOP_LANDS - 0.04
    lifts = (STOPPING_TIME / 2, lift), (0.11, 0.0), (_HOP_LEAVES, 0.0), (top, 0.055), (HOP_LANDS, 0.0)
    return (
        Curve(FOOT_TARGET[foot, :2], (STOPPING_TIME, places[0]), (clear, places[0]), (arriving, places[1])),
        Curve(FOOT_GROUND[foot], (clear, grounds[0]), (arriving, grounds[1])),
        Curve(FOOT_TARGET[foot, 2:], *lifts),
    )


@dataclass(frozen=True)
class Jump:
    """Arrays are (n,)."""

    leaves: Floats
    lands: Floats
    speed: Floats  # Upward, as it leaves.
    rise: Floats


def spring(jump: Jump) -> Keys:
    """From both feet. The near knee comes up higher."""
    leaves, lands, speed, rise = jump.leaves, jump.lands, columns(jump.speed), jump.rise
    pelvis = Curve(
        HEIGHT,
        (0.35 * leaves, READY_HEIGHT - 0.03),
        (leaves, _TIPTOE_HEIGHT, speed),
        (lands, _TIPTOE_HEIGHT, -speed),
        (lands + 0.2, columns(READY_HEIGHT - 0.2 * rise)),
    )
    feet = Curve(
        FOOT_TARGET[:, 2],
        (0.1, 0.0),
        (leaves - 0.01, 0.0),
        (leaves + 0.04, 0.04 * speed, speed),
        ((leaves + lands) / 2, columns(rise + 0.01, 1.5 * rise + 0.14)),
        (lands - 0.04, 0.03 * speed, -0.9 * speed),
        (lands + 0.01, 0.0),
    )
    heels = Curve(HEEL, (0.5 * leaves, 0.0), (leaves + 0.03, 38.0), (lands - 0.03, 28.0), (lands + 0.1, 0.0))
    return pelvis, feet, heels


def stretch(jump: Jump, lean: Floats) -> Keys:
    """`lean` (n,) is how far to the right the ball is, as a share of its reach."""
    tilted = columns(0.0, 24 * lean, 0.0)
    stretched = KeyPose(jump.leaves + 0.05, turn=tilted, bend=columns(0.0, 20 * lean, -5.0))
    falling = KeyPose(jump.lands - 0.1, turn=tilted)
    landed = KeyPose(jump.lands + RECOVERY_TIME, turn=Angles(pitch=24.0), bend=READY.bend)
    return stretched, falling, landed


def pelvis_drift(jump: Jump, start: Floats, way: Floats) -> Keys:
    """Over the ground: from `start` (n, 2), by `way` (n, 2)."""
    rate = way / (jump.lands - jump.leaves + _DRIFT_RUN_UP_TIME)[:, None]
    return (Curve(GROUND, (jump.leaves, start + _DRIFT_RUN_UP_TIME * rate, rate), (jump.lands + 0.2, start + way)),)


def foot_drift(jump: Jump, foot: int, start: Floats, way: Floats) -> Keys:
    return (
        Curve(
            FOOT_TARGET[foot, :2], (STOPPING_TIME, start), (jump.leaves + 0.03, start), (jump.lands - 0.04, start + way)
        ),
    )
