"""Brings the arrays of a take that format 2 stored to the present format."""

from typing import Any

import numpy as np

from ...basics.clock import TICK
from ...football.referee import Outcome
from ...simulation.limits import MOST_FILTERS
from ...simulation.physics.contact import PART_NAMES

Arrays = dict[str, Any]


def upgraded(arrays: Arrays) -> Arrays:
    """What it did not record stays unknown: where the eyes met, the predictor, and the names of most filters."""
    if ".gaze" in arrays:
        return arrays
    agents = len(arrays[".facts.identity"])
    unnamed = np.full((agents, MOST_FILTERS + 1), "a filter")
    is_occlusion = np.arange(MOST_FILTERS + 1) == arrays[".facts.hidden_verdict"][:, None]
    added = {
        ".gaze": np.full_like(arrays[".records.eye"], np.nan),
        ".facts.vision_filters": np.where(is_occlusion, "occlusion", unnamed),
        ".facts.hearing_filters": unnamed,
        ".facts.predictor": np.full(agents, ""),
    }
    return arrays | added | {f".ends.{name}": column for name, column in _ends(arrays).items()}


def _ends(arrays: Arrays) -> Arrays:
    """The first touch of each shot is among the events."""
    shots, events = (
        {name.removeprefix(prefix): column for name, column in arrays.items() if name.startswith(prefix)}
        for prefix in (".shots.", ".event_columns.")
    )
    count = len(shots["time"])
    contact_time, agent, part = np.full(count, np.inf), np.full(count, -1), np.full(count, -1)
    for shot in range(count if len(events["time"]) else 0):
        is_during = (events["time"] > shots["time"][shot]) & (events["time"] <= shots["settled_at"][shot])
        is_touch = (events["kind"] == "contact") & (events["stimulus"] == shots["stimulus"][shot])
        for row in np.flatnonzero(is_during & is_touch & (events["agent"] != shots["kicker"][shot]))[:1]:
            contact_time[shot], agent[shot] = events["time"][row], events["agent"][row]
            part[shot] = PART_NAMES.index(events["detail"][row])
    is_played_on = (shots["stimulus"] == shots["stimulus"][:, None]) & np.isclose(
        shots["time"], shots["settled_at"][:, None], atol=TICK
    )
    return {
        **{name: shots[name] for name in ("time", "stimulus", "outcome", "woodwork")},
        "lands_at": shots["arrival_time"],
        "is_settled": np.isfinite(shots["settled_at"]),
        "is_pass": is_played_on.any(axis=1) & (shots["outcome"] == Outcome.WIDE),
        "contact_time": contact_time,
        "agent": agent,
        "part": part,
    }
