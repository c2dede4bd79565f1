"""An episode is one agent dealing with one thing, told as a few moments."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import length
from ...simulation.take.events import Event
from ..overlays.belief_layers import paths_ahead
from ..overlays.names import short_name
from ..replay.stored import StoredTake

_LEAST_JUMP = 0.5  # m in one frame.
_ABRUPT = 4.0  # A jump is so many times as long as the steps before and after it.


class Kind(StrEnum):
    STARTS = "starts"
    GUESSES = "guesses"
    UNSEEN = "unseen"
    SEES = "sees"
    COMMITS = "commits"
    DEFLECTED = "deflected"
    MEETS = "meets"
    MISSES = "misses"
    VERDICT = "verdict"
    HEARS = "hears"
    NOTICES = "notices"
    FINDS = "finds"
    IDENTIFIES = "identifies"
    OUT_OF_VIEW = "out of view"
    RESPONDS = "responds"


@dataclass(frozen=True)
class Moment:
    time: float
    kind: Kind
    chip: str  # A word or two, for the strip of moments.
    caption: str


@dataclass(frozen=True)
class Billing:
    """How a clip introduces the staging of a real event, and what it owns up to."""

    subject: str  # Who and when.
    occasion: str
    notice: str  # On every picture.
    small_print: tuple[tuple[str, tuple[str, ...]], ...]  # For the last card: headings, each with its phrases.
    begins: float  # When the play that leads up to it does.
    names: Mapping[int, str] = field(default_factory=dict)  # Of the agents that matter, which are labelled.


@dataclass(frozen=True, eq=False)
class Episode:
    take: StoredTake
    agent: int
    stimulus: int
    moments: list[Moment]  # In order of time.
    interest: float
    # Of an attempt to stop something in flight: where that passed the agent, or would have; for a miss, the two ends
    # of the gap; and the ends of the goal's bar.
    passes_at: Floats | None = None
    gap: Floats | None = None
    bar: Floats | None = None
    billing: Billing | None = None

    @property
    def is_attempt(self) -> bool:
        return self.passes_at is not None

    @property
    def is_sighting(self) -> bool:
        """It tells how a thing went unseen, and was then seen."""
        return not self.is_attempt and self.moments[0].kind in (Kind.OUT_OF_VIEW, Kind.UNSEEN)

    @property
    def start(self) -> float:
        return self.moments[0].time

    @property
    def end(self) -> float:
        return self.moments[-1].time

    @property
    def agent_name(self) -> str:
        named = self.billing.names if self.billing else {}
        return named.get(self.agent) or short_name(self.take.facts.names[self.agent])

    def truth_at(self, time: float) -> Floats:
        return self.take.stimuli_at(time)[self.stimulus]


def events_between(take: StoredTake, kind: str, agent: int, stimulus: int, start: float, end: float) -> list[Event]:
    wanted = kind, agent, stimulus
    return [one for one in take.events if (one.kind, one.agent, one.stimulus) == wanted and start <= one.time <= end]


def frame_from_on(take: StoredTake, time: float) -> float:
    """The time of the first frame that is not before `time`. A take keeps what is in the mind only on frames."""
    return math.ceil(time * take.fps - 1e-6) / take.fps


def expected_place(take: StoredTake, agent: int, time: float) -> Floats:
    """Where the agent expects to meet what it attends to, as the first frame from that time on has it."""
    time = frame_from_on(take, time)
    return paths_ahead(take.record_at(time), np.array([agent]), time)[0][0, -1]


def jumps_in(take: StoredTake) -> list[int]:
    """The frames on which an agent or a stimulus is suddenly somewhere else."""
    eyes = take.records.eye
    places = np.hstack([eyes, [take.stimuli_at(frame / take.fps) for frame in range(len(eyes))]])
    steps = np.pad(length(np.diff(places, axis=0)), ((1, 1), (0, 0)))
    is_jump = steps[1:-1] > np.maximum(_LEAST_JUMP, _ABRUPT * np.maximum(steps[:-2], steps[2:]))
    return (np.flatnonzero(is_jump.any(axis=1)) + 1).tolist()


def distance_text(metres: float | Floats) -> str:
    if np.round(100 * metres) < 100:
        return f"{max(100 * float(metres), 1):.0f} cm"
    return f"{metres:.1f} m" if metres < 10 else f"{metres:.0f} m"


def duration_text(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds < 2 else f"{seconds:.1f} s"
