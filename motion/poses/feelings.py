"""What a body does about a success or a failure."""

from .key_pose import Angles, KeyPose, hand

_COCKED = hand(wrist=(0.3, 0.52, 0.12), fingers=(0.0, 0.2, 1.0), palm=(-0.7, -0.6, 0.1))
_PUMPED = hand(wrist=(0.2, 0.44, -0.46), fingers=(0.0, 0.8, 0.6), palm=(-0.6, -0.5, 0.6))
_CLENCHED = hand(wrist=(0.3, 0.34, -0.66), fingers=(0.1, 0.9, -0.2), palm=(-0.9, 0.0, 0.3))
_ON_HIP = hand(wrist=(0.12, 0.06, -0.72), fingers=(-0.4, 0.6, -0.6), palm=(-0.9, -0.3, 0.2))
_ALOFT = hand(wrist=(0.36, 0.16, 0.88), fingers=(0.3, 0.1, 1.0), palm=(-0.5, 0.8, 0.0))
_HALF_ALOFT = hand(wrist=(0.42, 0.26, 0.58), fingers=(0.1, 0.1, 1.0), palm=(-0.5, 0.8, 0.0))
_ON_HEAD = hand(wrist=(-0.06, 0.12, 0.56), fingers=(-0.7, -0.4, 0.55), palm=(-0.6, 0.0, -0.8))

TRIUMPH = (
    KeyPose(0.32, bend=Angles(yaw=6.0, pitch=-8.0), near_hand=_COCKED, far_hand=_CLENCHED, grips=(1.0, 1.0)),
    KeyPose(0.52, height=0.84, bend=Angles(yaw=-8.0, pitch=16.0), near_hand=_PUMPED),
    KeyPose(0.78, height=0.88, bend=Angles(pitch=0.0), near_hand=_COCKED),
    KeyPose(1.0, height=0.83, bend=Angles(yaw=-8.0, pitch=18.0), near_hand=_PUMPED, far_hand=_CLENCHED),
    KeyPose(1.2, grips=(1.0, 1.0)),
)
DEJECTION = (
    KeyPose(
        0.6, height=0.9, bend=Angles(pitch=20.0), near_hand=_ON_HIP, far_hand=_ON_HIP, near_elbow=0.8, far_elbow=0.8
    ),
    KeyPose(0.9, bend=Angles(yaw=8.0, pitch=24.0)),
    KeyPose(1.25, bend=Angles(yaw=-8.0, pitch=24.0)),
    KeyPose(1.6, bend=Angles(pitch=18.0)),
)
CHEER = (
    KeyPose(0.2, bend=Angles(pitch=6.0), near_hand=_COCKED, far_hand=_COCKED, grips=(1.0, 1.0)),
    KeyPose(0.48, bend=Angles(pitch=-12.0), near_hand=_ALOFT, far_hand=_ALOFT),
    KeyPose(0.85, bend=Angles(yaw=6.0, pitch=-4.0), near_hand=_HALF_ALOFT, far_hand=_HALF_ALOFT),
    KeyPose(1.15, bend=Angles(yaw=-4.0, pitch=-12.0), near_hand=_ALOFT, far_hand=_ALOFT),
    KeyPose(1.7, bend=Angles(pitch=-8.0), near_hand=_ALOFT, far_hand=_HALF_ALOFT, grips=(1.0, 1.0)),
    KeyPose(2.1, bend=Angles(pitch=0.0), near_hand=_COCKED, far_hand=_COCKED),
)
DESPAIR = (
    KeyPose(0.35, near_hand=_COCKED, far_hand=_COCKED),
    KeyPose(0.7, bend=Angles(pitch=-9.0), near_hand=_ON_HEAD, far_hand=_ON_HEAD, near_elbow=0.9, far_elbow=0.9),
    KeyPose(1.9, bend=Angles(yaw=8.0, pitch=5.0), near_hand=_ON_HEAD, far_hand=_ON_HEAD, near_elbow=0.7, far_elbow=0.7),
    KeyPose(2.3, bend=Angles(pitch=10.0), near_hand=_COCKED, far_hand=_COCKED, near_elbow=0.0, far_elbow=0.0),
)
