"""Throws, with the right hand or with both. The thing leaves at `release`, between two poses.

In each the right foot steps back and takes the weight, the left steps forward, and the hips go ahead of the arms.
"""

from dataclasses import dataclass

from .hands import EASY_HAND, LOW_HAND
from .key_pose import Angles, KeyPose, hand


@dataclass(frozen=True)
class ThrowPoses:
    release: float
    stagger: float  # The left foot stands this far forward, and the right as far back.
    poses: tuple[KeyPose, ...]


_BALANCING = hand(wrist=(0.45, 0.5, -0.6), fingers=(0.3, 0.8, -0.4), palm=(-0.6, 0.0, -0.7))
_SWUNG_BACK = hand(wrist=(0.28, -0.12, -0.86), fingers=(0.1, 0.2, -1.0), palm=(-0.9, -0.3, 0.0))
_POINTING = hand(wrist=(0.72, 0.52, 0.0), fingers=(0.7, 0.7, 0.1), palm=(0.0, 0.1, -1.0))
_TUCKED = hand(wrist=(0.22, 0.22, -0.52), fingers=(-0.1, 1.0, 0.1), palm=(-0.9, 0.0, 0.0))
# Nothing else brings a heel down, so every throw ends with these.
_HEELS_DOWN = (0.0, 0.0)

UNDERARM = ThrowPoses(
    release=0.78,
    stagger=0.2,
    poses=(
        KeyPose(
            0.24,
            shift=(-0.02, -0.03),
            near_hand=hand(wrist=(0.24, 0.14, -0.92), fingers=(0.0, 0.4, -0.9), palm=(-0.5, 0.8, 0.35)),
        ),
        KeyPose(
            0.48,
            height=0.875,
            shift=(0.035, -0.1),
            turn=Angles(yaw=-22.0, pitch=13.0),
            bend=Angles(yaw=-14.0, roll=5.0, pitch=9.0),
            near_hand=hand(wrist=(0.26, -0.52, -0.82), fingers=(0.0, -0.5, -0.85), palm=(-0.3, 0.85, -0.4)),
            far_hand=_BALANCING,
            heels=_HEELS_DOWN,
        ),
        KeyPose(
            0.66,
            height=0.85,
            turn=Angles(yaw=-8.0, pitch=15.0),
            near_hand=hand(wrist=(0.2, 0.22, -0.93), fingers=(0.0, 0.1, -1.0), palm=(-0.2, 1.0, 0.1)),
        ),
        KeyPose(
            0.92,
            height=0.91,
            shift=(-0.03, 0.11),
            turn=Angles(yaw=5.0, pitch=8.0),
            bend=Angles(yaw=13.0, roll=2.0, pitch=0.0),
            near_hand=hand(wrist=(0.2, 0.92, 0.08), fingers=(0.1, 0.85, 0.5), palm=(-0.1, -0.5, 0.85)),
            far_hand=_SWUNG_BACK,
            heels=(0.0, 32.0),
        ),
        KeyPose(1.08, near_hand=hand(wrist=(0.18, 0.8, 0.14), fingers=(0.0, 0.75, 0.65), palm=(-0.5, -0.5, 0.7))),
        KeyPose(1.35, height=0.9, shift=(-0.02, 0.05), near_hand=LOW_HAND, heels=_HEELS_DOWN),
    ),
)
OVERARM = ThrowPoses(
    release=0.78,
    stagger=0.25,
    poses=(
        KeyPose(
            0.22,
            shift=(-0.02, -0.03),
            near_hand=hand(wrist=(0.42, 0.36, -0.18), fingers=(0.1, 0.5, 0.85), palm=(-0.8, 0.4, 0.0)),
            far_hand=_BALANCING,
        ),
        KeyPose(
            0.5,
            height=0.885,
            shift=(0.04, -0.14),
            turn=Angles(yaw=-44.0, roll=3.0, pitch=4.0),
            bend=Angles(yaw=-26.0, roll=7.0, pitch=-4.0),
            near_hand=hand(wrist=(0.64, -0.02, 0.32), fingers=(0.3, -0.3, 0.9), palm=(-0.6, 0.75, 0.4)),
            near_elbow=0.25,
            far_hand=_POINTING,
        ),
        KeyPose(
            0.65,
            height=0.855,
            turn=Angles(yaw=-20.0, pitch=3.0),
            bend=Angles(yaw=-30.0, roll=0.0, pitch=-9.0),
            near_hand=hand(wrist=(0.54, -0.06, 0.4), fingers=(0.0, -0.5, 0.85), palm=(-0.3, 0.85, 0.4)),
            heels=_HEELS_DOWN,
        ),
        KeyPose(
            0.77,
            turn=Angles(yaw=6.0, roll=-3.0, pitch=9.0),
            bend=Angles(yaw=4.0, roll=-11.0, pitch=3.0),
            near_hand=hand(wrist=(0.4, 0.42, 0.76), fingers=(0.1, 0.3, 0.95), palm=(-0.1, 0.95, -0.2)),
            far_hand=_TUCKED,
        ),
        KeyPose(0.88, near_hand=hand(wrist=(0.3, 0.82, 0.46), fingers=(0.1, 1.0, 0.1), palm=(0.0, -0.2, -1.0))),
        KeyPose(
            1.08,
            height=0.875,
            shift=(-0.04, 0.14),
            turn=Angles(yaw=14.0, pitch=19.0),
            bend=Angles(yaw=22.0, roll=-4.0, pitch=14.0),
            near_hand=hand(wrist=(-0.16, 0.66, -0.58), fingers=(-0.3, 0.5, -0.8), palm=(-0.6, -0.6, -0.3)),
            near_elbow=0.0,
            heels=(0.0, 42.0),
        ),
        KeyPose(
            1.4,
            height=0.875,
            shift=(-0.02, 0.03),
            turn=Angles(yaw=4.0, pitch=9.0),
            bend=Angles(yaw=9.0, pitch=8.0),
            near_hand=EASY_HAND,
            far_hand=EASY_HAND,
            heels=_HEELS_DOWN,
        ),
    ),
)
TWO_HANDED_UNDERARM = ThrowPoses(
    release=0.76,
    stagger=0.18,
    poses=(
        KeyPose(0.18, shift=(-0.02, -0.02), carry=(0.0, 0.62, -0.5)),
        KeyPose(
            0.48,
            height=0.845,
            shift=(0.03, -0.11),
            turn=Angles(yaw=-20.0, pitch=19.0),
            bend=Angles(yaw=-12.0, roll=3.0, pitch=12.0),
            carry=(0.12, 0.74, -0.73),
            heels=_HEELS_DOWN,
        ),
        KeyPose(0.66, height=0.845, carry=(0.06, 0.94, -0.5)),
        KeyPose(
            0.9,
            height=0.925,
            shift=(-0.03, 0.1),
            turn=Angles(yaw=-6.0, pitch=5.0),
            bend=Angles(yaw=5.0, pitch=-3.0),
            carry=(0.0, 1.05, 0.2),
            near_hand=hand(wrist=(0.02, 0.92, 0.2), fingers=(0.0, 0.8, 0.6), palm=(-0.8, -0.3, 0.5)),
            far_hand=hand(wrist=(0.1, 0.88, 0.02), fingers=(0.1, 0.9, 0.4), palm=(-0.9, -0.1, 0.4)),
            heels=(0.0, 32.0),
        ),
        KeyPose(1.05, near_hand=hand(wrist=(0.08, 0.82, 0.16), fingers=(0.0, 0.8, 0.6), palm=(-0.9, -0.2, 0.3))),
        KeyPose(1.35, height=0.91, shift=(-0.02, 0.05), near_hand=LOW_HAND, far_hand=EASY_HAND, heels=_HEELS_DOWN),
    ),
)
# A push from over the brow. The trunk stays half side-on, which puts the right hand behind the thing.
TWO_HANDED_OVERARM = ThrowPoses(
    release=0.8,
    stagger=0.24,
    poses=(
        KeyPose(0.26, shift=(-0.01, -0.05), turn=Angles(yaw=-20.0, pitch=-4.0), carry=(0.0, 0.68, 0.05)),
        KeyPose(
            0.54,
            height=0.865,
            shift=(0.02, -0.04),
            turn=Angles(yaw=-42.0, roll=3.0, pitch=-6.0),
            bend=Angles(yaw=7.0, roll=2.0, pitch=3.0),
            carry=(-0.16, 0.5, 0.58),
            near_elbow=0.15,
            far_elbow=0.55,
            heels=_HEELS_DOWN,
        ),
        KeyPose(0.68, carry=(-0.19, 0.44, 0.66)),
        KeyPose(
            0.84,
            height=0.965,
            shift=(0.0, 0.09),
            turn=Angles(yaw=-44.0, pitch=-5.0),
            bend=Angles(yaw=13.0, roll=-5.0, pitch=4.0),
            carry=(-0.4, 0.72, 0.92),
            near_hand=hand(wrist=(-0.34, 0.58, 0.72), fingers=(-0.4, 0.8, 0.4), palm=(-0.3, 0.3, -0.85)),
            far_hand=hand(wrist=(0.38, 0.54, 0.56), fingers=(0.1, 0.4, 0.9), palm=(-0.85, 0.5, -0.1)),
            heels=(25.0, 46.0),
        ),
        KeyPose(
            1.06,
            height=0.94,
            shift=(-0.02, 0.14),
            near_hand=hand(wrist=(-0.36, 0.64, 0.58), fingers=(-0.4, 0.85, -0.3), palm=(-0.1, -0.3, -0.95)),
            far_hand=hand(wrist=(0.4, 0.52, 0.34), fingers=(0.1, 0.6, 0.8), palm=(-0.8, 0.4, -0.3)),
            heels=(16.0, 46.0),
        ),
        KeyPose(
            1.5,
            height=0.895,
            shift=(-0.02, 0.08),
            turn=Angles(yaw=-30.0, roll=-2.0, pitch=-3.0),
            bend=Angles(yaw=6.0, roll=-3.0, pitch=7.0),
            near_hand=hand(wrist=(0.04, 0.36, -0.82), fingers=(-0.3, 0.7, -0.6), palm=(-0.7, -0.4, -0.4)),
            far_hand=hand(wrist=(0.16, 0.04, -0.9), fingers=(0.0, 0.4, -0.9), palm=(-0.9, 0.0, -0.3)),
            near_elbow=0.1,
            far_elbow=0.1,
            heels=_HEELS_DOWN,
        ),
    ),
)
# By whether it is two-handed, and whether it is overarm.
THROWS = {
    (False, False): UNDERARM,
    (False, True): OVERARM,
    (True, False): TWO_HANDED_UNDERARM,
    (True, True): TWO_HANDED_OVERARM,
}
