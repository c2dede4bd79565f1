"""The active agent: the few controls that an animator needs."""

from typing import Any

from bpy.types import Menu, Panel

from ..blender.agents import mood_of
from ..blender.data.members import is_agent
from ..blender.rig.ownership_words import ownership_lines
from ..blender.rig.set_aside import has_set_aside
from ..simulation.presets import MOODS, SHIPPED
from ..simulation.settings import SETTINGS
from .base import AgentSubpanel, Sidebar, split_layout, wrapped

# The settings that are drawn here, and not in a section of the model.
PLAIN_SETTINGS = ("behaviour", "custom_behaviour", "liveliness", "gestures", "alertness", "seed")
# A choice or a name has its label beside it, where there is little room.
_SHORT_LABELS = {"custom_behaviour": "Script", "touch_sensors": "Sensors"}
_LABEL_SHARE = 0.4  # Of a row, as Blender splits it.


class AVA_MT_agent(Menu):
    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name in (name for name in SHIPPED if name not in MOODS):
            choice = layout.operator("ava.make_agent", text=name.title())
            choice.preset, choice.any_object = name, context.object.type != "ARMATURE"
        layout.separator()
        layout.operator("ava.load_preset", text="Load Preset...", icon="FILE_FOLDER")
        layout.operator("ava.save_preset", text="Save Preset...", icon="FILE_TICK")
        layout.operator("ava.copy_settings", text="Copy All to Selected", icon="COPYDOWN")


class AVA_PT_agent(Sidebar, Panel):
    bl_label = "Character"
    bl_order = 1

    @classmethod
    def poll(cls, context: Any) -> bool:
        return is_agent(context.object)

    def draw_header_preset(self, context: Any) -> None:
        layout: Any = self.layout
        layout.emboss = "NONE"
        layout.menu("AVA_MT_agent", text="", icon="PRESET")

    def draw(self, context: Any) -> None:
        layout, agent = split_layout(self, keyable=True), context.object
        row = layout.row()
        row.label(text=agent.name, icon="OUTLINER_OB_ARMATURE", translate=False)
        row.operator("ava.remove_agent", text="", icon="TRASH")
        draw_settings(layout, context, PLAIN_SETTINGS, beside=True)
        _draw_mood(layout, agent)
        _draw_ownership(layout, context)


class AVA_PT_direction(AgentSubpanel):
    bl_label = "Influence"
    bl_order = 1

    def draw(self, context: Any) -> None:
        layout, settings = split_layout(self, keyable=True), context.object.ava
        column = layout.column(align=True)
        column.prop(settings, "influence_gaze")
        column.prop(settings, "influence_arms")
        column.prop(settings, "influence_body")
        layout.prop(settings, "look_at")
        row = layout.row()
        row.active = settings.look_at is not None
        row.prop(settings, "look_at_weight")
        layout.prop(settings, "context")


def _draw_mood(layout: Any, agent: Any) -> None:
    """Laid out as a property is, with the room of its keying dot."""
    mood, split = mood_of(agent), layout.split(factor=_LABEL_SHARE)
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text="Mood")
    menu = split.row(align=True)
    menu.operator_menu_enum(
        "ava.set_mood", "mood", text={None: "Custom", "observer": "Neutral"}.get(mood, str(mood).title())
    )
    menu.label(icon="BLANK1")


def _draw_ownership(layout: Any, context: Any) -> None:
    lines, can_take_back = ownership_lines(context.object), has_set_aside(context.object)
    if not (lines or can_take_back):
        return
    box = layout.box()
    for line in lines or ["Your animation is set aside."]:
        wrapped(box, line, context, "POSE_HLT")
    row = box.row(align=True)
    if lines:
        row.operator("ava.hand_over")
    if can_take_back:
        row.operator("ava.take_back")


def draw_settings(layout: Any, context: Any, names: tuple[str, ...], beside: bool = False) -> None:
    """A number's label is inside its field, unless it is short enough to go `beside` it.

    With other agents selected, each setting gets a button that copies it to them.
    """
    several = any(obj != context.object and is_agent(obj) for obj in context.selected_objects)
    column = layout.column()
    for name in names:
        row = column.row(align=True)
        row.use_property_split = beside or isinstance(SETTINGS[name].default, str)
        row.prop(context.object.ava, name, **({"text": _SHORT_LABELS[name]} if name in _SHORT_LABELS else {}))
        if several:
            row.operator("ava.copy_settings", text="", icon="COPYDOWN").settings = name


CLASSES = (AVA_MT_agent, AVA_PT_agent, AVA_PT_direction)
