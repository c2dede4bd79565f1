"""What became of a scene's shots, in the animator's terms."""

from dataclasses import dataclass

from bpy.types import Object, Scene

from ...football.match import Match
from ...football.pitch import Pitch
from ...football.referee import OUTCOMES
from ...football.shots import RECEIVING
from ...motion.problems import EXPLANATIONS
from ...simulation.take.take import Take
from ...simulation.world.contact import PART_NAMES
from ..data.clock import SceneClock
from ..data.members import agents_in, traits_of_agent
from .properties import played_shots

_BLOCKED, _PASS = "Blocked", "Pass"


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
    match, pitch, clock = take.simulation.world.game, take.setup.pitch, SceneClock.of(scene)
    if not (isinstance(match, Match) and isinstance(pitch, Pitch)):
        return []
    results, end = match.referee.results, clock.time_of(scene.frame_end)
    over = results.settled | (take.covers(end) & (pitch.shots.time + pitch.shots.flight_time < end))
    agents, passes = agents_in(scene), pitch.shots.previous()[pitch.shots.chained]
    return [
        ShotResult(
            shot,
            OUTCOMES[results.outcome[row]],
            clock.frame_at(float(results.contact_time[row])) if results.part[row] >= 0 else None,
            PART_NAMES[results.part[row]] if results.part[row] >= 0 else None,
            agents[results.agent[row]] if 0 <= results.agent[row] < len(agents) else None,
            bool(results.woodwork[row]),
            row in passes,
        )
        for row, shot in enumerate(played_shots(scene))
        if row < len(over) and over[row]
    ]


def troubles_of(scene: Scene, take: Take) -> dict[Object, str]:
    """Why a shot has not been struck as it should, as far as the take has come."""
    match, shots, troubles = take.simulation.world.game, played_shots(scene), {}
    for landing in take.simulation.director.landings:
        if landing.beat.strike and landing.problem and landing.beat.number < len(shots):
            cause = f"Its kicker misses it: {EXPLANATIONS[landing.problem]}"
            troubles[shots[landing.beat.number]] = f"{cause}. Stand the kicker nearer, or give it more time."
    for shot, gap in zip(shots, match.referee.results.astray if isinstance(match, Match) else (), strict=False):
        if gap:
            cause = f"is {gap:.1f} m from its start" if gap > RECEIVING else "is in the hands or the net"
            troubles[shot] = f"It is not played, since the ball {cause} on that frame. Click Meet Ball."
    return troubles
