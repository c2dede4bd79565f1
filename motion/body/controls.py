"""The controls of a body: all that skills write, and all that the solver reads.

Lengths and times are in the body's own units (see `build`), and places are in the frame of its `Root`. A move is
written once, going to the right, and mirrored for the left.
"""

from __future__ import annotations

from dataclasses import dataclass

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Floats, Ints
from .curves import Curves, Key

if not cython.compiled:
    from ...basics.rotations import turned_by
    from ...basics.vectors import UP, Index, Vec, float_at, int_at, put, put_three, put_vec, three_at, vec_at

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
TUMBLE = _single(-1)  # Degrees by which the whole body then turns to its left, about its own length.
BEND = _single(*_ANGLES)  # Of the chest on the pelvis.
FACING = _single(-1)  # The yaw toward which the neck rights the head.
HEAD_TURN = _single(-1)  # Degrees to the left by which the neck turns the head besides.
HOLD = _single(1)  # From 0 to 1: how far the hands are around a ball at CARRY.
CARRY = _single(*_VECTOR)  # From between the shoulders, in the chest's frame and in arm lengths.

FOOT_TARGET = _pair(*_VECTOR)  # The point of the sole under the ankle, with the heel down.
FOOT_GROUND = _pair(1)  # The height of the ground under it, from which FOOT_TARGET's own height counts.
FOOT_SLOPE = _pair(-1, 1)  # How much that ground rises along x and along y.
FOOT_SLACK = _pair(1)  # How far out of its leg's reach it may be before the pelvis comes down to it.
FOOT_YIELDS = _pair(1)  # From 0 to 1: how far it lifts when its leg is taut.
FOOT_YAW = _pair(-1)
HEEL = _pair(1)  # Degrees by which the foot tips up about its ball; negative, about its heel.
FOOT_UNPLANTED = _pair(1)  # From 0 to 1: how far the foot has left FOOT_TARGET for FOOT_LOCAL.
FOOT_LOCAL = _pair(*_VECTOR)  # From the hip joint to the ankle, in the pelvis's frame and in leg lengths.
FOOT_CLEARANCE = _pair(1)  # The room that a loose foot keeps under it.
SPLAY = _pair(1)  # How far the knee is turned out from the way that the pelvis faces: 1 is 45 degrees.
KNEELING = _pair(1)  # From 0 to 1: how far the knee has turned from its natural way toward KNEE.
KNEE = _pair(*_VECTOR)

HAND = _pair(*3 * _VECTOR)  # Shoulder to wrist in arm lengths, then the ways of fingers and palm; in the chest's frame.
REACH = _pair(1)  # From 0 to 1: how far the hand has left HAND for the ball.
PROPPED = _pair(1)  # From 0 to 1: how far it has left those to lie flat at PROP.
PROP = _pair(*_VECTOR)
PROP_TURN = _pair(-1)  # Degrees to the left by which it is turned there, from fingers that point a little outward.
ELBOW_OUT = _pair(1)  # How far the elbow is raised to the side from where it would hang: 1 is about 45 degrees.
GRIP = _pair(1)  # From an open hand at 0 to a fist at 1.
# From 0 to 1: how far the fingers have left GRIP for a shape.
POINTING = _pair(1)  # The index out, and the rest curled.
FLAT_HAND = _pair(1)
LOOSE_HAND = _pair(1)  # Each a little more bent than the one before, as in talk.

CHANNELS = len(_mirror_signs)
_MIRROR_COLUMNS = np.array(_mirror_columns)
_MIRROR_SIGNS = np.array(_mirror_signs, float)

GROUND = PELVIS[:2]
HEIGHT = PELVIS[2:]
FAR = 0
NEAR = 1  # The limbs on the side to which a move goes.


def value_of(controls: Floats, row: Index, control: Ints) -> float:
    return float_at(controls, row, int_at(control, 0))


def vector_of(controls: Floats, row: Index, control: Ints) -> Vec:
    return three_at(controls, row, int_at(control, 0))


def limb_value(controls: Floats, row: Index, control: Ints, side: Index) -> float:
    return float_at(controls, row, int_at(control, side, 0))


def limb_vector(controls: Floats, row: Index, control: Ints, side: Index) -> Vec:
    return three_at(controls, row, int_at(control, side, 0))


def add(amount: float, controls: Floats, row: Index, column: Index) -> None:
    put(float_at(controls, row, column) + amount, controls, row, column)


def add_three(amount: Vec, controls: Floats, row: Index, first: Index) -> None:
    put_three(three_at(controls, row, first) + amount, controls, row, first)


@dataclass
class Root:
    """The frame of the controls, which moves and turns over the ground. It is in the world, in the body's units.

    Heights count from a plane through its origin. That shears the frame and does not tilt it, so a fall stays a fall.
    """

    origin: Floats  # (A, 3)
    heading: Floats  # (A,)

    slope: Floats  # (A, 2) That plane's rise along the world's x and y. It is level but for a body that goes to ground.

    @classmethod
    def level(cls, origin: Floats, heading: Floats) -> Root:
        return cls(origin.copy(), heading.copy(), np.zeros((len(origin), 2)))

    def local(self, point: Floats) -> Floats:
        """(A, 3)"""
        local = np.empty(point.shape)
        for row in range(len(point)):
            put_vec(to_local(self, row, vec_at(point, row)), local, row)
        return local

    def world(self, point: Floats) -> Floats:
        """(A, 3)"""
        world = np.empty(point.shape)
        for row in range(len(point)):
            put_vec(to_world(self, row, vec_at(point, row)), world, row)
        return world


def to_local(root: Root, row: Index, point: Vec) -> Vec:
    way = point - vec_at(root.origin, row)
    return turned_by(way - UP * way.dot(vec_at(root.slope, row)), -float_at(root.heading, row))


def to_world(root: Root, row: Index, point: Vec) -> Vec:
    way = turned_by(point, float_at(root.heading, row))
    return vec_at(root.origin, row) + (way + UP * way.dot(vec_at(root.slope, row)))


def floor_under(root: Root, row: Index, point: Vec, scale: float) -> float:
    """The height of the root's plane. It and `point` are in metres, for a body of that `scale`."""
    origin = vec_at(root.origin, row) * scale
    return origin.z + (point - origin).dot(vec_at(root.slope, row))


def reframed(controls: Floats, old: Root, new: Root) -> Floats:
    """`controls` (n, CHANNELS) that put the pelvis and feet in the same places from another root."""
    moved, turn = controls.copy(), old.heading - new.heading
    moved[:, PELVIS] = new.local(old.world(controls[:, PELVIS]))
    for foot in (FAR, NEAR):
        moved[:, FOOT_TARGET[foot, :2]] = new.local(old.world(controls[:, FOOT_TARGET[foot]]))[:, :2]
    moved[:, FOOT_GROUND[:, 0]] += (old.origin - new.origin)[:, 2:]
    moved[:, FOOT_SLOPE] = geometry.turned_by(controls[:, FOOT_SLOPE], turn[:, None])
    moved[:, [TURN[0], *FOOT_YAW[:, 0]]] += np.degrees(turn)[:, None]
    return moved


class Move:
    """The controls of the agents `rows` (n,), mirrored for those whose `side` (n,) is -1.

    The delays of its keys are multiplied by `pace`.
    """

    def __init__(self, curves: Curves, rows: Ints, side: Floats, pace: Floats | float = 1.0) -> None:
        self._curves, self._pace, self.side = curves, pace, side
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
