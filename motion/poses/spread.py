"""A keeper's block at close range: the near knee drops beside the far heel, and its shin bars the ground beside it."""

from ...basics.arrays import Floats, columns
from ..body.build import Build
from ..body.controls import FOOT_YAW, HEEL, KNEE, KNEELING, NEAR, PELVIS
from ..body.legs import KNEE_RADIUS
from .key_pose import Angles, Curve, KeyPose, Keys, hand
from .stances import READY, TOE_OUT

DOWN = 0.38
HELD = DOWN + 0.34
RISEN = HELD + 0.45
STEP_TIME = 0.24
# From between the feet, in leg lengths.
FAR_FOOT = (-0.42, 0.12)
NEAR_FOOT = (0.62, -0.2)
FAR_TOE_YAW = 30.0
NEAR_TOE_YAW = 48.0

_KNEE = (0.1, 0.16)
_PELVIS = (0.0, -0.04)
_KNEELING_HEEL = 66.0
_THIGH_UPRIGHT_SHARE = 0.92
_LOW_HAND = hand(wrist=(0.62, 0.22, -0.7), fingers=(0.7, 0.1, -0.7), palm=(0.0, 1.0, 0.15))
_LEVEL_HAND = hand(wrist=(0.9, 0.28, -0.08), fingers=(0.95, 0.15, 0.2), palm=(-0.15, 1.0, 0.0))
_FAR_HAND_RISE = 0.35  # It clears the knee that is up.


def block(build: Build, middle: Floats, rise: Floats) -> Keys:
    """`middle` (n, 2) is between the feet. The arms `rise` (n,) from low at 0 to level at 1."""
    leg, knee_height = build.leg[:, None], KNEE_RADIUS * build.girth + 0.02
    low = columns(*(middle + leg * _PELVIS).T, knee_height + _THIGH_UPRIGHT_SHARE * build.thigh)
    risen = columns(*(middle + leg * [(FAR_FOOT[0] + NEAR_FOOT[0]) / 2, -0.08]).T, 0.7)
    near, far = (_LOW_HAND + columns(share) * (_LEVEL_HAND - _LOW_HAND) for share in (rise, rise + _FAR_HAND_RISE))
    big = (
        KeyPose(time, None, None, Angles(6.0, -3.0, 12.0), Angles(-6.0, 6.0, 6.0), near, far) for time in (DOWN, HELD)
    )
    return (
        Curve(PELVIS, (DOWN, low), (HELD, low), (RISEN, risen)),
        Curve(KNEE[NEAR], (0.01, columns(*(middle + leg * _KNEE).T, knee_height))),
        Curve(KNEELING[NEAR], (0.02, 0.0), (DOWN, 1.0), (HELD, 1.0), (RISEN, 0.0)),
        Curve(HEEL[NEAR], (DOWN, _KNEELING_HEEL), (HELD, _KNEELING_HEEL), (RISEN, 0.0)),
        # It turns on its toes.
        Curve(FOOT_YAW[NEAR], (STEP_TIME, NEAR_TOE_YAW), (HELD, NEAR_TOE_YAW), (RISEN - 0.1, -TOE_OUT)),
        *big,
        KeyPose(RISEN, turn=READY.turn, bend=READY.bend, near_hand=READY.hand, far_hand=READY.hand),
    )
