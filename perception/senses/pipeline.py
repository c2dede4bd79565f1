"""Runs each agent's own list of filters, for all agents at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from .filters import Candidates, Filter, find_filter
from .percepts import Sense

# Why a pair was not reported; any other value is the place of the filter that dropped it.
PASSED = -1
NO_SIGNAL = -2


@dataclass(frozen=True)
class FilterUse:
    kind: str
    value: float = 1.0
    text: str = ""


DEFAULT_PIPELINES = {
    Sense.VISION: (FilterUse("range"), FilterUse("field_of_view"), FilterUse("occlusion")),
    Sense.HEARING: (FilterUse("range"), FilterUse("occlusion"), FilterUse("loudness")),
    Sense.TOUCH: (),
}


@dataclass(frozen=True)
class _Stage:
    """One kind of filter at one place, for the agents that have it there. Arrays are (A, 1)."""

    place: int
    filter: Filter
    applies: Bools | None  # None if all have it.
    value: Floats
    text: Floats


class Pipeline:
    def __init__(self, agents: Sequence[Sequence[FilterUse]]) -> None:
        self._stages = []
        for place in range(max(map(len, agents))):
            uses = [filters[place] if place < len(filters) else FilterUse("") for filters in agents]
            value, text = np.array([[use.value] for use in uses]), np.array([[use.text] for use in uses])
            for kind in sorted({use.kind for use in uses} - {""}):
                applies = np.array([[use.kind == kind] for use in uses])
                self._stages.append(_Stage(place, find_filter(kind), None if applies.all() else applies, value, text))

    def run(self, candidates: Candidates) -> Ints:
        """(A, S) `PASSED`, `NO_SIGNAL`, or the place of the filter that dropped the pair."""
        passed = candidates.mask
        verdict = np.where(passed, np.int8(PASSED), np.int8(NO_SIGNAL))
        for stage in self._stages:
            candidates.mask = passed if stage.applies is None else passed & stage.applies
            if np.count_nonzero(candidates.mask):
                dropped = candidates.mask & ~stage.filter.keep(candidates, stage.value, stage.text)
                if np.count_nonzero(dropped):
                    verdict[dropped], passed = stage.place, passed ^ dropped
        return verdict
