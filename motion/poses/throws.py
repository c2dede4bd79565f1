"""Throws, with the right hand or with both. The thing leaves at `release`, between two poses."""

from dataclasses import dataclass

from .hands import HANGING_HAND, LOW_HAND
from .key_pose import Angles, KeyPose, hand


@dataclass(frozen=True)
class ThrowPoses:
    release: float
    poses: tuple[KeyPose, ...]


_BALANCING = hand(wrist=(0.2, 0.42, -0.72), fingers=(0.0, 0.8, -0.5), palm=(-0.7, 0.0, -0.6))
_POINTING = hand(wrist=(0.42, 0.72, -0.12), fingers=(0.3, 0.9, 0.1), palm=(-0.3, 0.0, -0.9))
_TUCKED = hand(wrist=(0.22, 0.12, -0.6), fingers=(-0.1, 1.0, -0.1), palm=(-0.9, 0.0, 0.0))

UNDERARM = ThrowPoses(
    release=0.78,
    poses=(
        KeyPose(
            0.48,
            height=0.885,
            turn=Angles(yaw=-12.0, pitch=13.0),
            bend=Angles(yaw=-14.0, roll=5.0, pitch=7.0),
            near_hand=hand(wrist=(0.2, -0.42, -0.86), fingers=(0.0, -0.5, -0.85), palm=(-0.3, 0.85, -0.4)),
            far_hand=_BALANCING,
        ),
        KeyPose(0.65, near_hand=hand(wrist=(0.18, 0.22, -0.93), fingers=(0.0, 0.1, -1.0), palm=(-0.2, 1.0, 0.1))),
        KeyPose(
            0.9,
            height=0.925,
            turn=Angles(yaw=7.0, pitch=4.0),
            bend=Angles(yaw=11.0, pitch=0.0),
            near_hand=hand(wrist=(0.06, 0.9, -0.05), fingers=(0.0, 0.85, 0.5), palm=(-0.1, -0.5, 0.85)),
            far_hand=HANGING_HAND,
        ),
        KeyPose(1.1, near_hand=hand(wrist=(0.08, 0.8, -0.1), fingers=(0.0, 0.85, 0.5), palm=(-0.4, -0.4, 0.8))),
    ),
)
OVERARM = ThrowPoses(
    release=0.8,
    poses=(
        KeyPose(0.24, near_hand=hand(wrist=(0.42, 0.36, -0.1), fingers=(0.1, 0.5, 0.85), palm=(-0.8, 0.4, 0.0))),
        KeyPose(
            0.56,
            height=0.9,
            shift=(0.02, -0.08),
            turn=Angles(yaw=-26.0, roll=2.0, pitch=-2.0),
            bend=Angles(yaw=-30.0, roll=6.0, pitch=-7.0),
            near_hand=hand(wrist=(0.55, -0.05, 0.45), fingers=(0.0, -0.5, 0.85), palm=(-0.3, 0.85, 0.4)),
            near_elbow=0.25,
            far_hand=_POINTING,
        ),
        KeyPose(
            0.76,
            turn=Angles(yaw=6.0, roll=-3.0, pitch=6.0),
            bend=Angles(yaw=4.0, roll=-9.0, pitch=2.0),
            near_hand=hand(wrist=(0.34, 0.48, 0.7), fingers=(0.1, 0.3, 0.95), palm=(-0.1, 0.95, -0.2)),
        ),
        KeyPose(0.88, near_hand=hand(wrist=(0.14, 0.93, 0.2), fingers=(0.0, 1.0, -0.2), palm=(0.0, -0.2, -1.0))),
        KeyPose(
            1.12,
            height=0.89,
            shift=(-0.01, 0.03),
            turn=Angles(yaw=14.0, pitch=14.0),
            bend=Angles(yaw=22.0, roll=-4.0, pitch=14.0),
            near_hand=hand(wrist=(-0.12, 0.62, -0.62), fingers=(-0.3, 0.5, -0.8), palm=(-0.6, -0.6, -0.3)),
            near_elbow=0.0,
            far_hand=_TUCKED,
        ),
    ),
)
TWO_HANDED_UNDERARM = ThrowPoses(
    release=0.68,
    poses=(
        KeyPose(
            0.42,
            height=0.81,
            shift=(0.0, -0.07),
            turn=Angles(pitch=22.0),
            bend=Angles(pitch=10.0),
            carry=(0.0, 0.58, -0.84),
        ),
        KeyPose(0.6, carry=(0.0, 0.9, -0.5)),
        KeyPose(
            0.8, height=0.935, shift=(0.0, 0.02), turn=Angles(pitch=3.0), bend=Angles(pitch=-3.0), carry=(0.0, 1.0, 0.2)
        ),
        KeyPose(1.0, carry=(0.0, 0.9, 0.2), near_hand=LOW_HAND, far_hand=LOW_HAND),
    ),
)
TWO_HANDED_OVERARM = ThrowPoses(
    release=0.8,
    poses=(
        KeyPose(0.26, carry=(0.0, 0.66, 0.2)),
        KeyPose(
            0.56,
            height=0.84,
            shift=(0.0, -0.02),
            turn=Angles(pitch=2.0),
            bend=Angles(pitch=-11.0),
            carry=(0.0, 0.3, 0.85),
        ),
        KeyPose(0.78, height=0.935, carry=(0.0, 0.62, 0.92), heels=(8.0, 8.0)),
        KeyPose(0.92, shift=(0.0, 0.03), turn=Angles(pitch=8.0), bend=Angles(pitch=8.0), carry=(0.0, 0.92, 0.62)),
        KeyPose(1.1, carry=(0.0, 0.85, 0.3), heels=(0.0, 0.0), near_hand=LOW_HAND, far_hand=LOW_HAND),
    ),
)
# By whether it is two-handed, and whether it is overarm.
THROWS = {
    (False, False): UNDERARM,
    (False, True): OVERARM,
    (True, False): TWO_HANDED_UNDERARM,
    (True, True): TWO_HANDED_OVERARM,
}
