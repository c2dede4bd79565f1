"""Importing recorded tracks as stimuli."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty
from bpy.types import Context

from ..basics.errors import AvaError
from ..blender.track_import import import_tracks
from ..files.recordings.options import Options
from .base import Action
from .files import Importer


class AVA_OT_import_tracks(Importer, Action):
    bl_idname = "ava.import_tracks"
    bl_label = "Import Tracks"
    bl_description = "Add an animated ball that agents can perceive for each track in a recording"

    filter_glob: StringProperty(default="*.csv;*.tsv;*.txt;*.trc", options={"HIDDEN"})
    radius: FloatProperty(
        name="Radius (m)", description="Of each ball, in metres", default=0.11, min=0.001, max=100, soft_max=1, step=1
    )
    # They belong to one file, so the next import does not start from them.
    up: EnumProperty(
        name="Up",
        description="The recording's axis that points up",
        items=[("AUTO", "From the File", ""), ("y", "Y", "Also a side view in x and y"), ("z", "Z", "Also a plan")],
        options={"SKIP_SAVE"},
    )
    unit: FloatProperty(
        name="Unit (m)",
        description="Metres in one of the recording's units, such as 0.001 for millimetres. 0 leaves it to the file",
        min=0,
        precision=4,
        options={"SKIP_SAVE"},
    )
    fps: FloatProperty(
        name="FPS",
        description="The recording's frames in a second. 0 leaves it to the file",
        min=0,
        options={"SKIP_SAVE"},
    )
    columns: StringProperty(
        name="Columns",
        description="Headings or numbers of the columns that are not found, as in t=Clock,x=East,y=North,z=Height",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> str:
        if not self.filepath:
            raise AvaError("No file was given. Choose a recording, such as a CSV or TRC file.")
        scene: Any = context.scene
        path = Path(bpy.path.abspath(self.filepath))
        options = Options.checked(
            None if self.up == "AUTO" else self.up, self.unit or None, self.fps or None, self.columns
        )
        count = len(import_tracks(scene, path, self.radius, options))
        return f"Imported {count} track{'s' * (count != 1)} from '{path.name}'"


CLASSES = (AVA_OT_import_tracks,)
