"""Running the take, and what is made of it: the bake, markers and a table."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ..basics.progress import Work
from ..host import rig
from ..host.bake import bake
from ..host.data.members import agents_in
from ..host.session import handlers, reports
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


class AVA_OT_go_live(Action):
    """Remove the bakes, so that the agents answer to changes in the scene again"""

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
        handlers.clear_error(scene)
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


CLASSES = (AVA_OT_bake, AVA_OT_go_live, AVA_OT_refresh, AVA_OT_add_markers, AVA_OT_export_take)
