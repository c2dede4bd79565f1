"""Reads where each stimulus is and how large. A character is where its face is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.geometry import transformed
from ...motion.body.skeleton import Joint, Pose
from ..data.bounds import HAS_BOUNDS, bounding_box, parts_of
from ..data.members import is_stimulus
from ..data.visibility import instanced_by
from ..rig import RigBatch
from ..rig.fitting.fit import Fit
from ..rig.joints import joints_of
from .characters import armature_of, character_fit, ride_of
from .occluders import NOBODY

_HEAD_RADIUS_METRES = 0.12
# A character that is no agent has turned to look at something if it faces this far from the way of its hips.
_TURNED_TO_LOOK_COSINE = np.cos(np.radians(35))


@dataclass(frozen=True)
class Reading:
    """In metres. The rest is as in `SceneSample`."""

    position: Floats  # (n, 3)
    axes: Floats  # (n, 3, 3)
    visible: Bools  # (n,)
    origin: Floats  # (n, 3)
    rides: Ints  # (n, 2)
    look: Floats  # (n, 3)


class StimulusReader:
    """It reads the targets of direction too."""

    def __init__(self, objects: Sequence[Any], rigs: RigBatch, unit: float) -> None:
        self._objects, self._unit = objects, unit
        self._agents = {
            agent: (row, plan.fit) for row, (agent, plan) in enumerate(zip(rigs.objects, rigs.plans, strict=True))
        }
        self._armatures = [armature_of(obj) for obj in objects]
        self._fits = [
            one and (self._agents[one][1] if one in self._agents else character_fit(one, unit))
            for one in self._armatures
        ]
        whose = [one if one in self._agents else obj for obj, one in zip(objects, self._armatures, strict=True)]
        self.owner = np.array([self._agents[one][0] if one in self._agents else NOBODY for one in whose], int)
        self.face = np.array([_HEAD_RADIUS_METRES * fit.body.size[0] if fit else 0.0 for fit in self._fits])
        self._parts = [
            [one] if fit else parts_of(obj) for obj, one, fit in zip(objects, self._armatures, self._fits, strict=True)
        ]
        self.parts = [part for parts in self._parts for part in parts]
        self.has_extent = np.array([bool(parts) for parts in self._parts], bool)
        # What an instance shows can move without the instance being evaluated.
        self._instancing = {row for row, parts in enumerate(self._parts) if any(map(instanced_by, parts))}
        self._is_read = False
        position, origin, look = np.zeros((3, len(objects), 3))
        rides = np.column_stack([self.owner, np.full(len(objects), Joint.HEAD)])
        self._last = Reading(position, np.zeros((len(objects), 3, 3)), np.ones(len(objects), bool), origin, rides, look)
        self._rows: dict[int, list[int]] = {}
        for row, obj in enumerate(objects):
            for part in {obj, *self._parts[row]}:
                self._rows.setdefault(part.session_uid, []).append(row)

    def read(self, depsgraph: Depsgraph, changed: Mapping[int, bool], base: Pose) -> Reading:
        """Only what `changed` is read again."""
        due = {row for uid in changed for row in self._rows.get(uid, ())} | self._instancing
        due, self._is_read = due if self._is_read else set(range(len(self._objects))), True
        scattered = _scattered_corners(depsgraph, [part for row in due for part in self._parts[row]])
        now = select(self._last, np.arange(len(self._objects)))
        for row in due:
            obj = self._objects[row].evaluated_get(depsgraph)
            now.visible[row] = not is_stimulus(self._objects[row]) or obj.ava_stimulus.visible
            now.origin[row] = np.array(obj.matrix_world.translation) * self._unit
            if fit := self._fits[row]:
                self._read_face(now, row, fit, depsgraph, base)
                continue
            parts = [part.evaluated_get(depsgraph) for part in self._parts[row]]
            now.position[row], now.axes[row] = bounding_box(obj, parts, self._unit, scattered)
            if self.owner[row] == NOBODY:
                now.rides[row] = ride_of(obj, self._agents)
        # An unchanged table stays the same object, which spares the core from reading it again.
        self._last = replace(now, rides=self._last.rides) if np.array_equal(now.rides, self._last.rides) else now
        return self._last

    def _read_face(self, now: Reading, row: int, fit: Fit, depsgraph: Depsgraph, base: Pose) -> None:
        pose, agent = base, self.owner[row]
        if agent == NOBODY:
            pose, agent = joints_of(self._armatures[row].evaluated_get(depsgraph), fit, self._unit), 0
            line = pose.rotation[0, Joint.EYE_L, :, 1]
            now.look[row] = line * (line @ pose.rotation[0, Joint.HIPS, :, 1] < _TURNED_TO_LOOK_COSINE)
        now.position[row] = pose.position[agent, Joint.HEAD : Joint.EYE_R + 1].mean(axis=0)
        now.axes[row] = self.face[row] * np.eye(3)


def _scattered_corners(depsgraph: Any, parts: list[Any]) -> dict[int, list[Floats]]:
    """The boxes of what these instance by geometry nodes, or on their vertices or faces. Particles only trail."""
    found: dict[int, list[Floats]] = {part.session_uid: [] for part in parts if _scatters(part)}
    for instance in depsgraph.object_instances if found else ():
        is_shown = instance.is_instance and not instance.particle_system and instance.object.type in HAS_BOUNDS
        if is_shown and (boxes := found.get(instance.parent.original.session_uid)) is not None:
            boxes.append(transformed(np.array(instance.matrix_world), np.array(instance.object.bound_box)))
    return found


def _scatters(obj: Any) -> bool:
    return obj.instance_type in ("VERTS", "FACES") or any(modifier.type == "NODES" for modifier in obj.modifiers)
