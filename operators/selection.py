"""Which objects an operator acts on."""

from typing import Any

from bpy.types import Context, Object

from ..blender.capture.inputs import is_ours
from ..blender.data.members import agents_in, is_agent, is_stimulus
from ..blender.football.properties import is_goal, is_shot


def selected(context: Context) -> list[Object]:
    return [obj for obj in context.selected_objects or () if not is_ours(obj)]


def characters(context: Context) -> list[Object]:
    """The selected armatures. Failing those, the armatures of the selected skins and roots, and then bare observers."""
    objects = selected(context)
    if armatures := [obj for obj in objects if obj.type == "ARMATURE"]:
        return armatures
    # A click on a character selects its skin.
    related = [obj.find_armature() for obj in objects]
    related += [child for obj in objects if obj.type == "EMPTY" for child in obj.children_recursive]
    if armatures := list(dict.fromkeys(obj for obj in related if obj and obj.type == "ARMATURE" and not is_ours(obj))):
        return armatures
    return [obj for obj in objects if is_agent(obj) or (obj.type in {"CAMERA", "EMPTY"} and not _has_a_job(obj))]


def _has_a_job(obj: Any) -> bool:
    return is_stimulus(obj) or is_shot(obj) or is_goal(obj) or "ava_aim" in obj


def selected_agents(context: Context) -> list[Object]:
    return list(filter(is_agent, selected(context))) or list(filter(is_agent, characters(context)))


def agents_meant(context: Any) -> list[Object]:
    """The selected agents, or all if none is."""
    return selected_agents(context) or agents_in(context.scene)


def mode_poll_reason(context: Context) -> str | None:
    return None if context.mode in {"OBJECT", "POSE"} else "Switch to Object Mode first"


def agent_poll_reason(context: Any) -> str | None:
    return None if is_agent(context.object) else "The active object is not an agent. Select one, or click Make Agent"


def scene_poll_reason(context: Any) -> str | None:
    if any(map(is_agent, context.scene.objects)):
        return mode_poll_reason(context)
    return "The scene has no agent. Select an armature and click Make Agent"


def counted(objects: list[Object], noun: str) -> str:
    return f"'{objects[0].name}'" if len(objects) == 1 else f"{len(objects)} {noun}"


def select_only(context: Any, obj: Any) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    context.view_layer.update()
    obj.select_set(True)
    context.view_layer.objects.active = obj
