"""Stages a real shot: its ball, the pass before it, the players and the keeper."""

import math
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ....basics.arrays import Floats
from ....basics.errors import AvaError
from ....basics.progress import finish
from ....behaviours.traits import BUILT_IN
from ....football.goal_frame import GOAL_WIDTH
from ....football.keep_goal.positioning import place_for
from ....football.real_shots import Staging, staging_of
from ....football.referee import LONGEST_AFTERMATH_SECONDS
from ....football.shot_events import read_shot
from ....football.shot_record import Person
from ... import agents
from ...data import notices
from ...data.clock import SceneClock
from ...data.creation import delete
from ...data.members import agents_in, is_agent, stimuli_in
from ...data.units import metres_per_unit
from ...session.validate import check_able, check_present
from .. import editing, goals
from ..outcomes import find_outcome
from ..pitch import check_shots
from ..properties import goals_in, shots_in
from .players import add_player

_FIRST_KICK_SECONDS = 2.5
# In a scene that has shots, a new goal stands this far to the side of the last.
_PITCH_SPACING_METRES = 120.0
_KEEPER = next(traits for traits in BUILT_IN.values() if traits.keeps_goal)


def import_shot(scene: Scene, path: Path, index: int, character: Any) -> tuple[Object, str]:
    """The shot, and a summary."""
    event = read_shot(path, index)
    try:
        staging = staging_of(event)
    except AvaError as error:
        raise AvaError(f"Shot {index} of '{path}' {error}. Choose another shot.") from error
    if character is not None:
        if not isinstance(character, Object):
            raise AvaError(f"{character!r} cannot keep goal. Choose a character's armature.")
        agents.check_editable(scene, [character], "a goalkeeper")
        check_present(scene, [character])
        check_able(character, _KEEPER)
    check_shots(scene, stimuli_in(scene))
    shot = _Stage(scene, staging).build(character, "left" if event.body_part == "Left Foot" else "right")
    summary = f"Staged shot {index} of '{path.name}', which ended as {event.outcome!r}"
    if staging.moved:
        notices.tell(f"{staging.moved} of the players stood in the ball's way, and have been moved half a step.")
    if staging.wanted:
        try:
            finish(find_outcome(scene, shot, staging.wanted))
        except AvaError as error:
            shot.ava_shot.wanted = staging.wanted
            notices.tell(f"It is staged, but no take ends as the real one did. {error}")
    return shot, summary


class _Stage:
    def __init__(self, scene: Scene, staging: Staging) -> None:
        self._scene, self._staging, self._unit = scene, staging, metres_per_unit(scene)
        self._players: list[Any] = []
        self._cast: list[tuple[Person, Any]] = []

    def build(self, keeper: Any, foot: str) -> Any:
        scene, staging, clock = self._scene, self._staging, SceneClock.of(self._scene)
        before = set(scene.objects)
        with ExitStack() as undo:
            undo.callback(self._clear, before)
            keeper = keeper or self._idle_keeper()
            self._choose_goal()
            takers = zip(staging.record.people[-2::-1], staging.kicks, strict=True)
            kickers = [self._add(person, kick.kicker_place, kick.start) for person, kick in takers]
            ball = staging.kicks[-1].start
            for place, person in zip(staging.players, staging.people, strict=True):
                self._add(person, place, ball)
            agents.make_agents(scene, self._players)
            agents.add_stimuli(scene, self._players)
            for player in self._players:
                agents.switch_overlays_off(player)
                # A wall does not duck.
                player.ava.jumpiness = 0
            shot = self._add_shots(kickers)
            shot.ava_shot.kick = foot
            self._stand_keeper(keeper)
            people = tuple(replace(person, identity=player.ava.identity) for person, player in self._cast)
            shot.ava_shot.record = replace(staging.record, people=people).to_text()
            undo.pop_all()
        over = clock.time_of_key(shot.ava_shot.frame) + staging.kicks[-1].flight_time + LONGEST_AFTERMATH_SECONDS
        scene.frame_end = max(scene.frame_end, math.ceil(clock.frame_at(over)))
        return shot

    def _idle_keeper(self) -> Object | None:
        keepers = goals.keepers_among(agents_in(self._scene))
        return keepers[0] if keepers and not shots_in(self._scene) else None

    def _choose_goal(self) -> None:
        """The scene's own, unless it has shots already."""
        scene, existing = self._scene, goals_in(self._scene)
        if not existing or shots_in(scene):
            aside = max((goal.location.x + _PITCH_SPACING_METRES / self._unit for goal in existing), default=0.0)
            existing = [goals.add_goal(scene, (aside, 0, 0))]
        frames = goals.measure_goals(scene, existing[:1])
        self._centre, self._facing = frames.centre[0], frames.facing[0]

    def _in_scene(self, place: Floats) -> list[float]:
        return list(map(float, (self._centre + self._facing @ place) / self._unit))

    def _add(self, person: Person, place: Floats, faced: Floats) -> Any:
        kit = "keeper" if person.role == "keeper" else "attacker" if person.attacks else "defender"
        name = person.name or person.role.title()
        x, y, _ = self._facing @ (faced - place)
        like = self._players[0] if self._players else None
        self._players.append(add_player(self._scene, kit, self._in_scene(place), math.atan2(x, -y), like, name))
        self._cast.append((person, self._players[-1]))
        return self._players[-1]

    def _add_shots(self, kickers: list[Any]) -> Any:
        scene, staging, clock = self._scene, self._staging, SceneClock.of(self._scene)
        frame: int | None = round(clock.key_at(_FIRST_KICK_SECONDS))
        ball = editing.add_football(scene, self._in_scene(staging.kicks[0].start))
        for kick, kicker in zip(staging.kicks, kickers, strict=True):
            start, aim = self._in_scene(kick.start), self._in_scene(kick.aim)
            shot = editing.add_shot(scene, start, aim, kick.speed, frame, 0, 0, ball, kicker, kick.loft, staging.kind)
            frame = None
        return shot

    def _stand_keeper(self, keeper: Any) -> None:
        scene, staging = self._scene, self._staging
        usual = place_for(staging.kicks[0].start[None], np.array([GOAL_WIDTH]), np.array([staging.kind]))[0]
        place = np.append(usual, 0.0) if staging.keeper is None else staging.keeper
        if keeper is None:
            keeper = self._add(staging.record.people[-1], place, staging.kicks[0].start)
        else:
            self._cast.append((staging.record.people[-1], keeper))
            # It must be an agent for its stance to be known.
            if not is_agent(keeper):
                agents.make_agents(scene, [keeper])
            goals.stand_at(scene, keeper, self._centre + self._facing @ place, self._facing[:, 1])
        if not (is_agent(keeper) and goals.keepers_among([keeper])):
            agents.make_agents(scene, [keeper], "goalkeeper")

    def _clear(self, before: set[Object]) -> None:
        if made_agents := [one for one in self._players if is_agent(one)]:
            agents.remove_agents(self._scene, made_agents)
        added = [obj for obj in self._scene.objects if obj not in before]
        bones = {obj.data for obj in added if obj.type == "ARMATURE"}
        delete([obj for obj in added if obj.type != "ARMATURE"])
        bpy.data.batch_remove(bones)
