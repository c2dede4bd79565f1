"""Getting up from wherever an animation has left a body: off its back or its front by way of a squat, or off a seat.

In the body's own units; angles are degrees. Each begins from the `pelvis` (n, 3), and ends standing at the origin.
"""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import Floats, columns
from ..body.controls import FAR, FOOT_SLACK, HEEL, NEAR, PELVIS, PROP, PROP_TURN, PROPPED, SPLAY
from ..body.skeleton import SIDES
from .key_pose import Angles, Curve, KeyPose, Keys, hand
from .stances import AT_EASE


class Rise(NamedTuple):
    keys: Keys
    time: float
    steps: dict[int, tuple[float, float]]  # The times between which each foot is drawn in.


# When each stage is reached.
FIRST_STEP = 0.34
_PROPPED = 0.95
_PUSHED_OFF = 1.35
_SQUATTING = 1.75
_LEANING = 0.75  # On a seat.
# And how long after the last two.
_LIFTING_TIME = 0.45
_RISING_TIME = 1.05
SEAT_TIME = _LEANING + _RISING_TIME
GROUND_TIME = _SQUATTING + _RISING_TIME

_SQUAT = (0.0, -0.17, 0.42)
_SQUATTING_SPLAY = 0.35
_LIFTED = np.array([0.0, -0.13, 0.72])
_ALL_FOURS_HEIGHT = 0.5
_TUCKED_HEEL = 50.0
_BALANCING_HAND = hand(wrist=(0.2, 0.86, -0.05), fingers=(0.0, 1.0, 0.2), palm=(-0.7, 0.1, -0.7))
_HAND_ACROSS = 0.3
_HAND_BEHIND_PELVIS = 0.14
_HAND_AHEAD_IN_TRUNKS = 0.85
_FINGERS_OUTWARD = 50.0


def off_its_back(pelvis: Floats, free_hands: Floats) -> Rise:
    """It sits up on its `free_hands` (n, 2), and rocks forward over its feet."""
    keys = (
        KeyPose(_PROPPED, turn=Angles(pitch=-24.0), bend=Angles(pitch=38.0), heels=(0.0, 0.0)),
        *_on_hands(pelvis[:, 1] - _HAND_BEHIND_PELVIS, free_hands, _FINGERS_OUTWARD),
        *_standing_up(_SQUATTING, (_PROPPED + 0.15, pelvis), (_SQUATTING, _SQUAT)),
    )
    return Rise(keys, GROUND_TIME, {NEAR: (FIRST_STEP, 0.8), FAR: (0.7, 1.15)})


def off_its_front(pelvis: Floats, free_hands: Floats, trunk: Floats) -> Rise:
    """It pushes up on those hands, and walks its feet in."""
    steps = {NEAR: (0.7, 1.15), FAR: (1.15, 1.6)}
    keys = (
        KeyPose(_PROPPED, turn=Angles(pitch=74.0), bend=Angles(pitch=14.0)),
        *(Curve(HEEL[foot], (up, _TUCKED_HEEL), (down + 0.1, 0.0)) for foot, (up, down) in steps.items()),
        *_on_hands(pelvis[:, 1] + _HAND_AHEAD_IN_TRUNKS * trunk, free_hands, 0.0),
        *_standing_up(_SQUATTING, (_PROPPED, columns(*pelvis.T[:2], _ALL_FOURS_HEIGHT)), (_SQUATTING, _SQUAT)),
    )
    return Rise(keys, GROUND_TIME, steps)


def off_a_seat(pelvis: Floats) -> Rise:
    """Or out of a crouch."""
    keys = Curve(HEEL, (_LEANING, 0.0)), *_standing_up(_LEANING, (_LEANING - 0.1, pelvis))
    return Rise(keys, SEAT_TIME, {NEAR: (FIRST_STEP, 0.62), FAR: (0.6, 0.88)})


def _on_hands(ahead: Floats, is_free: Floats, outward: float) -> Keys:
    return [
        curve
        for arm, side in enumerate(SIDES)
        for curve in (
            Curve(PROP[arm], (0.0, columns(side * _HAND_ACROSS, ahead, 0.0))),
            Curve(PROP_TURN[arm], (0.0, -side * outward)),
            Curve(PROPPED[arm], (0.0, is_free[:, arm, None]), (_PUSHED_OFF, is_free[:, arm, None]), (_SQUATTING, 0.0)),
        )
    ]


def _standing_up(start: float, *path: tuple[float, Floats | tuple[float, ...]]) -> Keys:
    """The pelvis follows that `path` until the trunk has leaned over the feet, at `start`."""
    lifting, end = start + _LIFTING_TIME, start + _RISING_TIME
    return (
        Curve(PELVIS, *path, (lifting, _LIFTED), (end, AT_EASE.pelvis)),
        Curve(FOOT_SLACK, (lifting, 0.0)),
        Curve(SPLAY, (start, _SQUATTING_SPLAY), (end, 0.0)),
        KeyPose(
            start, turn=Angles(pitch=24.0), bend=Angles(pitch=28.0), near_hand=_BALANCING_HAND, far_hand=_BALANCING_HAND
        ),
        KeyPose(lifting, turn=Angles(pitch=27.0), bend=Angles(pitch=15.0)),
        KeyPose(end, turn=AT_EASE.turn, bend=AT_EASE.bend, near_hand=AT_EASE.hand, far_hand=AT_EASE.hand),
    )
