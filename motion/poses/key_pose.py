"""A key pose sets some of the controls at one time. A tuple of them is a move."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from ...basics.arrays import Floats
from ..body.controls import BEND, CARRY, ELBOW_OUT, FAR, GRIP, GROUND, HAND, HEEL, HEIGHT, NEAR, TURN, Move

Vector: TypeAlias = tuple[float, float, float]


class Angles(NamedTuple):
    """Degrees."""

    yaw: float = 0.0  # To the left.
    roll: float = 0.0  # To the right.
    pitch: float = 0.0  # Forward.


def hand(wrist: Vector, fingers: Vector, palm: Vector) -> Floats:
    """A right hand, as the HAND control holds it: in the chest's frame, from the shoulder, in arm lengths."""
    return np.array([*wrist, *fingers, *palm])


def left(right_hand: Floats) -> Floats:
    return right_hand * np.tile([-1.0, 1.0, 1.0], 3)


def both(right_hand: Floats) -> Floats:
    return np.concatenate([left(right_hand), right_hand], axis=-1)


@dataclass(frozen=True)
class KeyPose:
    time: float
    height: float | None = None
    shift: tuple[float, float] | None = None  # Of the pelvis over the ground.
    turn: Angles | None = None
    bend: Angles | None = None
    near_hand: Floats | None = None
    far_hand: Floats | None = None  # Written as a right hand too.
    near_elbow: float | None = None
    far_elbow: float | None = None
    grips: tuple[float, float] | None = None
    carry: Vector | None = None
    heels: tuple[float, float] | None = None


_CONTROLS = {
    "height": HEIGHT,
    "shift": GROUND,
    "turn": TURN,
    "bend": BEND,
    "near_hand": HAND[NEAR],
    "far_hand": HAND[FAR],
    "near_elbow": ELBOW_OUT[NEAR],
    "far_elbow": ELBOW_OUT[FAR],
    "grips": GRIP,
    "carry": CARRY,
    "heels": HEEL,
}


def play(move: Move, poses: tuple[KeyPose, ...]) -> None:
    """Key each control through the poses that set it."""
    for name, control in _CONTROLS.items():
        keys = [(pose.time, value) for pose in poses if (value := getattr(pose, name)) is not None]
        if keys:
            move.key(control, *((time, left(value) if name == "far_hand" else value) for time, value in keys))
