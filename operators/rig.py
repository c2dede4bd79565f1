"""Looking for a rig's parts again."""

from typing import Any

from bpy.types import Context

from ..blender import rig
from ..blender.data.members import is_agent
from .base import Action


class AVA_OT_detect_rig(Action):
    bl_idname = "ava.detect_rig"
    bl_label = "Detect Again"
    bl_description = "Forget the corrections to the active agent's bones, and look for its parts again"

    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        obj = context.object
        if obj is None or not is_agent(obj):
            return "The active object is not an agent. Select one."
        if obj.library:
            return "The agent is linked from another file. Make a library override of it."
        if obj.mode == "EDIT":
            return "The agent is in Edit Mode. Switch to Object or Pose Mode."
        return None

    def run(self, context: Any) -> str:
        rig.forget_corrections(context.object)
        return rig.detect(context.object).summary


CLASSES = (AVA_OT_detect_rig,)
