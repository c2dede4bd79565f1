"""A scene's meshes on one frame, and the batched ray cast that the core asks of them. World space, in metres."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import cross, dot, transformed
from ...motion.body.ground import Solid
from .shapes import Shape

if not cython.compiled:
    from ...basics.vectors import (
        Flag,
        Index,
        Mat,
        Vec,
        bool_at,
        float_at,
        int_at,
        put,
        three_at,
        vec_at,
    )

NOBODY = -1
_PAIRS_AT_ONCE = 500_000
# Of piece and segment. So few are tried one by one sooner than NumPy can sift them.
_FEW_PAIRS = 3000 if cython.compiled else 30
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
    solid_by_box: dict[tuple[float, ...], list[int]] = field(
        default_factory=dict, compare=False, init=False
    )  # See `probes`.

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

    def shape_of(self, piece: Index) -> Shape:
        return self.shapes[self.shape[piece]]

    def as_solid(self, piece: Index) -> Solid:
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

    def inward(self, piece: Index) -> Floats:
        """(4, 4) From the world to the piece's own space."""
        if piece not in self._inward:
            self._inward[piece] = np.linalg.inv(self.matrix[piece])
        return self._inward[piece]

    def block(self, start: Floats, end: Floats, viewer: Ints, target: Ints, blocked: Bools) -> None:
        """Set in `blocked` the segments that meet a piece."""
        low, high = self.low, self.high
        pieces: Index = len(self.shape)
        if pieces * len(start) <= _FEW_PAIRS:
            for ray in range(len(start) if pieces else 0):
                one, other = vec_at(start, ray), vec_at(end, ray)
                for piece in range(pieces):
                    if _crosses_box(low, high, piece, one, other):
                        _cast(self, piece, one, other, viewer, target, blocked, ray)
            return
        for near, rays in self._near(np.minimum(start, end).T, np.maximum(start, end).T):
            for pair in range(len(rays)):
                piece, ray = int_at(near, pair), int_at(rays, pair)
                one, other = vec_at(start, ray), vec_at(end, ray)
                if _crosses_box(low, high, piece, one, other):
                    _cast(self, piece, one, other, viewer, target, blocked, ray)

    def nearest(self, point: Floats, reach: float, stimulus: Index) -> list[Floats]:
        """The nearest point of each piece within `reach` that is no part of `stimulus`."""
        close = self.within(point - reach, point + reach)
        points = []
        for piece in close[(self.opaque[close] | self.solid[close]) & (self.stimulus[close] != stimulus)]:
            matrix = self.matrix[piece]
            found = self.shape_of(piece).tree.find_nearest(transformed(self.inward(piece), point).tolist())[0]
            if found is not None:
                points.append(transformed(matrix, np.array(found)))
        return points

    def _near(self, least: Floats, most: Floats) -> Iterator[tuple[Ints, Ints]]:
        """Batches of the pairs of opaque piece and segment whose boxes meet, given the segments' corners (3, n)."""
        around = self.within(least.min(axis=1), most.max(axis=1))
        around = around[self.opaque[around]]
        step = max(1, _PAIRS_AT_ONCE // least.shape[1])
        for first in range(0, len(around), step):
            some = around[first : first + step]
            meets = (self.low[:, some, None] <= most[:, None]) & (self.high[:, some, None] >= least[:, None])
            piece, ray = (meets[0] & meets[1] & meets[2]).nonzero()
            yield some[piece], ray


@cython.cfunc
def _crosses_box(low: Floats, high: Floats, piece: Index, start: Vec, end: Vec) -> Flag:
    """By the shares of the segment that lie between each pair of faces. Height rules out the most, so it is first."""
    enter, leave = 0.0, 1.0
    for axis in range(2, -1, -1):
        origin = start.z if axis == 2 else start.y if axis else start.x
        along = (end.z if axis == 2 else end.y if axis else end.x) - origin
        first, second = float_at(low, axis, piece) - origin, float_at(high, axis, piece) - origin
        if first > max(along, 0.0) or second < min(along, 0.0):
            return False
        if along != 0:
            enter, leave = (
                max(enter, min(first / along, second / along)),
                min(leave, max(first / along, second / along)),
            )
    return enter <= leave


@cython.cfunc
def _cast(
    pieces: Pieces, piece: Index, start: Vec, end: Vec, viewer: Ints, target: Ints, blocked: Bools, ray: Index
) -> None:
    """Set the `ray` in `blocked` if it meets the piece's mesh."""
    if bool_at(blocked, ray) or not bool_at(pieces.opaque, piece):
        return
    if int_at(pieces.agent, piece) == int_at(viewer, ray) or int_at(pieces.stimulus, piece) == int_at(target, ray):
        return
    inward = pieces.inward(piece)
    rows = Mat(three_at(inward, 0, 0), three_at(inward, 1, 0), three_at(inward, 2, 0))
    origin = rows.unrotate(start) + Vec(float_at(inward, 0, 3), float_at(inward, 1, 3), float_at(inward, 2, 3))
    along = rows.unrotate(end - start)
    # Stopping short keeps a thing from being hidden by the surface that it lies on.
    reach = along.length() * (1 - _MARGIN)
    hit = pieces.shape_of(piece).tree.ray_cast((origin.x, origin.y, origin.z), (along.x, along.y, along.z), reach)
    put(hit[0] is not None, blocked, ray)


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

    def nearest(self, point: Floats, reach: float, stimulus: Index) -> list[Floats]:
        return self.still.nearest(point, reach, stimulus) + self.moving.nearest(point, reach, stimulus)


def _invertible(matrix: Floats) -> Floats:
    """A plane is often scaled to zero along its normal, which changes nothing but leaves no inverse."""
    flat = np.flatnonzero(dot(cross(matrix[:, 0, :3], matrix[:, 1, :3]), matrix[:, 2, :3]) == 0)
    if len(flat):
        left, scale, right = np.linalg.svd(matrix[flat, :3, :3])
        matrix[flat, :3, :3] = left * np.maximum(scale, 1e-6 * scale[:, :1])[:, None] @ right
    return matrix
