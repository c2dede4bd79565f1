"""An overhead kick, a diving header and a backheel, all with the right side. Each strikes at the time `due` (n,).

Ankles are as FOOT_LOCAL has them.
"""

from dataclasses import replace

from ...basics.arrays import Floats, columns
from ..body.build import STANDING_HEIGHT
from ..body.controls import (
    FAR,
    FOOT_CLEARANCE,
    FOOT_LOCAL,
    FOOT_TARGET,
    FOOT_UNPLANTED,
    FOOT_YAW,
    HEEL,
    NEAR,
    PELVIS,
    PROP,
    PROPPED,
)
from .hands import BRACED_HAND, EASY_HAND, LOW_HAND, READY_HAND, SPREAD_HAND, SWUNG_BACK_HAND, TRAILING_HAND
from .key_pose import Angles, Curve, KeyPose, Keys, hand
from .stances import TOE_OUT

# After the strike.
_LANDED = 0.32
_LYING = 0.75
_PROPPED = 1.25
_CROUCHED = 1.75
STANDING = 2.5
BACKHEEL_STANDING = 0.85
_AIRBORNE = 0.24  # Before it.

DIVING_LEAN = 66.0  # Of the line from pelvis to head.
_LYING_HEIGHT = 0.15
_CROUCHING_HEIGHT = 0.46
_HALF_STANCE = 0.15
_SIDES = ((FAR, -1.0), (NEAR, 1.0))
_WIDE_HAND = hand(wrist=(0.88, -0.15, -0.2), fingers=(1.0, -0.1, -0.2), palm=(0.0, -0.9, -0.4))
_CROUCH = KeyPose(0.0, turn=Angles(pitch=46.0), bend=Angles(pitch=24.0), near_hand=READY_HAND, far_hand=READY_HAND)


def overhead(due: Floats, here: Floats, pelvis: Floats, stood: list[Floats]) -> Keys:
    """The ball leaves behind it. It springs from over `here` (n, 2), where each foot `stood` (n, 2).

    Its `pelvis` (n, 3) is there at the strike.
    """
    leaves, lying = due - _AIRBORNE, pelvis[:, :2] - (0.0, 0.2)
    feet = lying + columns(0.0, 0.48)
    travel = Curve(
        PELVIS,
        (0.45 * leaves, _over(here, 0.76)),
        (leaves, _over((here + pelvis[:, :2]) / 2, 0.9)),
        (due, pelvis, (0.0, -0.6, -0.8)),
        (due + _LANDED, _over(lying, _LYING_HEIGHT)),
        (due + _PROPPED, _over(lying, _LYING_HEIGHT)),
        *_rising(due, feet),
    )
    trunk = (
        KeyPose(0.45 * leaves, turn=Angles(pitch=8.0), bend=Angles(pitch=4.0), near_hand=LOW_HAND, far_hand=LOW_HAND),
        KeyPose(leaves, turn=Angles(pitch=-36.0), bend=Angles(pitch=-6.0), near_hand=_WIDE_HAND, far_hand=_WIDE_HAND),
        KeyPose(due, turn=Angles(roll=-8.0, pitch=-92.0), bend=Angles(pitch=16.0)),
        KeyPose(
            due + _LANDED, turn=Angles(pitch=-96.0), bend=Angles(pitch=28.0), near_hand=_WIDE_HAND, far_hand=_WIDE_HAND
        ),
        KeyPose(due + _LYING, turn=Angles(pitch=-78.0), bend=Angles(pitch=26.0)),
        KeyPose(
            due + _PROPPED,
            turn=Angles(pitch=-28.0),
            bend=Angles(pitch=34.0),
            near_hand=TRAILING_HAND,
            far_hand=TRAILING_HAND,
        ),
        *_straightening(due),
    )
    down = (due + _LYING, (0.0, 0.45, -0.62))
    kicking = (
        (leaves, (0.0, 0.1, -0.92)),
        (due - 0.12, (0.0, 0.3, -0.62)),
        (due, (0.0, 0.93, -0.04)),
        (due + 0.14, (0.0, 0.84, 0.34)),
    )
    other = (leaves, (0.0, 0.74, -0.42)), (due - 0.12, (0.0, 0.8, -0.36)), (due + 0.06, (0.0, 0.16, -0.82))
    return (
        travel,
        *trunk,
        Curve(FOOT_LOCAL[NEAR], *kicking, down),
        Curve(FOOT_LOCAL[FAR], *other, down),
        *_loose_foot(NEAR, leaves - 0.03, leaves + 0.06, due + _LYING - 0.2, stood, feet),
        *_loose_foot(FAR, 0.3 * leaves, leaves - 0.04, due + _LYING - 0.3, stood, feet),
        *_propped(lying - (0.0, 0.22), 0.36, due + _LANDED, due + _PROPPED + 0.1),
    )


def diving_header(due: Floats, here: Floats, pelvis: Floats, stood: list[Floats]) -> Keys:
    """Likewise, for a ball that leaves straight ahead."""
    leaves, lying = due - _AIRBORNE, pelvis[:, :2] + (0.0, 0.75)
    feet = lying - (0.0, 0.22)
    travel = Curve(
        PELVIS,
        (leaves, _over(0.55 * here + 0.45 * pelvis[:, :2], 0.74)),
        (due, pelvis, (0.0, 2.6, -0.8)),
        (due + _LANDED, _over(lying - (0.0, 0.15), _LYING_HEIGHT + 0.03)),
        (due + _LYING, _over(lying, _LYING_HEIGHT)),
        (due + _PROPPED, _over(lying - (0.0, 0.12), 0.48)),
        *_rising(due, feet),
    )
    trunk = (
        KeyPose(0.5 * leaves, near_hand=SWUNG_BACK_HAND, far_hand=SWUNG_BACK_HAND),
        KeyPose(leaves, turn=Angles(pitch=44.0), bend=Angles(pitch=8.0)),
        KeyPose(
            due,
            turn=Angles(pitch=DIVING_LEAN + 8.0),
            bend=Angles(pitch=-12.0),
            near_hand=READY_HAND,
            far_hand=READY_HAND,
        ),
        KeyPose(
            due + _LANDED,
            turn=Angles(pitch=84.0),
            bend=Angles(pitch=-16.0),
            near_hand=BRACED_HAND,
            far_hand=BRACED_HAND,
        ),
        KeyPose(due + _LYING, turn=Angles(pitch=86.0), bend=Angles(pitch=-20.0)),
        KeyPose(due + _PROPPED, turn=Angles(pitch=78.0), bend=Angles(pitch=6.0)),
        *_straightening(due),
    )
    stretched, tucked = (0.0, -0.1, -0.94), (due + _PROPPED, (0.0, 0.3, -0.56))
    return (
        travel,
        *trunk,
        Curve(
            FOOT_LOCAL[NEAR], (leaves, stretched), (due + _LANDED, (0.0, -0.3, -0.8)), (due + _LYING, stretched), tucked
        ),
        Curve(FOOT_LOCAL[FAR], (leaves, stretched), (due + _LYING, stretched), tucked),
        *_loose_foot(NEAR, leaves - 0.12, leaves + 0.04, due + _PROPPED - 0.1, stood, feet),
        *_loose_foot(FAR, leaves - 0.06, leaves + 0.1, due + _PROPPED + 0.1, stood, feet),
        *_propped(lying + columns(0.0, 0.5), 0.3, due + _LANDED, due + _PROPPED + 0.1),
    )


def backheel(due: Floats, here: Floats, strike: Floats, beside: Floats) -> Keys:
    """The foot goes from `here` (n, 2) past the ball, and back through `strike` (n, 3). The other stands `beside`."""
    wound, through, down = due - 0.16, due + 0.16, due + 0.5
    last, over = beside + columns(2 * _HALF_STANCE, 0.0), beside + columns(0.08, 0.04)
    return (
        Curve(
            FOOT_TARGET[NEAR, :2],
            (0.3 * wound, here),
            (wound, strike[:, :2] + (0.02, 0.32)),
            (due, strike[:, :2], (0.0, -4.5)),
            (through, strike[:, :2] - (0.0, 0.42)),
            (down, last),
        ),
        Curve(
            FOOT_TARGET[NEAR, 2:], (0.2 * wound, 0.0), (wound, 0.16), (due, strike[:, 2:]), (through, 0.26), (down, 0.0)
        ),
        Curve(HEEL[NEAR], (wound, -12.0), (due, 6.0), (through, 70.0), (down, 0.0)),
        Curve(FOOT_YAW[NEAR], (wound, 0.0), (down, -TOE_OUT)),
        Curve(
            PELVIS,
            (due, _over(over, 0.86)),
            (due + BACKHEEL_STANDING, _over((beside + last) / 2, STANDING_HEIGHT - 0.02)),
        ),
        KeyPose(wound, turn=Angles(pitch=4.0), bend=Angles(pitch=12.0), near_hand=SPREAD_HAND, far_hand=SPREAD_HAND),
        KeyPose(through, turn=Angles(yaw=-12.0, pitch=20.0), bend=Angles(yaw=-16.0, pitch=6.0), far_hand=LOW_HAND),
        KeyPose(
            due + BACKHEEL_STANDING,
            turn=Angles(pitch=3.0),
            bend=Angles(pitch=4.0),
            near_hand=EASY_HAND,
            far_hand=EASY_HAND,
        ),
    )


def _rising(due: Floats, feet: Floats) -> tuple[tuple[Floats, Floats], ...]:
    crouched = due + _CROUCHED, _over(feet - (0.0, 0.16), _CROUCHING_HEIGHT)
    return crouched, (due + STANDING, _over(feet, STANDING_HEIGHT - 0.02))


def _straightening(due: Floats) -> Keys:
    upright = KeyPose(
        due + STANDING, turn=Angles(pitch=3.0), bend=Angles(pitch=4.0), near_hand=EASY_HAND, far_hand=EASY_HAND
    )
    return replace(_CROUCH, time=due + _CROUCHED), upright


def _loose_foot(foot: int, lifts: Floats, loose: Floats, lands: Floats, stood: list[Floats], feet: Floats) -> Keys:
    """It leaves the ground, and comes down again on its side of `feet` (n, 2)."""
    side = dict(_SIDES)[foot]
    return (
        Curve(FOOT_UNPLANTED[foot], (lifts, 0.0), (loose, 1.0), (lands, 1.0), (lands + 0.3, 0.0)),
        Curve(
            FOOT_TARGET[foot, :2],
            (lifts, stood[foot]),
            (loose, stood[foot]),
            (lands, feet + columns(side * _HALF_STANCE, 0.0)),
        ),
        Curve(FOOT_TARGET[foot, 2:], (lifts, 0.0)),
        Curve(FOOT_CLEARANCE[foot], (loose, 0.03)),
        Curve(HEEL[foot], (lifts, 0.0)),
        Curve(FOOT_YAW[foot], (lands, -side * TOE_OUT)),
    )


def _propped(middle: Floats, half_width: float, down: Floats, up: Floats) -> Keys:
    curves = []
    for hand_, side in _SIDES:
        curves.append(Curve(PROP[hand_], (0.01, _over(middle + columns(side * half_width, 0.0), 0.0))))
        curves.append(Curve(PROPPED[hand_], (down - 0.26, 0.0), (down - 0.04, 1.0), (up, 1.0), (up + 0.35, 0.0)))
    return curves


def _over(ground: Floats, height: Floats | float) -> Floats:
    return columns(ground[:, 0], ground[:, 1], height)
