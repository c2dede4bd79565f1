"""The explainer's buttons: beside the agents, and beside its edit."""

from typing import Any

import bpy

from ..blender import explainer
from ..blender.data.members import agents_in
from .base import Sidebar, wrapped


class _Explainer(Sidebar):
    bl_label = "Explainer"

    def draw(self: Any, context: Any) -> None:
        layout, source = self.layout, explainer.source_of(context.scene)
        layout.operator("ava.render_explainer", text="Render Explainer...", icon="RENDER_ANIMATION")
        if explainer.is_copy_of_an_edit(context.scene):
            wrapped(layout, f"This is your own copy of an explainer of '{source.name}'.", context, "INFO")
            return
        row = layout.row(align=True)
        if explainer.edit_of(source) is None:
            row.operator_menu_enum("ava.edit_explainer", "shape", icon="SEQUENCE")
        else:
            row.operator("ava.edit_explainer", text="Open Edit", icon="SEQUENCE")
        if explainer.explainers_of(source):
            row.operator("ava.remove_explainer", text="Remove", icon="X")
        if source != context.scene:
            wrapped(layout, f"Your agents are in the scene '{source.name}'.", context, "INFO")


class AVA_PT_explainer(_Explainer, bpy.types.Panel):
    bl_order = 7
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(agents_in(explainer.source_of(context.scene)))


class AVA_PT_explainer_edit(_Explainer, bpy.types.Panel):
    bl_space_type = "SEQUENCE_EDITOR"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return explainer.edit_of(context.scene) is not None


CLASSES = (AVA_PT_explainer, AVA_PT_explainer_edit)
