"""How solid pieces go from one frame to the next. World space, in metres.

Between frames a piece follows a screw, so the parts of one turntable keep together and go round on their circles.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import (
    IDENTITY,
    cross,
    from_rotation_vector,
    length,
    to_rotation_vector,
    transformed,
    without_stretch,
)
from .occluders import Scenery

# A piece that goes faster than this, and so many times as fast as on the frame before, has been put elsewhere.
_CUT_SPEED = 12.0
_CUT_RATIO = 10.0
_ARC_SHARE = 0.25  # Of its travel, by which a piece that turns may swing outside both its boxes.
_FITTED_VERTICES = 64
_RIGID_WITHIN_METRES = 1e-3  # A mesh that is skinned to one bone moves as a whole.
_LEAST_RADIANS = 1e-4


@dataclass(frozen=True)
class Screw:
    centre: Floats  # (3,)
    stretch: Floats  # (3, 3) About the centre.
    turn: Floats  # (3,) A rotation vector.
    travel: Floats  # (3,) Of the centre, were it to go on as it sets out.

    @classmethod
    def of(cls, motion: Floats, centre: Floats) -> "Screw | None":
        """None if the `motion` (4, 4) turns a thing inside out."""
        if np.linalg.det(rotation := without_stretch(motion)[:3, :3]) < 0:
            return None
        turn = to_rotation_vector(rotation)
        travel = np.linalg.solve(_bending(turn), transformed(motion, centre) - centre)
        return cls(centre, rotation.T @ motion[:3, :3], turn, travel)

    def at(self, share: float) -> Floats:
        """(4, 4) The motion up to that share of the way."""
        motion, turn = np.eye(4), self.turn * share
        motion[:3, :3] = from_rotation_vector(turn) @ (IDENTITY + (self.stretch - IDENTITY) * share)
        motion[:3, 3] = self.centre + _bending(turn) @ self.travel * share - motion[:3, :3] @ self.centre
        return motion


class Shifts:
    """The solid pieces that are on both frames, and not alike on them."""

    def __init__(self, before: Scenery, now: Scenery, fps: float) -> None:
        self._now, self._fps = now.moving, fps
        self._before = before
        (solid,) = now.moving.solid.nonzero()
        found, was, boxes = [], [], []
        for pieces in (before.moving,) if before.still is now.still else before.groups:
            _, new, old = np.intersect1d(now.moving.identity[solid], pieces.identity, True, return_indices=True)
            new = solid[new]
            shapes, old_shapes = (np.array(list(map(id, one.shapes)), np.int64) for one in (now.moving, pieces))
            differs = (now.moving.matrix[new] != pieces.matrix[old]).any(axis=(1, 2))
            differs |= shapes[now.moving.shape[new]] != old_shapes[pieces.shape[old]]
            found.append(new[differs])
            boxes.append(np.stack([pieces.low.T, pieces.high.T])[:, old[differs]])
            was.append(np.column_stack([np.full(len(old), pieces is before.moving), old])[differs])
        self._piece: Ints = np.concatenate(found)
        self._was: Ints = np.concatenate(was)  # The group and the piece of each, on the frame before.
        self.identity: Ints = now.moving.identity[self._piece]
        old_box, box = np.concatenate(boxes, axis=1), np.stack([now.moving.low.T, now.moving.high.T])[:, self._piece]
        self._travel: Floats = length(box - old_box).max(axis=0)
        self._low: Floats = np.minimum(box[0], old_box[0]) - _ARC_SHARE * self._travel[:, None]
        self._high: Floats = np.maximum(box[1], old_box[1]) + _ARC_SHARE * self._travel[:, None]
        self._screws: dict[int, Screw | None] = {}

    def screws_near(self, low: Floats, high: Floats, earlier: "Shifts | None") -> dict[int, tuple[Screw, Floats]]:
        """By identity, for those that move as a whole through any of the boxes (n, 3); and the box (2, 3) they sweep.

        `earlier` are the shifts of the frame before.
        """
        found: dict[int, tuple[Screw, Floats]] = {}
        is_around = (self._low <= high.max(axis=0)) & (self._high >= low.min(axis=0))
        if not len(around := (is_around[:, 0] & is_around[:, 1] & is_around[:, 2]).nonzero()[0]):
            return found
        meets: Any = ((self._low[around, None] <= high) & (self._high[around, None] >= low)).all(axis=2)
        for row in around[meets.any(axis=1)].tolist():
            if row not in self._screws:
                self._screws[row] = None if self._is_cut(row, earlier) else self._screw(row)
            if screw := self._screws[row]:
                found[int(self.identity[row])] = screw, np.array([self._low[row], self._high[row]])
        return found

    def _is_cut(self, row: int, earlier: "Shifts | None") -> bool:
        last = earlier._travel[earlier.identity == self.identity[row]].sum() if earlier else 0.0
        return bool(self._travel[row] > max(_CUT_SPEED / self._fps, _CUT_RATIO * last))

    def _screw(self, row: int) -> Screw | None:
        (group, old), new = self._was[row].tolist(), int(self._piece[row])
        pieces = self._before.groups[group]
        shape, old_shape = self._now.shape_of(new), pieces.shape_of(old)
        centre = (pieces.low[:, old] + pieces.high[:, old]) / 2
        if shape is old_shape:
            return Screw.of(self._now.matrix[new] @ pieces.inward(old), centre)
        if len(shape.vertices) != len(old_shape.vertices):
            return None
        corners = shape.triangles.ravel()
        some = corners[np.linspace(0, len(corners) - 1, _FITTED_VERTICES).astype(int)]
        start = transformed(pieces.matrix[old], old_shape.vertices[some])
        motion = _rigid_motion(start, transformed(self._now.matrix[new], shape.vertices[some]))
        return None if motion is None else Screw.of(motion, centre)


def _rigid_motion(start: Floats, end: Floats) -> Floats | None:
    """(4, 4) That which takes the points to their ends (Kabsch 1976), if one does."""
    left, _, right = np.linalg.svd((end - end.mean(axis=0)).T @ (start - start.mean(axis=0)))
    motion = np.eye(4)
    motion[:3, :3] = left * (1.0, 1.0, np.linalg.det(left @ right)) @ right
    motion[:3, 3] = end.mean(axis=0) - motion[:3, :3] @ start.mean(axis=0)
    return motion if length(transformed(motion, start) - end).max() < _RIGID_WITHIN_METRES else None


def _bending(turn: Floats) -> Floats:
    """(3, 3) From the way that a point sets out to where it comes, if it turns evenly by so much on its way."""
    angle, skew = max(float(length(turn)), _LEAST_RADIANS), cross(IDENTITY, np.tile(turn, (3, 1)))
    return IDENTITY + skew * (1 - np.cos(angle)) / angle**2 + skew @ skew * (angle - np.sin(angle)) / angle**3
