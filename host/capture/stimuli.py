"""Reads where each stimulus is and how large."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Bools, Floats, Ints
from ...motion.body.skeleton import Body, Joint, Pose
from ..data.members import is_stimulus
from .occluders import transformed
from .visibility import instanced_by, objects_within

# Metres: of what has no surface, such as an empty or a speaker, and the least of anything.
_POINT_RADIUS, _THINNEST = 0.05, 0.001
_HEAD_RADIUS = 0.12
_HAS_BOUNDS = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"}


class StimulusReader:
    def __init__(self, stimuli: Sequence[Any], owner: Ints, body: Body, unit: float) -> None:
        self._stimuli, self._unit = stimuli, unit
        self._parts = [parts_of(obj) for obj in stimuli]
        self.parts = [part for parts in self._parts for part in parts]
        # What an instance shows can move without the instance being evaluated.
        self._instancing = {row for row, parts in enumerate(self._parts) if any(map(instanced_by, parts))}
        self._is_read = False
        self._characters = np.array([row for row, agent in enumerate(owner) if agent >= 0 and stimuli[row].pose], int)
        self._agents, self._size = owner[self._characters], body.size[owner[self._characters]]
        self._position, self._axes = np.zeros((len(stimuli), 3)), np.zeros((len(stimuli), 3, 3))
        self._visible = np.ones(len(stimuli), bool)
        self._rows: dict[int, list[int]] = {}
        for row, obj in enumerate(stimuli):
            for part in {obj, *self._parts[row]}:
                self._rows.setdefault(part.session_uid, []).append(row)

    def read(self, depsgraph: Depsgraph, changed: Mapping[int, bool], base: Pose) -> tuple[Floats, Floats, Bools]:
        """Centres (S, 3), bounding axes (S, 3, 3) and visibility (S,). Only what `changed` is read again."""
        due = {row for uid in changed for row in self._rows.get(uid, ())} | self._instancing
        due, self._is_read = due if self._is_read else set(range(len(self._stimuli))), True
        scattered = _scattered_corners(depsgraph, [part for row in due for part in self._parts[row]])
        for row in due:
            obj = self._stimuli[row].evaluated_get(depsgraph)
            parts = [part.evaluated_get(depsgraph) for part in self._parts[row]]
            self._visible[row] = obj.ava_stimulus.visible
            self._position[row], self._axes[row] = bounding_box(obj, parts, self._unit, scattered)
        # People look at each other's faces.
        self._position[self._characters] = base.position[self._agents, Joint.HEAD : Joint.EYE_R + 1].mean(axis=1)
        self._axes[self._characters] = _HEAD_RADIUS * self._size[:, None, None] * np.eye(3)
        return self._position.copy(), self._axes.copy(), self._visible.copy()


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
        return np.array(obj.matrix_world.translation) * unit, _POINT_RADIUS * np.eye(3)
    frame = np.array(obj.matrix_world.to_quaternion().to_matrix())
    corners = np.concatenate(boxes)
    corners = corners @ frame * unit
    low, high = corners.min(axis=0), corners.max(axis=0)
    return frame @ (low + high) / 2, frame * np.maximum((high - low) / 2, _THINNEST)


def parts_of(obj: Any) -> list[Any]:
    """An imported model is often an empty or an armature, with the meshes under it."""
    if obj.type in _HAS_BOUNDS:
        return [obj]
    return [obj] * bool(instanced_by(obj)) + [part for part in obj.children_recursive if _is_part(part)]


def _is_part(obj: Any) -> bool:
    return bool(obj.type in _HAS_BOUNDS or instanced_by(obj)) and not obj.hide_render and not is_stimulus(obj)


def _corners(obj: Any) -> list[Floats]:
    """(8, 3) In the world, of its own box, or of each in the collection of which it is an instance."""
    matrix = np.array(obj.matrix_world)
    if collection := instanced_by(obj):
        shown = [inner for inner in objects_within(collection) if not inner.hide_render]
        return [transformed(matrix, box - collection.instance_offset) for inner in shown for box in _corners(inner)]
    # Geometry nodes that make only instances leave a mesh with no vertices.
    is_empty = obj.type not in _HAS_BOUNDS or (obj.type == "MESH" and obj.is_evaluated and not obj.data.vertices)
    return [] if is_empty else [transformed(matrix, np.array(obj.bound_box))]


def _scattered_corners(depsgraph: Any, parts: list[Any]) -> dict[int, list[Floats]]:
    """The boxes of what these instance by geometry nodes, or on their vertices or faces. Particles only trail."""
    found: dict[int, list[Floats]] = {part.session_uid: [] for part in parts if _scatters(part)}
    for instance in depsgraph.object_instances if found else ():
        is_shown = instance.is_instance and not instance.particle_system and instance.object.type in _HAS_BOUNDS
        if is_shown and (boxes := found.get(instance.parent.original.session_uid)) is not None:
            boxes.append(transformed(np.array(instance.matrix_world), np.array(instance.object.bound_box)))
    return found


def _scatters(obj: Any) -> bool:
    return obj.instance_type in ("VERTS", "FACES") or any(modifier.type == "NODES" for modifier in obj.modifiers)
