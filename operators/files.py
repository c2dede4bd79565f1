"""The file browser, for operators that read or write a file."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..basics.errors import AvaError


class FileChooser:
    suffix = ""

    filepath: StringProperty(name="File Path", description="The file", subtype="FILE_PATH", options={"SKIP_SAVE"})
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
