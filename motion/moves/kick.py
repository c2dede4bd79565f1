"""The last stride of a kick, and a header. `ball` (n, 3) is its centre at the strike, which is `due` (n,) from now.

Both are written for a ball that leaves straight ahead, and the kick for the right foot, which is on the ground.
Lengths and times are in the body's own units.
"""

import numpy as np

from ...basics.arrays import Floats, columns
from ...basics.geometry import GRAVITY, clamp, length
from ..body.build import Build
from ..body.controls import FAR, FOOT_TARGET, FOOT_YAW, GROUND, NEAR, Move
from ..poses import header as header_poses
from ..poses import kick as kick_poses
from ..poses.key_pose import play
from .keyed_feet import put_down, swing

LAST_STRIDE = 0.5  # The time from the kicking foot's last landing to the strike.
STRIKING_PLACE = kick_poses.PELVIS_PLACE
HEADING_HEIGHT = 1.12  # From this height a ball is headed.

_PACE_SHARE = 0.72  # Of its mean speed through the last stride, that it has at the strike.
_PACE_RANGE = (0.7, 3.1)
_ENDS_APART = 0.05
_KICKING_FOOT_ENDS_AHEAD = 0.16
_INSTEP_SHARE = 0.72  # Of the foot, ahead of the ankle.
_DEEPEST_UNDER_CENTRE = 0.12  # The sole, however large the ball.
_SOLE_CLEARANCE = 0.02

_HEADER_PUSH_TIME = 0.28
_HIGHEST_LEAP = 0.55
_LEAP_COASTING_TIME = 0.15
_CHALLENGING_LEAN = 6.0
_TIPTOE_HEIGHT = 0.98
_LEAN_LEVER = 0.72  # How much of the trunk's lean shows in the line from pelvis to head.
_BROW_SHARE = 0.85  # Of the head's radius.


def kick(move: Move, build: Build, ball: Floats, radius: Floats, speed: Floats, due: Floats) -> Floats:
    """`speed` (n,) is the ball's. Returns the time until it stands again."""
    effort, beside = kick_poses.EFFORT(speed), ball[:, :2] - columns(kick_poses.ROOM(ball[:, 2]))
    place = beside + STRIKING_PLACE
    run = kick_poses.RunOn(place, clamp(_PACE_SHARE * length(place - move.value(GROUND)) / due, *_PACE_RANGE))
    at = kick_poses.Moments.around(due, run.speed)
    play(move, kick_poses.pelvis(at, effort, run))
    play(move, kick_poses.upper_body(at, effort, ball[:, 2]))

    spot, last = beside + kick_poses.STANDING_FOOT_PLACE, run.footfall(at.stepped - due, -build.hip)
    play(move, kick_poses.standing_foot(at, move.value(FOOT_TARGET[FAR]), spot, last))
    strike = ball - columns(0.0, radius + _INSTEP_SHARE * build.foot, 0.0)
    strike[:, 2] = np.maximum(ball[:, 2] - np.minimum(radius, _DEEPEST_UNDER_CENTRE), 0.0) + _SOLE_CLEARANCE
    here, yaw = move.value(FOOT_TARGET[NEAR]), move.value(FOOT_YAW[NEAR])
    last = run.after(kick_poses.RUN_ON_TIME) + columns(build.hip + _ENDS_APART, _KICKING_FOOT_ENDS_AHEAD)
    play(
        move, kick_poses.kicking_foot(at, effort, here, yaw, strike, run.footfall(at.landed - due, build.hip / 2), last)
    )
    return at.standing


def header_lead(build: Build, height: Floats) -> Floats:
    """From the start of a header to the strike."""
    return leap_lead(_leap(build, height))


def leap_lead(rise: Floats | float) -> Floats:
    return _HEADER_PUSH_TIME + np.sqrt(2 * np.asarray(rise) / GRAVITY)


def heading_place(build: Build, ball: Floats, radius: Floats) -> Floats:
    """(n, 3) Where the pelvis must be for the brow to meet the ball."""
    lean, spine = _LEAN_LEVER * np.radians(header_poses.LEAN(ball[:, 2])), build.trunk + build.neck
    return ball - columns(0.0, spine * np.sin(lean) + radius + _BROW_SHARE * build.head, spine * np.cos(lean))


def header(move: Move, build: Build, ball: Floats, radius: Floats, due: Floats) -> Floats:
    """Returns the time until it stands again."""
    place, rise = heading_place(build, ball, radius), _leap(build, ball[:, 2])
    return _spring(move, build, place, rise, due, header_poses.LEAN(ball[:, 2]))


def leap(move: Move, build: Build, rise: Floats, due: Floats, heads: bool) -> Floats:
    """On the spot, and at its top when `due`. Returns the time until it stands again."""
    place = columns(*(move.value(GROUND) + _LEAP_COASTING_TIME * move.rate(GROUND)).T, _TIPTOE_HEIGHT)
    return _spring(move, build, place, rise, due, _CHALLENGING_LEAN + 0 * due if heads else None)


def _spring(move: Move, build: Build, place: Floats, rise: Floats, due: Floats, lean: Floats | None) -> Floats:
    flight = np.sqrt(2 * rise / GRAVITY)
    leap = header_poses.Leap(due - flight, due, due + flight, GRAVITY * flight, rise)
    play(move, header_poses.pelvis(leap, place[:, :2], np.minimum(place[:, 2:], _TIPTOE_HEIGHT)))
    play(move, header_poses.upright_body(leap) if lean is None else header_poses.upper_body(leap, lean))
    for foot, side, start in ((FAR, -1.0, 0 * due), (NEAR, 1.0, due / 2)):
        spot = place[:, :2] + columns(side * (build.hip + header_poses.FEET_EXTRA_WIDTH), header_poses.FEET_AHEAD)
        if rise.all():
            put_down(move, foot)
            play(move, header_poses.leaping_foot(leap, foot, move.value(FOOT_TARGET[foot, :2]), spot))
        else:
            swing(move, foot, spot, -side * header_poses.TOE_OUT, start, start + due / 2)
    return leap.lands + header_poses.RECOVERY_TIME


def _leap(build: Build, height: Floats) -> Floats:
    pelvis = heading_place(build, columns(0.0, 0.0, height), 0 * height)[:, 2]
    return clamp(pelvis - _TIPTOE_HEIGHT, 0.0, _HIGHEST_LEAP)
