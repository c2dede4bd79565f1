"""A dive until take-off: the step, and the push from a planted leg.

A `target` (n, 3) is where the ball is to be met, and `due` (n,) in how long. All is written for a dive to the right.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import GRAVITY, arctan2, clamp
from ..body.build import Build
from ..body.controls import (
    BEND,
    FAR,
    FOOT_CLEARANCE,
    FOOT_LOCAL,
    FOOT_TARGET,
    FOOT_UNPLANTED,
    HAND,
    HEEL,
    NEAR,
    PELVIS,
    SPLAY,
    TURN,
    Move,
)
from ..body.curves import within_strength
from ..poses.hands import STRETCHED_HAND, SWINGING_HANDS
from ..poses.key_pose import both
from .keyed_feet import put_down, swing

# The most at take-off, sideways and up, that keepers were measured at (Monteiro et al. 2022).
_FASTEST, _FASTEST_UPWARD = 3.35, 1.8
_HIGHEST_PELVIS = 1.05
# How far the pelvis may rise past the height that the ball needs.
_OVERSHOOT = 0.06
_SIDEWAYS_ACCELERATION = (-7.0, 11.0)
_STEADY_ACCELERATION = 8.0
_UPWARD_ACCELERATION = (-GRAVITY, 16.0)
_ROLL_ACCELERATION = (-1500.0, 1500.0)
_LONGEST_SIDE_STEP = 0.72
# A dive goes a little forward, to meet the ball early and to land clear of the post.
_FORWARD = 0.12
# Later than this before take-off, the legs can no longer change the dive.
LAST_CORRECTION = 0.07
# The longest push, and how much a correction may put off its end.
LONGEST_PUSH, MOST_DELAY = 0.7, 0.012
# Where an ankle is, as FOOT_LOCAL has it: the near one in a collapse, and the far one in a dive.
_SWEPT, _SWEPT_OUT = (0.1, 0.35, -0.68), (0.05, 0.34, -0.74)
_PUSHED_OFF, _KNEE_UP = (-0.05, 0.0, -0.92), (-0.02, 0.02, -0.66)
# By the roll of the line to the ball: how far the spine arches over toward it. A high ball takes the most.
_ARCH_ROLLS, _ARCHES = (60.0, 85.0), (26.5, 9.0)
# How far from the pelvis a collapse takes the ball, as a share of its reach: before the chest, and not overhead.
_STRETCHED, _GATHERED = 0.9, 0.62


@dataclass
class Push:
    """What is settled once a dive has begun. Arrays are (n,)."""

    foot: Floats  # How far to the side the driving foot stands.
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
    return Push(spot[:, 0], np.zeros(len(move), bool))


def sweep_into_collapse(move: Move) -> Push:
    """Take the near leg from under the body, which is the quickest way down to a ball beside the feet."""
    put_down(move, FAR)
    move.key(FOOT_TARGET[NEAR, 2:], (0.1, 0.1))
    move.key(FOOT_UNPLANTED[NEAR], (0.04, 0.0), (0.3, 1.0))
    move.key(FOOT_LOCAL[NEAR], (0.05, _SWEPT), (0.4, _SWEPT_OUT))
    move.key(FOOT_CLEARANCE[NEAR], (0.05, 0.11))
    return Push(move.value(FOOT_TARGET[FAR])[:, 0], np.ones(len(move), bool))


def meeting(build: Build, push: Push, target: Floats) -> tuple[Floats, Floats, Floats]:
    """The roll, and the pelvis's place and height, of a body that is stretched from its foot toward the ball."""
    roll = arctan2(np.maximum(target[:, 0] - push.foot, 0.5), target[:, 2] - 0.2) + np.radians(7)
    reach = np.where(push.collapse, _GATHERED, _STRETCHED) * build.reach
    # The legs can raise the pelvis only so far, and for a higher ball the body stays more upright.
    upright = np.arccos(clamp((target[:, 2] - _HIGHEST_PELVIS) / (reach + build.shoulder / 2), -1.0, 1.0))
    roll = clamp(np.minimum(roll, upright), np.radians(25), np.radians(92))
    height = clamp(target[:, 2] - reach * np.cos(roll), lying_height(build), 1.4)
    return np.degrees(roll), target[:, 0] - reach * np.sin(roll), height


def arch(roll: Floats) -> Floats:
    return np.interp(roll, _ARCH_ROLLS, _ARCHES)


def pelvis_roll(roll: Floats) -> Floats:
    """What leaves the arched body along the same line."""
    return roll - 0.6 * (arch(roll) - _ARCHES[1])


def is_behind(move: Move, target: Floats) -> Bools:
    """Whether the body has gone too far for the hands to come back to the ball."""
    return target[:, 0] < move.value(PELVIS)[:, 0] + 0.1 * move.rate(PELVIS)[:, 0] - 0.1


def way_down(push: Push) -> Floats:
    """(n, 3) What a keeper that has gone the wrong way dives for in place of the ball: the ground beside it."""
    return columns(push.foot + 1.6, 0.0, 0.25)


def drive(move: Move, build: Build, push: Push, target: Floats, due: Floats, longest: Floats) -> Floats:
    """Aim, or aim again, the rest of the push as well as the legs' strength allows. Returns the time to take-off.

    The push ends when the driving leg is straight, or after `longest` (n,), or sooner if the body would overshoot.
    Its speeds are those of the parabola through the meeting place.
    """
    (x, y, z), (speed_x, _, speed_z) = move.value(PELVIS).T, move.rate(PELVIS).T
    roll, meet_x, meet_z = meeting(build, push, target)
    straight = np.where(push.collapse, 0.9 * build.leg, 0.95 * build.leg + 0.3 * build.foot)
    # A low dive lets go of the ground with the knee still bent, to get down in time.
    straight *= np.interp(meet_z, (0.2, 0.6), (0.86, 1.0))
    foot_height = build.ankle + np.where(push.collapse, 0.0, 0.08)
    end_z = wanted_z = np.interp(meet_z, (0.2, 0.5, 0.85, 1.2), (0.42, 0.56, 0.76, 0.94))
    timely = _timely_speed(meet_x - x, speed_x, np.maximum(due, 0.05))
    # Each of the take-off's height, place and time depends on the others; three rounds settle them.
    for _ in range(3):
        end_x = push.foot + np.sqrt(np.maximum(straight**2 - (end_z - foot_height) ** 2, 0.04))
        way = np.maximum(end_x - x, 0.02)
        strongest = np.sqrt(np.maximum(speed_x, 0.0) ** 2 + 1.7 * _SIDEWAYS_ACCELERATION[1] * way)
        slowest = np.maximum(0.85 * speed_x, np.sqrt(4.5 * way))
        end_speed_x = clamp(timely, slowest, np.minimum(strongest, _FASTEST))
        whole = _push_time(way, speed_x, end_speed_x)
        needed = np.where(meet_x < end_x - 0.2, np.maximum(due - 0.2, 0.6 * whole), whole)
        duration = np.maximum(np.minimum(np.minimum(whole, needed), longest), 0.04)
        end_x = np.where(duration < whole, np.minimum(x + duration * (speed_x + end_speed_x) / 2, end_x), end_x)
        flight = clamp(due - duration, 0.14, 0.32)
        enough = np.sqrt(2 * GRAVITY * np.maximum(meet_z + _OVERSHOOT - end_z, 0.0))
        end_speed_z = clamp((meet_z - end_z) / flight + GRAVITY * flight / 2, -1.8, np.minimum(enough, _FASTEST_UPWARD))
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


def _timely_speed(way: Floats, speed: Floats, due: Floats) -> Floats:
    """The speed to reach and then hold in order to cover `way` in the time `due`; the fastest if none will."""
    spare = due**2 - 2 * (way - speed * due) / _STEADY_ACCELERATION
    return np.where(spare > 0, speed + _STEADY_ACCELERATION * (due - np.sqrt(np.abs(spare))), _FASTEST)


def _push_time(way: Floats, speed: Floats, end_speed: Floats) -> Floats:
    """The time to cover `way`, changing speed steadily and then holding it."""
    gain = np.maximum(end_speed - speed, 0.0)
    gathering = (way + gain**2 / (2 * _STEADY_ACCELERATION)) / end_speed
    return np.where(gain > 0, gathering, 2 * way / np.maximum(speed + end_speed, 0.1))


def _tilt(move: Move, roll: Floats, duration: Floats, due: Floats) -> None:
    """Tip the trunk toward the ball and unfold it from the crouch."""
    end_roll, spin = within_strength(
        move.value(TURN)[:, 1],
        move.rate(TURN)[:, 1],
        0.86 * pelvis_roll(roll),
        0.9 * roll,
        duration,
        *_ROLL_ACCELERATION,
    )
    move.key(TURN[1:2], (duration, columns(end_roll), columns(spin)))
    move.key(TURN[::2], (duration + 0.08, (0.0, 8.0)))
    move.key(BEND, (clamp(due, 0.2, duration + 0.2), columns(0.0, arch(roll), 0.0)))


def leave_ground(move: Move, push: Push, take_off: Floats) -> None:
    """Time the limbs: the arms swing up, and each foot rolls onto its toes and is then carried by the body."""
    move.key(HAND, (np.maximum(0.55 * take_off, 0.2), SWINGING_HANDS), (take_off + 0.1, both(STRETCHED_HAND)))
    far_off = np.where(push.collapse, take_off, 0.5 * take_off)
    move.key(HEEL[FAR], (0.4 * far_off, 0.0), (far_off, columns(np.where(push.collapse, 10.0, 30.0))))
    move.key(FOOT_UNPLANTED[FAR], (far_off + 0.025, 0.0), (far_off + 0.28, 1.0))
    move.key(
        FOOT_TARGET[FAR, 2:],
        (0.03, move.value(FOOT_TARGET[FAR, 2:])),
        (0.11, 0.0),
        (far_off, 0.0),
        (far_off + 0.08, 0.08),
    )
    move.key(FOOT_CLEARANCE[FAR], (0.05, 0.1))
    move.key(FOOT_LOCAL[FAR], (far_off, _PUSHED_OFF), (take_off + 0.1, _KNEE_UP))
    move.key(SPLAY[FAR], (far_off, 0.0), (take_off + 0.1, 0.7))


def roll_onto_toes(move: Move, take_off: Floats) -> None:
    """The near foot's part in a push, which follows the time of take-off as that is corrected."""
    move.key(HEEL[NEAR], (take_off - 0.13, move.value(HEEL[NEAR])), (take_off + 0.03, 38.0))
