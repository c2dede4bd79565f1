"""A dive until take-off: the step, and the push from a planted leg.

A `target` (n, 3) is where the ball is to be met, and `due` (n,) in how long. All is written for a dive to the right,
in the body's own units. Its poses are in `poses.dive`.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import GRAVITY, arctan2, clamp
from ...basics.table import Table
from ..body.build import Build
from ..body.controls import FAR, FOOT_TARGET, HEEL, NEAR, PELVIS, TURN, Move
from ..body.curves import within_strength
from ..poses import dive
from ..poses.key_pose import play
from .keyed_feet import put_down, swing

LAST_CORRECTION = 0.07  # Before take-off. After that the legs can no longer change the dive.
LONGEST_PUSH = 0.7
MOST_DELAY = 0.012  # By which a correction may put off the take-off.

# How long a dive takes.
_TIME_BY_DISTANCE = Table({0.8: 0.5, 1.5: 0.56, 2.2: 0.66, 3.0: 0.84, 3.6: 0.96})
_EXTRA_TIME_BY_HEIGHT = Table({0.1: 0.08, 1.0: 0.0, 2.3: 0.08})
_TIME_SAVED_PER_SPEED = 0.045

# A keeper's strength. The speeds are the most that were measured at take-off (Monteiro et al. 2022).
_FASTEST_SIDEWAYS = 3.35
_FASTEST_UPWARD = 1.8
_FASTEST_DOWNWARD = 1.8
_STEADY_ACCELERATION = 8.0
_SIDEWAYS_ACCELERATION_RANGE = (-7.0, 11.0)
_UPWARD_ACCELERATION_RANGE = (-GRAVITY, 16.0)
_ROLL_ACCELERATION_RANGE = (-1500.0, 1500.0)
_MEAN_STRENGTH_SHARE = 0.85  # Over a whole push.
_LEAST_ACCELERATION = 2.25
_LEAST_KEPT_SPEED_SHARE = 0.85

# The step out.
_REACHED_WITHOUT_A_STEP = 0.8  # Beyond the reach of the arms.
_STEP_LENGTH_RANGE = (0.1, 0.72)
_MOST_DRAWN_IN = 0.24  # A foot that is already further out, in a stride, is not snatched back.
_FORWARD_SHARE = 0.12  # Of the way sideways: it meets the ball early, and lands clear of the post.

# The line of the body, from the driving foot to the ball.
_LINE_FOOT_HEIGHT = 0.2
_LINE_LEAST_WIDTH = 0.5
_LEAST_LINE_ACROSS = 0.5  # From the pelvis: a body that is tipped over cannot reach straight up.
_LINE_EXTRA_ROLL = np.radians(7)
_LINE_ROLL_RANGE = (np.radians(25), np.radians(92))
_HIGHEST_PUSHED_PELVIS = 1.05
_HIGHEST_MEETING_PELVIS = 1.4
_STRETCHED_REACH_SHARE = 0.9
_COLLAPSED_REACH_SHARE = 0.62  # A collapse takes the ball before the chest, and not overhead.
_ARCH_LEVER = 0.6  # How much of the spine's arch shows in that line.
_LYING_FLESH = 0.075  # Under the hip joint, for an adult's girth.
_LEAST_LYING_HEIGHT = 0.15

# The take-off.
_DRIVING_LEG_SHARE = 0.95
_DRIVING_FOOT_SHARE = 0.3
_COLLAPSING_LEG_SHARE = 0.9
_DRIVING_HEEL_RISE = 0.08
_LEAST_PAST_FOOT = 0.2
_SHORTEST_WAY = 0.02
_SHORTEST_PUSH = 0.04
_SOONEST_BALL = 0.05
_SLOWEST_MEAN_SPEED = 0.05
_FLIGHT_TO_BALL_RANGE = (0.14, 0.32)
_RISE_PAST_BALL = 0.06
_TAKE_OFF_ROLL_SHARE = 0.86
_SPIN_PER_ROLL = 0.9
_SHORTEST_FAR_DRIVE = 0.16
_LONGEST_FAR_DRIVE_SHARE = 0.76  # Of the push.
_ROUNDS = 3  # Each of the take-off's height, place and time depends on the others.

# A push that would carry it too far past the ball is cut short.
_OVERSHOOT = 0.2
_CUT_SHORT_LEAD = 0.2  # Before the ball comes.
_CUT_SHORT_LEAST_SHARE = 0.6

# A keeper that has gone the wrong way.
_COASTING_TIME = 0.1
_HANDS_COME_BACK = 0.1
_WAY_DOWN_DISTANCE = 1.6  # From the driving foot.
_WAY_DOWN_HEIGHT = 0.25


@dataclass
class Push:
    """What is settled once a dive has begun. Arrays are (n,)."""

    foot: Floats  # How far to the side the driving foot stands.
    collapse: Bools  # The near leg is swept away, and the far one drives.


def lead_time(distance: Floats, height: Floats, speed: Floats | float = 0.0) -> Floats:
    """How long a dive takes to get the hands `distance` to the side and `height` up, from a `speed` that way."""
    return _TIME_BY_DISTANCE(distance) + _EXTRA_TIME_BY_HEIGHT(height) - _TIME_SAVED_PER_SPEED * speed


def lying_height(build: Build) -> Floats:
    return np.maximum(build.hip + _LYING_FLESH * build.girth, _LEAST_LYING_HEIGHT * build.girth)


def step_into_dive(move: Move, build: Build, target: Floats) -> Push:
    """Step out with the near foot, further for a further ball, while the far leg starts the body moving."""
    pelvis = move.value(PELVIS)
    step = clamp(target[:, 0] - pelvis[:, 0] - build.reach - _REACHED_WITHOUT_A_STEP, *_STEP_LENGTH_RANGE)
    step = np.maximum(step, move.value(FOOT_TARGET[NEAR])[:, 0] - pelvis[:, 0] - _MOST_DRAWN_IN)
    spot = columns(pelvis[:, 0] + step, pelvis[:, 1] + dive.STEP_AHEAD + _FORWARD_SHARE * step)
    planted = dive.STEP_TIME + dive.STEP_TIME_PER_LENGTH * step
    swing(move, NEAR, spot, dive.STEP_TOE_YAW, 0.0, planted)
    move.key(HEEL[NEAR], (planted, 0.0))
    put_down(move, FAR)
    return Push(spot[:, 0], np.zeros(len(move), bool))


def sweep_into_collapse(move: Move) -> Push:
    """Take the near leg from under the body, which is the quickest way down to a ball beside the feet."""
    put_down(move, FAR)
    play(move, dive.COLLAPSE)
    return Push(move.value(FOOT_TARGET[FAR])[:, 0], np.ones(len(move), bool))


def meeting(build: Build, push: Push, target: Floats) -> tuple[Floats, Floats, Floats]:
    """The roll, and the pelvis's place and height, of a body that is stretched from its foot toward the ball."""
    width = np.maximum(target[:, 0] - push.foot, _LINE_LEAST_WIDTH)
    roll = arctan2(width, target[:, 2] - _LINE_FOOT_HEIGHT) + _LINE_EXTRA_ROLL
    reach = np.where(push.collapse, _COLLAPSED_REACH_SHARE, _STRETCHED_REACH_SHARE) * build.reach
    # The legs can raise the pelvis only so far, and for a higher ball the body stays more upright.
    upright = np.arccos(clamp((target[:, 2] - _HIGHEST_PUSHED_PELVIS) / (reach + build.shoulder / 2), -1.0, 1.0))
    roll = clamp(np.minimum(roll, upright), *_LINE_ROLL_RANGE)
    height = clamp(target[:, 2] - reach * np.cos(roll), lying_height(build), _HIGHEST_MEETING_PELVIS)
    return np.degrees(roll), target[:, 0] - reach * np.sin(roll), height


def arch(roll: Floats) -> Floats:
    return dive.ARCH(roll)


def pelvis_roll(roll: Floats) -> Floats:
    """What leaves the arched body along the same line."""
    return roll - _ARCH_LEVER * (arch(roll) - dive.LEAST_ARCH)


def is_behind(move: Move, target: Floats) -> Bools:
    """Whether the body has gone too far for the hands to come back to the ball."""
    return target[:, 0] < move.value(PELVIS)[:, 0] + _COASTING_TIME * move.rate(PELVIS)[:, 0] - _HANDS_COME_BACK


def way_down(push: Push) -> Floats:
    """(n, 3) What a keeper that has gone the wrong way dives for in place of the ball: the ground beside it."""
    return columns(push.foot + _WAY_DOWN_DISTANCE, 0.0, _WAY_DOWN_HEIGHT)


def drive(move: Move, build: Build, push: Push, target: Floats, due: Floats, longest: Floats) -> Floats:
    """Aim, or aim again, the rest of the push as well as the legs' strength allows. Returns the time to take-off.

    The push ends when the driving leg is straight, or after `longest` (n,), or sooner if the body would overshoot.
    Its speeds are those of the parabola through the meeting place.
    """
    (x, y, z), (speed_x, _, speed_z) = move.value(PELVIS).T, move.rate(PELVIS).T
    roll, meet_x, meet_z = meeting(build, push, target)
    driving = _DRIVING_LEG_SHARE * build.leg + _DRIVING_FOOT_SHARE * build.foot
    straight = np.where(push.collapse, _COLLAPSING_LEG_SHARE * build.leg, driving) * dive.LEG_EXTENSION(meet_z)
    foot_height = build.ankle + np.where(push.collapse, 0.0, _DRIVING_HEEL_RISE)
    end_z = wanted_z = dive.TAKE_OFF_HEIGHT(meet_z)
    for _ in range(_ROUNDS):
        timely = _timely_speed(meet_x - x, speed_x, np.maximum(due, _SOONEST_BALL))
        end_x = push.foot + np.sqrt(np.maximum(straight**2 - (end_z - foot_height) ** 2, _LEAST_PAST_FOOT**2))
        way = np.maximum(end_x - x, _SHORTEST_WAY)
        end_speed_x = clamp(timely, *_possible_speeds(way, speed_x))
        whole = _push_time(way, speed_x, end_speed_x)
        cut_short = np.maximum(due - _CUT_SHORT_LEAD, _CUT_SHORT_LEAST_SHARE * whole)
        needed = np.where(meet_x < end_x - _OVERSHOOT, cut_short, whole)
        duration = np.maximum(np.minimum(np.minimum(whole, needed), longest), _SHORTEST_PUSH)
        end_x = np.where(duration < whole, np.minimum(x + duration * (speed_x + end_speed_x) / 2, end_x), end_x)
        end_speed_z = _upward_speed(meet_z - end_z, due - duration)
        end_z, end_speed_z = within_strength(z, speed_z, wanted_z, end_speed_z, duration, *_UPWARD_ACCELERATION_RANGE)
        flight = np.maximum(due - duration, 0.0)
        meet_x = np.maximum(meet_x, _place_under(build, target, end_z + flight * (end_speed_z - GRAVITY * flight / 2)))
    end_x, end_speed_x = within_strength(x, speed_x, end_x, end_speed_x, duration, *_SIDEWAYS_ACCELERATION_RANGE)
    place = columns(end_x, y + _FORWARD_SHARE * (end_x - x), end_z)
    move.key(PELVIS, (duration, place, columns(end_speed_x, _FORWARD_SHARE * end_speed_x, end_speed_z)))
    _tilt(move, roll, duration, due)
    return duration


def _place_under(build: Build, target: Floats, height: Floats) -> Floats:
    """How far a pelvis at that `height` must go to reach the ball. A hurried push rises less, so it must go further."""
    rise = np.maximum(target[:, 2] - np.maximum(height, lying_height(build)), 0.0)
    across = np.sqrt(np.maximum((_STRETCHED_REACH_SHARE * build.reach) ** 2 - rise**2, _LEAST_LINE_ACROSS**2))
    return target[:, 0] - across


def _possible_speeds(way: Floats, speed: Floats) -> tuple[Floats, Floats]:
    """The least and the most with which a push over `way` can end."""
    strongest = np.maximum(speed, 0.0) ** 2 + 2 * _MEAN_STRENGTH_SHARE * _SIDEWAYS_ACCELERATION_RANGE[1] * way
    slowest = np.maximum(_LEAST_KEPT_SPEED_SHARE * speed, np.sqrt(2 * _LEAST_ACCELERATION * way))
    return slowest, np.minimum(np.sqrt(strongest), _FASTEST_SIDEWAYS)


def _upward_speed(rise: Floats, time: Floats) -> Floats:
    """Of the parabola that has that `rise` after that `time`, and goes little higher."""
    flight = clamp(time, *_FLIGHT_TO_BALL_RANGE)
    enough = np.sqrt(2 * GRAVITY * np.maximum(rise + _RISE_PAST_BALL, 0.0))
    return clamp(rise / flight + GRAVITY * flight / 2, -_FASTEST_DOWNWARD, np.minimum(enough, _FASTEST_UPWARD))


def _timely_speed(way: Floats, speed: Floats, due: Floats) -> Floats:
    """The speed to reach and then hold in order to cover `way` in the time `due`; the fastest if none will."""
    spare = due**2 - 2 * (way - speed * due) / _STEADY_ACCELERATION
    return np.where(spare > 0, speed + _STEADY_ACCELERATION * (due - np.sqrt(np.abs(spare))), _FASTEST_SIDEWAYS)


def _push_time(way: Floats, speed: Floats, end_speed: Floats) -> Floats:
    """The time to cover `way`, changing speed steadily and then holding it."""
    gain = np.maximum(end_speed - speed, 0.0)
    gathering = (way + gain**2 / (2 * _STEADY_ACCELERATION)) / end_speed
    return np.where(gain > 0, gathering, way / np.maximum((speed + end_speed) / 2, _SLOWEST_MEAN_SPEED))


def _tilt(move: Move, roll: Floats, duration: Floats, due: Floats) -> None:
    """Tip the trunk toward the ball and unfold it from the crouch."""
    wanted = _TAKE_OFF_ROLL_SHARE * pelvis_roll(roll), _SPIN_PER_ROLL * roll
    now = move.value(TURN)[:, 1], move.rate(TURN)[:, 1]
    end_roll, spin = within_strength(*now, *wanted, duration, *_ROLL_ACCELERATION_RANGE)
    play(move, dive.tilt(duration, due, end_roll, spin, arch(roll)))


def _far_leg_time(move: Move, build: Build, take_off: Floats) -> Floats:
    """For how long the far leg drives the body: until it is straight, or must leave in order to lead in the flight."""
    (x, _, z), speed = move.value(PELVIS).T, np.maximum(move.rate(PELVIS)[:, 0], 0.0)
    straight = _DRIVING_LEG_SHARE * build.leg + _DRIVING_FOOT_SHARE * build.foot
    across = np.sqrt(np.maximum(straight**2 - (z - build.ankle - _DRIVING_HEEL_RISE) ** 2, _LEAST_PAST_FOOT**2))
    way = np.maximum(move.value(FOOT_TARGET[FAR])[:, 0] + across - x, _SHORTEST_WAY)
    time = (np.sqrt(speed**2 + 2 * _STEADY_ACCELERATION * way) - speed) / _STEADY_ACCELERATION
    return np.minimum(np.maximum(time, _SHORTEST_FAR_DRIVE), _LONGEST_FAR_DRIVE_SHARE * take_off)


def leave_ground(move: Move, build: Build, push: Push, take_off: Floats) -> None:
    """Time the arms and the far leg."""
    off = np.where(push.collapse, take_off, _far_leg_time(move, build, take_off))
    play(move, dive.arm_swing(take_off))
    play(move, dive.far_leg_push(off, take_off, push.collapse, move.value(FOOT_TARGET[FAR, 2:])))


def roll_onto_toes(move: Move, take_off: Floats) -> None:
    """The near foot's part in a push, which follows the time of take-off as that is corrected."""
    play(move, dive.near_heel_rise(take_off, move.value(HEEL[NEAR])))
