"""Reads where each stimulus is and how large."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Bools, Floats, Ints
from ...motion.body.skeleton import Body, Joint, Pose
from ..data.members import is_stimulus
from .occluders import transformed

# Metres: of what has no surface, such as an empty or a speaker, and the least of anything.
_POINT_RADIUS, _THINNEST = 0.05, 0.001
_HEAD_RADIUS = 0.12
_HAS_BOUNDS = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"}


class StimulusReader:
    def __init__(self, stimuli: Sequence[Any], owner: Ints, body: Body, unit: float) -> None:
        self._stimuli, self._unit = stimuli, unit
        self._parts = [parts_of(obj) for obj in stimuli]
        self._characters = np.array([row for row, agent in enumerate(owner) if agent >= 0 and stimuli[row].pose], int)
        self._agents, self._size = owner[self._characters], body.size[owner[self._characters]]
        self._position, self._axes = np.zeros((len(stimuli), 3)), np.zeros((len(stimuli), 3, 3))
        self._visible = np.ones(len(stimuli), bool)
        self._rows: dict[int, list[int]] = {}
        for row, obj in enumerate(stimuli):
            for part in {obj, *self._parts[row]}:
                self._rows.setdefault(part.session_uid, []).append(row)

    def read(
        self, depsgraph: Depsgraph, changed: Mapping[int, bool] | None, base: Pose
    ) -> tuple[Floats, Floats, Bools]:
        """Centres (S, 3), bounding axes (S, 3, 3) and visibility (S,). Only what `changed` is read again."""
        due = (
            range(len(self._stimuli))
            if changed is None
            else {row for uid in changed for row in self._rows.get(uid, ())}
        )
        for row in due:
            obj = self._stimuli[row].evaluated_get(depsgraph)
            parts = [part.evaluated_get(depsgraph) for part in self._parts[row]]
            self._visible[row] = obj.ava_stimulus.visible
            self._position[row], self._axes[row] = bounding_box(obj, parts, self._unit)
        # People look at each other's faces.
        self._position[self._characters] = base.position[self._agents, Joint.HEAD : Joint.EYE_R + 1].mean(axis=1)
        self._axes[self._characters] = _HEAD_RADIUS * self._size[:, None, None] * np.eye(3)
        return self._position.copy(), self._axes.copy(), self._visible.copy()


def bounding_box(obj: Any, parts: list[Any], unit: float) -> tuple[Floats, Floats]:
    """The centre and the axes (3, 3) of the box round `parts` that turns with `obj`, in metres."""
    matrix = np.array(obj.matrix_world)
    if not parts:
        return matrix[:3, 3] * unit, _POINT_RADIUS * np.eye(3)
    frame = np.array(obj.matrix_world.to_quaternion().to_matrix())
    corners = np.concatenate([transformed(np.array(part.matrix_world), np.array(part.bound_box)) for part in parts])
    corners = corners @ frame * unit
    low, high = corners.min(axis=0), corners.max(axis=0)
    return frame @ (low + high) / 2, frame * np.maximum((high - low) / 2, _THINNEST)


def parts_of(obj: Any) -> list[Any]:
    """An imported model is often an empty or an armature, with the meshes under it."""
    return [obj] if obj.type in _HAS_BOUNDS else [part for part in obj.children_recursive if _is_part(part)]


def _is_part(obj: Any) -> bool:
    return obj.type in _HAS_BOUNDS and not obj.hide_render and not is_stimulus(obj)
