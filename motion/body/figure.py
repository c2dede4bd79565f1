"""The room that a body takes up: a rounded box for each piece of it, measured on its skin. In metres."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, select
from ...basics.geometry import dot, length, reject, rotate, unit, unrotate
from .skeleton import Body, Joint, Pose

if not cython.compiled:
    from ...basics.scalars import clamp, hypot
    from ...basics.vectors import Index, Mat, Vec, float_at, int_at, mat_at, put_mat, put_vec, vec_at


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
FEELING = slice(Piece.HIPS, Piece.UPPER_ARM_L)  # Those that give way to a touch.
# The trunk, head and thighs, which a body's own hands stay out of.
SOLID_PIECES = np.array([*range(Piece.HEAD + 1), *range(Piece.THIGH_L, len(Piece))])
_LIMBS = slice(Piece.FOREARM_L, None)
_JOINT_NAMES = {"BELLY": "SPINE", "KNEE_L": "THIGH_L", "KNEE_R": "THIGH_R"}
JOINT_OF_PIECE = np.array([Joint[_JOINT_NAMES.get(piece.name, piece.name)] for piece in Piece])
# The columns of `Body.figure`. A box is all that lies within its rounding of a core. That is a block, with a middle and
# half sizes, which is thickened by its corner's radius across its z.
MIDDLE = slice(0, 3)
HALF = slice(3, 6)
CORNER = 6
ROUNDING = 7
_LARGE_HEAD_SHARE = 0.16  # Its radius, of the stature.
_BULKY_SHARE = 0.26  # Of its size: a trunk or head that reaches further from its axis is no ordinary one.


def frames_at_rest(body: Body) -> Floats:
    """(A, pieces, 3, 3) The axes of each box. Its z runs along it, and a hand's y is the way of its palm."""
    joints = JOINT_OF_PIECE[_LIMBS]
    along = np.zeros((len(body.rest), len(Piece), 3)) + geometry.UP
    along[:, _LIMBS] = body.rest[:, joints + 1] - body.rest[:, joints]
    along[:, HAND_PIECES] = body.fingertip
    along = unit(along)
    ahead = np.where(np.abs(along[..., 1:2]) < np.sqrt(0.5), geometry.FORWARD, geometry.UP)
    ahead[:, HAND_PIECES] = body.palm
    return geometry.frame_from(reject(ahead, along), along)


@dataclass(frozen=True)
class Boxes:
    """Rounded boxes in the world, in arrays of any shape."""

    middle: Floats  # (..., 3)
    frame: Floats  # (..., 3, 3)
    half: Floats  # (..., 3)
    corner: Floats
    rounding: Floats

    def __getitem__(self, index: Any) -> Boxes:
        return select(self, index)

    def extent(self, way: Floats) -> Floats:
        """How far each reaches from its middle along a unit vector."""
        local = unrotate(self.frame, way)
        return dot(np.abs(local), self.half) + length(local[..., :2]) * self.corner + self.rounding


class Box:
    """One rounded box in the world."""

    def place(self, middle: Vec, frame: Mat, half: Vec, corner: float, rounding: float) -> Box:
        self.middle, self.frame, self.half, self.corner, self.rounding = middle, frame, half, corner, rounding
        return self

    def reach(self) -> float:
        """From the middle to the furthest corner."""
        return self.half.length() + self.corner + self.rounding

    def thickness(self) -> float:
        """The least radius across z."""
        return min(self.half.x, self.half.y) + self.corner + self.rounding

    def gap_to(self, point: Vec) -> float:
        return box_gap(self.frame.unrotate(point - self.middle), self.half, self.corner, self.rounding)

    def nearest_in_core(self, point: Vec) -> Vec:
        local, half = self.frame.unrotate(point - self.middle), self.half
        block = Vec(clamp(local.x, -half.x, half.x), clamp(local.y, -half.y, half.y), clamp(local.z, -half.z, half.z))
        return self.middle + self.frame * (block + (local - block).level().limited(self.corner))


def box_at(boxes: Boxes, row: Index, piece: Index) -> Box:
    middle, frame, half = (
        vec_at(boxes.middle, row, piece),
        mat_at(boxes.frame, row, piece),
        vec_at(boxes.half, row, piece),
    )
    return Box().place(middle, frame, half, float_at(boxes.corner, row, piece), float_at(boxes.rounding, row, piece))


def box_gap(local: Vec, half: Vec, corner: float, rounding: float) -> float:
    """From a box to a point in its frame. Negative inside."""
    across = _past_corner(abs(local.x) - half.x, abs(local.y) - half.y) - corner
    return _past_corner(across, abs(local.z) - half.z) - rounding


@cython.cfunc
def _past_corner(first: float, second: float) -> float:
    """The distance from a corner's two sides, given that from each."""
    return hypot(first, second) if first > 0 and second > 0 else max(first, second)


class Figure:
    def __init__(self, body: Body) -> None:
        self._frames = frames_at_rest(body)
        self._sizes = body.figure[..., HALF], body.figure[..., CORNER], body.figure[..., ROUNDING]
        self._offsets = rotate(self._frames, body.figure[..., MIDDLE])
        self.at_rest = rest = self.posed(
            Pose.of_joints(body.rest, np.broadcast_to(geometry.IDENTITY, (*body.rest.shape, 3)))
        )
        # How far the pieces reach from the upright through the hips, sideways and fore or aft.
        wide, deep = (np.abs(dot(rest.middle, way)) + rest.extent(way) for way in (geometry.RIGHT, geometry.FORWARD))
        # Each is (A,).
        self.trunk_radius: Floats = np.maximum(wide, deep)[:, TRUNK].max(axis=1)
        self.hip_width: Floats = wide[:, : Piece.CHEST].max(axis=1)  # From the middle.
        self.radius: Floats = np.maximum(wide, deep)[:, TRUNK_AND_HEAD].max(axis=1)
        self.front: Floats = (rest.middle[..., 1] + rest.extent(geometry.FORWARD))[:, TRUNK].max(axis=1)
        self.back: Floats = (rest.extent(geometry.FORWARD) - rest.middle[..., 1])[:, TRUNK].max(axis=1)
        self.crown: Floats = (rest.middle[..., 2] + rest.extent(geometry.UP))[:, Piece.HEAD]
        self.head_radius: Floats = np.max([rest.extent(way)[:, Piece.HEAD] for way in geometry.IDENTITY], axis=0)
        self.has_large_head: Bools = self.head_radius > _LARGE_HEAD_SHARE * body.stature
        self.is_bulky: Bools = self.radius > _BULKY_SHARE * body.size

    def posed(self, pose: Pose) -> Boxes:
        """(A, pieces)"""
        position, rotation, offsets, at_rest = pose.position, pose.rotation, self._offsets, self._frames
        middles, frames = np.empty(offsets.shape), np.empty(at_rest.shape)
        joints = JOINT_OF_PIECE
        for row in range(len(middles)):
            for piece in range(len(joints)):
                joint = int_at(joints, piece)
                frame = mat_at(rotation, row, joint)
                put_vec(vec_at(position, row, joint) + frame * vec_at(offsets, row, piece), middles, row, piece)
                put_mat(frame * mat_at(at_rest, row, piece), frames, row, piece)
        return Boxes(middles, frames, *self._sizes)
