"""Stages a real shot: its ball, the play before it, the players, the keeper and the ground."""

import math
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene

from ....basics.errors import AvaError
from ....basics.geometry import length, limit_length
from ....basics.progress import Work, portion
from ....behaviours.traits import BUILT_IN
from ....football.match import Match
from ....football.real_shots.kick import Kick
from ....football.real_shots.matching import KEEPER_WITHIN_METRES, Candidate, Played, find_take
from ....football.real_shots.parts import Part
from ....football.real_shots.staging import Staging, staging_of
from ....football.referee import LONGEST_AFTERMATH_SECONDS
from ....football.shot_events import read_shot
from ....football.shot_record import GOAL, SAVES
from ....motion.body.skeleton import FEET
from ... import agents, directing
from ...data import notices
from ...data.clock import SceneClock
from ...data.creation import delete
from ...data.members import agents_in, is_agent, stimuli_in
from ...data.profiles import read_profile
from ...rig import is_baked
from ...session.states import drop, session_of
from ...session.validate import check_able, check_present
from .. import editing, goals
from ..objects import metres_of, put_at
from ..pitch import check_shots
from ..properties import played_shots, shots_in
from ..records import note_places
from .kits import kits_for
from .players import add_person
from .venue import Venue

_KEEPER = next(traits for traits in BUILT_IN.values() if traits.keeps_goal)
_WANTED = {GOAL: "goal", **dict.fromkeys(SAVES, "save")}
_NEAR_THE_GOAL_METRES = 3.0
_CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
_BUILDING_SHARE = 0.15
_SETTLING_STEP_SECONDS = 0.25
_SPARE_SECONDS = 0.3


@dataclass(frozen=True)
class Imported:
    shot: Object
    summary: str
    ends_as_recorded: bool


def import_shot(scene: Scene, path: Path, index: int, character: Any) -> Work[Imported]:
    event = read_shot(path, index)
    try:
        staging = staging_of(event, 1 / SceneClock.of(scene).fps)
    except AvaError as error:
        raise AvaError(f"Shot {index} of '{path}' {error}. Choose another shot.") from error
    if character is not None:
        if not isinstance(character, Object):
            raise AvaError(f"{character!r} cannot keep goal. Choose a character's armature.")
        agents.check_editable(scene, [character], "a goalkeeper")
        check_present(scene, [character])
        check_able(character, _KEEPER)
    if baked := next(filter(is_baked, agents_in(scene)), None):
        raise AvaError(f"'{baked.name}' is baked, so no take can be searched for. Clear the bake, or use a new scene.")
    check_shots(scene, stimuli_in(scene))
    with ExitStack() as undo:
        stage = _Stage(scene, staging, undo)
        yield from portion(stage.build(character), 0.0, _BUILDING_SHARE)
        is_true = yield from portion(find_take(staging, stage.play), _BUILDING_SHARE, 1.0)
        undo.pop_all()
    note_places(scene, stage.shot)
    stage.venue.light()
    kickers = [part.start for part in staging.parts if part.person.role == "shooter"]
    stage.venue.film([*kickers, *(kick.start for kick in staging.kicks)])
    if event.outcome in _WANTED:
        stage.shot.ava_shot.wanted = _WANTED[event.outcome]
    if staging.moved:
        notices.tell(f"{staging.moved} of the players stood in the ball's way or each other's, and have been moved.")
    if is_true:
        return Imported(stage.shot, f"Staged shot {index} of '{path.name}'. It ends as recorded: {event.outcome}", True)
    notices.tell(
        f"It is staged, but no take ends as the real one did ({event.outcome}), so this is not that shot. "
        "Move its aim or the keeper a little, or choose another shot."
    )
    return Imported(stage.shot, f"Staged the places of shot {index} of '{path.name}', but not its outcome", False)


class _Stage:
    shot: Any
    venue: Venue

    def __init__(self, scene: Scene, staging: Staging, undo: ExitStack) -> None:
        self._scene, self._staging, self._undo = scene, staging, undo
        self._clock, self._frame_end = SceneClock.of(scene), scene.frame_end
        self._kits = kits_for(staging.record.team, staging.record.opponents)

    def build(self, character: Any) -> Work[None]:
        scene, staging = self._scene, self._staging
        self._undo.callback(setattr, scene, "frame_end", scene.frame_end)
        self._undo.callback(_remove_added, scene, set(scene.objects))
        character = character or self._idle_keeper()
        self.venue = Venue(scene, self._kits)
        players = []
        for part in staging.parts:
            players.append(self._add(part))
            yield len(players) / (len(staging.parts) + 1)
        # Before the crowd, in which nobody would start with overlays.
        self._keeper = self._stand_keeper(character)
        agents.make_agents(scene, players)
        agents.add_stimuli(scene, players)
        self._add_shots({part.person.role: player for part, player in zip(staging.parts, players, strict=True)})
        for part, player in zip(staging.parts, players, strict=True):
            self._direct(player, part)
        cast = zip((*staging.parts, staging.keeper), (*players, self._keeper), strict=True)
        people = tuple(replace(part.person, identity=player.ava.identity) for part, player in cast)
        self.shot.ava_shot.record = replace(staging.record, people=people).to_text()

    def play(self, candidate: Candidate) -> Work[Played]:
        scene, settings, attempt, flight = self._scene, self.shot.ava_shot, candidate.attempt, candidate.flight
        self._set(self.shot, flight)
        settings.guess, settings.guess_timing, settings.seed = attempt.guess, attempt.timing, attempt.seed
        arrival = flight.time + flight.flight_time
        last = arrival + LONGEST_AFTERMATH_SECONDS + _SPARE_SECONDS
        scene.frame_end = max(self._frame_end, math.ceil(self._clock.frame_at(last)))
        scene.view_layers[0].update()
        session, row = session_of(scene), played_shots(scene).index(self.shot)
        yield from portion(session.capture(session.frame_of(last)), 0.0, 0.0)
        keeper = session.agents.index(self._keeper)
        stands = session.samples(flight.time).base.position[keeper, FEET].mean(axis=0)
        if length((stands - self.venue.in_metres(self._staging.keeper.start))[:2]) > KEEPER_WITHIN_METRES:
            raise AvaError(
                f"'{self._keeper.name}' cannot be stood in goal, since its keys or constraints hold it elsewhere. "
                "Remove those that move it, or choose no character."
            )
        yield from portion(session.extend(session.frame_of(arrival)), 0.0, 0.8)
        while (now := session.take.simulation.time) < last - _SETTLING_STEP_SECONDS:
            match = session.take.simulation.world.game
            if isinstance(match, Match) and match.referee.results.settled[row]:
                break
            yield from portion(session.extend(session.frame_of(now + _SETTLING_STEP_SECONDS)), 0.9, 0.9)
        return Played(session.take, row, keeper, last)

    def _idle_keeper(self) -> Object | None:
        keepers = goals.keepers_among(agents_in(self._scene))
        return keepers[0] if keepers and not shots_in(self._scene) else None

    def _key_at(self, time: float) -> int:
        return round(self._clock.key_at(time))

    def _add(self, part: Part) -> Any:
        person, (x, y, _) = part.person, self.venue.facing @ (part.faces - part.start)
        name = person.name or person.role.title() or ("Attacker" if person.attacks else "Defender")
        return add_person(self._scene, person, self._kits, self.venue.in_scene(part.start), math.atan2(x, -y), name)

    def _direct(self, player: Any, part: Part) -> None:
        ball = self.shot.ava_shot.ball
        agents.switch_overlays_off(player)
        # A wall does not duck.
        player.ava.jumpiness, player.ava.look_at, player.ava.look_at_weight = 0, ball, 1
        for cue in part.cues:
            place, facing = (
                None if cue.place is None else self.venue.in_scene(cue.place),
                ball if cue.kind == "run_to" else None,
            )
            directing.add_beat(self._scene, player, cue.kind, self._key_at(cue.time), place, None, facing)

    def _add_shots(self, by_role: dict[str, Any]) -> None:
        scene, kicks = self._scene, self._staging.kicks
        ball = editing.add_football(scene, self.venue.in_scene(kicks[0].start))
        for kick in kicks:
            start, aim, kicker = (
                self.venue.in_scene(kick.start),
                self.venue.in_scene(kick.aim),
                kick.role and by_role[kick.role],
            )
            frame = self._key_at(kick.time)
            self.shot = editing.add_shot(
                scene, start, aim, kick.speed, frame, kick.curl, 0, ball, kicker or None, kick.loft
            )
            settings = self.shot.ava_shot
            settings.kind, settings.gets_through = kick.kind, True
            settings.kick, settings.technique = "right" if kick.side > 0 else "left", kick.technique.name.lower()
        settings.blocker = by_role.get("blocker")
        if kick.rebound_speed:
            editing.add_rebound(scene, self.shot, self.venue.in_scene(kick.rebound))

    def _set(self, shot: Any, kick: Kick) -> None:
        settings = shot.ava_shot
        put_at(self._scene, settings.aim, self.venue.in_metres(kick.aim))
        settings.speed, settings.curl, settings.kind = kick.speed, kick.curl, kick.kind
        settings.has_loft, settings.loft = kick.loft is not None, settings.loft if kick.loft is None else kick.loft
        if settings.blocker:
            settings.block_distance = kick.block_distance
        if settings.rebound:
            put_at(self._scene, settings.rebound, self.venue.in_metres(kick.rebound))
            settings.rebound_speed = kick.rebound_speed

    def _stand_keeper(self, keeper: Any) -> Any:
        scene, part, undo = self._scene, self._staging.keeper, self._undo
        # From further off, becoming a goalkeeper would bring him another goal.
        near = limit_length(part.start, _NEAR_THE_GOAL_METRES)
        if keeper is None:
            keeper = self._add(replace(part, start=near))
        else:
            for channel in _CHANNELS:
                undo.callback(setattr, keeper, channel, getattr(keeper, channel)[:])
            if is_agent(keeper):
                undo.callback(agents.make_agents, scene, [keeper], read_profile(keeper))
            else:
                # It must be an agent for its stance to be known.
                agents.make_agents(scene, [keeper])
                undo.callback(agents.remove_agents, scene, [keeper])
            goals.stand_at(scene, keeper, self.venue.in_metres(near), self.venue.facing[:, 1])
        if not (is_agent(keeper) and goals.keepers_among([keeper])):
            agents.make_agents(scene, [keeper], "goalkeeper")
        keeper.ava.holds_place = True
        put_at(scene, keeper, metres_of(scene, keeper) + self.venue.facing @ (part.start - near))
        return keeper


def _remove_added(scene: Scene, before: set[Object]) -> None:
    drop(scene)
    if made_agents := [obj for obj in agents_in(scene) if obj not in before]:
        agents.remove_agents(scene, made_agents)
    for shot in reversed([obj for obj in shots_in(scene) if obj not in before]):
        editing.remove_shot(scene, shot)
    added = [obj for obj in scene.objects if obj not in before]
    others = {obj.data for obj in added if obj.data and obj.type != "MESH"}
    delete([obj for obj in added if obj.data not in others])
    bpy.data.batch_remove(others)
