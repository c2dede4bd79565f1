"""The overlays' look and Render Video, and each agent's layers."""

from typing import Any

import bpy

from ..blender.data.members import agents_in, is_agent
from ..blender.overlays import baking, holder
from ..blender.overlays.properties import colour_property
from ..presentation.overlays.layers import GROUPS
from ..presentation.overlays.styles import PALETTE
from .base import Sidebar, split_layout, wrapped


class AVA_PT_overlays(Sidebar, bpy.types.Panel):
    bl_label = "Overlays and Video"
    bl_order = 6
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(agents_in(context.scene))

    def draw(self, context: Any) -> None:
        layout, scene = split_layout(self), context.scene
        if trouble := _trouble(scene):
            box = layout.box()
            wrapped(box, trouble, context, "ERROR")
            box.operator("ava.update_overlays", icon="FILE_REFRESH")
        for name in ("style", "size", "in_renders", "as_rendered", "show_routes"):
            layout.prop(scene.ava_overlays, name)
        layout.operator("ava.render_video", text="Render Video...", icon="RENDER_ANIMATION")


class AVA_PT_layers(Sidebar, bpy.types.Panel):
    bl_label = "Layers"
    bl_parent_id = "AVA_PT_overlays"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        if not is_agent(context.object):
            wrapped(layout, "Select an agent to choose its layers.", context, "INFO")
            return
        for heading, layers in GROUPS.items():
            column = layout.column(align=True)
            column.label(text=heading)
            grid = column.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            for name in layers:
                grid.prop(context.object.ava_overlays, name, toggle=True)
        wrapped(layout, "Alt-click a layer to switch it for all selected agents.", context)


class AVA_PT_channel(Sidebar, bpy.types.Panel):
    bl_label = "Channel Style"
    bl_parent_id = "AVA_PT_overlays"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header(self: Any, context: Any) -> None:
        self.layout.prop(context.scene.ava_overlays, "use_channel", text="")

    def draw(self, context: Any) -> None:
        layout, look = split_layout(self), context.scene.ava_overlays
        row = layout.row(align=True)
        row.operator("ava.load_style", text="Load...", icon="FILEBROWSER")
        row.operator("ava.save_style", text="Save...", icon="FILE_TICK")
        column = layout.column(align=True)
        column.active = look.use_channel
        for name in ("font", "logo", *map(colour_property, PALETTE)):
            column.prop(look, name)


def _trouble(scene: bpy.types.Scene) -> str | None:
    if holder.find(scene) is None:
        return f"The object '{holder.NAME}' was deleted, so no overlays show."
    return "The baked overlays do not show these layers and this look yet." if baking.is_outdated(scene) else None


CLASSES = (AVA_PT_overlays, AVA_PT_layers, AVA_PT_channel)
