"""What an agent is doing at a moment of a take, and why."""

from dataclasses import dataclass

import numpy as np

from ...basics.geometry import length
from ...perception.prediction.catalogue import METHODS
from ...perception.senses.percepts import Sense
from ...perception.senses.pipeline import NO_SIGNAL, PASSED
from ...simulation.take.records import Record
from .footage import Footage

# A sense that reported this long before the latest one no longer counts as a source.
_RECENT = 0.3


@dataclass(frozen=True)
class Attended:
    stimulus: int
    senses: tuple[Sense, ...]
    age: float  # Seconds since a sense last reported it.
    error: float  # Metres from the belief to the truth.
    spread: float  # The error that the agent itself expects.
    attention_factor: float
    identified: bool
    predictor: str
    method: str
    meets_in: float | None  # Seconds until it expects to intercept it.


@dataclass(frozen=True)
class Unnoticed:
    """A stimulus that no sense lets through. Each filter is the one that dropped it, or None if there is no signal."""

    stimulus: int
    vision_filter: str | None
    hearing_filter: str | None
    remembered: bool


@dataclass(frozen=True)
class Explanation:
    activity: str
    attended: Attended | None
    also_perceived: tuple[int, ...]
    unnoticed: tuple[Unnoticed, ...]


def explain(footage: Footage, agent: int, time: float) -> Explanation:
    record, facts = footage.take.record_at(time), footage.facts
    filters = {Sense.VISION: facts.vision_filters[agent], Sense.HEARING: facts.hearing_filters[agent]}
    verdicts = {Sense.VISION: record.vision_verdict[agent], Sense.HEARING: record.hearing_verdict[agent]}
    passed = (verdicts[Sense.VISION] == PASSED) | (verdicts[Sense.HEARING] == PASSED)
    focus = int(record.focus[agent])

    def dropped_by(sense: Sense, stimulus: int) -> str | None:
        place = verdicts[sense][stimulus]
        return None if place == NO_SIGNAL else str(filters[sense][place])

    return Explanation(
        str(facts.activities[agent, record.activity[agent]]),
        _attended(footage, record, agent, time) if focus >= 0 else None,
        tuple(row for row in np.flatnonzero(passed).tolist() if row != focus),
        tuple(
            Unnoticed(
                row, dropped_by(Sense.VISION, row), dropped_by(Sense.HEARING, row), bool(record.known[agent, row])
            )
            for row in np.flatnonzero(~passed & (facts.owner != agent) & (facts.stimulus_names != "")).tolist()
        ),
    )


def _attended(footage: Footage, record: Record, agent: int, time: float) -> Attended:
    stimulus = int(record.focus[agent])
    pair = agent, stimulus
    sensed_at = record.sensed_at[pair]
    meets_in = float(record.interception_time[agent]) - time
    return Attended(
        stimulus,
        tuple(sense for sense in Sense if sensed_at[sense] > sensed_at.max() - _RECENT),
        max(time - float(sensed_at.max()), 0.0),
        float(length(record.belief[pair] - footage.take.stimuli_at(time)[stimulus])),
        float(record.spread[pair]),
        float(record.attention_factor[agent]),
        bool(record.identified[pair]),
        str(footage.facts.predictor[agent]),
        METHODS[record.method[agent]],
        meets_in if meets_in >= 0 else None,
    )
