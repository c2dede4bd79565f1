"""A dive from take-off on: the flight, what the limbs can still do, and the landing on the side. See `push`."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import GRAVITY, arctan2, clamp, length, limit_length, turn_matrix, unrotate
from ..body.build import Build
from ..body.controls import FAR, FOOT_LOCAL, FOOT_TARGET, FOOT_UNPLANTED, FOOT_YAW, NEAR, PELVIS, TURN, Move
from ..poses import dive
from ..poses.key_pose import play
from .push import Push, arch, lying_height, meeting, pelvis_roll

FALLS_FROM_HEIGHT = 1.1  # After a higher ball, the lower arm breaks the fall.
_TOP_HAND_HEIGHT = 1.6
_TWO_HANDED_REACH_SHARE = 0.98
_TOP_HAND_DEGREES = 12.0  # Above the line of the body.
_MEETING_SHARE_RANGE = (0.4, 0.7)  # Of the flight.
_LEAST_KEPT_SPIN_SHARE = 0.3
_FASTEST_ROLL_DEGREES = 150.0

_CUSHION_DEPTH = 0.13
_LONGEST_CUSHIONING = 0.12
_LEAST_FALL = 0.01
_GRASS_BRAKING = 10.5
_SHORTEST_SLIDE_TIME = 0.16

# From its print to the ankle of a foot that is pushing off its toes.
_TIPTOE_OUT = 0.08
_TIPTOE_UP = 0.1
_LONGEST_LEG_SHARE = 0.98
_LEG_SPREAD_RANGE = np.radians([-15.0, 50.0])
_FORESEEN_TURN_TIME = 0.15


def spare_hands(move: Move, build: Build, push: Push, target: Floats, due: Floats) -> Bools:
    """(n, 2) The hand to leave out where, from this take-off, only one arm at full stretch can get near the ball.

    A ball that is high, or above the line of the body, is for the upper hand, which arches over the head.
    """
    pelvis = move.value(PELVIS) + move.rate(PELVIS) * due[:, None]
    pelvis[:, 2] = np.maximum(pelvis[:, 2] - GRAVITY * due**2 / 2, lying_height(build))
    across, _, up = (target - pelvis).T
    above = np.degrees(arctan2(across, up)) < meeting(build, push, target)[0] - _TOP_HAND_DEGREES
    above |= target[:, 2] > _TOP_HAND_HEIGHT
    return (np.hypot(across, up) > _TWO_HANDED_REACH_SHARE * build.reach)[:, None] & np.column_stack([~above, above])


def fly(move: Move, build: Build, push: Push, target: Floats, due: Floats, spare: Bools, hurried: Bools) -> Floats:
    """From take-off to lying on the side. Returns the time until it can start to get up."""
    position, velocity, lying = move.value(PELVIS), move.rate(PELVIS), lying_height(build)
    touching = np.minimum(lying + _CUSHION_DEPTH, position[:, 2] - _LEAST_FALL)
    fall = np.sqrt(velocity[:, 2] ** 2 + 2 * GRAVITY * (position[:, 2] - touching))
    landing, level = (velocity[:, 2] + fall) / GRAVITY, velocity[:, :2]
    sliding = np.maximum(length(level) / _GRASS_BRAKING, _SHORTEST_SLIDE_TIME)
    at = dive.Flight(
        met=clamp(due, *np.outer(_MEETING_SHARE_RANGE, landing)),
        landing=landing,
        lowest=landing + np.minimum(2 * _CUSHION_DEPTH / fall, _LONGEST_CUSHIONING),
        still=landing + sliding,
        down=landing + np.where(hurried, dive.HURRIED_TIME_DOWN, dive.TIME_DOWN),
    )
    touchdown = position[:, :2] + level * landing[:, None]
    play(move, dive.bounce(at, touching, fall, lying))
    play(move, dive.slide_and_roll(at, touchdown, level, touchdown + level * sliding[:, None] / 2, fall, hurried))

    line, roll, spin = meeting(build, push, target)[0], move.value(TURN)[:, 1], move.rate(TURN)[:, 1]
    roll = clamp(
        pelvis_roll(line), roll + _LEAST_KEPT_SPIN_SHARE * spin * at.met, roll + _FASTEST_ROLL_DEGREES * at.met
    )
    play(move, dive.trunk_in_flight(at, roll, arch(line), spare[:, NEAR]))
    play(move, dive.arms_in_flight(at, spare, target[:, 2] > FALLS_FROM_HEIGHT))
    play(move, dive.near_leg_trailing(at, _driving_ankle(move, build), move.value(FOOT_UNPLANTED[NEAR])))
    play(move, dive.far_knee_leading(at, move.value(FOOT_UNPLANTED[FAR]), push.collapse))
    play(move, dive.feet_clear(at, move.value(FOOT_YAW.ravel())))
    return at.down


def _driving_ankle(move: Move, build: Build) -> Floats:
    """(n, 3) Where the near ankle is now, as FOOT_LOCAL has it."""
    turn = turn_matrix(move.value(TURN))
    hip = move.value(PELVIS) + turn[:, :, 0] * build.hip[:, None]
    ankle = move.value(FOOT_TARGET[NEAR]) + columns(_TIPTOE_OUT, 0.0, build.ankle + _TIPTOE_UP)
    pushing = limit_length(unrotate(turn, ankle - hip) / build.leg[:, None], _LONGEST_LEG_SHARE)
    return np.where(move.value(FOOT_UNPLANTED[NEAR]) > 0, move.value(FOOT_LOCAL[NEAR]), pushing)


def leave_a_leg(move: Move, build: Build, target: Floats, due: Floats, lying: Floats) -> None:
    """Stick the upper leg out at a ball that the body has passed, and drop it by the time `lying`."""
    turn = turn_matrix(move.value(TURN) + move.rate(TURN) * np.minimum(due, _FORESEEN_TURN_TIME)[:, None])
    hip = move.value(PELVIS) + move.rate(PELVIS) * due[:, None] - turn[:, :, 0] * build.hip[:, None]
    way = unrotate(turn, (target - hip) * [1.0, 0.0, 1.0])
    spread = clamp(arctan2(-way[:, 0], -way[:, 2]), *_LEG_SPREAD_RANGE)
    play(move, dive.leg_left_out(due, lying, move.value(FOOT_LOCAL[FAR]), spread))
