"""The beats that did not land on their frames, in words."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bpy.types import Object, Scene

from ...motion.requests.problems import EXPLANATIONS, Problem
from ...simulation.direction.beats import KICK
from ...simulation.take.take import Take
from ..data.clock import SceneClock
from ..data.members import beats_of
from ..data.properties import sentence
from .markers import label_of
from .reading import flaw_of

# A beat is on time within this many frames.
_TOLERANCE = 1.5


class Miss(NamedTuple):
    """A bake stores all but the agent, so it outlives its beat."""

    agent: Object
    mark: str  # Its beat's.
    beat_kind: str
    key: int  # The beat's frame.
    kind: str  # late, skipped or cannot
    reason: str

    @property
    def target(self) -> Any:
        return self._beat and self._beat.target

    @property
    def _beat(self) -> Any:
        beats = (one for one in beats_of(self.agent) if (one.marker, one.kind) == (self.mark, self.beat_kind))
        return next(beats, None)

    def __str__(self) -> str:
        label = label_of(self.beat_kind, self.target, self._beat and self._beat.action)
        return f"{sentence(label)} on frame {self.key}: {self.reason}"


def misses_in(scene: Scene, agents: Sequence[Object], take: Take) -> Iterator[Miss]:
    """As far as the take has come."""
    for agent in agents:
        for beat in beats_of(agent):
            if flaw := flaw_of(scene, beat):
                yield _miss(beat, "skipped", flaw)
    landings, fps = {landing.beat: landing for landing in take.simulation.director.landings}, SceneClock.of(scene).fps
    for beat in (beat for beat in take.setup.beats if beat.kind not in ("ignore", KICK)):
        landing, entry = landings.get(beat), beats_of(agents[beat.agent])[beat.number]
        late = ((landing.time if landing else take.simulation.time) - beat.time) * fps
        hindrance = landing.hindrance if landing else take.simulation.hindrance_of(beat)
        if landing and landing.problem == Problem.IN_THE_WAY:
            yield _miss(entry, "cannot", f"'{hindrance}' was in the way. Move one of them")
        elif landing and landing.problem:
            yield _miss(entry, "cannot", EXPLANATIONS[landing.problem])
        elif late > _TOLERANCE and beat.until > 0:
            amount = f"{'' if landing else 'at least '}{round(late)} frames late"
            amount += f", and '{hindrance}' was in the way" * bool(hindrance)
            yield _miss(entry, "late", f"{amount}. Give it more time, or a shorter way")


def _miss(beat: Any, kind: str, reason: str) -> Miss:
    return Miss(beat.id_data, beat.marker, beat.kind, beat.frame, kind, reason)
