"""The clips that the active agent stands, walks and runs by."""

from typing import Any

from bpy.types import Panel

from ..blender.choosing_clips import likely_clips
from ..blender.data.members import clips_of, is_agent, traits_of_agent
from ..blender.direction.clip_sets import findings_of
from .base import Sidebar, split_layout, wrapped


class AVA_PT_own_clips(Sidebar, Panel):
    bl_label = "Own Clips"
    bl_order = 2

    @classmethod
    def poll(cls, context: Any) -> bool:
        agent = context.object
        return is_agent(agent) and bool(clips_of(agent) or (agent.pose and not traits_of_agent(agent).keeps_goal))

    def draw(self, context: Any) -> None:
        layout, agent = split_layout(self), context.object
        if traits_of_agent(agent).keeps_goal:
            wrapped(layout, "A goalkeeper moves as a goalkeeper, and uses none of these.", context, "ERROR")
        if not clips_of(agent) and (likely := likely_clips(agent)):
            layout.operator("ava.use_own_clips", icon="ARMATURE_DATA")
            wrapped(layout, ", ".join(action.name for action in likely), context)
        for index, entry in enumerate(clips_of(agent)):
            _draw_clip(layout.box(), context, entry, index)
        row = layout.row(align=True)
        row.operator("ava.add_clip", icon="ADD")
        row.operator("ava.add_selected_clips", text="From Selected")


def _draw_clip(layout: Any, context: Any, entry: Any, index: int) -> None:
    is_used, findings = findings_of(entry)
    row = layout.row(align=True)
    row.label(text=entry.action.name if entry.action else "Deleted", icon="ACTION", translate=False)
    row.operator("ava.remove_clip", text="", icon="X", emboss=False).index = index
    if entry.source or not is_used:
        layout.prop(entry, "source")
    wrapped(layout, findings, context, "NONE" if is_used else "ERROR")


CLASSES = (AVA_PT_own_clips,)
