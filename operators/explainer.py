"""Render, edit and remove an explainer."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty
from bpy.types import Event

from ..basics.errors import AvaError
from ..basics.progress import Work
from ..blender import explainer
from ..blender.data import notices
from ..blender.video.delivery import size_of
from .base import Action, LongAction
from .rendering import Rendering
from .video import needs_an_agent

_SCENES = "scene"
# For each shape: its sides, in the picture's shorter side.
_SHAPES = {"wide": (16 / 9, 1.0), "square": (1.0, 1.0), "vertical": (1.0, 16 / 9)}
_WORKSPACE = "Video Editing"


class _Explaining:
    shape: EnumProperty(
        name="Shape",
        description="Of the picture, whose shorter side is the scene's. An edit keeps the shape that it was made with",
        items=[
            (_SCENES, "Scene's", "The scene's output size"),
            ("wide", "Wide", "16 by 9"),
            ("square", "Square", "1 by 1"),
            ("vertical", "Vertical", "9 by 16"),
        ],
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return needs_an_agent(explainer.source_of(context.scene))

    def size(self, scene: Any) -> tuple[int, int] | None:
        if self.shape == _SCENES or explainer.edit_of(scene):
            return None
        (width, height), shorter = _SHAPES[self.shape], min(size_of(scene))
        return round(width * shorter), round(height * shorter)


class AVA_OT_render_explainer(_Explaining, Rendering, LongAction):
    """Render a clip with replays, captions and sound that tells what the agents perceived, or the edit of it"""

    bl_idname = "ava.render_explainer"
    bl_label = "Render Explainer"
    bl_options = {"REGISTER"}

    name_ending, shown = "-explainer", ("engine", "shape", "overlays_only")

    def work(self, context: Any) -> Work[str]:
        options = explainer.ExplainerOptions(
            self.chosen_engine(), self.size(context.scene), overlays_only=self.overlays_only
        )
        return explainer.render_explainer(context.scene, self.path(), options)


class AVA_OT_edit_explainer(_Explaining, LongAction):
    """Open the explainer in the sequencer, to reword its captions and move its cuts. Your scene is left as it is"""

    bl_idname = "ava.edit_explainer"
    bl_label = "Edit Explainer"

    def work(self, context: Any) -> Work[str]:
        scene = context.scene
        if edit := explainer.edit_of(scene):
            try:
                yield from explainer.update_edit(edit)
            except AvaError as error:
                # It cannot be rendered, but the user may want their words from it.
                notices.tell(str(error))
        else:
            options = explainer.ExplainerOptions(size=self.size(scene))
            edit = yield from explainer.make_edit(explainer.source_of(scene), options)
        if not bpy.app.background:
            _open(context, edit)
        return f"The explainer is the scene '{edit.name}'"


class AVA_OT_remove_explainer(Action):
    """Delete the explainer's edit, with any changes that you have made to it. Your scene is left as it is"""

    bl_idname = "ava.remove_explainer"
    bl_label = "Remove Explainer"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        has_any = explainer.explainers_of(explainer.source_of(context.scene))
        return None if has_any else "The scene has no explainer. Edit Explainer makes one."

    def invoke(self, context: Any, event: Event) -> set[Any]:
        return self.execute(context) if bpy.app.background else context.window_manager.invoke_confirm(self, event)

    def run(self, context: Any) -> str | None:
        explainer.remove_explainer(context.scene)
        return None


def _open(context: Any, edit: Any) -> None:
    """In Blender's own workspace for editing video."""
    window = context.window
    if _WORKSPACE not in bpy.data.workspaces:
        utilities: Any = bpy.utils
        for folder in utilities.app_template_paths():
            for file in Path(folder).glob("Video_Editing/startup.blend"):
                bpy.ops.workspace.append_activate(idname=_WORKSPACE, filepath=str(file))
    workspace: Any = bpy.data.workspaces.get(_WORKSPACE, window.workspace)
    window.workspace = workspace
    if hasattr(workspace, "sequencer_scene"):
        workspace.sequencer_scene = edit
    window.scene = edit


CLASSES = (AVA_OT_render_explainer, AVA_OT_edit_explainer, AVA_OT_remove_explainer)
