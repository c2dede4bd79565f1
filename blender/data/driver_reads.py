"""What drivers and nodes read without pointing at it: values of a scene or a material, its camera, and Python's."""

import re
from collections.abc import Iterable
from inspect import isbuiltin
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Scene

from . import stamps
from .animated import channels_of, players_of, working_drivers
from .other_add_ons import is_alive

# Nothing of these, or that they use, reaches a take, unless a driver reads it.
DEAD_ENDS = {"SCENE", "MATERIAL"}
_PLAYHEAD = {"frame_current", "frame_current_final", "frame_float", "frame_subframe"}
_NAME = re.compile(r"[A-Za-z_]\w*")
# Blender gives an expression these, whose values are not in its namespace for long.
_CONTEXT_NAMES = {"self", "depsgraph"}
_FRAME_NAME = "frame"


class DriverReads:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._paths: dict[tuple[Any, str], None] = {}
        # By name. Holding the values keeps their addresses from being used again.
        self._namespace: dict[str, object] = {}
        self._reads_camera = False
        self.reads_anything = False  # Some expression runs Python that may look anywhere.

    def follow(self, owners: Iterable[Any]) -> set[Any]:
        """Note what these read, and return the data on which that depends."""
        found: set[Any] = set()
        for owner in owners:
            if any(node.bl_idname == "GeometryNodeInputActiveCamera" for node in getattr(owner, "nodes", ())):
                found |= self._cameras()
            if not hasattr(owner, "animation_data"):
                continue
            found.update(player.action for player in players_of(owner))
            for driver in (curve.driver for curve in working_drivers(owner)):
                self._note_expression(driver)
                for variable in driver.variables:
                    found |= self._follow_variable(variable)
        return found

    def values(self, scene: Any) -> list[object]:
        """They do not change with the frame."""
        values = [_value(owner, path) if is_alive(owner) else None for owner, path in self._paths]
        found = map(bpy.app.driver_namespace.get, self._namespace)
        values += [(id(value), repr(value)) for value in found]
        if self._reads_camera:
            cuts = [(one.frame, one.camera.session_uid) for one in scene.timeline_markers if one.camera]
            values.append(cuts or (scene.camera and scene.camera.session_uid))
        return values

    def _follow_variable(self, variable: Any) -> set[Any]:
        target = variable.targets[0]
        owner, path = target.id, target.data_path
        if variable.type == "CONTEXT_PROP":
            owner = self._scene
            self.reads_anything |= target.context_property != "ACTIVE_SCENE"
        elif variable.type != "SINGLE_PROP" or owner is None:
            return {one.id for one in variable.targets if one.id}
        if owner.id_type == "SCENE" and path.startswith("camera"):
            return self._cameras()
        holder_path = stamps.split(path)[0]
        source = getattr(stamps.resolved(owner, holder_path) if holder_path else owner, "id_data", owner)
        if source.id_type not in DEAD_ENDS and not source.is_embedded_data:
            return {source}
        if path in _PLAYHEAD or (owner, path) in self._paths:
            return set()
        self._paths[owner, path] = None
        return self.follow([source])

    def _note_expression(self, driver: Any) -> None:
        if driver.type != "SCRIPTED" or driver.is_simple_expression:
            return
        namespace = bpy.app.driver_namespace
        for name in set(_NAME.findall(driver.expression)).difference(driver.variables.keys(), [_FRAME_NAME]):
            value = namespace.get(name)
            self.reads_anything |= name in _CONTEXT_NAMES or not (
                isbuiltin(value) or isinstance(value, int | float | None)
            )
            if name not in _CONTEXT_NAMES:
                self._namespace[name] = value

    def _cameras(self) -> set[Any]:
        """Markers can make any of them the scene's."""
        self._reads_camera = True
        return {obj for obj in self._scene.objects if obj.type == "CAMERA"} | ({self._scene.camera} - {None})


def _value(owner: ID, path: str) -> object:
    """Of one that is animated, how many channels its data has: the keys themselves are watched."""
    holder_path, name, custom = stamps.split(re.sub(r"\[\d+\]$", "", path))
    holder = stamps.resolved(owner, holder_path) if holder_path else owner
    source = getattr(holder, "id_data", owner)
    animated = {stamps.split(channel.path)[1:] for channel in channels_of(source)}
    if (name, custom) in animated:
        return [(curve.data_path, curve.driver.expression) for curve in working_drivers(source)]
    return repr(np.ravel(stamps.resolved(owner, path)).tolist())
