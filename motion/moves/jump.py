"""Keyed moves that end on the feet: a hop, a jump and a foot block. `target` and the units are as in `push`."""

import numpy as np

from ...basics.arrays import Floats, columns
from ...basics.geometry import GRAVITY, clamp, dot, limit_length
from ..body.build import Build
from ..body.controls import FAR, FOOT_GROUND, FOOT_SLOPE, FOOT_TARGET, FOOT_YAW, GROUND, NEAR, PELVIS, Move
from ..poses import jump as poses
from ..poses.key_pose import play
from ..poses.stances import HALF_STANCE, READY
from ..poses.step import stopping_place
from .keyed_feet import put_down, swing

HOP_TIME = poses.HOP_LANDS
_HOP_COASTING_TIME = 0.12  # For which what speed it still has carries it on.

_STANDING_REACH_SHARE = 0.95
_JUMP_HEIGHT_RANGE = (0.06, 0.5)
_PUSH_TIME = 0.26
_QUICKEST_PUSH_TIME = 0.19
_MOST_LEAN = 0.6  # As a share of its reach.
# From over its feet, to the side and ahead: the corners of the space in which it need not travel for a ball.
_EASILY_REACHED = (np.array([-0.3, 0.0]), np.array([0.3, 0.5]))
_FASTEST_DRIFT = 2.4
_GATHERING_SPEED = 0.8

_BLOCK_INSIDE_BALL = 0.04
_NEAREST_BLOCK = 0.2  # From the pelvis.
_WIDEST_BLOCK_LEGS = 1.45  # From the other foot.


def standing_reach(build: Build) -> Floats:
    """The highest ball that is taken without leaving the ground."""
    return poses.UPRIGHT_HEIGHT + _STANDING_REACH_SHARE * build.reach


def jump_height(build: Build, height: Floats) -> Floats:
    return clamp(height - standing_reach(build), *_JUMP_HEIGHT_RANGE)


def jump_lead(build: Build, height: Floats) -> Floats:
    """From the start of a jump to its top."""
    return _PUSH_TIME + np.sqrt(2 * jump_height(build, height) / GRAVITY)


def jump(move: Move, build: Build, target: Floats, due: Floats) -> Floats:
    """Spring from both feet to a ball overhead. Returns the time until it has landed."""
    rise = jump_height(build, target[:, 2])
    speed = np.sqrt(2 * GRAVITY * rise)
    leaves = clamp(due - speed / GRAVITY, _QUICKEST_PUSH_TIME, _PUSH_TIME)
    flight = poses.Jump(leaves, leaves + 2 * speed / GRAVITY, speed, rise)
    # It travels in the air toward a ball that it has not got under, which it meets halfway.
    over_feet = (move.value(FOOT_TARGET[FAR, :2]) + move.value(FOOT_TARGET[NEAR, :2])) / 2
    short = target[:, :2] - over_feet
    drift = limit_length(2 * (short - clamp(short, *_EASILY_REACHED)), _FASTEST_DRIFT * (flight.lands - leaves))
    for foot in (FAR, NEAR):
        put_down(move, foot)
        start = stopping_place(move.value(FOOT_TARGET[foot]), move.rate(FOOT_TARGET[foot, :2]))
        # Feet that it left in mid-stride come back under it in the air.
        stray = start - over_feet - limit_length(start - over_feet, HALF_STANCE)
        gathered = limit_length(stray, _GATHERING_SPEED * (flight.lands - leaves))
        play(move, poses.foot_drift(flight, foot, start, drift - gathered))
    play(move, poses.pelvis_drift(flight, over_feet, drift))
    play(move, poses.spring(flight))
    play(move, poses.stretch(flight, clamp((short[:, 0] - drift[:, 0] / 2) / build.reach, -_MOST_LEAN, _MOST_LEAN)))
    return flight.lands + poses.RECOVERY_TIME


def block_with_foot(move: Move, build: Build, target: Floats) -> Floats:
    """Shoot the near leg out to a low ball that leaves no time to get down. Returns how long that takes."""
    far, (x, y, _) = move.value(FOOT_TARGET[FAR])[:, 0], move.value(PELVIS).T
    near = clamp(target[:, 0] - _BLOCK_INSIDE_BALL, x + _NEAREST_BLOCK, far + _WIDEST_BLOCK_LEGS * build.leg)
    put_down(move, FAR)
    swing(move, NEAR, columns(near, y + poses.BLOCK_FOOT_AHEAD), poses.BLOCK_TOE_YAW, 0.0, poses.BLOCK_STEP_TIME)
    low = columns(far + poses.BLOCK_PELVIS_SHARE * (near - far), y, poses.BLOCK_HEIGHT((near - far) / build.leg))
    move.key(PELVIS, (poses.BLOCK_PELVIS_TIME, low))
    move.key(FOOT_YAW[FAR], (poses.BLOCK_STEP_TIME, move.value(FOOT_YAW[FAR])))
    play(move, poses.BLOCK)
    return np.full(len(move), poses.BLOCK_TIME)


def hop(move: Move, spread: Floats) -> None:
    """The split step. From wherever a stride has left the feet, it lands with them level, at the stance's `spread`."""
    middle = move.value(GROUND) + move.rate(GROUND) * _HOP_COASTING_TIME - READY.pelvis[:2]
    for foot, side in ((FAR, -1.0), (NEAR, 1.0)):
        spot = move.value(FOOT_TARGET[foot])
        start = stopping_place(spot, move.rate(FOOT_TARGET[foot, :2]))
        end = middle + columns(side * HALF_STANCE * np.maximum(spread, 1.0), 0.0)
        ground = move.value(FOOT_GROUND[foot])
        rise = columns(dot(move.value(FOOT_SLOPE[foot]), end - start))
        play(move, poses.hop_foot(foot, spot[:, 2:], (start, end), (ground, ground + rise)))
    move.key(GROUND, (HOP_TIME, middle + READY.pelvis[:2]))
    play(move, poses.HOP)
