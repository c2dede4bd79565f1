"""The clips that an agent stands, walks and runs by."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ..basics.errors import AvaError
from ..basics.progress import Work
from ..blender import choosing_clips, directing, handing_over
from ..blender.data import stamps
from ..blender.data.members import is_agent
from ..blender.rig import is_baked
from ..blender.rig.ownership_words import ownership_lines
from .base import Action, LongAction
from .selection import agent_poll_reason, selected, selected_agents

# Blender keeps no reference to the texts of a list that a function gives it.
_listed: list[tuple[str, str, str]] = []


def _walkers(context: Any) -> list[Any]:
    return list(dict.fromkeys([context.object, *selected_agents(context)]))


def _actions(operator: Any, context: Any) -> list[tuple[str, str, str]]:
    _listed[:] = [(one.name_full, one.name, "") for one in bpy.data.actions if not stamps.is_baked(one)]
    return _listed


class _OfAgent(LongAction):
    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return agent_poll_reason(context)


class AVA_OT_use_own_clips(_OfAgent):
    """Stand, walk and run by the actions whose names say so. What it now plays is set aside, and can be taken back"""

    bl_idname = "ava.use_own_clips"
    bl_label = "Use Its Own Clips"

    def work(self, context: Any) -> Work[str]:
        scene, agent = context.scene, context.object
        if not (actions := choosing_clips.usable_among(scene, agent, choosing_clips.likely_clips(agent))):
            raise AvaError(f"No action of '{agent.name}' is plainly an idle, a walk or a run. Choose with Add Clip.")
        yield from choosing_clips.set_clips(scene, [agent], actions, None)
        if ownership_lines(agent) and not is_baked(agent):
            handing_over.hand_over(scene, agent)
        return f"'{agent.name}' now moves by {', '.join(action.name for action in actions)}"


class AVA_OT_add_clip(_OfAgent):
    """Have the selected agents stand, walk or run by an action too. It may have been made for another armature"""

    bl_idname = "ava.add_clip"
    bl_label = "Add Clip"
    bl_property = "action"

    action: EnumProperty(name="Action", items=_actions)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def work(self, context: Any) -> Work[str]:
        if not (actions := [one for one in bpy.data.actions if one.name_full == self.action]):
            raise AvaError("The file has no such action. Import or key one first.")
        yield from choosing_clips.add_clips(context.scene, _walkers(context), actions)
        return f"Added '{actions[0].name}'"


class AVA_OT_add_selected_clips(_OfAgent):
    """Have the selected agents move by the actions of the other selected armatures, such as imported motion capture"""

    bl_idname = "ava.add_selected_clips"
    bl_label = "Clips from Selected"

    def work(self, context: Any) -> Work[str]:
        others = (obj for obj in selected(context) if obj.type == "ARMATURE" and not is_agent(obj))
        actions = [action for obj in others if (action := obj.animation_data and obj.animation_data.action)]
        if not actions:
            raise AvaError("No other armature with an action is selected. Select those, and then the agent.")
        yield from choosing_clips.add_clips(context.scene, _walkers(context), actions)
        return f"Added {', '.join(action.name for action in actions)}"


class AVA_OT_remove_clip(Action):
    """No longer move by this clip. Its action stays in the file"""

    bl_idname = "ava.remove_clip"
    bl_label = "Remove Clip"

    index: IntProperty(min=0, options={"HIDDEN"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return agent_poll_reason(context)

    def run(self, context: Any) -> None:
        directing.remove(context.scene, context.object, "clips", self.index)


CLASSES = (AVA_OT_use_own_clips, AVA_OT_add_clip, AVA_OT_add_selected_clips, AVA_OT_remove_clip)
