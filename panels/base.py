"""What all of our panels share."""

import textwrap
from typing import Any

import bpy
from bpy.types import Context, UILayout

from ..blender.data.members import is_agent

# Of an average letter, and of a panel's margins with an icon, in pixels at a scale of 1.
_LETTER_WIDTH = 6.2
_MARGINS = 75


class Sidebar:
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    bl_category = "AVA"


class AgentSubpanel(Sidebar, bpy.types.Panel):
    bl_parent_id = "AVA_PT_agent"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return is_agent(context.object)


def wrapped(layout: UILayout, text: str, context: Context, icon: Any = "NONE") -> None:
    """A label that runs over as many lines as the sidebar's width asks for."""
    scale = (context.preferences and context.preferences.system.ui_scale) or 1.0
    width = context.region.width / scale if context.region else 280
    column = layout.column(align=True)
    column.scale_y = 0.8
    for index, line in enumerate(textwrap.wrap(text, max(16, int((width - _MARGINS) / _LETTER_WIDTH)))):
        column.label(text=line, icon="BLANK1" if index and icon != "NONE" else icon, translate=False)


def split_layout(panel: bpy.types.Panel, keyable: bool = False) -> Any:
    """The panel's layout with labels on the left, as in Blender's own property panels."""
    layout: Any = panel.layout
    layout.use_property_split, layout.use_property_decorate = True, keyable
    return layout
