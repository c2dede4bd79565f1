"""The active object as something to perceive, or to see through."""

from typing import Any

from bpy.types import Menu, Panel

from ..blender.capture.inputs import is_ours
from ..blender.capture.sounds import speakers_of
from ..blender.capture.voice_strips import VOICE_OF, sound_strips
from ..blender.data.members import is_marked_see_through, is_stimulus
from ..blender.data.properties import title
from .base import Sidebar, split_layout
from .model import entry_button


class AVA_MT_strips(Menu):
    bl_label = "Assign Strip"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator("ava.assign_strip", text="Selected Strips")
        layout.separator()
        for strip in sound_strips(context.scene):
            if strip.get(VOICE_OF) != context.object:
                layout.operator("ava.assign_strip", text=strip.name, icon="SOUND", translate=False).strip = strip.name


class AVA_PT_stimulus(Sidebar, Panel):
    bl_label = "Stimulus"
    bl_order = 4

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
            column.prop(obj.ava_stimulus, name, text="Impacts" if name == "impacts" else title(name))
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
        for speaker in speakers_of(obj):
            box.label(text=speaker.name, icon="OUTLINER_OB_SPEAKER", translate=False)
        strips = sound_strips(context.scene)
        for strip in (strip for strip in strips if strip.get(VOICE_OF) == obj):
            row = box.row()
            row.label(text=strip.name, icon="SOUND", translate=False)
            row.operator("ava.release_strip", text="", icon="X", emboss=False).strip = strip.name
        if strips:
            box.menu("AVA_MT_strips", icon="SEQUENCE")


class AVA_PT_obstacle(Sidebar, Panel):
    bl_label = "Obstacle"
    bl_order = 4
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        return bool(obj) and obj.type != "ARMATURE" and not is_stimulus(obj) and not is_ours(obj)

    def draw(self, context: Any) -> None:
        marked = is_marked_see_through(context.object)
        icon = "CHECKBOX_HLT" if marked else "CHECKBOX_DEHLT"
        split_layout(self).operator("ava.see_through", icon=icon, depress=marked).enable = not marked


CLASSES = (AVA_MT_strips, AVA_PT_stimulus, AVA_PT_obstacle)
