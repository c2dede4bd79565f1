"""The active agent: the few controls that an animator needs."""

from typing import Any

from bpy.types import Menu, Panel

from ..files.presets import SHIPPED
from ..host.data.members import is_agent
from .base import AgentSubpanel, Sidebar, split_layout

PLAIN_SETTINGS = ("behaviour", "custom_behaviour", "alertness", "reaction_time", "seed")
# Drawn beside others of their kind, and not in a section of the model.
OTHER_SETTINGS = ("liveliness",)


class AVA_MT_agent(Menu):
    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name in SHIPPED:
            choice = layout.operator("ava.make_agent", text=name.title())
            choice.preset, choice.any_object = name, context.object.type != "ARMATURE"
        layout.separator()
        layout.operator("ava.load_preset", text="Load Preset...", icon="FILE_FOLDER")
        layout.operator("ava.save_preset", text="Save Preset...", icon="FILE_TICK")
        layout.operator("ava.copy_settings", text="Copy All to Selected", icon="COPYDOWN")


class AVA_PT_agent(Sidebar, Panel):
    bl_label = "Agent"
    bl_order = 1

    @classmethod
    def poll(cls, context: Any) -> bool:
        return is_agent(context.object)

    def draw_header_preset(self, context: Any) -> None:
        layout: Any = self.layout
        layout.emboss = "NONE"
        layout.menu("AVA_MT_agent", text="", icon="PRESET")

    def draw(self, context: Any) -> None:
        layout, agent = split_layout(self), context.object
        row = layout.row()
        row.label(text=agent.name, icon="OUTLINER_OB_ARMATURE", translate=False)
        row.operator("ava.remove_agent", text="", icon="TRASH")
        draw_settings(layout, context, PLAIN_SETTINGS)


class AVA_PT_direction(AgentSubpanel):
    bl_label = "Direction"
    bl_order = 1

    def draw(self, context: Any) -> None:
        layout, settings = split_layout(self, keyable=True), context.object.ava
        layout.prop(settings, "liveliness")
        column = layout.column(align=True)
        column.prop(settings, "influence_gaze", text="Influence Gaze")
        column.prop(settings, "influence_arms")
        column.prop(settings, "influence_body")
        layout.prop(settings, "look_at")
        row = layout.row()
        row.active = settings.look_at is not None
        row.prop(settings, "look_at_weight")
        layout.prop(settings, "context")


def draw_settings(layout: Any, context: Any, names: tuple[str, ...]) -> None:
    """With other agents selected, each setting gets a button that copies it to them."""
    several = any(obj != context.object and is_agent(obj) for obj in context.selected_objects)
    column = layout.column()
    for name in names:
        row = column.row(align=True)
        row.prop(context.object.ava, name)
        if several:
            row.operator("ava.copy_settings", text="", icon="COPYDOWN").settings = name


CLASSES = (AVA_MT_agent, AVA_PT_agent, AVA_PT_direction)
