"""What became of a scene's shots, in the animator's terms."""

from dataclasses import dataclass

from bpy.types import Object, Scene

from ...football.match import Match
from ...football.pitch import Pitch
from ...football.referee import OUTCOMES
from ...simulation.take.take import Take
from ...simulation.world.contact import PART_NAMES
from ..data.clock import SceneClock
from .properties import played_shots


@dataclass(frozen=True)
class ShotResult:
    shot: Object
    outcome: str  # "catch", "parry", "goal" or "wide"
    contact_frame: float | None  # Of the first touch by an agent.
    part: str | None  # Of the body that made it, such as "left hand".

    def __str__(self) -> str:
        touch = f", {'off the ' * (self.outcome == 'goal')}{self.part}" if self.part and self.outcome != "catch" else ""
        return self.outcome.capitalize() + touch


def results_of(scene: Scene, take: Take) -> list[ShotResult]:
    """Of the shots that are over so far. One that the end of the frame range cuts short counts as it then stands."""
    match, pitch, clock = take.simulation.world.game, take.setup.pitch, SceneClock.of(scene)
    if not (isinstance(match, Match) and isinstance(pitch, Pitch)):
        return []
    results, end = match.referee.results, clock.time_of(scene.frame_end)
    over = results.settled | (take.covers(end) & (pitch.shots.time + pitch.shots.flight_time < end))
    return [
        ShotResult(
            shot,
            OUTCOMES[results.outcome[row]],
            clock.frame_at(float(results.contact_time[row])) if results.part[row] >= 0 else None,
            PART_NAMES[results.part[row]] if results.part[row] >= 0 else None,
        )
        for row, shot in enumerate(played_shots(scene))
        if over[row]
    ]
