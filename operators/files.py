"""The file browser, for operators that read or write a file."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..basics.errors import AvaError

# Before 4.5, a path may start with // without saying so.
_RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def path_property(description: str = "The file", remembered: bool = False) -> Any:
    """An operator's `filepath`, which may start with // for the folder of the .blend file."""
    options: Any = _RELATIVE if remembered else {*_RELATIVE, "SKIP_SAVE"}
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
