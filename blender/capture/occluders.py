"""A scene's meshes on one frame, and the batched ray cast that the core asks of them. World space, in metres."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import cross, dot, length, transformed
from ...motion.body.ground import Solid
from .shapes import Shape

NOBODY = -1
_PAIRS_AT_ONCE = 500_000
_MARGIN = 1e-4
_editions = count(1)


@dataclass(frozen=True)
class Pieces:
    """Shapes, each placed in the world. A piece does not block the sight of, or toward, what it is a part of."""

    shapes: Sequence[Shape]
    shape: Ints  # (P,) Which of those.
    matrix: Floats  # (P, 4, 4)
    agent: Ints  # (P,) Or `NOBODY`.
    stimulus: Ints  # (P,) Or `NOBODY`.
    opaque: Bools  # (P,) It blocks sight and sound.
    solid: Bools  # (P,) Feet stand on it, and loose props meet it.
    obstacle: Ints  # (P,) A number that it keeps from frame to frame if it is in a walker's way, or `NOBODY`.
    low: Floats  # (3, P) Corners of the box round each, in the world.
    high: Floats
    identity: Ints  # (P,) It keeps this from frame to frame.
    _inward: dict[int, Floats] = field(default_factory=dict, compare=False)

    @classmethod
    def placed(
        cls, shapes: Sequence[Shape], shape: Ints, matrix: Floats, roles: Ints, identity: Ints | None = None
    ) -> "Pieces":
        """`roles` (P, 5) holds each one's agent and stimulus, whether it is opaque and solid, and its `obstacle`."""
        # An object that is scaled to nothing cannot be hit, and its matrix has no inverse.
        real = np.flatnonzero(matrix[:, :3, :3].any(axis=(1, 2)))
        shape, matrix, (agent, stimulus, opaque, solid, obstacle) = shape[real], matrix[real], roles[real].T
        identity = real if identity is None else identity[real]
        low, high = np.array([one.box for one in shapes]).reshape(-1, 2, 3)[shape].swapaxes(0, 1)
        centre = np.einsum("pij,pj->ip", matrix[:, :3, :3], (low + high) / 2) + matrix[:, :3, 3].T
        reach = np.einsum("pij,pj->ip", np.abs(matrix[:, :3, :3]), (high - low) / 2) + _MARGIN
        box = np.ascontiguousarray(centre - reach), np.ascontiguousarray(centre + reach)
        return cls(shapes, shape, _invertible(matrix), agent, stimulus, opaque > 0, solid > 0, obstacle, *box, identity)

    def shape_of(self, piece: int) -> Shape:
        return self.shapes[self.shape[piece]]

    def as_solid(self, piece: int) -> Solid:
        shape = self.shape_of(piece)
        return Solid(shape.vertices, shape.triangles, self.matrix[piece], self.low[:, piece], self.high[:, piece])

    def numbered(self, obstacles: Ints) -> tuple[Ints, Ints]:
        """Which of those numbers are here, and the piece that has each."""
        pieces = np.flatnonzero(np.isin(self.obstacle, obstacles))
        _, which, found = np.intersect1d(obstacles, self.obstacle[pieces], assume_unique=True, return_indices=True)
        return which, pieces[found]

    def within(self, least: Floats, most: Floats) -> Ints:
        """The pieces whose boxes meet the box between these corners."""
        meets = (self.low <= most[:, None]) & (self.high >= least[:, None])
        return (meets[0] & meets[1] & meets[2]).nonzero()[0]

    def inward(self, piece: int) -> Floats:
        """(4, 4) From the world to the piece's own space."""
        if piece not in self._inward:
            self._inward[piece] = np.linalg.inv(self.matrix[piece])
        return self._inward[piece]

    def block(self, start: Floats, end: Floats, viewer: Ints, target: Ints, blocked: Bools) -> None:
        """Set in `blocked` the segments that meet a piece."""
        if not (len(start) and len(self.shape)):
            return
        around = self.within(np.minimum(start, end).min(axis=0), np.maximum(start, end).max(axis=0))
        around = around[self.opaque[around]]
        step = max(1, _PAIRS_AT_ONCE // max(1, len(around)))
        for first in range(0, len(start) if len(around) else 0, step):
            rows = slice(first, first + step)
            piece, ray = self._near(around, start[rows], end[rows], viewer[rows], target[rows])
            for rays in np.split(np.arange(len(ray)), np.flatnonzero(np.diff(piece)) + 1) if len(ray) else ():
                open_rays = first + ray[rays][~blocked[first + ray[rays]]]
                blocked[open_rays] = self._cast(piece[rays[0]], start[open_rays], end[open_rays])

    def nearest(self, point: Floats, reach: float, stimulus: int) -> list[Floats]:
        """The nearest point of each piece within `reach` that is no part of `stimulus`."""
        close = self.within(point - reach, point + reach)
        points = []
        for piece in close[(self.opaque[close] | self.solid[close]) & (self.stimulus[close] != stimulus)]:
            matrix = self.matrix[piece]
            found = self.shape_of(piece).tree.find_nearest(transformed(self.inward(piece), point).tolist())[0]
            if found is not None:
                points.append(transformed(matrix, np.array(found)))
        return points

    def _near(self, around: Ints, start: Floats, end: Floats, viewer: Ints, target: Ints) -> tuple[Ints, Ints]:
        """The pairs of piece and segment, sorted by piece, in which the segment crosses the piece's box."""
        near = (self.agent[around, None] != viewer) & (self.stimulus[around, None] != target)
        least, most = np.minimum(start, end), np.maximum(start, end)
        for axis in (2, 0, 1):
            near &= (self.low[axis, around, None] <= most[:, axis]) & (self.high[axis, around, None] >= least[:, axis])
        piece, ray = np.nonzero(near)
        if not len(ray):
            return piece, ray
        piece, along = around[piece], end[ray] - start[ray]
        along[along == 0] = 1e-30
        first, second = (self.low.T[piece] - start[ray]) / along, (self.high.T[piece] - start[ray]) / along
        crossing = np.minimum(first, second).max(axis=1) <= np.maximum(first, second).min(axis=1)
        return piece[crossing], ray[crossing]

    def _cast(self, piece: int, start: Floats, end: Floats) -> list[bool]:
        inward = self.inward(piece)
        origin = transformed(inward, start)
        along = transformed(inward, end) - origin
        cast = self.shape_of(piece).tree.ray_cast
        # Stopping short keeps a thing from being hidden by the surface that it lies on.
        rays = zip(origin.tolist(), along.tolist(), (length(along) * (1 - _MARGIN)).tolist(), strict=True)
        return [cast(*ray)[0] is not None for ray in rays]


@dataclass(frozen=True)
class Scenery:
    """All that is opaque or solid on one frame. What has not moved yet is shared with the frames before."""

    still: Pieces
    moving: Pieces

    @property
    def groups(self) -> tuple[Pieces, Pieces]:
        return self.still, self.moving

    @cached_property
    def edition(self) -> int:
        return next(_editions)

    def __call__(self, start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
        blocked = np.zeros(len(start), bool)
        self.still.block(start, end, viewer, target, blocked)
        self.moving.block(start, end, viewer, target, blocked)
        return blocked

    def nearest(self, point: Floats, reach: float, stimulus: int) -> list[Floats]:
        return self.still.nearest(point, reach, stimulus) + self.moving.nearest(point, reach, stimulus)


def _invertible(matrix: Floats) -> Floats:
    """A plane is often scaled to zero along its normal, which changes nothing but leaves no inverse."""
    flat = np.flatnonzero(dot(cross(matrix[:, 0, :3], matrix[:, 1, :3]), matrix[:, 2, :3]) == 0)
    if len(flat):
        left, scale, right = np.linalg.svd(matrix[flat, :3, :3])
        matrix[flat, :3, :3] = left * np.maximum(scale, 1e-6 * scale[:, :1])[:, None] @ right
    return matrix
