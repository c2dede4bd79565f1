"""Which of a scene's objects a take may depend on."""

from typing import Any

from bpy.types import Scene

from .. import props, rig
from ..data import edits
from ..data.fog import fog_in
from ..data.games import game
from ..data.marks import is_overlay
from ..data.members import agents_in, is_agent, is_stimulus
from ..data.visibility import enabled_objects, instanced_by
from ..data.watch import Inputs, Watch
from ..rig.vrm import declared_degrees
from .sizes import may_change_size
from .sounds import sound_settings

_BODILESS = {"CAMERA", "LIGHT", "LIGHT_PROBE", "EMPTY"}


def is_ours(data: Any) -> bool:
    return rig.is_generated(data) or is_overlay(data) or props.is_generated(data)


def may_matter(obj: Any) -> bool:
    """By itself. A camera, a light or a plain empty matters only if something that does uses it."""
    if is_ours(obj):
        return False
    has_physics = obj.rigid_body_constraint or (obj.field and obj.field.type != "NONE")
    has_role = is_agent(obj) or is_stimulus(obj) or game().role_of(obj)
    return bool(obj.type not in _BODILESS or has_role or has_physics or instanced_by(obj))


def watch_over(scene: Scene) -> Watch:
    agents = agents_in(scene)
    is_sized_by_range, armatures = any(map(may_change_size, agents)), [agent for agent in agents if agent.pose]

    def unannounced(scene: Scene) -> object:
        last_frame = scene.frame_end if is_sized_by_range else None
        eye_ranges = [declared_degrees(agent.data) for agent in armatures]
        return edits.watched_layer(scene).name, sound_settings(scene), last_frame, eye_ranges, fog_in(scene)

    return Watch(scene, Inputs(is_ours, may_matter, enabled_objects(edits.watched_layer(scene)), unannounced))
