"""A dive from take-off on: the flight, what the limbs can still do, and the landing on the side. See `push`."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import GRAVITY, arctan2, clamp, length, limit_length, turn_matrix, unrotate
from ..body.build import Build
from ..body.controls import (
    BEND,
    FAR,
    FOOT_CLEARANCE,
    FOOT_LOCAL,
    FOOT_TARGET,
    FOOT_UNPLANTED,
    FOOT_YAW,
    GROUND,
    HAND,
    HEIGHT,
    NEAR,
    PELVIS,
    SPLAY,
    TUMBLE,
    TURN,
    Move,
)
from ..poses.hands import BRACED_HAND, FENDING_HAND, STRETCHED_HAND, TRAILING_HAND
from ..poses.key_pose import Angles, left
from .push import Push, arch, lying_height, meeting, pelvis_roll

_LYING_TURN = Angles(roll=88.0, pitch=6.0)
_LYING_BEND, _LANDING_BEND = Angles(roll=-16.0, pitch=14.0), Angles(roll=-11.0)
# Where the ankles are, as FOOT_LOCAL has them: in flight, kicked up by the landing, and lying.
_NEAR_TRAILING, _NEAR_KICKED, _NEAR_LYING = np.array([0.03, -0.06, -1.04]), (-0.12, 0.0, -0.92), (-0.02, -0.08, -0.84)
_FAR_LEADING, _FAR_KICKED, _FAR_LYING = (-0.1, -0.04, -0.64), (-0.46, 0.06, -0.74), (0.14, 0.26, -0.68)
_CUSHION = 0.13
# Grass slows a sliding body this hard, and no slide is shorter than that.
_BRAKING, _SHORTEST_SLIDE = 10.5, 0.16
_TIME_DOWN, _SCRAMBLING_TIME_DOWN = 0.62, 0.3
# By the speed at which it comes down: the degrees that it rolls on, onto its back. It takes so long to.
_FALLS, _TUMBLES, _TUMBLE_TIME = (2.2, 4.2), (6.0, 48.0), 0.3
# How far its hips go back for each of those degrees, and how fast they are coming forward again as it gets up.
_ROLLED_PER_DEGREE, _GATHERING_SPEED = 0.0022, 0.1
_TOP_HAND = 12.0  # Degrees above the line of the body.
_LEG_SPREAD = np.radians([-15.0, 50.0])


def spare_hands(move: Move, build: Build, push: Push, target: Floats, due: Floats) -> Bools:
    """(n, 2) The hand to leave out where, from this take-off, only one arm at full stretch can get near the ball.

    A ball above the line of the body is for the upper hand, which arches over the head.
    """
    pelvis = move.value(PELVIS) + move.rate(PELVIS) * due[:, None]
    pelvis[:, 2] = np.maximum(pelvis[:, 2] - GRAVITY * due**2 / 2, lying_height(build))
    across, _, up = (target - pelvis).T
    above = np.degrees(arctan2(across, up)) < meeting(build, push, target)[0] - _TOP_HAND
    return (np.hypot(across, up) > 0.98 * build.reach)[:, None] & np.column_stack([~above, above])


def fly(move: Move, build: Build, push: Push, target: Floats, due: Floats, spare: Bools, hurried: Bools) -> Floats:
    """From take-off to lying on the side. Returns the time until it can start to get up."""
    position, velocity = move.value(PELVIS), move.rate(PELVIS)
    lying = lying_height(build)
    touch = np.minimum(lying + _CUSHION, position[:, 2] - 0.01)
    fall = np.sqrt(velocity[:, 2] ** 2 + 2 * GRAVITY * (position[:, 2] - touch))
    landing = (velocity[:, 2] + fall) / GRAVITY
    lowest = landing + np.minimum(2 * _CUSHION / fall, 0.12)
    move.key(
        HEIGHT,
        (landing, columns(touch), columns(-fall)),
        (lowest, columns(lying)),
        (lowest + 0.1, columns(lying + 0.006 * fall)),
        (lowest + 0.22, columns(lying)),
    )
    down = landing + np.where(hurried, _SCRAMBLING_TIME_DOWN, _TIME_DOWN)
    still = _slide_and_roll(move, landing, down, np.interp(fall, _FALLS, _TUMBLES) * np.where(hurried, 0.3, 1.0))

    met = clamp(due, 0.4 * landing, 0.7 * landing)
    roll = move.value(TURN)[:, 1]
    line = meeting(build, push, target)[0]
    meeting_roll = clamp(pelvis_roll(line), roll + 0.3 * move.rate(TURN)[:, 1] * met, roll + 150 * met)
    move.key(TURN[1:2], (met, columns(np.minimum(meeting_roll, 84.0))), (lowest, 82.0), (lowest + 0.16, _LYING_TURN[1]))
    move.key(TURN[::2], (lowest + 0.1, _LYING_TURN[::2]))
    stretch = columns(0.0, arch(line) + 5.0 * spare[:, NEAR], -0.45 * arch(line))
    move.key(
        BEND,
        (np.minimum(np.maximum(met, 0.12), 0.6 * lowest), stretch),
        (lowest, _LANDING_BEND),
        (lowest + 0.4, _LYING_BEND),
    )
    _trail_legs(move, build, landing, still)
    far_hand = np.where(spare[:, FAR, None], left(TRAILING_HAND), left(STRETCHED_HAND))
    move.key(HAND[FAR], (0.2, far_hand), (landing + 0.32, left(FENDING_HAND)))
    near_hand = np.where(spare[:, NEAR, None], BRACED_HAND, STRETCHED_HAND)
    move.key(HAND[NEAR], (0.2, near_hand), (landing + 0.05, near_hand), (landing + 0.45, BRACED_HAND))
    return down


def _slide_and_roll(move: Move, landing: Floats, down: Floats, tumble: Floats) -> Floats:
    """It slides by its speed and rolls by its fall, and is rolling back at `down`. Returns when the slide is over."""
    level = move.rate(GROUND)
    touchdown, sliding = (
        move.value(GROUND) + level * landing[:, None],
        np.maximum(length(level) / _BRAKING, _SHORTEST_SLIDE),
    )
    end, rolled = touchdown + level * sliding[:, None] / 2, landing + np.minimum(_TUMBLE_TIME, 0.6 * (down - landing))
    move.key(GROUND[:1], (landing, touchdown[:, :1], level[:, :1]), (landing + sliding, end[:, :1]))
    back = end[:, 1:] - _ROLLED_PER_DEGREE * tumble[:, None]
    move.key(
        GROUND[1:],
        (landing, touchdown[:, 1:], level[:, 1:]),
        (rolled, back),
        (down, end[:, 1:] + 0.02, _GATHERING_SPEED),
    )
    move.key(TUMBLE, (landing - 0.05, 0.0), (rolled, columns(tumble)), (down + 0.15, 0.0))
    return landing + sliding


def _trail_legs(move: Move, build: Build, landing: Floats, still: Floats) -> None:
    """The driving leg stays long and the other knee leads; both kick up on landing, and drop once the slide is over."""
    turn = turn_matrix(move.value(TURN))
    hip = move.value(PELVIS) + turn[:, :, 0] * build.hip[:, None]
    ankle = move.value(FOOT_TARGET[NEAR]) + columns(0.08, 0.0, build.ankle + 0.1)
    pushed = limit_length(unrotate(turn, ankle - hip) / build.leg[:, None], 0.98)
    loose = move.value(FOOT_UNPLANTED[NEAR])
    carried = np.where(loose > 0, move.value(FOOT_LOCAL[NEAR]), pushed)
    long = _NEAR_TRAILING * clamp(length(carried) / 0.94, 0.8, 1.0)[:, None]
    move.key(
        FOOT_LOCAL[NEAR],
        (0.01, carried),
        (np.maximum(0.7 * landing, 0.15), long),
        (landing + 0.14, _NEAR_KICKED),
        (still + 0.16, _NEAR_LYING),
    )
    move.key(
        FOOT_LOCAL[FAR],
        (np.maximum(0.5 * landing, 0.15), _FAR_LEADING),
        (landing + 0.16, _FAR_KICKED),
        (still + 0.24, _FAR_LYING),
    )
    move.key(SPLAY[FAR], (np.maximum(0.5 * landing, 0.15), 0.8), (landing + 0.1, 0.5), (still + 0.24, -0.2))
    move.key(FOOT_UNPLANTED[NEAR], (0.015, loose), (0.13, 1.0))
    move.key(FOOT_UNPLANTED[FAR], (0.03 + 0.2 * (1 - move.value(FOOT_UNPLANTED[FAR])[:, 0]), 1.0))
    move.key(FOOT_TARGET[:, 2], (0.06, 0.14))
    move.key(FOOT_YAW, (0.1, move.value(FOOT_YAW.ravel())))
    # The heels stay clear while it rolls, or they would drag.
    move.key(
        FOOT_CLEARANCE,
        (0.02, 0.08),
        (still - 0.04, 0.08),
        (still + 0.12, 0.045),
        (still + 0.45, 0.03),
        (still + 0.7, 0.0),
    )


def leave_a_leg(move: Move, build: Build, target: Floats, due: Floats, lying: Floats) -> None:
    """Stick the upper leg out at a ball that the body has passed, and drop it by the time `lying`."""
    turn = turn_matrix(move.value(TURN) + move.rate(TURN) * np.minimum(due, 0.15)[:, None])
    hip = move.value(PELVIS) + move.rate(PELVIS) * due[:, None] - turn[:, :, 0] * build.hip[:, None]
    way = unrotate(turn, (target - hip) * [1.0, 0.0, 1.0])
    spread = clamp(arctan2(-way[:, 0], -way[:, 2]), *_LEG_SPREAD)
    tuck = columns(-np.sin(spread), 0.08, -np.cos(spread))
    there = np.maximum(due - 0.03, 0.08 + 0.2 * length(tuck - move.value(FOOT_LOCAL[FAR])))
    move.key(FOOT_LOCAL[FAR], (there, tuck), (there + 0.1, tuck), (np.maximum(lying, there + 0.4), _FAR_LYING))
