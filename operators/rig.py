"""Looking for a rig's parts again, and handing them over."""

from typing import Any

from bpy.types import Context

from ..blender import handing_over, rig
from ..blender.data.members import is_agent
from .base import Action


def _poll_reason(context: Context) -> str | None:
    obj = context.object
    if obj is None or not is_agent(obj):
        return "The active object is not an agent. Select one."
    if obj.library:
        return "The agent is linked from another file. Make a library override of it."
    if obj.mode == "EDIT":
        return "The agent is in Edit Mode. Switch to Object or Pose Mode."
    return None


class AVA_OT_detect_rig(Action):
    bl_idname = "ava.detect_rig"
    bl_label = "Detect Again"
    bl_description = "Forget the corrections to the active agent's bones, and look for its parts again"

    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        return _poll_reason(context)

    def run(self, context: Any) -> str:
        rig.forget_corrections(context.object)
        return rig.detect(context.object).summary


class _Handing(Action):
    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        is_baked = is_agent(context.object) and rig.is_baked(context.object)
        return "The agent is baked. Click Go Live first." if is_baked else _poll_reason(context)


class AVA_OT_hand_over(_Handing):
    bl_idname = "ava.hand_over"
    bl_label = "Hand Over"
    bl_description = "Let the agent move the parts that are yours. Your actions and pose are kept on muted NLA tracks"

    def run(self, context: Any) -> str:
        handing_over.hand_over(context.scene, context.object)
        return "The agent has the whole body. Take Back restores your animation"


class AVA_OT_take_back(_Handing):
    bl_idname = "ava.take_back"
    bl_label = "Take Back"
    bl_description = "Restore the actions, pose, drivers and constraints that Hand Over set aside"

    def run(self, context: Any) -> None:
        handing_over.take_back(context.scene, context.object)


CLASSES = (AVA_OT_detect_rig, AVA_OT_hand_over, AVA_OT_take_back)
