"""Tells a ball from a thing with corners."""

from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Floats
from ...basics.geometry import TINY, length, transformed
from ..data.bounds import parts_of
from .shapes import HAS_MESH

# With its box stretched to a cube of half side 1, a ball's vertices are about 1 from the centre. A can's reach 1.41.
_MOST_VERTEX_DISTANCE = 1.2
_LEAST_MEDIAN_DISTANCE = 0.9


def is_rounded(stimulus: Any, depsgraph: Depsgraph) -> bool:
    """Whether it is an ellipsoid, at whatever scale. A stimulus without a surface counts as one."""
    whole = stimulus.evaluated_get(depsgraph)
    parts = [part.evaluated_get(depsgraph) for part in parts_of(stimulus) if part.type in HAS_MESH]
    points = np.concatenate([np.zeros((0, 3)), *(_vertices(part, whole) for part in parts)])
    if not len(points):
        return True
    low, high = points.min(axis=0), points.max(axis=0)
    distance = length((2 * points - low - high) / np.maximum(high - low, TINY))
    return bool(distance.max() < _MOST_VERTEX_DISTANCE and np.median(distance) > _LEAST_MEDIAN_DISTANCE)


def _vertices(part: Any, whole: Any) -> Floats:
    """(n, 3) In the space of the whole."""
    mesh = part.to_mesh()
    vertices = np.empty((len(mesh.vertices) if mesh else 0, 3), np.float32)
    if mesh:
        mesh.vertices.foreach_get("co", vertices.ravel())
    part.to_mesh_clear()
    if part == whole:
        return vertices
    return transformed(np.array(whole.matrix_world.inverted_safe() @ part.matrix_world), vertices)
