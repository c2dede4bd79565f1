"""Saves that are made on the feet, and giving the ball back. `target` and `due` are as in `dive`."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import GRAVITY, clamp
from .controls import (
    BEND,
    CARRY,
    FAR,
    FOOT_YAW,
    GROUND,
    HAND,
    HEEL,
    HEIGHT,
    HOLD,
    NEAR,
    PELVIS,
    SPOT,
    TURN,
    Build,
    Move,
    columns,
)
from .footwork import put_down, swing
from .stance import (
    AT_CHEST,
    EASY_HAND,
    EASY_HEIGHT,
    EASY_TURN,
    READY_BEND,
    READY_HAND,
    READY_HEIGHT,
    READY_TURN,
    TRAILING_HAND,
    both,
    left,
)

_UPRIGHT_HEIGHT = 0.88
_HIGHEST_JUMP = 0.5
_JUMP_PUSH = 0.26
_SPREAD_HAND = np.array([0.6, 0.42, -0.6, 0.6, 0.4, -0.7, -0.3, 0.9, 0.2])
# From the start of the throw to letting go, and to its end.
RELEASE_TIME, THROW_TIME = 0.62, 1.1


def standing_reach(build: Build) -> Floats:
    """The highest ball that is taken without leaving the ground."""
    return _UPRIGHT_HEIGHT + 0.95 * build.reach


def get_behind(move: Move, build: Build, target: Floats, due: Floats, place: Floats) -> None:
    """Fold or rise to the ball's height, and lean by as much as the feet, going to `place` (n,), fall short of it."""
    shoulders = READY_HEIGHT + 0.8 * build.trunk
    # From 0 on the ground, through 1 at the shoulders, to 2 at full stretch.
    level = target[:, 2] / shoulders
    level = np.where(level < 1, level, 1 + (target[:, 2] - shoulders) / (standing_reach(build) - shoulders))
    levels = (0.1, 0.45, 0.8, 1.2, 1.8)
    height = np.interp(level, levels, (0.46, 0.62, 0.76, 0.83, _UPRIGHT_HEIGHT))
    pitch = np.interp(level, levels, (58.0, 44.0, 26.0, 12.0, 2.0))
    curl = np.interp(level, levels, (24.0, 16.0, 10.0, 2.0, -4.0))
    lean = clamp((target[:, 0] - place) / build.reach, -0.8, 0.8)
    effort = np.abs(height - move.value(HEIGHT)[:, 0]) + np.abs(pitch - move.value(TURN)[:, 2]) / 200
    arrival = np.maximum(due - 0.02, 0.14 + 0.42 * effort)
    move.key(HEIGHT, (arrival, columns(height)))
    move.key(TURN, (arrival, columns(-10 * lean, 26 * lean, pitch)))
    move.key(BEND, (arrival, columns(-22 * lean, 22 * lean, curl)))


def jump_height(build: Build, target: Floats) -> Floats:
    return clamp(target[:, 2] - standing_reach(build), 0.06, _HIGHEST_JUMP)


def jump_lead(build: Build, target: Floats) -> Floats:
    """From the start of a jump to its top."""
    return _JUMP_PUSH + np.sqrt(2 * jump_height(build, target) / GRAVITY)


def jump(move: Move, build: Build, target: Floats) -> Floats:
    """Spring from both feet to a ball overhead. Returns the time until it has landed."""
    rise = jump_height(build, target)
    speed = np.sqrt(2 * GRAVITY * rise)
    landing = _JUMP_PUSH + 2 * speed / GRAVITY
    top = _UPRIGHT_HEIGHT + 0.09
    for foot in (FAR, NEAR):
        put_down(move, foot)
    move.key(
        HEIGHT,
        (0.35 * _JUMP_PUSH, READY_HEIGHT - 0.03),
        (_JUMP_PUSH, top, columns(speed)),
        (landing, top, columns(-speed)),
        (landing + 0.2, columns(READY_HEIGHT - 0.2 * rise)),
        (landing + 0.5, READY_HEIGHT),
    )
    move.key(
        SPOT[:, 2],
        (0.1, 0.0),
        (_JUMP_PUSH - 0.01, 0.0),
        (_JUMP_PUSH + 0.04, columns(0.04 * speed), columns(speed)),
        ((_JUMP_PUSH + landing) / 2, columns(rise + 0.01, 1.5 * rise + 0.14)),
        (landing - 0.04, columns(0.03 * speed), columns(-0.9 * speed)),
        (landing + 0.01, 0.0),
    )
    move.key(HEEL, (0.5 * _JUMP_PUSH, 0.0), (_JUMP_PUSH + 0.03, 38.0), (landing - 0.03, 28.0), (landing + 0.1, 0.0))
    over_feet = (move.value(SPOT[FAR, :2]) + move.value(SPOT[NEAR, :2])) / 2
    move.key(GROUND, (_JUMP_PUSH, over_feet))
    lean = clamp((target[:, 0] - over_feet[:, 0]) / build.reach, -0.6, 0.6)
    stretched = columns(0.0, 24 * lean, 0.0)
    move.key(TURN, (_JUMP_PUSH + 0.05, stretched), (landing - 0.1, stretched), (landing + 0.25, READY_TURN))
    move.key(BEND, (_JUMP_PUSH + 0.05, columns(0.0, 20 * lean, -5.0)), (landing + 0.25, READY_BEND))
    return landing + 0.25


def block_with_foot(move: Move, build: Build, target: Floats) -> Floats:
    """Shoot the near leg out to a low ball that leaves no time to get down. Returns how long that takes."""
    out = 0.22
    far = move.value(SPOT[FAR])
    pelvis = move.value(PELVIS)
    foot = clamp(target[:, 0] - 0.04, pelvis[:, 0] + 0.2, far[:, 0] + 1.45 * build.leg)
    put_down(move, FAR)
    swing(move, NEAR, columns(foot, pelvis[:, 1] + 0.2), -62.0, 0.0, out)
    apart = (foot - far[:, 0]) / build.leg
    low = columns(far[:, 0] + 0.44 * (foot - far[:, 0]), pelvis[:, 1], np.interp(apart, (0.7, 1.45), (0.7, 0.52)))
    move.key(PELVIS, (out + 0.06, low))
    move.key(HEEL, (out, (14.0, 0.0)))
    move.key(FOOT_YAW[FAR], (out, move.value(FOOT_YAW[FAR])))
    move.key(TURN, (out + 0.06, (-12.0, -6.0, 20.0)))
    move.key(BEND, (out + 0.06, (4.0, 14.0, 10.0)))
    move.key(HAND, (out, np.concatenate([left(TRAILING_HAND), _SPREAD_HAND])))
    return np.full(len(move), out + 0.3)


def throw(move: Move) -> None:
    """Toss a held ball back out, underarm."""
    back, through = RELEASE_TIME - 0.24, RELEASE_TIME + 0.1
    move.key(
        CARRY,
        (back, (0.0, 0.45, -0.62)),
        (through, (0.0, 0.95, 0.2)),
        (THROW_TIME, (0.0, 0.95, 0.2)),
        (THROW_TIME + 0.1, AT_CHEST),
    )
    move.key(HOLD, (RELEASE_TIME + 0.04, 1.0), (THROW_TIME, 0.0))
    move.key(HEIGHT, (back, READY_HEIGHT), (through, EASY_HEIGHT - 0.02), (THROW_TIME + 0.2, EASY_HEIGHT))
    move.key(TURN, (back, (0.0, 0.0, 28.0)), (through, (0.0, 0.0, 14.0)), (THROW_TIME + 0.2, EASY_TURN))
    move.key(HAND, (back, both(READY_HAND)), (THROW_TIME + 0.2, both(EASY_HAND)))
