"""The active object as something to perceive, or to see through."""

from typing import Any

from bpy.types import Panel

from ..host.capture.inputs import is_ours
from ..host.data.members import is_marked_see_through, is_stimulus
from .base import Sidebar, split_layout
from .model import entry_button


class AVA_PT_stimulus(Sidebar, Panel):
    bl_label = "Stimulus"
    bl_order = 2

    @classmethod
    def poll(cls, context: Any) -> bool:
        return is_stimulus(context.object)

    def draw(self, context: Any) -> None:
        layout, obj = split_layout(self, keyable=True), context.object
        row = layout.row()
        row.label(text=obj.name, icon="LIGHT_POINT", translate=False)
        row.operator("ava.remove_stimulus", text="", icon="TRASH")
        column = layout.column()
        for name in ("group", "priority", "visible", "see_through", "impacts", "take_over"):
            column.prop(obj.ava_stimulus, name)
        box = layout.box()
        box.use_property_split = False
        header = box.row()
        header.label(text="Sounds", icon="SPEAKER")
        entry_button(header, "ava.list_add", "ADD", "sounds")
        for index, sound in enumerate(obj.ava_stimulus.sounds):
            row = box.row()
            column = row.column(align=True)
            for name in ("frame", "loudness", "duration"):
                column.prop(sound, name)
            entry_button(row, "ava.list_remove", "X", "sounds", index)


class AVA_PT_obstacle(Sidebar, Panel):
    bl_label = "Obstacle"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        return bool(obj) and obj.type != "ARMATURE" and not is_stimulus(obj) and not is_ours(obj)

    def draw(self, context: Any) -> None:
        marked = is_marked_see_through(context.object)
        icon = "CHECKBOX_HLT" if marked else "CHECKBOX_DEHLT"
        split_layout(self).operator("ava.see_through", icon=icon, depress=marked).enable = not marked


CLASSES = (AVA_PT_stimulus, AVA_PT_obstacle)
