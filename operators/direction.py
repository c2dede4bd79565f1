"""Beats, reactions, and strips as voices."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..basics.errors import AvaError
from ..blender import directing
from ..blender.capture.voice_strips import VOICE_OF, sound_strips
from ..blender.data.members import is_agent
from ..blender.direction.properties import BEAT_ITEMS, EVENT_ITEMS, RESPONSE_ITEMS
from ..simulation.direction.beats import KINDS
from ..simulation.direction.reactions import PLAY
from .base import Action
from .selection import selected


class _OfAgent(Action):
    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return None if is_agent(context.object) else "The active object is no agent. Select the agent last"


class AVA_OT_add_beat(_OfAgent):
    """Make the active agent do something that lands on this frame. Another selected object is the target"""

    bl_idname = "ava.add_beat"
    bl_label = "Add Beat"

    kind: EnumProperty(name="Beat", items=BEAT_ITEMS)
    action: StringProperty(name="Action", description="What a Play beat plays", options={"SKIP_SAVE", "HIDDEN"})

    def run(self, context: Any) -> None:
        agent, scene = context.object, context.scene
        others = [obj for obj in selected(context) if obj != agent and obj.find_armature() != agent]
        if KINDS[self.kind].target == "agent":
            others = list({obj.find_armature() or obj for obj in others})
        other = others[0] if len(others) == 1 else None
        target, facing = (None, other) if KINDS[self.kind].target == "none" else (other, None)
        if (action := bpy.data.actions.get(self.action)) is None and self.action:
            raise AvaError(f"There is no action '{self.action}'. Choose one from the beat's list.")
        frame = scene.frame_current_final
        directing.add_beat(scene, agent, self.kind, frame, target, None, facing, aimed=False, action=action)


class AVA_OT_remove_beat(_OfAgent):
    """Remove this beat, and its marker"""

    bl_idname = "ava.remove_beat"
    bl_label = "Remove Beat"

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: Any) -> None:
        directing.remove(context.scene, context.object, "beats", self.index)


class AVA_OT_add_reaction(_OfAgent):
    """Follow, flee, face or play an action of your own when something happens to the active agent"""

    bl_idname = "ava.add_reaction"
    bl_label = "Add Reaction"

    event: EnumProperty(name="When", items=EVENT_ITEMS)
    response: EnumProperty(name="Response", items=RESPONSE_ITEMS, options={"SKIP_SAVE"})

    def run(self, context: Any) -> None:
        response = None if self.response == PLAY else self.response
        directing.add_reaction(context.scene, context.object, self.event, response, None, filled=False)


class AVA_OT_remove_reaction(_OfAgent):
    """Remove this reaction. Its action stays in the file"""

    bl_idname = "ava.remove_reaction"
    bl_label = "Remove Reaction"

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: Any) -> None:
        directing.remove(context.scene, context.object, "reactions", self.index)


class _OfStrip(Action):
    strip: StringProperty(name="Strip", description="A sound strip of the Video Sequencer", options={"SKIP_SAVE"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if not context.object:
            return "Nothing is active. Select the character"
        return None if sound_strips(context.scene) else "There is no sound strip. Add one in the Video Sequencer"

    def chosen(self, context: Any) -> list[Any]:
        """The named strip, or with no name, those that are selected."""
        strips = [one for one in sound_strips(context.scene) if (one.name == self.strip if self.strip else one.select)]
        if not strips:
            raise AvaError(
                f"There is no sound strip '{self.strip}'. Choose one from the list."
                if self.strip
                else "No sound strip is selected. Select the recording in the Video Sequencer."
            )
        return strips


class AVA_OT_assign_strip(_OfStrip):
    """Make a sound strip come from the active object. On a character it is its voice"""

    bl_idname = "ava.assign_strip"
    bl_label = "Assign Strip"

    def run(self, context: Any) -> None:
        directing.assign_strips(context.scene, context.object, self.chosen(context))


class AVA_OT_release_strip(_OfStrip):
    """Agents no longer hear this strip"""

    bl_idname = "ava.release_strip"
    bl_label = "Release Strip"

    def run(self, context: Any) -> None:
        for strip in self.chosen(context):
            strip.pop(VOICE_OF, None)


CLASSES = (
    AVA_OT_add_beat,
    AVA_OT_remove_beat,
    AVA_OT_add_reaction,
    AVA_OT_remove_reaction,
    AVA_OT_assign_strip,
    AVA_OT_release_strip,
)
