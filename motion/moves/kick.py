"""The last stride of a kick, and a header. `ball` (n, 3) is its centre at the strike, which is `due` (n,) from now.

Both are written for a ball that leaves straight ahead, and the kick for the right foot, which is on the ground.
"""

import numpy as np

from ...basics.arrays import Floats, columns
from ...basics.geometry import GRAVITY, clamp, length
from ..body.build import STANDING_HEIGHT, Build
from ..body.controls import BEND, FAR, FOOT_TARGET, FOOT_YAW, GROUND, HAND, HEEL, HEIGHT, NEAR, TURN, Move
from ..poses.hands import EASY_HAND, LOW_HAND
from ..poses.key_pose import Angles, both, hand, left
from .keyed_feet import put_down, swing

# From the kicking foot's last landing to the strike, and from the other's plant to the strike.
LAST_STRIDE, _PLANTED = 0.5, 0.14
# From the ball: where the pelvis is at the strike, and where the standing foot.
STRIKING_PLACE, _STANDING_FOOT = np.array([-0.22, -0.28]), np.array([-0.36, -0.1])
_STRIKING_HEIGHTS = (0.87, 0.82)  # Of the pelvis, in the least swing and the fullest.
# From this height a ball is headed.
HEADING_HEIGHT = 1.12
# By the speed of the ball: how full a swing it takes. The foot goes this fast in a full one.
_BALL_SPEEDS, _EFFORTS, _FOOT_SPEED = (6.0, 24.0), (0.35, 1.0), 10.0
# The instep is this share of the foot ahead of the ankle, and the toes are pointed by so many degrees.
_INSTEP, _POINTED = 0.72, 52.0
# However large the ball, the sole is no further than this under its centre.
_BELOW_CENTRE = 0.12
# After the strike: the top of the follow-through, the kicking foot's landing, and standing again.
_HIGHEST, _LANDED, _RECOVERED = 0.22, 0.5, 0.95
_FLUNG_OUT = hand(wrist=(0.86, 0.1, 0.12), fingers=(1.0, 0.1, 0.2), palm=(0.0, 0.5, -0.9))
_ACROSS_CHEST = hand(wrist=(-0.12, 0.62, -0.36), fingers=(-0.7, 0.7, 0.0), palm=(-0.6, -0.6, -0.4))
_LOW_AHEAD = hand(wrist=(0.2, 0.5, -0.62), fingers=(0.0, 0.9, -0.3), palm=(-0.9, 0.0, -0.3))
_SWUNG_BACK = hand(wrist=(0.42, -0.36, -0.72), fingers=(0.4, -0.2, -0.9), palm=(-0.9, -0.3, -0.2))
_BRACING = hand(wrist=(0.62, 0.42, -0.12), fingers=(0.3, 0.9, 0.3), palm=(-0.3, 0.3, -0.9))

_PUSH_TIME, _HIGHEST_LEAP, _ON_TIPTOE = 0.28, 0.55, 0.98
# By the height of the ball: the degrees that the trunk leans through it. It is first drawn back by that many.
_HEADER_HEIGHTS, _HEADER_LEANS, _DRAWN_BACK = (1.1, 1.6), (48.0, 14.0), 34.0


def kick(move: Move, build: Build, ball: Floats, radius: Floats, speed: Floats, due: Floats) -> Floats:
    """`speed` (n,) is the ball's. Returns the time until it stands again."""
    effort, place = np.interp(speed, _BALL_SPEEDS, _EFFORTS), ball[:, :2] + STRIKING_PLACE
    pace = clamp(0.75 * length(place - move.value(GROUND)) / due, 0.4, 3.2)
    end, plant = place + columns(0.0, 0.2 + 0.22 * pace), due - _PLANTED
    move.key(GROUND, (due, place, columns(0.0, 0.62 * pace)), (due + _RECOVERED - 0.1, end))
    move.key(
        HEIGHT,
        (0.55 * plant, columns(0.86 + 0.04 * effort)),
        (due - 0.04, columns(np.interp(effort, _EFFORTS, _STRIKING_HEIGHTS))),
        (due + _HIGHEST, columns(0.87 + 0.05 * effort)),
        (due + _LANDED + 0.1, 0.87),
        (due + _RECOVERED, STANDING_HEIGHT - 0.02),
    )
    _stand_beside(move, ball[:, :2] + _STANDING_FOOT, end - columns(build.hip, 0.0), plant, due)
    _swing_through(move, build, ball, radius, end + columns(build.hip, 0.05), effort, due)
    e = effort[:, None]
    move.key(
        TURN,
        (plant, e * Angles(yaw=-26.0, roll=-8.0, pitch=2.0)),
        (due, e * Angles(yaw=-4.0, roll=-13.0, pitch=-8.0)),
        (due + _HIGHEST, e * Angles(yaw=22.0, roll=-9.0, pitch=-14.0)),
        (due + _RECOVERED, Angles(pitch=3.0)),
    )
    move.key(
        BEND,
        (plant, e * Angles(yaw=38.0, pitch=-4.0)),
        (due, e * Angles(yaw=2.0, roll=7.0, pitch=22.0)),
        (due + _HIGHEST, e * Angles(yaw=-40.0, roll=6.0, pitch=34.0)),
        (due + _RECOVERED, Angles(pitch=4.0)),
    )

    def arm(*shapes: Floats) -> list[Floats]:
        return [EASY_HAND + (shape - EASY_HAND) * (0.3 + 0.7 * e) for shape in shapes]

    far, near = arm(_FLUNG_OUT, _ACROSS_CHEST), arm(_LOW_AHEAD, _SWUNG_BACK)
    move.key(HAND[FAR], (plant, left(far[0])), (due + _HIGHEST, left(far[1])), (due + _RECOVERED, left(EASY_HAND)))
    move.key(HAND[NEAR], (plant, near[0]), (due + _HIGHEST, near[1]), (due + _RECOVERED, EASY_HAND))
    return due + _RECOVERED


def _stand_beside(move: Move, spot: Floats, last: Floats, plant: Floats, due: Floats) -> None:
    """The standing foot reaches for its spot, heel first, rises onto its toes, and steps up after the other."""
    here, leaves, arrives = move.value(FOOT_TARGET[FAR]), due + _LANDED - 0.04, due + _RECOVERED - 0.08
    still, step = (here[:, 2:] < 1e-3), last - spot
    lifted = np.where(still, here[:, :2], here[:, :2] + 0.12 * (spot - here[:, :2]))
    move.key(
        FOOT_TARGET[FAR, :2],
        (0.18 * plant, lifted),
        (plant - 0.03, spot),
        (leaves + 0.06, spot),
        (arrives - 0.06, spot + step),
    )
    move.key(
        FOOT_TARGET[FAR, 2:],
        (0.35 * plant, np.maximum(here[:, 2:], 0.14)),
        (plant - 0.04, 0.03),
        (plant, 0.0),
        (leaves, 0.0),
        (leaves + 0.08, 0.05),
        (arrives - 0.08, 0.04),
        (arrives, 0.0),
    )
    move.key(FOOT_YAW[FAR], (plant - 0.05, 4.0))
    move.key(
        HEEL[FAR],
        (plant - 0.02, -16.0),
        (plant + 0.07, 0.0),
        (due + 0.04, 0.0),
        (due + _HIGHEST, 24.0),
        (leaves, 36.0),
        (arrives, 0.0),
    )


def _swing_through(
    move: Move, build: Build, ball: Floats, radius: Floats, last: Floats, effort: Floats, due: Floats
) -> None:
    here, pushes_off, wound = move.value(FOOT_TARGET[NEAR]), np.maximum(due - 0.36, 0.05), due - _PLANTED + 0.01
    strike = ball - columns(0.0, radius + _INSTEP * build.foot, 0.0)
    strike[:, 2] = np.maximum(ball[:, 2] - np.minimum(radius, _BELOW_CENTRE), 0.0) + 0.02
    back = strike + columns(0.08, -0.3 - 0.55 * effort, 0.0)
    back[:, 1] = np.maximum(back[:, 1], here[:, 1])
    through = strike + columns(-0.22 * effort, 0.28 + 0.85 * effort, 0.0)
    move.key(
        FOOT_TARGET[NEAR, :2],
        (pushes_off + 0.02, here[:, :2]),
        (wound, back[:, :2]),
        (due, strike[:, :2], columns(-1.0, _FOOT_SPEED) * effort[:, None]),
        (due + _HIGHEST, through[:, :2]),
        (due + _LANDED - 0.05, last),
    )
    move.key(
        FOOT_TARGET[NEAR, 2:],
        (np.minimum(0.04, pushes_off / 2), 0.0),
        (pushes_off, 0.0),
        (wound, columns(0.1 + 0.42 * effort + strike[:, 2] / 3)),
        (due, strike[:, 2:]),
        (due + _HIGHEST, columns(np.maximum(0.52 * effort, strike[:, 2] + 0.1))),
        (due + _LANDED - 0.06, 0.04),
        (due + _LANDED, 0.0),
    )
    move.key(
        FOOT_YAW[NEAR],
        (pushes_off, move.value(FOOT_YAW[NEAR])),
        (due, columns(-50.0 + 34.0 * effort)),
        (due + _LANDED - 0.06, -6.0),
    )
    move.key(
        HEEL[NEAR],
        (pushes_off / 2, 4.0),
        (pushes_off + 0.02, 38.0),
        (wound, columns(40.0 + 85.0 * effort)),
        (due, columns(_POINTED * effort)),
        (due + _HIGHEST, columns(-28.0 * effort)),
        (due + _LANDED, 0.0),
    )


def header_lead(build: Build, height: Floats) -> Floats:
    """From the start of a header to the strike."""
    return _PUSH_TIME + np.sqrt(2 * _leap(build, height) / GRAVITY)


def heading_place(build: Build, ball: Floats, radius: Floats) -> Floats:
    """(n, 3) Where the pelvis must be for the brow to meet the ball."""
    lean, spine = np.radians(np.interp(ball[:, 2], _HEADER_HEIGHTS, _HEADER_LEANS)), build.trunk + build.neck
    return ball - columns(0.0, spine * np.sin(0.72 * lean) + radius + 0.85 * build.head, spine * np.cos(0.72 * lean))


def header(move: Move, build: Build, ball: Floats, radius: Floats, due: Floats) -> Floats:
    """It jumps if it must, draws back, and snaps through the ball. Returns the time until it stands again."""
    place, rise = heading_place(build, ball, radius), _leap(build, ball[:, 2])
    flight = np.sqrt(2 * rise / GRAVITY)
    leaves, lands, speed, leaps = due - flight, due + flight, columns(GRAVITY * flight), columns(rise > 0)
    top = columns(np.minimum(place[:, 2], _ON_TIPTOE))
    move.key(
        HEIGHT,
        (0.45 * leaves, top - 0.1 - 0.25 * columns(rise)),
        (leaves, top, speed),
        (lands, top, -speed),
        (lands + 0.18, top - 0.06 - 0.25 * columns(rise)),
        (lands + 0.6, STANDING_HEIGHT - 0.02),
    )
    move.key(GROUND, (due, place[:, :2]), (lands + 0.3, place[:, :2] + [0.0, 0.08]))
    for foot, side in ((FAR, -1.0), (NEAR, 1.0)):
        spot = place[:, :2] + columns(side * (build.hip + 0.05), 0.06)
        if not leaps.all():
            swing(move, foot, spot, -8.0 * side, 0.0 if foot == FAR else due / 2, due / 2 if foot == FAR else due)
            continue
        put_down(move, foot)
        move.key(
            FOOT_TARGET[foot, :2],
            (0.04, move.value(FOOT_TARGET[foot, :2])),
            (leaves + 0.02, move.value(FOOT_TARGET[foot, :2])),
            (due, spot - [0.0, 0.2]),
            (lands - 0.02, spot),
        )
        move.key(FOOT_TARGET[foot, 2:], (0.08, 0.0), (leaves, 0.0), (due, columns(1.4 * rise + 0.04)), (lands, 0.0))
        move.key(HEEL[foot], (0.5 * leaves, 0.0), (leaves + 0.02, 36.0), (lands - 0.02, 26.0), (lands + 0.12, 0.0))
    lean = np.interp(ball[:, 2], _HEADER_HEIGHTS, _HEADER_LEANS)
    for control, share in ((TURN, 0.4), (BEND, 0.6)):
        pitches = (lean - _DRAWN_BACK, lean, lean + 12.0, 0 * lean + 4.0)
        times = (due - 0.15, due, due + 0.14, lands + 0.6)
        move.key(
            control, *((time, columns(0.0, 0.0, share * pitch)) for time, pitch in zip(times, pitches, strict=True))
        )
    move.key(
        HAND,
        (0.4 * leaves, both(_SWUNG_BACK)),
        (due - 0.1, both(_BRACING)),
        (due + 0.14, both(LOW_HAND)),
        (lands + 0.6, both(EASY_HAND)),
    )
    return lands + 0.6


def _leap(build: Build, height: Floats) -> Floats:
    pelvis = heading_place(build, columns(0.0, 0.0, height), 0 * height)[:, 2]
    return clamp(pelvis - _ON_TIPTOE, 0.0, _HIGHEST_LEAP)
