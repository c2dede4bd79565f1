"""Ray trees of a scene's meshes, and the batched ray cast that the core asks of them. World space, in metres."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import length

NOBODY = -1
# A deforming mesh is another shape on every frame, and only the latest few need their trees.
_TREES_KEPT_OF_PASSING_SHAPES = 64
_PAIRS_AT_ONCE = 500_000
_MARGIN = 1e-4


class Shape:
    """Triangles in their own space. The ray tree is built when a ray first comes near."""

    _passing: OrderedDict["Shape", None] = OrderedDict()

    def __init__(self, vertices: Floats, triangles: Ints, lasting: bool = True) -> None:
        self.vertices, self.triangles, self._lasting = vertices, triangles, lasting
        self.low, self.high = vertices.min(axis=0), vertices.max(axis=0)
        self._tree: Any = None

    @property
    def tree(self) -> BVHTree:
        if self._tree is None:
            self._tree = BVHTree.FromPolygons(self.vertices.tolist(), self.triangles.tolist(), all_triangles=True)
            if not self._lasting:
                self._passing[self] = None
                if len(self._passing) > _TREES_KEPT_OF_PASSING_SHAPES:
                    self._passing.popitem(last=False)[0]._tree = None
        return self._tree


@dataclass(frozen=True)
class Pieces:
    """Shapes, each placed in the world. A piece does not block the sight of, or toward, what it is a part of."""

    shapes: Sequence[Shape]
    matrix: Floats  # (P, 4, 4)
    agent: Ints  # (P,) Or `NOBODY`.
    stimulus: Ints  # (P,) Or `NOBODY`.
    opaque: Bools  # (P,) It blocks sight and sound.
    solid: Bools  # (P,) Feet stand on it, and loose props meet it.
    low: Floats  # (P, 3) Corners of the box round each, in the world.
    high: Floats
    _inward: dict[int, Floats] = field(default_factory=dict)

    @classmethod
    def placed(
        cls, shapes: Sequence[Shape], matrix: Floats, agent: Ints, stimulus: Ints, opaque: Bools, solid: Bools
    ) -> "Pieces":
        # An object that is scaled to nothing cannot be hit, and its matrix has no inverse.
        real = np.flatnonzero(np.abs(matrix[:, :3, :3]).max(axis=(1, 2)) > 0)
        shapes, matrix = [shapes[row] for row in real], matrix[real]
        low, high = (np.array([getattr(shape, end) for shape in shapes]).reshape(-1, 3) for end in ("low", "high"))
        centre = np.einsum("pij,pj->pi", matrix[:, :3, :3], (low + high) / 2) + matrix[:, :3, 3]
        reach = np.einsum("pij,pj->pi", np.abs(matrix[:, :3, :3]), (high - low) / 2) + _MARGIN
        roles = agent[real], stimulus[real], opaque[real], solid[real]
        return cls(shapes, _invertible(matrix), *roles, centre - reach, centre + reach)

    def inward(self, piece: int) -> Floats:
        """(4, 4) From the world to the piece's own space."""
        if piece not in self._inward:
            self._inward[piece] = np.linalg.inv(self.matrix[piece])
        return self._inward[piece]

    def block(self, start: Floats, end: Floats, viewer: Ints, target: Ints, blocked: Bools) -> None:
        """Set in `blocked` the segments that meet a piece."""
        step = max(1, _PAIRS_AT_ONCE // max(1, len(self.shapes)))
        for first in range(0, len(start) if self.shapes else 0, step):
            rows = slice(first, first + step)
            piece, ray = self._near(start[rows], end[rows], viewer[rows], target[rows])
            for rays in np.split(np.arange(len(ray)), np.flatnonzero(np.diff(piece)) + 1) if len(ray) else ():
                open_rays = first + ray[rays][~blocked[first + ray[rays]]]
                blocked[open_rays] = self._cast(piece[rays[0]], start[open_rays], end[open_rays])

    def nearest(self, point: Floats, reach: float, stimulus: int) -> list[Floats]:
        """The nearest point of each piece within `reach` that is no part of `stimulus`."""
        close = (self.low - reach < point).all(axis=1) & (point < self.high + reach).all(axis=1)
        points = []
        for piece in np.flatnonzero(close & self.opaque & (self.stimulus != stimulus)):
            matrix = self.matrix[piece]
            found = self.shapes[piece].tree.find_nearest(transformed(self.inward(piece), point).tolist())[0]
            if found is not None:
                points.append(transformed(matrix, np.array(found)))
        return points

    def _near(self, start: Floats, end: Floats, viewer: Ints, target: Ints) -> tuple[Ints, Ints]:
        """The pairs of piece and segment, sorted by piece, in which the segment crosses the piece's box."""
        near = self.opaque[:, None] & (self.agent[:, None] != viewer) & (self.stimulus[:, None] != target)
        least, most = np.minimum(start, end), np.maximum(start, end)
        for axis in (2, 0, 1):
            near &= (self.low[:, axis, None] <= most[:, axis]) & (self.high[:, axis, None] >= least[:, axis])
        piece, ray = np.nonzero(near)
        if not len(ray):
            return piece, ray
        along = end[ray] - start[ray]
        along[along == 0] = 1e-30
        first, second = (self.low[piece] - start[ray]) / along, (self.high[piece] - start[ray]) / along
        crossing = np.minimum(first, second).max(axis=1) <= np.maximum(first, second).min(axis=1)
        return piece[crossing], ray[crossing]

    def _cast(self, piece: int, start: Floats, end: Floats) -> list[bool]:
        inward = self.inward(piece)
        origin = transformed(inward, start)
        along = transformed(inward, end) - origin
        cast = self.shapes[piece].tree.ray_cast
        # Stopping short keeps a thing from being hidden by the surface that it lies on.
        rays = zip(origin.tolist(), along.tolist(), (length(along) * (1 - _MARGIN)).tolist(), strict=True)
        return [cast(*ray)[0] is not None for ray in rays]


@dataclass(frozen=True)
class Scenery:
    """All that is opaque or solid on one frame. What has not moved yet is shared with the frames before."""

    still: Pieces
    moving: Pieces

    def __call__(self, start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
        blocked = np.zeros(len(start), bool)
        self.still.block(start, end, viewer, target, blocked)
        self.moving.block(start, end, viewer, target, blocked)
        return blocked

    def nearest(self, point: Floats, reach: float, stimulus: int) -> list[Floats]:
        return self.still.nearest(point, reach, stimulus) + self.moving.nearest(point, reach, stimulus)


def transformed(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def merged(shapes: Sequence[Shape], matrices: Sequence[Floats]) -> Shape:
    """One shape in world space."""
    firsts = np.cumsum([0, *(len(shape.vertices) for shape in shapes[:-1])])
    return Shape(
        np.concatenate([transformed(matrix, shape.vertices) for shape, matrix in zip(shapes, matrices, strict=True)]),
        np.concatenate([shape.triangles + first for shape, first in zip(shapes, firsts, strict=True)]),
    )


def _invertible(matrix: Floats) -> Floats:
    """A plane is often scaled to zero along its normal, which changes nothing but leaves no inverse."""
    flat = np.flatnonzero(np.linalg.det(matrix[:, :3, :3]) == 0)
    if len(flat):
        left, scale, right = np.linalg.svd(matrix[flat, :3, :3])
        matrix[flat, :3, :3] = left * np.maximum(scale, 1e-6 * scale[:, :1])[:, None] @ right
    return matrix
