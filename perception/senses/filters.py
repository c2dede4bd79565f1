"""The filters of which a sense's pipeline is made. Each narrows an agent-by-stimulus mask."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.errors import AvaError
from .percepts import Sense


@dataclass
class Candidates:
    """What one sense of every agent might report now. Arrays broadcast to (agents, stimuli).

    Public, and for reading only: `sense`, `mask`, `distance`, `azimuth`, `elevation`, `radius`, `group`, `priority`
    and `loudness`. Angles are radians from where the sensor faces; lengths are metres.
    """

    sense: Sense
    mask: Bools  # What has passed the earlier filters.
    distance: Floats
    azimuth: Floats
    elevation: Floats
    radius: Floats
    group: Floats
    priority: Floats
    loudness: Floats  # Decibels at the ear.
    # How this sense applies the filters that depend on its anatomy. One that it lacks passes everything.
    checks: dict[str, Callable[[], Bools]] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Filter:
    # Takes the candidates and each agent's number and text, both (agents, 1); returns which to keep.
    keep: Callable[[Candidates, Floats, Floats], Bools]
    description: str
    uses_value: bool = False
    uses_text: bool = False


def _by_the_sense(name: str, description: str) -> Filter:
    def keep(candidates: Candidates, value: Floats, text: Floats) -> Bools:
        check = candidates.checks.get(name)
        return check() if check else candidates.mask

    return Filter(keep, description)


def _in_groups(candidates: Candidates, value: Floats, text: Floats) -> Bools:
    keep = np.ones_like(candidates.mask)
    for listed in set(text.ravel().tolist()) - {""}:
        keep[text[:, 0] == listed] = np.isin(candidates.group, [name.strip() for name in listed.split(",")])
    return keep


_BUILT_IN = {
    "range": _by_the_sense("range", "Drops what lies beyond the range, which the distance factor scales"),
    "field_of_view": _by_the_sense("field_of_view", "Drops what lies outside the field of view"),
    "occlusion": _by_the_sense("occlusion", "Drops what is hidden from sight, and muffles sounds from behind things"),
    "group": Filter(_in_groups, "Keeps only the listed groups, separated by commas; all if none", uses_text=True),
    "priority": Filter(
        lambda candidates, value, text: candidates.priority >= value,
        "Drops what has a lower priority than the value",
        uses_value=True,
    ),
    "loudness": _by_the_sense("loudness", "Drops sounds below the hearing threshold"),
}
FILTERS = dict(_BUILT_IN)


def register_filter(name: str, keep: Callable[[Candidates, Floats], Bools], description: str = "") -> None:
    """Offer a filter of your own to every pipeline, until Blender closes.

    `keep(candidates, value)` returns an (agents, stimuli) mask; `value` (agents, 1) is the number set beside it.
    """
    if not name.isidentifier() or name in _BUILT_IN:
        raise AvaError(f"'{name}' cannot name a filter. Use letters, digits and underscores, and no built-in name.")

    def checked(candidates: Candidates, value: Floats, text: Floats) -> Bools:
        try:
            mask = np.asarray(keep(candidates, value)).astype(bool, casting="no")
            return np.broadcast_to(mask, candidates.mask.shape)
        except Exception as error:
            remedy = "Make it return an (agents, stimuli) array of booleans, or take it out of the pipeline"
            raise AvaError(f"The filter '{name}' failed: {error}. {remedy}.") from error

    FILTERS[name] = Filter(checked, description, uses_value=True)


def is_users_filter(name: str) -> bool:
    return name not in _BUILT_IN


def find_filter(name: str) -> Filter:
    if name not in FILTERS:
        raise AvaError(f"There is no filter '{name}'. Register it first, or use one of: {', '.join(FILTERS)}.")
    return FILTERS[name]
