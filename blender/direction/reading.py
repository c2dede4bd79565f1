"""From the stored beats and reactions to the core's."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ...basics.geometry import UP, length, unit
from ...behaviours.traits import traits_of
from ...motion.body.ground import Surfaces
from ...motion.body.parts import Part
from ...motion.clips.clip import Clip
from ...simulation.direction.beats import BODY_KINDS, KINDS, NO_MARK, USUAL_LENGTHS, Beat
from ...simulation.direction.reactions import ABOUT_NOTHING, ANY_STIMULUS, PLAY, Reaction
from ...simulation.scene.source import SceneSample
from ..capture.clips import clip_of, moves_bones
from ..data.animated import playing_curves
from ..data.clock import SceneClock
from ..data.members import (
    actions_of,
    beats_of,
    is_agent,
    is_in,
    is_stimulus,
    reactions_of,
    stops_of,
    stored,
    traits_of_agent,
)
from ..data.units import metres_per_unit
from ..rig import RigBatch
from ..rig.fitting.drive import drive_of
from .routes import KEEPS_GOAL, stops_walked

_Aim: TypeAlias = Object | tuple[float, ...] | None

# The most that a beat starts early. An edit of it leaves the take as it was until then.
_LOOK_LEAD_SECONDS = 2.5
_BODY_LEAD_SECONDS = 10.0
_AT_TARGET_METRES = 0.6
_STOREY_METRES = 1.5
_GROUND_PROBES = 32
_LEAD_SECONDS_PER_METRE = 2.0  # That it may have to go.


def flaw_of(scene: Scene, beat: Any) -> str | None:
    """Why it is skipped."""
    wanted = KINDS[beat.kind].target
    if KINDS[beat.kind].needs_action and not beat.action:
        return "it has no action. Choose one"
    if KINDS[beat.kind].needs_action and not moves_bones(beat.action, beat.id_data):
        return "its action moves no bone of this rig. Choose one that was made for it"
    if wanted == "none":
        return None
    if beat.is_aimed and not is_in(scene, beat.target):
        return "its target was deleted. Choose another, or remove the beat"
    if beat.target == beat.id_data:
        return "it is aimed at the agent itself. Choose another target"
    if not beat.target and (wanted in ("object", "agent") or (wanted == "any" and not beat.is_property_set("place"))):
        return "it has no target. Choose one"
    if beat.kind == "pick_up" and not (is_stimulus(beat.target) and beat.target.ava_stimulus.take_over):
        return "its target cannot be moved. Make that a stimulus, and turn on its Take Over"
    if wanted == "agent" and not is_agent(beat.target):
        return "its target is no agent, so it cannot take anything. Use Make Agent on it, or choose another"
    if wanted == "agent" and not is_stimulus(beat.target):
        return "its target is no stimulus, so the giver cannot tell it. Use Add Stimulus on it"
    return None


def note_takers(scene: Scene, agents: Sequence[Any]) -> None:
    """Mark the agents that are given something, which decides how their rigs are driven."""
    gives = (beat for agent in agents for beat in beats_of(agent) if KINDS[beat.kind].target == "agent")
    takers = {beat.target for beat in gives if not flaw_of(scene, beat)}
    for agent in agents:
        direction = stored(agent, "ava_direction")
        if bool(direction and direction.takes) != (agent in takers):
            agent.ava_direction.takes = agent in takers


def flaw_of_reaction(scene: Scene, reaction: Any) -> str | None:
    if reaction.is_aimed and not (is_in(scene, reaction.stimulus) and is_stimulus(reaction.stimulus)):
        return "Its stimulus was deleted or is no longer one, so this never plays. Choose another"
    if reaction.response != PLAY:
        if reaction.event == ABOUT_NOTHING:
            return f"This event is about no stimulus, so there is nothing to {reaction.response}. Choose another"
        return KEEPS_GOAL if traits_of_agent(reaction.id_data).keeps_goal else None
    if not reaction.action:
        return "Choose an action to play"
    return None if moves_bones(reaction.action, reaction.id_data) else "This action moves no bone of this rig"


def marks_of(scene: Scene, agents: Sequence[Any]) -> list[Object]:
    """The objects at which direction points."""
    beats = (beat for agent in agents for beat in beats_of(agent) if not flaw_of(scene, beat))
    targets = {aim for beat in beats for aim in aims_of(scene, beat) if isinstance(aim, Object)}
    targets |= {stop.target for agent in agents for stop in stops_walked(scene, agent)}
    return sorted(filter(None, targets | {agent.ava.look_at for agent in agents}), key=lambda obj: obj.name_full)


def read_beat_clips(scene: Scene, rigs: RigBatch) -> dict[tuple[int, int], Clip]:
    """By agent and action. A change of either makes a new session, which that of a beat's frame does not."""
    fps, unit = SceneClock.of(scene).fps, metres_per_unit(scene)
    return {
        (row, beat.action.session_uid): clip_of(beat.action, agent, rigs.plans[row].fit, fps, unit)
        for row, agent in enumerate(rigs.objects)
        for beat in beats_of(agent)
        if KINDS[beat.kind].needs_action and not flaw_of(scene, beat)
    }


def read_beats(
    scene: Scene, agents: Sequence[Any], marks: list[Object], first: SceneSample, clips: dict[tuple[int, int], Clip]
) -> tuple[Beat, ...]:
    clock, beats = SceneClock.of(scene), []

    def parted(aim: _Aim) -> tuple[int, Any]:
        return (marks.index(aim), None) if isinstance(aim, Object) else (NO_MARK, aim)

    for row, agent in enumerate(agents):
        sound = {number: beat for number, beat in enumerate(beats_of(agent)) if not flaw_of(scene, beat)}
        aims = {number: aims_of(scene, beat) for number, beat in sound.items()}
        walk = _lead_of(agent, first.base.position[row, 0], [target for target, _ in aims.values()], marks, first)
        for number, beat in sound.items():
            time, (target, facing) = clock.time_of_key(beat.frame), aims[number]
            usual_end = time + USUAL_LENGTHS.get(beat.kind, np.inf)
            until = max(clock.time_of_key(beat.until), time + 1 / clock.fps) if beat.has_end else usual_end
            lead = walk if beat.kind in BODY_KINDS else _LOOK_LEAD_SECONDS
            clip = clips[row, beat.action.session_uid] if KINDS[beat.kind].needs_action else None
            beats.append(Beat(beat.kind, row, number, time, until, lead, *parted(target), None, *parted(facing), clip))
    return tuple(sorted(beats, key=lambda beat: beat.time))


def aims_of(scene: Scene, beat: Any) -> tuple[_Aim, _Aim]:
    """Its target, and what it ends up facing."""
    offer = KINDS[beat.kind]

    def aim(obj: Object | None, place: str) -> _Aim:
        if obj and obj != beat.id_data and is_in(scene, obj):
            return obj
        return tuple(getattr(beat, place) * metres_per_unit(scene)) if beat.is_property_set(place) else None

    target = aim(beat.target, "place") if offer.target != "none" else None
    return target, aim(beat.facing, "facing_place") if offer.takes_facing else None


def _lead_of(agent: Any, start: Floats, targets: list[_Aim], marks: list[Object], first: SceneSample) -> float:
    """With no limit, if the first frame does not tell how far it will have to go."""
    objects = [one for one in targets if isinstance(one, Object)]
    roams = Part.LEGS in traits_of(agent.ava.behaviour, agent.ava.custom_behaviour).takes
    is_led = stops_of(agent) or reactions_of(agent) or actions_of(agent) or drive_of(agent).timed
    if roams or is_led or any(map(is_agent, objects)) or any(map(_may_travel, [agent, *objects])):
        return math.inf
    places = [one for one in targets if isinstance(one, tuple)]
    points: list[Any] = [
        start,
        *places,
        *(first.marks.position[list(map(marks.index, objects))] if first.marks else ()),
    ]
    if first.surfaces and not all(_is_open(first.surfaces, start, np.array(point)) for point in points[1:]):
        return math.inf
    metres = length(np.ptp(points, axis=0))
    return _BODY_LEAD_SECONDS + math.ceil(_LEAD_SECONDS_PER_METRE * metres / min(agent.ava.walk_speed, 1.0))


def _is_open(surfaces: Surfaces, hips: Floats, target: Floats) -> bool:
    """No wall, drop or storey lies between, which might make the way many times as long."""
    end = hips + (target - hips) * (1 - UP)
    line = np.linspace(hips, hips + unit(end - hips) * max(length(end - hips) - _AT_TARGET_METRES, 0.0), _GROUND_PROBES)
    has_ground = np.isfinite(surfaces.cast(line, line - UP * _STOREY_METRES)[0])
    is_level = abs(target[2] - hips[2]) < _STOREY_METRES and has_ground.all() == has_ground.any()
    return bool(is_level and np.isinf(surfaces.cast(line[:1], line[-1:])[0][0]))


def _may_travel(obj: Any) -> bool:
    is_keyed = any(curve.data_path == "location" for curves in playing_curves(obj) for curve in curves)
    return bool(
        is_keyed
        or (obj.parent and _may_travel(obj.parent))
        or any(one.type == "FOLLOW_PATH" for one in obj.constraints)
    )


def read_reactions(scene: Scene, rigs: RigBatch, stimuli: Sequence[Object]) -> tuple[Reaction, ...]:
    clock, unit = SceneClock.of(scene), metres_per_unit(scene)
    return tuple(
        Reaction(
            row,
            one.event,
            stimuli.index(one.stimulus) if one.stimulus else ANY_STIMULUS,
            clip_of(one.action, agent, rigs.plans[row].fit, clock.fps, unit) if one.response == PLAY else None,
            "" if one.response == PLAY else one.response,
        )
        for row, agent in enumerate(rigs.objects)
        for one in reactions_of(agent)
        if not flaw_of_reaction(scene, one) and (not one.stimulus or one.stimulus in stimuli)
    )
