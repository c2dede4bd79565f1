"""What a body does about a success or a failure."""

from .key_pose import Angles, KeyPose, hand

_COCKED = hand(wrist=(0.3, 0.52, 0.12), fingers=(0.0, 0.2, 1.0), palm=(-0.7, -0.6, 0.1))
_PUMPED = hand(wrist=(0.2, 0.44, -0.46), fingers=(0.0, 0.8, 0.6), palm=(-0.6, -0.5, 0.6))
_CLENCHED = hand(wrist=(0.3, 0.34, -0.66), fingers=(0.1, 0.9, -0.2), palm=(-0.9, 0.0, 0.3))
_ON_HIP = hand(wrist=(0.12, 0.06, -0.72), fingers=(-0.4, 0.6, -0.6), palm=(-0.9, -0.3, 0.2))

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
