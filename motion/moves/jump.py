"""Keyed moves that end on the feet: a hop, a jump and a foot block. `target` is as in `push`."""

import numpy as np

from ...basics.arrays import Floats, columns
from ...basics.geometry import GRAVITY, clamp, limit_length
from ..body.build import Build
from ..body.controls import BEND, FAR, FOOT_TARGET, FOOT_YAW, GROUND, HAND, HEEL, HEIGHT, NEAR, PELVIS, TURN, Move
from ..poses.hands import LOW_HAND, READY_HAND, SPREAD_HAND, TRAILING_HAND
from ..poses.key_pose import Angles, KeyPose, both, play
from ..poses.stances import READY, READY_HEIGHT
from .keyed_feet import put_down, swing

_UPRIGHT_HEIGHT = 0.88
_HIGHEST_JUMP = 0.5
# How long it pushes off: at ease, and when it is late.
_JUMP_PUSH, _QUICKEST_PUSH = 0.26, 0.19
# From over its feet, to the side and ahead: the least and most at which it need not travel for a ball.
_EASILY_REACHED, _FASTEST_DRIFT, _STOPPING = (np.array([-0.3, 0.0]), np.array([0.3, 0.5])), 2.4, 0.048
_LANDED_TURN = Angles(pitch=24.0)
# From the start of a hop to its landing, and how much of that it is in the air.
HOP_TIME, _HOP_FLIGHT = 0.4, 0.2
_BLOCKING = KeyPose(
    0.28,
    turn=Angles(yaw=-12.0, roll=-6.0, pitch=20.0),
    bend=Angles(yaw=4.0, roll=14.0, pitch=10.0),
    near_hand=SPREAD_HAND,
    far_hand=TRAILING_HAND,
)


def standing_reach(build: Build) -> Floats:
    """The highest ball that is taken without leaving the ground."""
    return _UPRIGHT_HEIGHT + 0.95 * build.reach


def jump_height(build: Build, height: Floats) -> Floats:
    return clamp(height - standing_reach(build), 0.06, _HIGHEST_JUMP)


def jump_lead(build: Build, height: Floats) -> Floats:
    """From the start of a jump to its top."""
    return _JUMP_PUSH + np.sqrt(2 * jump_height(build, height) / GRAVITY)


def jump(move: Move, build: Build, target: Floats, due: Floats) -> Floats:
    """Spring from both feet to a ball overhead. Returns the time until it has landed."""
    rise = jump_height(build, target[:, 2])
    speed = np.sqrt(2 * GRAVITY * rise)
    push = clamp(due - speed / GRAVITY, _QUICKEST_PUSH, _JUMP_PUSH)
    landing = push + 2 * speed / GRAVITY
    top = _UPRIGHT_HEIGHT + 0.09
    for foot in (FAR, NEAR):
        put_down(move, foot)
    move.key(
        HEIGHT,
        (0.35 * push, READY_HEIGHT - 0.03),
        (push, top, columns(speed)),
        (landing, top, columns(-speed)),
        (landing + 0.2, columns(READY_HEIGHT - 0.2 * rise)),
    )
    move.key(
        FOOT_TARGET[:, 2],
        (0.1, 0.0),
        (push - 0.01, 0.0),
        (push + 0.04, columns(0.04 * speed), columns(speed)),
        ((push + landing) / 2, columns(rise + 0.01, 1.5 * rise + 0.14)),
        (landing - 0.04, columns(0.03 * speed), columns(-0.9 * speed)),
        (landing + 0.01, 0.0),
    )
    move.key(HEEL, (0.5 * push, 0.0), (push + 0.03, 38.0), (landing - 0.03, 28.0), (landing + 0.1, 0.0))
    over_feet = (move.value(FOOT_TARGET[FAR, :2]) + move.value(FOOT_TARGET[NEAR, :2])) / 2
    drift = _drift_under(move, over_feet, target, push, landing)
    lean = clamp((target[:, 0] - over_feet[:, 0] - drift[:, 0] / 2) / build.reach, -0.6, 0.6)
    stretched = columns(0.0, 24 * lean, 0.0)
    move.key(TURN, (push + 0.05, stretched), (landing - 0.1, stretched), (landing + 0.25, _LANDED_TURN))
    move.key(BEND, (push + 0.05, columns(0.0, 20 * lean, -5.0)), (landing + 0.25, READY.bend))
    return landing + 0.25


def _drift_under(move: Move, over_feet: Floats, target: Floats, push: Floats, landing: Floats) -> Floats:
    """Travel in the air toward a ball that it has not got under. Returns how far, (n, 2)."""
    short = target[:, :2] - over_feet
    drift = limit_length(2 * (short - clamp(short, *_EASILY_REACHED)), _FASTEST_DRIFT * (landing - push))
    rate = drift / (landing - push + 0.1)[:, None]
    move.key(GROUND, (push, over_feet + 0.1 * rate, rate), (landing + 0.2, over_feet + drift))
    for foot in (FAR, NEAR):
        stop = move.value(FOOT_TARGET[foot, :2]) + move.rate(FOOT_TARGET[foot, :2]) * _STOPPING / 2
        move.key(FOOT_TARGET[foot, :2], (_STOPPING, stop), (push + 0.03, stop), (landing - 0.04, stop + drift))
    return drift


def block_with_foot(move: Move, build: Build, target: Floats) -> Floats:
    """Shoot the near leg out to a low ball that leaves no time to get down. Returns how long that takes."""
    out = 0.22
    far = move.value(FOOT_TARGET[FAR])
    pelvis = move.value(PELVIS)
    foot = clamp(target[:, 0] - 0.04, pelvis[:, 0] + 0.2, far[:, 0] + 1.45 * build.leg)
    put_down(move, FAR)
    swing(move, NEAR, columns(foot, pelvis[:, 1] + 0.2), -62.0, 0.0, out)
    apart = (foot - far[:, 0]) / build.leg
    low = columns(far[:, 0] + 0.44 * (foot - far[:, 0]), pelvis[:, 1], np.interp(apart, (0.7, 1.45), (0.7, 0.52)))
    move.key(PELVIS, (out + 0.06, low))
    move.key(HEEL, (out, (14.0, 0.0)))
    move.key(FOOT_YAW[FAR], (out, move.value(FOOT_YAW[FAR])))
    play(move, (_BLOCKING,))
    return np.full(len(move), out + 0.3)


def hop(move: Move) -> None:
    """The split step: a dip, a small jump, and a landing that loads both legs."""
    leave, speed, top = HOP_TIME - _HOP_FLIGHT, GRAVITY * _HOP_FLIGHT / 2, READY_HEIGHT + 0.04
    move.key(
        HEIGHT,
        (0.45 * leave, READY_HEIGHT - 0.02),
        (leave, top, speed),
        (HOP_TIME, top, -speed),
    )
    move.key(FOOT_TARGET[:, :2], (_STOPPING / 2, move.value(FOOT_TARGET[:, :2].ravel())))
    move.key(FOOT_TARGET[:, 2], (leave, 0.0), (leave + _HOP_FLIGHT / 2, 0.055), (HOP_TIME, 0.0))
    move.key(HEEL, (0.4 * leave, 0.0), (leave + 0.04, 16.0), (HOP_TIME - 0.03, 12.0), (HOP_TIME + 0.08, 0.0))
    move.key(HAND, (leave, both(LOW_HAND)), (HOP_TIME + 0.1, both(READY_HAND)))
