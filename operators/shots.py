"""Goals, shots and chosen outcomes."""

from typing import Any

from bpy.props import BoolProperty, StringProperty

from ..basics.errors import AvaError
from ..basics.progress import Work, finish
from ..host.data.clock import SceneClock
from ..host.data.members import agents_in, is_agent, is_stimulus
from ..host.football import editing, goals, outcomes
from ..host.football.properties import goals_in, shots_in
from .base import Action, LongAction
from .selection import mode_poll_reason

# Seconds of the timeline that a new shot needs after its kick.
_SHOT_LENGTH = 4.0


class AVA_OT_add_goal(Action):
    """Add a regulation goal with a net: behind a goalkeeper that has none, or else at the 3D cursor"""

    bl_idname = "ava.add_goal"
    bl_label = "Add Goal"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return mode_poll_reason(context)

    def run(self, context: Any) -> str:
        scene = context.scene
        if waiting := goals.keepers_without_goal(scene):
            goal = goals.ensure_goal(scene, waiting[0])
        else:
            goal = goals.add_goal(scene, scene.cursor.location)
        _select_only(context, goal)
        return f"Added '{goal.name}'"


class AVA_OT_add_shot(Action):
    """Add a shot at the goal, with a start and an aim to drag. It kicks the selected stimulus, or a new football"""

    bl_idname = "ava.add_shot"
    bl_label = "Add Shot"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if goals_in(context.scene):
            return mode_poll_reason(context)
        return "The scene has no goal to shoot at. Click Add Goal first"

    def run(self, context: Any) -> str:
        scene, active = context.scene, context.object
        chosen = is_stimulus(active) and active.select_get() and not is_agent(active)
        shot: Any = editing.add_shot(scene, ball=active if chosen else None)
        _select_only(context, shot.ava_shot.aim)
        message = f"Added '{shot.name}' on frame {shot.ava_shot.frame}"
        clock = SceneClock.of(scene)
        end = round(clock.frame_at(clock.time_of_key(shot.ava_shot.frame) + _SHOT_LENGTH))
        if end <= scene.frame_end:
            return message
        scene.frame_end = end
        return f"{message}, and moved the last frame to {end}"


class _OnShot:
    shot: StringProperty(name="Shot", description="Its name; by default the selected one", options={"SKIP_SAVE"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return mode_poll_reason(context) if shots_in(context.scene) else "The scene has no shot. Click Add Shot first"

    def meant(self, context: Any) -> Any:
        shots = shots_in(context.scene)
        if self.shot:
            shots = [shot for shot in shots if shot.name == self.shot]
            if not shots:
                raise AvaError(f"The scene has no shot named '{self.shot}'. Choose one from the Shots panel.")
        elif len(shots) > 1:
            shots = [shot for shot in shots if context.object and context.object in (shot, shot.ava_shot.aim)]
            if not shots:
                raise AvaError("The scene has several shots. Select the start or the aim of one.")
        return shots[0]


class AVA_OT_remove_shot(_OnShot, Action):
    """Remove this shot"""

    bl_idname = "ava.remove_shot"
    bl_label = "Remove Shot"

    def run(self, context: Any) -> str:
        shot = self.meant(context)
        name = shot.name
        editing.remove_shot(context.scene, shot)
        return f"Removed '{name}'"


class AVA_OT_find_outcome(_OnShot, LongAction):
    """Search the keeper's guess, timing and seed for a take in which this shot ends as wanted"""

    bl_idname = "ava.find_outcome"
    bl_label = "Find Outcome"

    another: BoolProperty(name="Another Take", description="Do not keep the present take", options={"SKIP_SAVE"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if goals.keepers_among(agents_in(context.scene)):
            return super().poll_reason(context)
        return "The scene has no goalkeeper. Select an armature and use Make Agent with the Goalkeeper preset"

    def work(self, context: Any) -> Work[str]:
        scene, shot = context.scene, self.meant(context)
        message = yield from outcomes.find_outcome(scene, shot, shot.ava_shot.wanted, self.another)
        if shot.ava_shot.baked_result:
            return f"{message}. Bake again to see it"
        # The change is made, so from here on there is nothing to cancel.
        finish(outcomes.shot_results(scene))
        scene.frame_set(scene.frame_current)
        return message


def _select_only(context: Any, obj: Any) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    context.view_layer.update()
    obj.select_set(True)
    context.view_layer.objects.active = obj


CLASSES = (AVA_OT_add_goal, AVA_OT_add_shot, AVA_OT_remove_shot, AVA_OT_find_outcome)
