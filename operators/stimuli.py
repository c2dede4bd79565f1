"""Marking what agents can perceive, and what they can see through."""

from typing import Any

from bpy.props import BoolProperty

from ..blender import agents
from ..blender.data.members import is_stimulus
from .base import Action
from .selection import counted, selected


class AVA_OT_add_stimulus(Action):
    """Let agents see, hear and feel the selected objects"""

    bl_idname = "ava.add_stimulus"
    bl_label = "Add Stimulus"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return None if selected(context) else "Nothing is selected. Select what agents should perceive, such as a ball"

    def run(self, context: Any) -> str:
        objects = selected(context)
        agents.add_stimuli(context.scene, objects)
        return f"Agents can now perceive {counted(objects, 'objects')}"


class AVA_OT_remove_stimulus(Action):
    """Stop agents from perceiving the selected objects"""

    bl_idname = "ava.remove_stimulus"
    bl_label = "Remove Stimulus"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return None if any(map(is_stimulus, selected(context))) else "No stimulus is selected. Select the one to remove"

    def run(self, context: Any) -> str:
        objects = list(filter(is_stimulus, selected(context)))
        agents.remove_stimuli(context.scene, objects)
        return f"Agents no longer perceive {counted(objects, 'objects')}"


class AVA_OT_see_through(Action):
    """Choose whether the selected objects block sight and sound. Turn that off for glass and nets"""

    bl_idname = "ava.see_through"
    bl_label = "See-Through"

    enable: BoolProperty(name="See-Through", description="They block neither sight nor sound", default=True)

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return None if selected(context) else "Nothing is selected. Select the objects to see through"

    def run(self, context: Any) -> None:
        agents.set_see_through(context.scene, selected(context), self.enable)


CLASSES = (AVA_OT_add_stimulus, AVA_OT_remove_stimulus, AVA_OT_see_through)
