"""The keeper's animation controls, and the units in which its moves are written.

Moves are written once, for an adult going to its right, in a frame that stands at the keeper's place and faces the
pitch. A body whose legs are s times as long moves s times as far in sqrt(s) times as long. That keeps gravity and every
other acceleration the same (equal Froude numbers; Alexander 1984), so a child is quick and a giant ponderous.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import length
from ..body.limbs import Limbs
from ..body.skeleton import FEET, SHINS, THIGHS, UPPER_ARMS, Body, Joint
from .curves import Curves, Key

_ADULT_PELVIS_HEIGHT = 0.94

_mirror_columns: list[int] = []
_mirror_signs: list[float] = []


def _single(*signs: float) -> Ints:
    """The columns (k,) of a new control, given the sign that each takes in a mirror."""
    columns = len(_mirror_signs) + np.arange(len(signs))
    _mirror_columns.extend(columns)
    _mirror_signs.extend(signs)
    return columns


def _pair(*signs: float) -> Ints:
    """The columns (2, k) of a control of each limb, left then right."""
    columns = len(_mirror_signs) + np.arange(2 * len(signs)).reshape(2, -1)
    _mirror_columns.extend(columns[::-1].ravel())
    _mirror_signs.extend(2 * signs)
    return columns


_VECTOR = (-1, 1, 1)
_ANGLES = (-1, -1, 1)  # Degrees of yaw (to the left), roll (to the right) and pitch (forward).

PELVIS = _single(*_VECTOR)  # Midway between the hip joints.
TURN = _single(*_ANGLES)  # Of the pelvis.
BEND = _single(*_ANGLES)  # Of the chest on the pelvis.
HOLD = _single(1)  # From 0 to 1: how far the hands are around a ball at CARRY.
CARRY = _single(*_VECTOR)  # From between the shoulders, in the chest's frame and in arm lengths.

SPOT = _pair(*_VECTOR)  # The point of the sole under the ankle, with the heel down.
FOOT_YAW = _pair(-1)
HEEL = _pair(1)  # Degrees by which the foot tips up about its toe.
LOOSE = _pair(1)  # From 0 to 1: how far the foot has left SPOT for TUCK.
TUCK = _pair(*_VECTOR)  # From the hip joint to the ankle, in the pelvis's frame and in leg lengths.
CLEAR = _pair(1)  # The room that a loose foot keeps under it.
SPLAY = _pair(1)  # How far the knee is turned out from the way that the pelvis faces: 1 is 45 degrees.
KNEELING = _pair(1)  # From 0 to 1: how far the knee has turned from its natural way toward KNEE.
KNEE = _pair(*_VECTOR)

HAND = _pair(*3 * _VECTOR)  # Shoulder to wrist in arm lengths, then the ways of fingers and palm; in the chest's frame.
REACH = _pair(1)  # From 0 to 1: how far the hand has left HAND for the ball.
PROPPED = _pair(1)  # From 0 to 1: how far it has left those to lie flat at PROP.
PROP = _pair(*_VECTOR)

CHANNELS = len(_mirror_signs)
_MIRROR_COLUMNS, _MIRROR_SIGNS = np.array(_mirror_columns), np.array(_mirror_signs, float)

GROUND, HEIGHT = PELVIS[:2], PELVIS[2:]
# The limbs on the side to which a move goes, and on the other.
FAR, NEAR = 0, 1


@dataclass(frozen=True)
class Build:
    """A body's measures (A,). Lengths are in its own unit, `scale` metres; its unit of time is `tempo` seconds."""

    scale: Floats
    tempo: Floats
    leg: Floats
    thigh: Floats
    ankle: Floats  # Its height.
    foot: Floats  # From under the ankle to the toe.
    hip: Floats  # From the middle to a hip joint.
    trunk: Floats  # From the pelvis up to the shoulders.
    shoulder: Floats  # From the middle to a shoulder.
    arm: Floats
    hand: Floats
    neck: Floats  # From the shoulders up to the middle of the head.
    head: Floats  # Its radius.
    girth: Floats  # Thickness of limbs and trunk, as a multiple of an adult's.

    @classmethod
    def of(cls, body: Body) -> "Build":
        rest = body.rest
        pelvis = rest[:, THIGHS, 2].mean(axis=1)
        scale = pelvis / _ADULT_PELVIS_HEIGHT
        pairs = (
            Limbs.legs(body).span,
            length(rest[:, SHINS] - rest[:, THIGHS]),
            rest[:, FEET, 2],
            length(body.toe[..., :2]),
            np.abs(rest[:, THIGHS, 0]),
            rest[:, UPPER_ARMS, 2] - pelvis[:, None],
            np.abs(rest[:, UPPER_ARMS, 0]),
            Limbs.arms(body).span,
            length(body.fingertip),
        )
        head = np.maximum(body.stature - rest[:, Joint.HEAD, 2], 0.0) / 2
        neck = body.stature - head - rest[:, UPPER_ARMS, 2].mean(axis=1)
        lengths = (*(pair.mean(axis=1) for pair in pairs), neck, head, body.size)
        return cls(scale, np.sqrt(scale), *(metres / scale for metres in lengths))

    @property
    def reach(self) -> Floats:
        """From the pelvis to the palms, stretched overhead."""
        return self.trunk + self.arm + self.hand / 2


class Move:
    """The controls of the keepers `rows` (n,), mirrored for those whose `side` (n,) is -1.

    The delays of its keys are multiplied by `pace`.
    """

    def __init__(self, curves: Curves, rows: Ints, side: Floats, pace: Floats | float = 1.0) -> None:
        self._curves, self._pace = curves, pace
        self._rows = rows[:, None]
        right = side[:, None] > 0
        self._columns = np.where(right, np.arange(CHANNELS), _MIRROR_COLUMNS)
        self._signs = np.where(right, 1.0, _MIRROR_SIGNS)

    def __len__(self) -> int:
        return len(self._rows)

    def value(self, control: Ints) -> Floats:
        """(n, k)"""
        return self._curves.value[self._rows, self._columns[:, control]] * self._signs[:, control]

    def rate(self, control: Ints) -> Floats:
        return self._curves.rate[self._rows, self._columns[:, control]] * self._signs[:, control]

    def key(self, control: Ints, *keys: Key) -> None:
        """Leave the present value and rate for `keys`, whose delays are (n,) and values (n, k), or broadcast to so."""
        control = control.ravel()
        self._curves.key(self._rows, self._columns[:, control], self._signs[:, control], keys, self._pace)


def columns(*parts: Floats | float) -> Floats:
    """(n, k) from k parts, each (n,) or a number."""
    stacked = np.empty((max(np.size(part) for part in parts), len(parts)))
    for index, part in enumerate(parts):
        stacked[:, index] = part
    return stacked
