"""Make Agent, Remove Agent and copying settings."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..basics.errors import AvaError
from ..blender import agents
from ..simulation.presets import MOODS, SHIPPED
from .base import Action
from .selection import agent_poll_reason, characters, counted, mode_poll_reason, selected, selected_agents

_NO_ARMATURE = "No armature is selected. Select the character's armature"


class AVA_OT_make_agent(Action):
    """Give each selected character senses, attention and a body that acts on them"""

    bl_idname = "ava.make_agent"
    bl_label = "Make Agent"

    preset: EnumProperty(
        name="Preset",
        description="What it does about what it perceives",
        items=[(name, name.title(), description) for name, description in SHIPPED.items()],
    )
    any_object: BoolProperty(
        name="Any Object",
        description="Make an observer of each selected object, also of one that has no armature",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return mode_poll_reason(context) if selected(context) else _NO_ARMATURE

    def run(self, context: Any) -> str:
        objects = selected(context) if self.any_object else characters(context)
        if not objects:
            raise AvaError(f"{_NO_ARMATURE}, or use Make Observer to turn a plain object.")
        agents.make_agents(context.scene, objects, self.preset)
        if context.view_layer.objects.active not in objects and objects[0].visible_get():
            # The sidebar shows the active object.
            context.view_layer.objects.active = objects[0]
        return f"Made {counted(objects, 'characters')} {'an agent' if len(objects) == 1 else 'agents'}"


class AVA_OT_remove_agent(Action):
    """Take back all that was added for the selected agents, their bakes too"""

    bl_idname = "ava.remove_agent"
    bl_label = "Remove Agent"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return (
            mode_poll_reason(context) if selected_agents(context) else "No agent is selected. Select the one to remove"
        )

    def run(self, context: Any) -> str:
        objects = selected_agents(context)
        agents.remove_agents(context.scene, objects)
        return f"Removed {counted(objects, 'agents')}"


class AVA_OT_copy_settings(Action):
    """Copy settings from the active agent to the other selected agents"""

    bl_idname = "ava.copy_settings"
    bl_label = "Copy to Selected"

    settings: StringProperty(
        name="Settings",
        description="Their names, separated by spaces. Empty copies all but the seed",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if set(selected_agents(context)) <= {context.object}:
            return "Select the agents to copy to, and then the one to copy from"
        return agent_poll_reason(context)

    def run(self, context: Any) -> str:
        targets = [obj for obj in selected_agents(context) if obj != context.object]
        agents.copy_settings(context.scene, context.object, targets, self.settings.split())
        return f"Copied to {counted(targets, 'agents')}"


class AVA_OT_set_mood(Action):
    """Give the selected agents a mood. Their behaviour and their senses stay as they are"""

    bl_idname = "ava.set_mood"
    bl_label = "Set Mood"

    mood: EnumProperty(
        name="Mood",
        items=[
            ("observer", "Neutral", "As a new agent is"),
            *((name, name.title(), text) for name, text in MOODS.items()),
        ],
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return agent_poll_reason(context)

    def run(self, context: Any) -> None:
        agents.set_mood(context.scene, selected_agents(context), self.mood)


CLASSES = (AVA_OT_set_mood, AVA_OT_make_agent, AVA_OT_remove_agent, AVA_OT_copy_settings)
