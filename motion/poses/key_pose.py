"""The two ways to write a move: key poses, which set some controls at one time, and curves of one control each.

Times count from now, and lengths and times are in the body's own units. Angles are degrees. A time may be (n,) and a
value (n, k), for a move that is fitted to each of n bodies. NEAR is the side to which the move goes, here the right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from ...basics.arrays import Floats, Ints
from ..body.controls import BEND, CARRY, ELBOW_OUT, FAR, GRIP, GROUND, HAND, HEEL, HEIGHT, NEAR, TURN, Move
from ..body.curves import Key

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
    time: Floats | float
    height: float | None = None
    shift: tuple[float, float] | None = None  # Of the pelvis over the ground.
    turn: Angles | Floats | None = None
    bend: Angles | Floats | None = None
    near_hand: Floats | None = None
    far_hand: Floats | None = None  # Written as a right hand too.
    near_elbow: float | None = None
    far_elbow: float | None = None
    grips: tuple[float, float] | None = None
    carry: Vector | None = None
    heels: tuple[float, float] | None = None


class Curve:
    """The keys of one control: each a time, a value and perhaps a rate."""

    def __init__(self, control: Ints, *keys: Key) -> None:
        self.control, self.keys = control, keys


Keys: TypeAlias = Sequence[KeyPose | Curve]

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


def play(move: Move, keyed: Keys) -> None:
    """Key each control along its curve, or through the poses that set it, which must be in the order of time."""
    for curve in keyed:
        if isinstance(curve, Curve):
            move.key(curve.control, *curve.keys)
    poses = [pose for pose in keyed if isinstance(pose, KeyPose)]
    for name, control in _CONTROLS.items() if poses else ():
        keys = [(pose.time, value) for pose in poses if (value := getattr(pose, name)) is not None]
        if keys:
            move.key(control, *((time, left(value) if name == "far_hand" else value) for time, value in keys))
