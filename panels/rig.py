"""What was found in an agent's rig, what is doubtful, and a picker for each bone."""

from typing import Any

import bpy

from ..basics.errors import AvaError
from ..blender import rig
from ..blender.data.members import is_agent, stored
from ..blender.rig.armature.rig_map import ARM, LEG, SIDE_NAMES
from .base import AgentSubpanel, Sidebar, split_layout, wrapped

_GROUPS = (
    ("hips", "spine", "chest", "neck", "head"),
    *(
        tuple(f"{part}_{side}" for part in parts)
        for parts in (("eye", "lid"), ("clavicle", *ARM), LEG)
        for side in SIDE_NAMES
    ),
)


def _found(obj: Any) -> rig.RigMap | str:
    """The map, or why there is none."""
    try:
        return rig.detect(obj)
    except AvaError as error:
        return str(error)


class AVA_PT_rig(AgentSubpanel):
    bl_label = "Rig"
    bl_order = 2

    def draw_header_preset(self, context: Any) -> None:
        # The panel starts closed, and a doubt should not go unseen.
        found = _found(context.object)
        if self.layout and (isinstance(found, str) or found.doubts):
            self.layout.label(text="Check", icon="ERROR")

    def draw(self, context: Any) -> None:
        layout, found = split_layout(self), _found(context.object)
        if isinstance(found, str):
            wrapped(layout, found, context, "ERROR")
        else:
            wrapped(layout, found.summary, context, "ARMATURE_DATA")
            for doubt in found.doubts:
                wrapped(layout, doubt.text, context, "ERROR")
        if context.object.type == "ARMATURE" and context.object.data.pose_position == "REST":
            wrapped(layout, "The armature is held in Rest Position. Switch it to Pose Position.", context, "ERROR")
        if group := stored(context.object, "ava_rig"):
            layout.prop(group, "forward")
            layout.prop(group, "up")
        if context.object.type == "ARMATURE":
            layout.operator("ava.detect_rig", icon="FILE_REFRESH")


class AVA_PT_rig_bones(Sidebar, bpy.types.Panel):
    bl_label = "Bones"
    bl_parent_id = "AVA_PT_rig"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        return is_agent(obj) and obj.type == "ARMATURE" and stored(obj, "ava_rig") is not None

    def draw(self, context: Any) -> None:
        layout, obj = split_layout(self), context.object
        for roles in _GROUPS:
            column = layout.column(align=True)
            for role in roles:
                column.prop_search(obj.ava_rig, role, obj.data, "bones")


CLASSES = (AVA_PT_rig, AVA_PT_rig_bones)
