"""Running the take, and what is made of it: the bake, markers and a table."""

from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ..basics.progress import Work
from ..blender import rig
from ..blender.bake import bake, flatten, kept
from ..blender.data.members import agents_in
from ..blender.data.spans import played_frames
from ..blender.session import reports, states
from .base import Action, LongAction
from .files import FileChooser
from .selection import agents_meant, mode_poll_reason, scene_poll_reason


class AVA_OT_bake(LongAction):
    """Turn what every agent does over the frame range into plain keys, which play without this extension"""

    bl_idname = "ava.bake"
    bl_label = "Bake"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return bake.poll_reason(context.scene) or mode_poll_reason(context)

    def work(self, context: Any) -> Work[str]:
        return bake.bake(context.scene)


class AVA_OT_bake_range(LongAction):
    """Bake only some frames, blending in and out inside them, and keep the rest as it is"""

    bl_idname = "ava.bake_range"
    bl_label = "Bake Range"

    first: IntProperty(name="First Frame", description="The frame on which the new bake starts to blend in")
    last: IntProperty(name="Last Frame", description="The frame by which it has blended out")

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return AVA_OT_bake.poll_reason(context)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        scene = context.scene
        if scene.use_preview_range:
            self.first, self.last = max(scene.frame_preview_start, scene.frame_start), scene.frame_preview_end
        elif not self.properties.is_property_set("last"):
            self.first, self.last = scene.frame_current, played_frames(scene)[-1]
        return context.window_manager.invoke_props_dialog(self, confirm_text="Bake")

    def execute(self, context: Any) -> set[Any]:
        # After the dialog, the work still gets its progress and Esc.
        if self.options.is_invoke and not self.options.is_repeat and not bpy.app.background:
            return self.start(context)
        return super().execute(context)

    def work(self, context: Any) -> Work[str]:
        return bake.bake(context.scene, (self.first, self.last))


class AVA_OT_bring_back(Action):
    """Play this kept take again, with its blinks and its ball, in place of the present bake"""

    bl_idname = "ava.bring_back"
    bl_label = "Bring Back"

    take: StringProperty(name="Take", description="The name of the take's track", options={"HIDDEN"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return scene_poll_reason(context)

    def run(self, context: Any) -> str:
        kept.bring_back(context.scene, self.take)
        return f"'{self.take}' plays again"


class AVA_OT_flatten(LongAction):
    """Merge the own animation, bake and blinks of the selected agents, or of all, into one action each, for export"""

    bl_idname = "ava.flatten"
    bl_label = "Flatten"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if any(map(rig.is_baked, agents_in(context.scene))):
            return mode_poll_reason(context)
        return "No agent is baked, so there is nothing to flatten. Click Bake first"

    def work(self, context: Any) -> Work[str]:
        return flatten.flatten(context.scene, agents_meant(context))


class AVA_OT_go_live(Action):
    """Remove the bakes, so that the agents answer to changes in the scene again. An edited bake is kept as a take"""

    bl_idname = "ava.go_live"
    bl_label = "Go Live"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if any(map(rig.is_baked, agents_in(context.scene))):
            return mode_poll_reason(context)
        return "No agent is baked, so all are live already"

    def run(self, context: Any) -> str:
        bake.go_live(context.scene)
        return "The agents are live"


class AVA_OT_refresh(LongAction):
    """Run the agents up to this frame, to see what they do and why"""

    bl_idname = "ava.refresh"
    bl_label = "Run to This Frame"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return scene_poll_reason(context)

    def work(self, context: Any) -> Work[str]:
        scene = context.scene
        yield from reports.simulated(scene, scene.frame_float)
        states.clear_error(scene)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        return ""


class AVA_OT_add_markers(LongAction):
    """Put a timeline marker on each event of the selected agents, or of all: seen, heard, lost, identified and so on"""

    bl_idname = "ava.add_markers"
    bl_label = "Mark Events"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return scene_poll_reason(context)

    def work(self, context: Any) -> Work[str]:
        count = yield from reports.add_markers(context.scene, agents_meant(context))
        return f"Marked {count} events"


class AVA_OT_export_take(FileChooser, LongAction):
    """Write what the selected agents, or all, believe and attend to on each frame to a CSV file"""

    bl_idname = "ava.export_take"
    bl_label = "Export Take"
    bl_options = {"REGISTER"}
    suffix = ".csv"

    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return scene_poll_reason(context)

    def execute(self, context: Any) -> set[Any]:
        # After the file browser, the work still gets its progress and Esc.
        if self.options.is_invoke and not bpy.app.background:
            return self.start(context)
        return super().execute(context)

    def work(self, context: Any) -> Work[str]:
        path = self.path()
        yield from reports.export_take(context.scene, path, agents_meant(context))
        return f"Wrote {path}"


CLASSES = (
    AVA_OT_bake,
    AVA_OT_bake_range,
    AVA_OT_bring_back,
    AVA_OT_flatten,
    AVA_OT_go_live,
    AVA_OT_refresh,
    AVA_OT_add_markers,
    AVA_OT_export_take,
)
