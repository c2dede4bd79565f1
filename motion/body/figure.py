"""The room that a body takes up: a rounded box for each piece of it, measured on its skin. In metres."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import FORWARD, UP, clamp, dot, frame_from, length, limit_length, reject, rotate, unit, unrotate
from .skeleton import Body, Joint, Pose


class Piece(IntEnum):
    HIPS = 0
    BELLY = 1
    CHEST = 2
    HEAD = 3
    FOREARM_L = 4
    FOREARM_R = 5
    HAND_L = 6
    HAND_R = 7
    UPPER_ARM_L = 8
    UPPER_ARM_R = 9
    THIGH_L = 10
    THIGH_R = 11
    KNEE_L = 12  # The lower half of the thigh.
    KNEE_R = 13


TRUNK = slice(Piece.HIPS, Piece.HEAD)
TRUNK_AND_HEAD = slice(Piece.HIPS, Piece.FOREARM_L)
HAND_PIECES = slice(Piece.HAND_L, Piece.UPPER_ARM_L)
_LIMBS = slice(Piece.FOREARM_L, None)
_JOINT_NAMES = {"BELLY": "SPINE", "KNEE_L": "THIGH_L", "KNEE_R": "THIGH_R"}
JOINT_OF_PIECE = np.array([Joint[_JOINT_NAMES.get(piece.name, piece.name)] for piece in Piece])
# The columns of `Body.figure`. A box is all that lies within its rounding of a core. That is a block, with a middle and
# half sizes, which is thickened by its corner's radius across its z.
MIDDLE = slice(0, 3)
HALF = slice(3, 6)
CORNER = 6
ROUNDING = 7
_ACROSS = np.array([1.0, 1.0, 0.0])


def frames_at_rest(body: Body) -> Floats:
    """(A, pieces, 3, 3) The axes of each box. Its z runs along it, and a hand's y is the way of its palm."""
    joints = JOINT_OF_PIECE[_LIMBS]
    along = np.zeros((len(body.rest), len(Piece), 3)) + UP
    along[:, _LIMBS] = body.rest[:, joints + 1] - body.rest[:, joints]
    along[:, HAND_PIECES] = body.fingertip
    along = unit(along)
    ahead = np.where(np.abs(along[..., 1:2]) < np.sqrt(0.5), FORWARD, UP)
    ahead[:, HAND_PIECES] = body.palm
    return frame_from(reject(ahead, along), along)


def in_core(point: Floats, half: Floats, corner: Floats) -> Floats:
    """The nearest point of a core, in its own frame."""
    block = clamp(point, -half, half)
    return block + limit_length((point - block) * _ACROSS, corner)


@dataclass(frozen=True)
class Boxes:
    """Rounded boxes in the world, in arrays of any shape."""

    middle: Floats  # (..., 3)
    frame: Floats  # (..., 3, 3)
    half: Floats  # (..., 3)
    corner: Floats
    rounding: Floats

    @property
    def reach(self) -> Floats:
        """From the middle to the furthest corner."""
        return length(self.half) + self.corner + self.rounding

    def nearest_in_core(self, point: Floats) -> Floats:
        local = unrotate(self.frame, point - self.middle)
        return self.middle + rotate(self.frame, in_core(local, self.half, self.corner))

    def extent(self, way: Floats) -> Floats:
        """How far each reaches from its middle along a unit vector."""
        local = unrotate(self.frame, way)
        return dot(np.abs(local), self.half) + length(local[..., :2]) * self.corner + self.rounding


class Figure:
    def __init__(self, body: Body) -> None:
        self._frames, self._sizes = frames_at_rest(body), body.figure
        self._offsets = rotate(self._frames, body.figure[..., MIDDLE])

    def posed(self, pose: Pose, rows: Ints | slice = slice(None)) -> Boxes:
        """(n, pieces) Of those `rows` of the pose and of the body."""
        rotation, sizes = pose.rotation[rows][:, JOINT_OF_PIECE], self._sizes[rows]
        middle = pose.position[rows][:, JOINT_OF_PIECE] + rotate(rotation, self._offsets[rows])
        return Boxes(middle, rotation @ self._frames[rows], sizes[..., HALF], sizes[..., CORNER], sizes[..., ROUNDING])
