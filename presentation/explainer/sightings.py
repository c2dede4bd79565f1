"""Finds where something has moved about near a walker unseen and is then seen, and tells why it was missed."""

from itertools import pairwise

import numpy as np

from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.geometry import angle_between, length
from ...perception.senses.pipeline import NO_SIGNAL, PASSED
from ...simulation.take.events import Event
from ..overlays.names import short_name
from ..replay.stored import StoredTake
from .attempts import Blocker
from .episodes import Episode, Kind, Moment, distance_text, duration_text

_LONGEST_TOLD_SECONDS = 14.0
_BRIEFEST_UNSEEN_SECONDS = 0.75
# In the agent's own sizes: how near the thing must have come unseen, and how far it must have moved.
_NEAR_SHARE = 12.0
_MOVED_SHARE = 1.5
_MOST_TOLD = 6  # Naming what hid a thing costs a frame change, and a crowd has thousands of sightings.
_RESPONDS_WITHIN_SECONDS = 0.15
_RESPONSE_SHOWN_SECONDS = 2.0
_ON_ITS_ROUTE = "on its route"
# By activity: a chip, and what it does.
_RESPONSES = {
    "following": ("Follows", "goes after"),
    "fleeing": ("Flees", "runs from"),
    "facing": ("Faces", "turns to"),
}
_INTEREST_OF_A_MOMENT = 2.0
_INTEREST_OF_A_RESPONSE = 10.0


def find_sightings(take: StoredTake, blocker: Blocker) -> list[Episode]:
    """Of agents that are on a route, or that respond to the sight."""
    found, lost_at = [], dict[tuple[int, int], float]()
    for event in take.events:
        pair = event.agent, event.stimulus
        if event.kind == "lost":
            lost_at[pair] = event.time
        elif event.kind in ("first seen", "seen again"):
            since, response = max(lost_at.get(pair, 0.0), event.time - _LONGEST_TOLD_SECONDS), _response_to(take, event)
            is_walker = response or _doing(take, event.agent, event.time) == _ON_ITS_ROUTE
            if is_walker and (spells := _spells(take, event, since)):
                found.append((event, spells, response))
    found.sort(key=lambda one: (one[2] is None, -len(one[1])))
    return [_told(take, *one, blocker) for one in found[:_MOST_TOLD]]


def _frame_at(take: StoredTake, time: float) -> int:
    return int(min(max(time, 0), take.duration) * take.fps)


def _doing(take: StoredTake, agent: int, time: float) -> str:
    return str(take.facts.activities[agent, take.records.activity[_frame_at(take, time), agent]])


def _response_to(take: StoredTake, seen: Event) -> str | None:
    after = seen.time + _RESPONDS_WITHIN_SECONDS + 1 / take.fps
    before, doing = _doing(take, seen.agent, seen.time - TICK), _doing(take, seen.agent, after)
    is_its_cause = take.records.focus[_frame_at(take, after), seen.agent] == seen.stimulus
    return doing if doing in _RESPONSES and doing != before and is_its_cause else None


def _spells(take: StoredTake, seen: Event, since: float) -> list[tuple[int, float, float]]:
    """For each filter that kept it from sight: its place in the pipeline, and the ends of its longest spell."""
    first, last = round(since * TICKS_PER_SECOND), round(seen.time * TICKS_PER_SECOND)
    track, size = take.track[first : last + 1, seen.stimulus], take.facts.size[seen.agent]
    if length(np.ptp(track, axis=0)) < _MOVED_SHARE * size:
        return []
    verdicts = take.sight[first : last + 1, seen.agent, seen.stimulus]
    edges = [0, *(np.flatnonzero(np.diff(verdicts)) + 1).tolist(), len(verdicts)]
    longest = {}
    for start, end in sorted(pairwise(edges), key=lambda ends: ends[1] - ends[0]):
        middle, verdict = (start + end) // 2, int(verdicts[start])
        if (end - start) * TICK >= _BRIEFEST_UNSEEN_SECONDS and verdict not in (PASSED, NO_SIGNAL):
            eye = take.records.eye[_frame_at(take, (first + middle) * TICK), seen.agent]
            if length(track[middle] - eye) < _NEAR_SHARE * size:
                longest[verdict] = verdict, (first + start) * TICK, (first + end) * TICK
    return sorted(longest.values(), key=lambda spell: spell[1])


def _told(
    take: StoredTake, seen: Event, spells: list[tuple[int, float, float]], response: str | None, blocker: Blocker
) -> Episode:
    agent, stimulus = seen.agent, seen.stimulus
    who, what = short_name(take.facts.names[agent]), short_name(take.facts.stimulus_names[stimulus])

    def bearing(time: float) -> tuple[str, float]:
        """How far off it is, and how many degrees from the line of sight."""
        record = take.record_at(time)
        toward = take.stimuli_at(time)[stimulus] - record.eye[agent]
        return distance_text(length(toward)), np.degrees(angle_between(toward, record.eye_rotation[agent, :, 1])).item()

    moments = []
    for verdict, start, end in spells:
        time, lasting = _busiest(take, stimulus, start, end), duration_text(end - start)
        (away, aside), dropped_by = bearing(time), take.facts.vision_filters[agent, verdict]
        if dropped_by == "field_of_view":
            caption = f"{what} is out of {who}'s field of view, {away} away and {aside:.0f}° round"
            moments.append(Moment(time, Kind.OUT_OF_VIEW, "Out of view", caption))
        elif dropped_by == "occlusion":
            name = blocker(take, agent, stimulus, time)
            caption = f"{what} is hidden{f' behind {short_name(name)}' if name else ''} for {lasting}"
            moments.append(Moment(time, Kind.UNSEEN, "Hidden", caption))
        else:
            why = "out of range" if dropped_by == "range" else f"dropped by the {dropped_by} filter"
            moments.append(Moment(time, Kind.OUT_OF_VIEW, "Unseen", f"{what} is {away} away, and {why}"))
    time = min(seen.time, take.duration)
    moments.append(Moment(time, Kind.SEES, "Sees", f"{who} sees {what}, {bearing(time)[0]} away"))
    if response:
        (chip, verb), time = _RESPONSES[response], min(time + _RESPONSE_SHOWN_SECONDS, take.duration)
        moments.append(Moment(time, Kind.RESPONDS, chip, f"{who} {verb} {what}"))
    interest = _INTEREST_OF_A_MOMENT * len(spells) + _INTEREST_OF_A_RESPONSE * bool(response)
    return Episode(take, agent, stimulus, moments, interest)


def _busiest(take: StoredTake, stimulus: int, start: float, end: float) -> float:
    """When in a spell the thing has gone half as far as it will, though not at either end."""
    times = np.linspace(start, min(end, take.duration), 25)[4:-4]
    gone = length(np.diff([take.stimuli_at(time)[stimulus] for time in times], axis=0)).cumsum()
    return float(times[np.searchsorted(gone, gone[-1] / 2)])
