"""Goals, shots and chosen outcomes."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..basics.errors import AvaError
from ..basics.progress import Work, finish
from ..blender.data.clock import SceneClock
from ..blender.data.members import agents_in, is_agent, is_stimulus
from ..blender.data.properties import title
from ..blender.football import chains, editing, goals, kicker_editing, moves, outcomes
from ..blender.football.properties import WANTED_ITEMS, goals_in, shots_in
from ..football.moves import MOVES
from .base import Action, LongAction
from .selection import mode_poll_reason, select_only

# Seconds of the timeline that a new shot needs after its kick.
_SHOT_LENGTH = 4.0
_NO_KEEPER = "The scene has no goalkeeper. Select an armature and use Make Agent with the Goalkeeper preset"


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
        select_only(context, goal)
        return f"Added '{goal.name}'"


class AVA_OT_add_shot(Action):
    """Add a shot, with a start and an aim to drag. A selected stimulus is its ball, and a character its kicker"""

    bl_idname = "ava.add_shot"
    bl_label = "Add Shot"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if goals_in(context.scene):
            return mode_poll_reason(context)
        return "The scene has no goal to shoot at. Click Add Goal first"

    def run(self, context: Any) -> str:
        scene, active = context.scene, context.object
        active = (
            active if active and active.select_get() and active not in goals.keepers_among(agents_in(scene)) else None
        )
        kicker = active if active and active.type == "ARMATURE" else None
        ball = active if is_stimulus(active) and not (kicker or is_agent(active)) else None
        return _shown(context, editing.add_shot(scene, ball=ball, kicker=kicker))


# Scripts know an item by its number too, so footwork, which came later, is last.
_MOVES_IN_MENU = sorted(MOVES.items(), key=lambda item: item[1].is_footwork)


class AVA_OT_add_move(LongAction):
    """Add the shot that brings a move out of the goalkeeper, with its touch on the current frame"""

    bl_idname = "ava.add_move"
    bl_label = "Add Move"

    move: EnumProperty(name="Move", items=[(name, title(name), move.description) for name, move in _MOVES_IN_MENU])

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        keepers = goals.keepers_among(agents_in(context.scene))
        if not keepers:
            return _NO_KEEPER
        if len(keepers) > 1 and context.object not in keepers:
            return "The scene has several goalkeepers. Select the one that is to make the move"
        return mode_poll_reason(context)

    def work(self, context: Any) -> Work[str]:
        scene = context.scene
        keepers, frame = goals.keepers_among(agents_in(scene)), round(SceneClock.of(scene).key_of(scene.frame_current))
        keeper = context.object if context.object in keepers else keepers[0]
        shot = yield from moves.add_move(scene, keeper, self.move, frame)
        scene.frame_set(scene.frame_current)
        return f"Added '{shot.name}', which comes to '{keeper.name}' on frame {frame}"


def _shown(context: Any, shot: Any) -> str:
    """Select a new shot's aim, and make room for it on the timeline."""
    scene = context.scene
    select_only(context, shot.ava_shot.aim)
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


class AVA_OT_add_next_shot(_OnShot, Action):
    """Make this shot a pass, and add one that plays the ball on from its aim"""

    bl_idname = "ava.add_next_shot"
    bl_label = "Play On"

    def run(self, context: Any) -> str:
        return _shown(context, editing.add_next_shot(context.scene, self.meant(context)))


class AVA_OT_meet_ball(_OnShot, Action):
    """Move this shot's frame to when the pass arrives or, for a rebound, its start to where the ball then is"""

    bl_idname = "ava.meet_ball"
    bl_label = "Meet Ball"

    def run(self, context: Any) -> str:
        return chains.meet_ball(context.scene, self.meant(context))


class AVA_OT_set_kicker(_OnShot, Action):
    """Make this shot's kicker an agent, so that it can run up and strike the ball"""

    bl_idname = "ava.set_kicker"
    bl_label = "Let It Kick"

    def run(self, context: Any) -> None:
        shot = self.meant(context)
        kicker_editing.check_kicker(context.scene, shot.ava_shot.kicker)
        kicker_editing.set_kicker(context.scene, shot, shot.ava_shot.kicker)


class AVA_OT_sync_shot(_OnShot, Action):
    """Put this shot on the frame and at the foot of the kick in its kicker's own animation"""

    bl_idname = "ava.sync_shot"
    bl_label = "Sync to Clip"

    def run(self, context: Any) -> str:
        return kicker_editing.sync_to_clip(context.scene, self.meant(context))


class AVA_OT_find_for_ball(LongAction):
    """Search for a take in which the active ball, which you have animated yourself, ends so"""

    bl_idname = "ava.find_for_ball"
    bl_label = "Find for This Ball"

    wanted: EnumProperty(name="Wanted", items=WANTED_ITEMS)

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return (
            mode_poll_reason(context)
            if is_stimulus(context.object)
            else "The active object is no stimulus. Select your ball"
        )

    def work(self, context: Any) -> Work[str]:
        return outcomes.find_outcome(context.scene, context.object, self.wanted)


class AVA_OT_find_outcome(_OnShot, LongAction):
    """Search the keeper's guess, timing and seed for a take in which this shot ends as wanted"""

    bl_idname = "ava.find_outcome"
    bl_label = "Find Outcome"

    another: BoolProperty(name="Another Take", description="Do not keep the present take", options={"SKIP_SAVE"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if goals.keepers_among(agents_in(context.scene)):
            return super().poll_reason(context)
        return _NO_KEEPER

    def work(self, context: Any) -> Work[str]:
        scene, shot = context.scene, self.meant(context)
        message = yield from outcomes.find_outcome(scene, shot, shot.ava_shot.wanted, self.another)
        if shot.ava_shot.baked_result:
            return f"{message}. Bake again to see it"
        # The change is made, so from here on there is nothing to cancel.
        finish(outcomes.shot_results(scene))
        scene.frame_set(scene.frame_current)
        return message


CLASSES = (
    AVA_OT_add_goal,
    AVA_OT_add_shot,
    AVA_OT_add_move,
    AVA_OT_remove_shot,
    AVA_OT_add_next_shot,
    AVA_OT_meet_ball,
    AVA_OT_set_kicker,
    AVA_OT_sync_shot,
    AVA_OT_find_for_ball,
    AVA_OT_find_outcome,
)
