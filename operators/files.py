"""The file browser, for operators that read or write a file."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from ..basics.errors import AvaError
from ..blender.overlays.properties import RELATIVE_PATH
from .base import LongAction


def path_property(description: str = "The file", remembered: bool = False) -> Any:
    """An operator's `filepath`, which may start with // for the folder of the .blend file."""
    options: Any = RELATIVE_PATH if remembered else {*RELATIVE_PATH, "SKIP_SAVE"}
    return StringProperty(name="File", description=description, subtype="FILE_PATH", options=options)


class Importer:
    """Opens the browser only if no file was given."""

    filepath: path_property()

    def invoke(self: Any, context: Any, event: Any) -> set[Any]:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class FileChooser:
    suffix = ""

    filepath: path_property()
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def suggestion(self, context: Any) -> str:
        """The path on which the browser opens."""
        return str(Path(bpy.data.filepath or "untitled").with_suffix(self.suffix))

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.filepath = self.filepath or self.suggestion(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        before = self.filepath
        if self.check_existing and bpy.path.basename(before):
            self.filepath = bpy.path.ensure_ext(before, self.suffix)
        return self.filepath != before

    def path(self) -> Path:
        if not bpy.path.basename(self.filepath):
            raise AvaError(f"No file was chosen. Give the name of a {self.suffix} file.")
        return Path(bpy.path.abspath(self.filepath))


class LongExport:
    """To go before `LongAction` among the bases of an operator that has a `filepath`."""

    name_ending = ""  # Of the file that is suggested.
    stale_suffix = ""  # An ending that is replaced, and not added to, once the options rule it out.
    shown: tuple[str, ...] = ()  # The properties in the browser's sidebar.

    filepath: path_property(remembered=True)
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    browsing: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def suffixes(self) -> tuple[str, ...]:
        """The first is suggested."""
        raise NotImplementedError

    def invoke(self: Any, context: Any, event: Event) -> set[Any]:
        if self.properties.is_property_set("filepath", ghost=False) or bpy.app.background:
            return self.start(context)
        blend = Path(bpy.data.filepath or "untitled")
        self.filepath = self.filepath or str(blend.with_name(blend.stem + self.name_ending + self.suffixes()[0]))
        self.browsing = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Context) -> bool:
        """Keep the name's ending in step with the options, as Blender's exporters do."""
        if Path(self.filepath).suffix.lower() in self.suffixes() or not bpy.path.basename(self.filepath):
            return False
        self.filepath = self.filepath.removesuffix(self.stale_suffix) + self.suffixes()[0]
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

    def path(self) -> Path:
        if self.filepath.startswith("//") and not bpy.data.filepath:
            raise AvaError(
                f"'{self.filepath}' is relative to a file that is not saved yet. Save it, or give a full path."
            )
        return Path(bpy.path.abspath(self.filepath))
