"""Which of a scene's objects a take may depend on."""

from typing import Any

from bpy.types import Object, Scene

from .. import football, rig
from ..data import edits
from ..data.members import is_agent, is_stimulus, objects_shown
from ..data.watch import Watch
from ..football.properties import is_goal, is_shot
from ..overlays.holder import is_overlay
from .visibility import enabled_objects, instanced_by

_BODILESS = {"CAMERA", "LIGHT", "LIGHT_PROBE", "EMPTY"}


def is_ours(data: Any) -> bool:
    return rig.is_generated(data) or is_overlay(data) or football.is_generated(data)


def may_matter(obj: Any) -> bool:
    """By itself. A camera, a light or a plain empty matters only if something that does uses it."""
    if is_ours(obj):
        return False
    has_physics = obj.rigid_body_constraint or (obj.field and obj.field.type != "NONE")
    has_role = is_agent(obj) or is_stimulus(obj) or is_goal(obj) or is_shot(obj)
    return bool(obj.type not in _BODILESS or has_role or has_physics or instanced_by(obj))


def watch_over(scene: Scene) -> Watch:
    roots: list[Object] = list(filter(may_matter, objects_shown(scene)))
    return Watch(scene, roots, enabled_objects(edits.watched_layer(scene)), is_ours)
