"""Render Video, and bringing the overlays up to date."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ..basics.errors import AvaError
from ..basics.progress import Work
from ..blender.data.members import agents_in
from ..blender.overlays.update import update_overlays
from ..blender.video import VideoOptions, render_video
from ..blender.video.options import PLAYERS, SLOWEST
from .base import LongAction
from .rendering import Rendering


def needs_an_agent(scene: Any) -> str | None:
    return None if agents_in(scene) else "The scene has no agent. Select an armature and click Make Agent."


class AVA_OT_render_video(Rendering, LongAction):
    """Render the frame range with overlays, as an MP4 or as PNG images. Your render settings are left as they are"""

    bl_idname = "ava.render_video"
    bl_label = "Render Video"
    bl_options = {"REGISTER"}

    shown = ("engine", "percentage", "slow", "view_of", "overlays_only", "over_footage", "players")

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
    over_footage: BoolProperty(
        name="Over Footage", description="Render over the scene's footage, without the set", options={"SKIP_SAVE"}
    )
    players: EnumProperty(
        name="Players",
        description="How our players and the ball show over footage",
        items=[(name, name.title(), "") for name in PLAYERS],
    )
    view_of: StringProperty(
        name="View Of",
        description="Look through this agent's eyes. Leave it empty for the scene's camera",
        search=lambda self, context, text: [agent.name for agent in agents_in(context.scene)],
    )

    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        return needs_an_agent(context.scene)

    def work(self, context: Any) -> Work[str]:
        render, clip = context.scene.render, context.scene.active_clip
        if self.over_footage and clip is None:
            raise AvaError("The scene has no footage. Use Open Footage first.")
        share = render.resolution_percentage * self.percentage / 100**2
        options = VideoOptions(
            engine=self.chosen_engine(),
            size=None
            if self.percentage == 100
            else (int(render.resolution_x * share), int(render.resolution_y * share)),
            slow=self.slow,
            overlays_only=self.overlays_only,
            view_of=self.view_of or None,
            footage=clip if self.over_footage else None,
            players=self.players if self.over_footage else PLAYERS[0],
        )
        return render_video(context.scene, self.path(), options)


class AVA_OT_update_overlays(LongAction):
    """Draw the overlays afresh with the present layers and style. The characters' baked keys are left as they are"""

    bl_idname = "ava.update_overlays"
    bl_label = "Update Overlays"

    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        return needs_an_agent(context.scene)

    def work(self, context: Any) -> Work[str]:
        return update_overlays(context.scene)


CLASSES = (AVA_OT_render_video, AVA_OT_update_overlays)
