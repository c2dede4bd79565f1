"""What became of a scene's shots, in the animator's terms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

from bpy.types import Object, Scene

from ...basics.arrays import select
from ...football.match import Match
from ...football.referee import OUTCOMES
from ...football.shot_record import ShotRecord
from ...football.shots import RECEIVING_METRES
from ...motion.requests.problems import EXPLANATIONS
from ...presentation.football.tables import ShotEnds, ShotTables
from ...presentation.replay.footage import Footage
from ...simulation.physics.contact import PART_NAMES
from ...simulation.take.take import Take
from ..data.clock import SceneClock
from ..data.members import agents_in, traits_of_agent
from ..session import takes
from .properties import played_shots, shots_in

_BLOCKED = "Blocked"
_PASS = "Pass"


@dataclass(frozen=True)
class ShotResult:
    shot: Object
    outcome: str  # "catch", "parry", "goal" or "wide"
    contact_frame: float | None  # Of the first touch by an agent.
    part: str | None  # Of the body that made it, such as "left hand".
    agent: Object | None = None  # Who made it.
    woodwork: bool = False  # It hit a post or the bar.
    _is_pass: bool = False

    def __str__(self) -> str:
        """Its first word tells the outcome. See `outcome_in`."""
        frame, by_defender = (
            ", off the frame" * self.woodwork,
            self.agent and not traits_of_agent(self.agent).keeps_goal,
        )
        if self.agent and by_defender:
            if self.outcome == "parry":
                return f"{_BLOCKED} by {self.agent.name}{frame}"
            return f"{self.outcome.capitalize()}, off {self.agent.name}{frame}"
        touch = f", {'off the ' * (self.outcome == 'goal')}{self.part}" if self.part and self.outcome != "catch" else ""
        return (_PASS if self._is_pass and self.outcome == "wide" else self.outcome.capitalize()) + touch + frame


def outcome_in(text: str) -> str:
    """From the text of a result, or of none."""
    word = text.replace(",", " ").partition(" ")[0]
    return {_BLOCKED: "parry", _PASS: "wide"}.get(word, word.lower())


def results_of(scene: Scene, take: Take) -> list[ShotResult]:
    """Of the shots that are over so far. One that the end of the frame range cuts short counts as it then stands."""
    ends, clock, agents = ShotEnds.of(take), SceneClock.of(scene), agents_in(scene)
    end = clock.time_of(scene.frame_end)
    over = ends.is_settled | (take.covers(end) & (ends.lands_at < end))
    return [
        _result(shot, select(ends, row), clock.frame_at, dict(enumerate(agents)).get)
        for row, shot in enumerate(played_shots(scene)[: len(over)])
        if over[row]
    ]


def baked_results(scene: Scene) -> list[ShotResult]:
    """As the bake has them, of the shots that are still there. Each is told by the take that plays at its kick."""
    pieces = next(filter(None, map(takes.pieces_of, agents_in(scene))), [])
    clock, cast, told = SceneClock.of(scene), takes.Cast(scene), []
    for piece in pieces:
        footage: Any = piece.footage
        ends = ShotTables.stored_in(footage.take).ends
        for row, shot in _shots_behind(scene, footage, ends, cast).items():
            key, end = footage.key_at(ends.time[row]), select(ends, row)
            is_over = end.is_settled or end.lands_at < footage.time_of(pieces[-1].last)
            plays = (takes.piece_at(pieces, key) or pieces[-1]) is piece and key <= clock.key_of(scene.frame_end)
            if is_over and plays:
                frame_at = partial(_frame_at, clock, footage)
                told.append((key, _result(shot, end, frame_at, partial(cast.agent, footage.facts))))
    return [result for _, result in sorted(told, key=itemgetter(0))]


def _frame_at(clock: SceneClock, footage: Footage, time: float) -> float:
    return clock.frame_of_key(footage.key_at(time))


def _shots_behind(scene: Scene, footage: Footage, ends: ShotEnds, cast: takes.Cast) -> dict[int, Object]:
    """By row. A shot is known by its ball and its frame or, if it has been moved, by its place among the rest."""
    shots = shots_in(scene)
    by_kick = {(shot.ava_shot.ball, shot.ava_shot.frame): shot for shot in shots}
    kicks = zip(ends.stimulus.tolist(), ends.time.tolist(), strict=True)
    found = [by_kick.get((cast.stimulus(footage.facts, ball), round(footage.key_at(time)))) for ball, time in kicks]
    rows = [row for row, shot in enumerate(found) if shot is None]
    moved = [shot for shot in shots if shot not in found and shot.ava_shot.baked_result]
    known = {row: shot for row, shot in enumerate(found) if shot}
    return known | (dict(zip(rows, moved, strict=True)) if len(rows) == len(moved) else {})


def _result(shot: Object, end: Any, frame_at: Callable[[float], float], agent_at: Callable[[int], Any]) -> ShotResult:
    is_touched = end.part >= 0
    return ShotResult(
        shot,
        OUTCOMES[end.outcome],
        frame_at(float(end.contact_time)) if is_touched else None,
        PART_NAMES[end.part] if is_touched else None,
        agent_at(int(end.agent)),
        bool(end.woodwork),
        bool(end.is_pass),
    )


def troubles_of(scene: Scene, take: Take) -> dict[Object, str]:
    """Why a shot has not been struck as it should, as far as the take has come."""
    match, shots, troubles = take.simulation.world.game, played_shots(scene), {}
    for landing in take.simulation.director.landings:
        if landing.beat.strike and landing.problem and landing.beat.number < len(shots):
            cause = f"Its kicker misses it: {EXPLANATIONS[landing.problem]}"
            troubles[shots[landing.beat.number]] = f"{cause}. Stand the kicker nearer, or give it more time."
    for shot, gap in zip(shots, match.referee.results.astray if isinstance(match, Match) else (), strict=False):
        if gap:
            cause = f"is {gap:.1f} m from its start" if gap > RECEIVING_METRES else "is in the hands or the net"
            troubles[shot] = f"It is not played, since the ball {cause} on that frame. Click Meet Ball."
    ends = ShotEnds.of(take)
    for row, shot in enumerate(shots[: len(ends.time)]):
        if shot.ava_shot.record and ends.is_settled[row]:
            record = ShotRecord.from_text(shot.ava_shot.record)
            if not ends.is_as_recorded(row, record, take.setup.identity):
                troubles[shot] = f"This take is not the real shot, which ended as {record.outcome!r}. Import it again."
    return troubles
