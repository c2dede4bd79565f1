"""Render Video, and bringing the overlays up to date."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ..basics.errors import AvaError
from ..basics.progress import Work
from ..host.data.members import agents_in
from ..host.overlays.update import update_overlays
from ..host.video import VideoOptions, render_video
from ..host.video.options import SLOWEST
from ..host.video.output import PICTURES, VIDEO
from .base import LongAction
from .files import path_property

_SCENES = "scene"


def _needs_an_agent(context: Any) -> str | None:
    return None if agents_in(context.scene) else "The scene has no agent. Select an armature and click Make Agent."


class AVA_OT_render_video(LongAction):
    """Render the frame range with overlays, as an MP4 or as PNG images. Your render settings are left as they are"""

    bl_idname = "ava.render_video"
    bl_label = "Render Video"
    bl_options = {"REGISTER"}

    filepath: path_property("End it in .mp4 for a video, or in .png for an image sequence", remembered=True)
    filter_glob: StringProperty(default=f"*{VIDEO};*{PICTURES}", options={"HIDDEN"})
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
    percentage: IntProperty(
        name="Size", description="Of the scene's output size", default=100, min=5, max=400, subtype="PERCENTAGE"
    )
    slow: IntProperty(
        name="Slow Motion",
        description="Pictures for each frame of the scene",
        default=1,
        min=1,
        max=SLOWEST,
        soft_max=10,
    )
    overlays_only: BoolProperty(
        name="Overlays Only", description="Only the overlays, on a transparent background, as PNG images"
    )
    view_of: StringProperty(
        name="View Of",
        description="Look through this agent's eyes. Leave it empty for the scene's camera",
        search=lambda self, context, text: [agent.name for agent in agents_in(context.scene)],
    )
    browsing: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        return _needs_an_agent(context)

    def invoke(self, context: Any, event: Event) -> set[Any]:
        if self.properties.is_property_set("filepath", ghost=False) or bpy.app.background:
            return self.start(context)
        self.filepath = self.filepath or str(Path(bpy.data.filepath or "untitled").with_suffix(VIDEO))
        self.browsing = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Context) -> bool:
        """Keep the name's ending in step with the options, as Blender's exporters do."""
        path = Path(self.filepath)
        allowed = (PICTURES,) if self.overlays_only else (VIDEO, PICTURES)
        if path.suffix.lower() in allowed or not bpy.path.basename(self.filepath):
            return False
        self.filepath = self.filepath.removesuffix(VIDEO) + allowed[0]
        return True

    def execute(self, context: Any) -> set[Any]:
        # The file browser ends by calling this, and the work must still go in steps that Esc can stop.
        if self.browsing:
            self.browsing = False
            return self.start(context)
        return super().execute(context)

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("engine", "percentage", "slow", "view_of", "overlays_only"):
            layout.prop(self, name)

    def work(self, context: Any) -> Work[str]:
        if self.filepath.startswith("//") and not bpy.data.filepath:
            raise AvaError(
                f"'{self.filepath}' is relative to a file that is not saved yet. Save it, or give a full path."
            )
        render = context.scene.render
        share = render.resolution_percentage * self.percentage / 100**2
        options = VideoOptions(
            engine=None if self.engine == _SCENES else self.engine,
            size=None
            if self.percentage == 100
            else (int(render.resolution_x * share), int(render.resolution_y * share)),
            slow=self.slow,
            overlays_only=self.overlays_only,
            view_of=self.view_of or None,
        )
        return render_video(context.scene, Path(bpy.path.abspath(self.filepath)), options)


class AVA_OT_update_overlays(LongAction):
    """Draw the overlays afresh with the present layers and style. The characters' baked keys are left as they are"""

    bl_idname = "ava.update_overlays"
    bl_label = "Update Overlays"

    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        return _needs_an_agent(context)

    def work(self, context: Any) -> Work[str]:
        return update_overlays(context.scene)


CLASSES = (AVA_OT_render_video, AVA_OT_update_overlays)
