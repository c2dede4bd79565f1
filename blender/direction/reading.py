"""From the stored beats and reactions to the core's."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.geometry import length
from ...simulation.direction.beats import BODY_KINDS, NO_MARK, USUAL_LENGTHS, Beat
from ...simulation.direction.reactions import ANY_STIMULUS, Reaction
from ...simulation.scene.source import SceneSample
from ..capture.clips import bone_curves, clip_of
from ..data.clock import SceneClock
from ..data.members import beats_of, is_stimulus, objects_shown, reactions_of
from ..data.units import metres_per_unit
from ..rig import RigBatch

_LOOK_LEAD = 2.5
# The most that a beat for the body starts early: these seconds, and this many for each metre that it may have to go.
_BODY_LEAD, _LEAD_PER_METRE = 6.0, 2.0


def flaw_of(scene: Scene, beat: Any) -> str | None:
    """Why it is skipped."""
    if beat.is_aimed and not _is_in(scene, beat.target):
        return "its target was deleted. Choose another, or remove the beat"
    if beat.target == beat.id_data:
        return "it is aimed at the agent itself. Choose another target"
    if not beat.target and (
        beat.kind in ("ignore", "pick_up") or not (beat.kind == "put_down" or beat.is_property_set("place"))
    ):
        return "it has no target. Choose one"
    if beat.kind == "pick_up" and not (is_stimulus(beat.target) and beat.target.ava_stimulus.take_over):
        return "its target cannot be moved. Make that a stimulus, and turn on its Take Over"
    return None


def flaw_of_reaction(scene: Scene, reaction: Any) -> str | None:
    if reaction.is_aimed and not (_is_in(scene, reaction.stimulus) and is_stimulus(reaction.stimulus)):
        return "Its stimulus was deleted or is no longer one, so this never plays. Choose another"
    if not reaction.action:
        return "Choose an action to play"
    return None if bone_curves(reaction.action, reaction.id_data) else "This action moves no bone of this rig"


def marks_of(scene: Scene, agents: Sequence[Any]) -> list[Object]:
    """The objects at which direction points."""
    targets = {beat.target for agent in agents for beat in beats_of(agent) if not flaw_of(scene, beat)}
    return sorted(filter(None, targets | {agent.ava.look_at for agent in agents}), key=lambda obj: obj.name_full)


def read_beats(scene: Scene, agents: Sequence[Any], marks: list[Object], first: SceneSample) -> tuple[Beat, ...]:
    clock, unit, beats = SceneClock.of(scene), metres_per_unit(scene), []
    for row, agent in enumerate(agents):
        sound = {number: beat for number, beat in enumerate(beats_of(agent)) if not flaw_of(scene, beat)}
        rows = {number: marks.index(beat.target) for number, beat in sound.items() if beat.target}
        places = {
            number: tuple(beat.place * unit)
            for number, beat in sound.items()
            if not beat.target and beat.is_property_set("place")
        }
        points = [
            first.base.position[row, 0],
            *places.values(),
            *(first.marks.position[list(rows.values())] if first.marks else ()),
        ]
        walk = _BODY_LEAD + math.ceil(_LEAD_PER_METRE * length(np.ptp(points, axis=0)) / min(agent.ava.walk_speed, 1.0))
        for number, beat in sound.items():
            time = clock.time_of_key(beat.frame)
            usual_end = time + USUAL_LENGTHS.get(beat.kind, np.inf)
            until = max(clock.time_of_key(beat.until), time + 1 / clock.fps) if beat.has_end else usual_end
            lead = walk if beat.kind in BODY_KINDS else _LOOK_LEAD
            beats.append(Beat(beat.kind, row, number, time, until, lead, rows.get(number, NO_MARK), places.get(number)))
    return tuple(sorted(beats, key=lambda beat: beat.time))


def read_reactions(scene: Scene, rigs: RigBatch, stimuli: Sequence[Object]) -> tuple[Reaction, ...]:
    clock, unit = SceneClock.of(scene), metres_per_unit(scene)
    return tuple(
        Reaction(
            row,
            one.event,
            stimuli.index(one.stimulus) if one.stimulus else ANY_STIMULUS,
            clip_of(one.action, agent, rigs.plans[row].fit, clock.fps, unit),
        )
        for row, agent in enumerate(rigs.objects)
        for one in reactions_of(agent)
        if not flaw_of_reaction(scene, one) and (not one.stimulus or one.stimulus in stimuli)
    )


def _is_in(scene: Scene, obj: Object | None) -> bool:
    return obj is not None and (scene in obj.users_scene or obj in objects_shown(scene))
