"""The box round an object, with the meshes under it and those that it instances."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import transformed
from .members import is_stimulus
from .visibility import instanced_by, objects_within

# Of what has no surface, such as an empty or a speaker.
_POINT_RADIUS_METRES = 0.05
_LEAST_HALF_SIZE_METRES = 0.001
HAS_BOUNDS = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"}


def bounding_box(
    obj: Any, parts: list[Any], unit: float, scattered: Mapping[int, list[Floats]] | None = None
) -> tuple[Floats, Floats]:
    """The centre and the axes (3, 3) of the box round `parts` that turns with `obj`, in metres.

    `scattered` holds more corners for some of the parts, by session uid.
    """
    boxes = [box for part in parts for box in _corners(part)]
    if scattered:
        boxes += [box for part in parts for box in scattered.get(part.original.session_uid, ())]
    if not boxes:
        return np.array(obj.matrix_world.translation) * unit, _POINT_RADIUS_METRES * np.eye(3)
    frame = np.array(obj.matrix_world.to_quaternion().to_matrix())
    corners = np.concatenate(boxes)
    corners = corners @ frame * unit
    low, high = corners.min(axis=0), corners.max(axis=0)
    return frame @ (low + high) / 2, frame * np.maximum((high - low) / 2, _LEAST_HALF_SIZE_METRES)


def parts_of(obj: Any) -> list[Any]:
    """An imported model is often an empty or an armature, with the meshes under it."""
    if obj.type in HAS_BOUNDS:
        return [obj]
    return [obj] * bool(instanced_by(obj)) + [part for part in obj.children_recursive if _is_part(part)]


def _is_part(obj: Any) -> bool:
    return bool(obj.type in HAS_BOUNDS or instanced_by(obj)) and not obj.hide_render and not is_stimulus(obj)


def _corners(obj: Any) -> list[Floats]:
    """(8, 3) In the world, of its own box, or of each in the collection of which it is an instance."""
    matrix = np.array(obj.matrix_world)
    if collection := instanced_by(obj):
        shown = [inner for inner in objects_within(collection) if not inner.hide_render]
        return [transformed(matrix, box - collection.instance_offset) for inner in shown for box in _corners(inner)]
    # Geometry nodes that make only instances leave a mesh with no vertices.
    is_empty = obj.type not in HAS_BOUNDS or (obj.type == "MESH" and obj.is_evaluated and not obj.data.vertices)
    return [] if is_empty else [transformed(matrix, np.array(obj.bound_box))]
