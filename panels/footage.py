"""From a video to overlays on it: beside the scene, and beside the footage."""

from typing import Any

import bpy

from ..basics.resection import FEWEST_MARKS
from ..blender.football.landmarks import marked_on
from ..operators.footage import clip_in
from .base import Sidebar, split_layout, wrapped


class _Footage(Sidebar):
    bl_label = "Footage"

    def draw(self: Any, context: Any) -> None:
        layout, clip = split_layout(self), clip_in(context)
        layout.operator("ava.open_footage", text="Open Footage...", icon="FILE_MOVIE")
        if clip is None:
            return
        layout.prop(clip, "frame_start")
        marks = marked_on(clip)
        if self.bl_space_type == "CLIP_EDITOR":
            layout.operator_menu_enum("ava.mark_landmark", "landmark", icon="TRACKER")
            column = layout.column(align=True)
            for track in marks:
                column.label(text=track.name, icon="CHECKMARK")
        if len(marks) < FEWEST_MARKS:
            advice = f"Mark {FEWEST_MARKS} or more landmarks in the Movie Clip Editor, unless the camera is tracked."
            wrapped(layout, advice, context, "INFO")
        row = layout.row(align=True)
        row.operator("ava.match_camera", icon="CAMERA_DATA").lens = 0
        row.operator("ava.match_camera", text="With Lens...").asks = True
        layout.operator("ava.render_video", text="Render Over Footage...", icon="RENDER_ANIMATION").over_footage = True


class AVA_PT_footage(_Footage, bpy.types.Panel):
    bl_parent_id = "AVA_PT_overlays"
    bl_options = {"DEFAULT_CLOSED"}


class AVA_PT_footage_marks(_Footage, bpy.types.Panel):
    bl_space_type = "CLIP_EDITOR"


CLASSES = (AVA_PT_footage, AVA_PT_footage_marks)
