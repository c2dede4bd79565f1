"""Import Shot, whose file browser lists the shots of the chosen file."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ..basics.errors import AvaError
from ..basics.progress import Work
from ..blender.football.stock.shot_import import import_shot
from ..football.shot_events import list_shots
from .base import LongAction
from .files import path_property
from .selection import mode_poll_reason

_Items = list[tuple[str, str, str, int]]


# Blender asks at every redraw, and needs the texts kept alive.
@lru_cache(maxsize=8)
def _listed(path: Path, changed_at: float) -> _Items:
    try:
        return [(str(shot.index), str(shot), "", shot.index) for shot in list_shots(path)]
    except AvaError:
        # Importing it gives the cause.
        return []


def shot_items(settings: Any, context: Any) -> _Items:
    path = Path(bpy.path.abspath(settings.filepath))
    return _listed(path, path.stat().st_mtime) if os.path.isfile(path) else []


class AVA_OT_import_shot(LongAction):
    """Stage a shot from a StatsBomb events file. A selected armature keeps goal"""

    bl_idname = "ava.import_shot"
    bl_label = "Import Shot"
    # The redo panel would search again at every change.
    bl_options = {"UNDO"}

    filepath: path_property()
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    index: IntProperty(name="Shot", description="Which of the file's shots, counted from 0", min=0)
    listed: EnumProperty(
        name="Shot",
        description="The shots of the chosen file",
        items=shot_items,
        get=lambda settings: min(settings.index, max(len(shot_items(settings, None)) - 1, 0)),
        set=lambda settings, index: setattr(settings, "index", index),
        options={"SKIP_SAVE"},
    )
    browsing: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return mode_poll_reason(context)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if self.filepath or bpy.app.background:
            return self.start(context)
        self.browsing, self.index = True, 0
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """Another file has other shots to draw."""
        return True

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        if shot_items(self, context):
            layout.column(align=True).prop(self, "listed", expand=True)
        else:
            layout.label(text="Click an events file to list its shots", icon="INFO")

    def execute(self, context: Any) -> set[Any]:
        # The file browser ends by calling this, and the work must still go in steps that Esc can stop.
        if self.browsing:
            self.browsing, self.index = False, int(self.listed or 0)
            return self.start(context)
        return super().execute(context)

    def work(self, context: Any) -> Work[str]:
        if not self.filepath:
            raise AvaError("No file was given. Choose a StatsBomb events file.")
        active = context.object
        keeper = active if active and active.type == "ARMATURE" and active.select_get() else None
        imported = yield from import_shot(context.scene, Path(bpy.path.abspath(self.filepath)), self.index, keeper)
        # The ground may have had to go far aside.
        areas = context.screen.areas if context.screen else ()
        if view := next((area for area in areas if area.type == "VIEW_3D"), None):
            view.spaces.active.region_3d.view_perspective = "CAMERA"
        return imported.summary


CLASSES = (AVA_OT_import_shot,)
