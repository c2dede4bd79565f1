"""Reads the surface of a prop, for the hands that hold it."""

from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Floats
from ...basics.geometry import length, transformed
from ...simulation.scene.prop_mesh import PropMesh
from ..data.bounds import bounding_box, parts_of
from .shapes import HAS_MESH, read_shape


def mesh_of(stimulus: Any, depsgraph: Depsgraph, unit: float) -> PropMesh | None:
    """None if it has no faces of its own."""
    parts = [part.evaluated_get(depsgraph) for part in parts_of(stimulus)]
    triangles = np.concatenate([np.zeros((0, 3, 3)), *(_triangles(part) for part in parts if part.type in HAS_MESH)])
    if not len(triangles) or not np.ptp(triangles, axis=(0, 1)).any():
        return None
    centre, axes = bounding_box(stimulus.evaluated_get(depsgraph), parts, unit)
    half = length(axes.T)
    return PropMesh(((triangles * unit - centre) @ (axes / half)).astype(np.float32), half)


def _triangles(part: Any) -> Floats:
    """(n, 3, 3) In the world."""
    shape = read_shape(part.to_mesh(), None, lasting=True)
    part.to_mesh_clear()
    if shape is None:
        return np.zeros((0, 3, 3))
    return transformed(np.array(part.matrix_world), shape.vertices)[shape.triangles]
