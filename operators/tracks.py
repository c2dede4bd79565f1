"""Importing recorded tracks as stimuli."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import FloatProperty, StringProperty
from bpy.types import Context, Event

from ..basics.errors import AvaError
from ..host.track_import import import_tracks
from .base import Action
from .files import path_property


class AVA_OT_import_tracks(Action):
    bl_idname = "ava.import_tracks"
    bl_label = "Import Tracks"
    bl_description = "Add an animated ball that agents can perceive for each track in a CSV file (track, t, x, y, z)"

    filepath: path_property()
    filter_glob: StringProperty(default="*.csv;*.tsv;*.txt", options={"HIDDEN"})
    radius: FloatProperty(
        name="Radius (m)", description="Of each ball, in metres", default=0.11, min=0.001, max=100, soft_max=1, step=1
    )

    def invoke(self, context: Any, event: Event) -> set[Any]:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> str:
        if not self.filepath:
            raise AvaError("No file was given. Choose a CSV file with the columns track, t, x, y, z.")
        scene: Any = context.scene
        path = Path(bpy.path.abspath(self.filepath))
        count = len(import_tracks(scene, path, self.radius))
        return f"Imported {count} track{'s' * (count != 1)} from '{path.name}'"


CLASSES = (AVA_OT_import_tracks,)
