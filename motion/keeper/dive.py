"""Dives: the push from a planted leg, the flight, and the landing on the side.

A `target` (n, 3) is where the ball is to be met, and `due` (n,) in how long. All is written for a dive to the right.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import GRAVITY, clamp, length, limit_length, unrotate
from .controls import (
    BEND,
    CLEAR,
    FAR,
    FOOT_YAW,
    GROUND,
    HAND,
    HEEL,
    HEIGHT,
    LOOSE,
    NEAR,
    PELVIS,
    SPLAY,
    SPOT,
    TUCK,
    TURN,
    Build,
    Move,
    columns,
)
from .curves import within_strength
from .footwork import put_down, swing
from .puppet import turn_matrix
from .stance import BRACED_HAND, GUARD_HAND, STRETCHED_HAND, TRAILING_HAND, both, left

# Sideways speed at take-off (Ibrahim et al. 2019).
_FASTEST = 3.9
_FASTEST_UPWARD = 2.6
# How far the pelvis may rise past the height that the ball needs.
_OVERSHOOT = 0.06
_SIDEWAYS_ACCELERATION = (-7.0, 11.0)
_UPWARD_ACCELERATION = (-GRAVITY, 20.0)
_ROLL_ACCELERATION = (-1500.0, 1500.0)
_LONGEST_SIDE_STEP = 0.72
# A dive goes a little forward, to meet the ball early and to land clear of the post.
_FORWARD = 0.12
# Later than this before take-off, the legs can no longer change the dive.
LAST_CORRECTION = 0.07

LYING_TURN = (0.0, 88.0, 6.0)
LYING_BEND = (0.0, -16.0, 14.0)
_LYING_TUCK = (0.14, 0.26, -0.68, -0.02, -0.08, -0.84)
_CUSHION = 0.13
SLIDE_TIME = 0.24
_TIME_DOWN = 0.5


@dataclass
class Push:
    """What is settled once a dive has begun. Arrays are (n,)."""

    foot: Floats  # Where along the goal the driving foot stands.
    collapse: Bools  # The near leg is swept away, and the far one drives.


def lead_time(distance: Floats, height: Floats) -> Floats:
    """How long a dive takes to get the hands `distance` to the side and `height` up."""
    across = np.interp(distance, (0.8, 1.5, 2.2, 3.0, 3.6), (0.5, 0.56, 0.66, 0.84, 0.96))
    return across + np.interp(height, (0.1, 1.0, 2.3), (0.08, 0.0, 0.08))


def lying_height(build: Build) -> Floats:
    return np.maximum(build.hip + 0.075 * build.girth, 0.15 * build.girth)


def step_into_dive(move: Move, build: Build, target: Floats) -> Push:
    """Step out with the near foot, further for a further ball, while the far leg starts the body moving."""
    pelvis = move.value(PELVIS)
    step = clamp(target[:, 0] - pelvis[:, 0] - build.reach - 0.8, 0.1, _LONGEST_SIDE_STEP)
    spot = columns(pelvis[:, 0] + step, pelvis[:, 1] + 0.06 + _FORWARD * step)
    planted = 0.15 + 0.15 * step
    swing(move, NEAR, spot, -42.0, 0.0, planted)
    move.key(HEEL[NEAR], (planted, 0.0))
    put_down(move, FAR)
    move.key(HAND, (0.3, both(GUARD_HAND)))
    return Push(spot[:, 0], np.zeros(len(move), bool))


def sweep_into_collapse(move: Move) -> Push:
    """Take the near leg from under the body, which is the quickest way down to a ball beside the feet."""
    put_down(move, FAR)
    move.key(SPOT[NEAR, 2:], (0.1, 0.1))
    move.key(LOOSE[NEAR], (0.04, 0.0), (0.3, 1.0))
    move.key(TUCK[NEAR], (0.05, (0.1, 0.35, -0.68)), (0.4, (0.05, 0.34, -0.74)))
    move.key(CLEAR[NEAR], (0.05, 0.11))
    move.key(HAND, (0.25, both(GUARD_HAND)))
    return Push(move.value(SPOT[FAR])[:, 0], np.ones(len(move), bool))


def _meeting(build: Build, push: Push, target: Floats) -> tuple[Floats, Floats, Floats]:
    """The roll, and the pelvis's place and height, of a body that is stretched from its foot toward the ball."""
    roll = np.arctan2(np.maximum(target[:, 0] - push.foot, 0.5), target[:, 2] - 0.2) + np.radians(7)
    roll = clamp(roll, np.radians(25), np.radians(92))
    reach = 0.9 * build.reach
    height = clamp(target[:, 2] - reach * np.cos(roll), lying_height(build), 1.4)
    return np.degrees(roll), target[:, 0] - reach * np.sin(roll), height


def drive(move: Move, build: Build, push: Push, target: Floats, due: Floats) -> Floats:
    """Aim, or aim again, the rest of the push as well as the legs' strength allows. Returns the time to take-off.

    The push ends when the driving leg is straight. Its speeds are those of the parabola through the meeting place.
    """
    (x, y, z), (speed_x, _, speed_z) = move.value(PELVIS).T, move.rate(PELVIS).T
    roll, meet_x, meet_z = _meeting(build, push, target)
    straight = np.where(push.collapse, 0.9 * build.leg, 0.95 * build.leg + 0.3 * build.foot)
    foot_height = build.ankle + np.where(push.collapse, 0.0, 0.08)
    end_z = wanted_z = np.interp(meet_z, (0.2, 0.5, 0.85, 1.2), (0.46, 0.58, 0.76, 0.94))
    flight = np.full(len(move), 0.2)
    # Each of the take-off's height, place and time depends on the others; three rounds settle them.
    for _ in range(3):
        end_x = push.foot + np.sqrt(np.maximum(straight**2 - (end_z - foot_height) ** 2, 0.04))
        way = np.maximum(end_x - x, 0.02)
        strongest = np.sqrt(np.maximum(speed_x, 0.0) ** 2 + 1.7 * _SIDEWAYS_ACCELERATION[1] * way)
        slowest = np.sqrt(np.maximum(np.maximum(speed_x, 0.0) ** 2 + _SIDEWAYS_ACCELERATION[0] * way, 3.5 * way))
        end_speed_x = clamp((meet_x - end_x) / flight, slowest, np.minimum(strongest, _FASTEST))
        duration = clamp(_push_time(way, speed_x, end_speed_x), 0.04, 0.8)
        flight = clamp(due - duration, 0.14, 0.32)
        enough = np.sqrt(2 * GRAVITY * np.maximum(meet_z + _OVERSHOOT - end_z, 0.0))
        end_speed_z = clamp((meet_z - end_z) / flight + GRAVITY * flight / 2, -1.3, np.minimum(enough, _FASTEST_UPWARD))
        end_z, end_speed_z = within_strength(z, speed_z, wanted_z, end_speed_z, duration, *_UPWARD_ACCELERATION)
    end_x, end_speed_x = within_strength(x, speed_x, end_x, end_speed_x, duration, *_SIDEWAYS_ACCELERATION)
    move.key(
        PELVIS,
        (
            duration,
            columns(end_x, y + _FORWARD * (end_x - x), end_z),
            columns(end_speed_x, _FORWARD * end_speed_x, end_speed_z),
        ),
    )
    _tilt(move, roll, duration, due)
    return duration


def _push_time(way: Floats, speed: Floats, end_speed: Floats) -> Floats:
    """The time to cover `way`, changing speed at an even three quarters of full strength and then holding it."""
    gain = np.maximum(end_speed - speed, 0.0)
    gathering = (way + gain**2 / (1.5 * _SIDEWAYS_ACCELERATION[1])) / end_speed
    return np.where(gain > 0, gathering, 2 * way / np.maximum(speed + end_speed, 0.1))


def _tilt(move: Move, roll: Floats, duration: Floats, due: Floats) -> None:
    """Tip the trunk toward the ball and unfold it from the crouch."""
    end_roll, spin = within_strength(
        move.value(TURN)[:, 1], move.rate(TURN)[:, 1], 0.86 * roll, 0.9 * roll, duration, *_ROLL_ACCELERATION
    )
    move.key(TURN[1:2], (duration, columns(end_roll), columns(spin)))
    move.key(TURN[::2], (duration + 0.08, (0.0, 8.0)))
    move.key(BEND, (clamp(due, 0.2, duration + 0.2), (0.0, 10.0, 0.0)))


def leave_ground(move: Move, push: Push, take_off: Floats) -> None:
    """Time the feet: each rolls onto its toes as its leg straightens, and is then carried by the body."""
    far_off = np.where(push.collapse, take_off, 0.5 * take_off)
    move.key(HEEL[FAR], (0.4 * far_off, 0.0), (far_off, columns(np.where(push.collapse, 10.0, 32.0))))
    move.key(LOOSE[FAR], (far_off, 0.0), (far_off + 0.26, 1.0))
    move.key(SPOT[FAR, 2:], (0.03, move.value(SPOT[FAR, 2:])), (0.11, 0.0), (far_off, 0.0), (far_off + 0.1, 0.14))
    move.key(CLEAR[FAR], (0.05, 0.1))
    move.key(TUCK[FAR], (far_off, (-0.05, 0.0, -0.92)), (take_off + 0.1, (-0.02, 0.02, -0.66)))
    move.key(SPLAY[FAR], (far_off, 0.0), (take_off + 0.1, 0.7))


def roll_onto_toes(move: Move, take_off: Floats) -> None:
    """The near foot's part in a push, which follows the time of take-off as that is corrected."""
    move.key(HEEL[NEAR], (take_off - 0.13, move.value(HEEL[NEAR])), (take_off + 0.03, 48.0))


def out_of_both_hands(move: Move, build: Build, target: Floats, due: Floats) -> Bools:
    """Whether, from this take-off, only one arm at full stretch can get near the ball."""
    pelvis = move.value(PELVIS) + move.rate(PELVIS) * due[:, None]
    pelvis[:, 2] = np.maximum(pelvis[:, 2] - GRAVITY * due**2 / 2, lying_height(build))
    return length((target - pelvis)[:, ::2]) > 0.98 * build.reach


def fly(move: Move, build: Build, push: Push, target: Floats, due: Floats, one_hand: Bools) -> Floats:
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
    level = velocity[:, :2]
    touchdown = position[:, :2] + level * landing[:, None]
    move.key(GROUND, (landing, touchdown, level), (landing + SLIDE_TIME, touchdown + level * SLIDE_TIME / 2.4))

    met = clamp(due, 0.4 * landing, 0.7 * landing)
    roll = move.value(TURN)[:, 1]
    meeting_roll = clamp(_meeting(build, push, target)[0], roll + 0.3 * move.rate(TURN)[:, 1] * met, roll + 150 * met)
    move.key(TURN[1:2], (met, columns(np.minimum(meeting_roll, 84.0))), (lowest, 82.0), (lowest + 0.16, LYING_TURN[1]))
    move.key(TURN[::2], (lowest + 0.1, LYING_TURN[::2]))
    stretch = columns(0.0, np.where(one_hand, 4.0, 8.0), -4.0)
    move.key(
        BEND,
        (np.minimum(np.maximum(met, 0.12), 0.6 * lowest), stretch),
        (lowest, (0.0, -11.0, 0.0)),
        (lowest + 0.4, LYING_BEND),
    )
    _trail_legs(move, build, landing)
    far_hand = np.where(one_hand[:, None], left(TRAILING_HAND), left(STRETCHED_HAND))
    move.key(HAND[FAR], (0.2, far_hand), (landing + 0.25, left(GUARD_HAND)))
    move.key(HAND[NEAR], (0.2, STRETCHED_HAND), (landing + 0.05, STRETCHED_HAND), (landing + 0.45, BRACED_HAND))
    return landing + _TIME_DOWN


def _trail_legs(move: Move, build: Build, landing: Floats) -> None:
    """The driving leg stays long and the other knee leads; both kick up on landing, and drop once the slide is over."""
    turn = turn_matrix(move.value(TURN))
    hip = move.value(PELVIS) + turn[:, :, 0] * build.hip[:, None]
    ankle = move.value(SPOT[NEAR]) + columns(0.08, 0.0, build.ankle + 0.1)
    pushed = limit_length(unrotate(turn, ankle - hip) / build.leg[:, None], 0.98)
    loose = move.value(LOOSE[NEAR])
    carried = np.where(loose > 0, move.value(TUCK[NEAR]), pushed)
    still = landing + SLIDE_TIME
    long = np.array([0.03, -0.06, -1.04]) * clamp(length(carried) / 0.94, 0.8, 1.0)[:, None]
    move.key(
        TUCK[NEAR],
        (0.01, carried),
        (np.maximum(0.7 * landing, 0.15), long),
        (landing + 0.14, (-0.12, 0.0, -0.92)),
        (still + 0.16, _LYING_TUCK[3:]),
    )
    move.key(
        TUCK[FAR],
        (np.maximum(0.5 * landing, 0.15), (-0.1, -0.04, -0.64)),
        (landing + 0.16, (-0.46, 0.06, -0.74)),
        (still + 0.24, _LYING_TUCK[:3]),
    )
    move.key(SPLAY[FAR], (np.maximum(0.5 * landing, 0.15), 0.8), (landing + 0.1, 0.5), (still + 0.24, -0.2))
    move.key(LOOSE[NEAR], (0.12, 1.0))
    move.key(LOOSE[FAR], (0.03 + 0.2 * (1 - move.value(LOOSE[FAR])[:, 0]), 1.0))
    move.key(SPOT[:, 2], (0.07, 0.14))
    move.key(FOOT_YAW, (0.1, move.value(FOOT_YAW.ravel())))
    move.key(CLEAR, (0.02, 0.08), (still - 0.04, 0.08), (still + 0.12, 0.0))
