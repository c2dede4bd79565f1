"""The instances that geometry nodes make, read as arrays. Going through a lawn blade by blade takes far longer."""

from typing import Any

import bpy
import numpy as np

from ...basics.arrays import Floats

_CAN_READ = hasattr(bpy.types, "GeometrySet")


def scattered_by(obj: Any) -> list[tuple[Any, Floats]] | None:
    """Each source of a mesh that an evaluated object scatters, with its matrices (n, 4, 4) in the object's space.

    A source is a geometry set or an evaluated object. None if its instances must be gone through one by one.
    """
    if not (_CAN_READ and obj.type == "MESH" and _has_nodes(obj)) or obj.is_instancer:
        return None
    return _scattered_in(obj.evaluated_geometry())


def _scattered_in(geometry: Any) -> list[tuple[Any, Floats]] | None:
    points = geometry.instances_pointcloud()
    if points is None or not len(points.points):
        return []
    matrices, source = np.empty((len(points.points), 4, 4), np.float32), np.empty(len(points.points), np.int32)
    points.attributes["instance_transform"].data.foreach_get("value", matrices.ravel())
    points.attributes[".reference_index"].data.foreach_get("value", source)
    found = []
    for index, reference in enumerate(geometry.instance_references()):
        placed = matrices[source == index].swapaxes(1, 2).astype(float)
        if reference is None or not len(placed):
            continue
        if isinstance(reference, bpy.types.ID):
            if not _is_plain_mesh(reference):
                return None
            found.append((reference, placed))
            continue
        if (nested := _scattered_in(reference)) is None:
            return None
        found += [(reference, placed), *((one, (placed[:, None] @ inner).reshape(-1, 4, 4)) for one, inner in nested)]
    return found


def _is_plain_mesh(data: Any) -> bool:
    return isinstance(data, bpy.types.Object) and data.type == "MESH" and not (data.is_instancer or _has_nodes(data))


def _has_nodes(obj: Any) -> bool:
    return any(modifier.type == "NODES" for modifier in obj.modifiers)
