"""What the operators that write a video share: the file browser, and the choice of an engine."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event

from ..basics.errors import AvaError
from ..blender.video.output import PICTURES_SUFFIX, VIDEO_SUFFIX
from .base import LongAction
from .files import path_property

_SCENES = "scene"


class Rendering:
    """To go before `LongAction` among an operator's bases."""

    name_ending = ""  # Of the file that is suggested.
    shown: tuple[str, ...] = ()  # The properties in the browser's sidebar.

    filepath: path_property("End it in .mp4 for a video, or in .png for an image sequence", remembered=True)
    filter_glob: StringProperty(default=f"*{VIDEO_SUFFIX};*{PICTURES_SUFFIX}", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    engine: EnumProperty(
        name="Engine",
        description="What renders the pictures",
        items=[
            (_SCENES, "Scene's", "The engine that the scene is set to"),
            ("workbench", "Workbench", "By far the fastest, with flat materials"),
            ("eevee", "EEVEE", "Fast with a graphics card"),
            ("cycles", "Cycles", "The slowest, and the most true to life"),
        ],
    )
    browsing: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def suffixes(self) -> tuple[str, ...]:
        return VIDEO_SUFFIX, PICTURES_SUFFIX

    def invoke(self: Any, context: Any, event: Event) -> set[Any]:
        if self.properties.is_property_set("filepath", ghost=False) or bpy.app.background:
            return self.start(context)
        blend = Path(bpy.data.filepath or "untitled")
        self.filepath = self.filepath or str(blend.with_name(blend.stem + self.name_ending + VIDEO_SUFFIX))
        self.browsing = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Context) -> bool:
        """Keep the name's ending in step with the options, as Blender's exporters do."""
        if Path(self.filepath).suffix.lower() in self.suffixes() or not bpy.path.basename(self.filepath):
            return False
        self.filepath = self.filepath.removesuffix(VIDEO_SUFFIX) + self.suffixes()[0]
        return True

    def execute(self: Any, context: Any) -> set[Any]:
        # The file browser ends by calling this, and the work must still go in steps that Esc can stop.
        if self.browsing:
            self.browsing = False
            return self.start(context)
        return LongAction.execute(self, context)

    def draw(self: Any, context: Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in self.shown:
            self.layout.prop(self, name)

    def chosen_engine(self) -> str | None:
        return None if self.engine == _SCENES else self.engine

    def path(self) -> Path:
        if self.filepath.startswith("//") and not bpy.data.filepath:
            raise AvaError(
                f"'{self.filepath}' is relative to a file that is not saved yet. Save it, or give a full path."
            )
        return Path(bpy.path.abspath(self.filepath))
