"""The triangles of one mesh, in its own space. Their ray tree is the costly part, and waits until a ray comes near."""

from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from mathutils.bvhtree import BVHTree

from ...basics.arrays import Floats, Ints

HAS_MESH = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
# A deforming mesh is another shape on every frame, and only the latest few need their trees.
_TREES_KEPT_OF_PASSING_SHAPES = 64
# A larger mesh is cut into parts, so that a ray pays only for the neighbourhood that it passes through.
_MOST_TRIANGLES = 8192


@dataclass(eq=False)
class Shape:
    vertices: Floats  # (V, 3) A part shares those of its whole.
    triangles: Ints  # (T, 3)
    lasting: bool = field(default=True, compare=False)
    cuts: list[Ints] = field(default_factory=list, compare=False)  # The triangles of each part, once they are known.
    _tree: Any = field(default=None, compare=False)
    _passing: ClassVar[OrderedDict["Shape", None]] = OrderedDict()

    @cached_property
    def box(self) -> Floats:
        """(2, 3) The lowest and the highest corner."""
        is_part = len(self.vertices) > self.triangles.size
        points = (self.vertices.take(self.triangles.ravel(), 0) if is_part else self.vertices).T.copy()
        return np.array([points.min(axis=1), points.max(axis=1)])

    @property
    def parts(self) -> list["Shape"]:
        return [self] if len(self.triangles) <= _MOST_TRIANGLES else self._parts

    @cached_property
    def _parts(self) -> list["Shape"]:
        self.cuts = self.cuts or _cut(self.triangles, self.vertices.take(self.triangles[:, 0], 0).T.copy())
        return [Shape(self.vertices, triangles, self.lasting) for triangles in self.cuts]

    @property
    def tree(self) -> BVHTree:
        if self._tree is None:
            used, corners = np.unique(self.triangles.ravel(), return_inverse=True)
            polygons = corners.reshape(-1, 3).tolist()
            self._tree = BVHTree.FromPolygons(self.vertices[used].tolist(), polygons, all_triangles=True)
            if not self.lasting:
                self._passing[self] = None
                if len(self._passing) > _TREES_KEPT_OF_PASSING_SHAPES:
                    self._passing.popitem(last=False)[0]._tree = None
        return self._tree


def read_shape(mesh: Any, before: Shape | None, lasting: bool) -> Shape | None:
    """`before` itself if the mesh is as it was then, so as to keep its trees."""
    if mesh is None or not mesh.loop_triangles:
        return None
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.attributes["position"].data.foreach_get("vector", vertices.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    if before is None or not np.array_equal(triangles, before.triangles):
        return Shape(vertices, triangles, lasting or before is None)
    if np.array_equal(vertices, before.vertices):
        return before
    return Shape(vertices, before.triangles, lasting, [] if lasting else before.cuts)


def _cut(triangles: Ints, places: Floats) -> list[Ints]:
    """Halve them across their longest side until each part is small. `places` (3, T) are one corner of each."""
    if len(triangles) <= _MOST_TRIANGLES:
        return [triangles]
    order = np.argpartition(places[np.ptp(places, axis=1).argmax()], len(triangles) // 2)
    halves = np.array_split(order, 2)
    return [part for half in halves for part in _cut(triangles.take(half, 0), places.take(half, 1))]
