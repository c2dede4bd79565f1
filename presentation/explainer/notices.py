"""Finds each turn of an agent's attention, and tells what drew it and what came of it."""

from itertools import pairwise

import numpy as np

from ...basics.geometry import angle_between, length
from ..overlays.names import short_name
from ..replay.stored import StoredTake
from .episodes import Episode, Kind, Moment, distance_text, duration_text, events_between

# A spell is a stay of attention on one thing.
_SHORTEST_SPELL_SECONDS = 0.5
_LONGEST_TOLD_SECONDS = 5.5
_CAUSE_LEAD_SECONDS = 0.6
_SINGLE_MOMENT_SECONDS = 1.0
# The eyes have found a thing when they are this near to the middle half of it.
_FOUND_RADIANS = np.radians(6)
# Of the agent's size. If neither it nor the thing moves further, and nothing sounds or touches, nothing happens.
_STIRRING_SHARE = 0.15
_INTEREST = {Kind.HEARS: 2.0, Kind.FINDS: 2.0, Kind.IDENTIFIES: 2.0, Kind.MEETS: 4.0}
_STARTLE_INTEREST = 5.0


def find_notices(take: StoredTake) -> list[Episode]:
    episodes = []
    for agent, focus in enumerate(take.records.focus.T):
        turns = [*np.flatnonzero(np.diff(focus, prepend=-1)).tolist(), len(focus) - 1]
        for first, last in pairwise(turns):
            start, end = first / take.fps, min(last / take.fps, first / take.fps + _LONGEST_TOLD_SECONDS, take.duration)
            is_spell = focus[first] >= 0 and end - start >= _SHORTEST_SPELL_SECONDS
            if is_spell and (episode := _told(take, agent, int(focus[first]), start, end)):
                episodes.append(episode)
    return episodes


def _told(take: StoredTake, agent: int, stimulus: int, start: float, end: float) -> Episode | None:
    def first_time(kind: str, since: float, until: float) -> float | None:
        return next((one.time for one in events_between(take, kind, agent, stimulus, since, until)), None)

    who, what = short_name(take.facts.names[agent]), short_name(take.facts.stimulus_names[stimulus])
    heard, startled = (first_time(kind, start - _CAUSE_LEAD_SECONDS, start) for kind in ("heard", "startled"))
    cause = start if heard is None else heard
    record, truth = take.record_at(cause), take.stimuli_at(cause)[stimulus]
    away = distance_text(length(truth - record.eye[agent]))
    if heard is None:
        moments = [Moment(start, Kind.NOTICES, "Notices", f"{who} attends to {what}, {away} away")]
    else:
        aside = np.degrees(angle_between(truth - record.eye[agent], record.eye_rotation[agent, :, 1]))
        verb, chip = ("hears", "Hears") if startled is None else ("is startled by", "Startled")
        moments = [Moment(heard, Kind.HEARS, chip, f"{who} {verb} {what}, {aside:.0f}° from its line of sight")]
    if (found := _found_at(take, agent, stimulus, cause, end)) is not None:
        moments.append(
            Moment(found, Kind.FINDS, "Finds", f"{duration_text(found - cause)} later its eyes are on {what}")
        )
    if (known := first_time("identified", start, end)) is not None:
        caption = f"Identifies {what} after {duration_text(known - cause)}"
        moments.append(Moment(known, Kind.IDENTIFIES, "Identifies", caption))
    for touch in events_between(take, "contact", agent, stimulus, start, end)[:1]:
        moments.append(Moment(touch.time, Kind.MEETS, "Touch", f"Touches {what} with the {touch.detail}"))
    if not {one.kind for one in moments} & {Kind.HEARS, Kind.MEETS} and not _stirs(take, agent, stimulus, start, end):
        return None
    interest = sum(_INTEREST.get(one.kind, 0.0) for one in moments) + _STARTLE_INTEREST * (startled is not None)
    if len(moments) == 1:
        held = min(start + _SINGLE_MOMENT_SECONDS, end)
        error = length(take.record_at(held).belief[agent, stimulus] - take.stimuli_at(held)[stimulus])
        moments.append(Moment(held, Kind.SEES, "Follows", f"Knows where {what} is to within {distance_text(error)}"))
    return Episode(take, agent, stimulus, sorted(moments, key=lambda one: one.time), interest)


def _found_at(take: StoredTake, agent: int, stimulus: int, start: float, end: float) -> float | None:
    """None if the eyes are on it from the start, or never get there."""
    frames = np.arange(np.ceil(start * take.fps - 1e-6), np.floor(end * take.fps) + 1).astype(int)
    records = take.records
    toward = np.array([take.stimuli_at(frame / take.fps)[stimulus] for frame in frames]) - records.eye[frames, agent]
    outline = np.arctan2(records.radius[frames, stimulus] / 2, length(toward))
    is_on = angle_between(toward, records.eye_rotation[frames, agent, :, 1]) < _FOUND_RADIANS + outline
    return float(frames[is_on.argmax()] / take.fps) if is_on.any() and not is_on[0] else None


def _stirs(take: StoredTake, agent: int, stimulus: int, start: float, end: float) -> bool:
    times = np.linspace(start, end, 12).tolist()
    places = np.array([[take.stimuli_at(time)[stimulus], take.record_at(time).hips[agent]] for time in times])
    return bool(np.ptp(places, axis=0).max() > _STIRRING_SHARE * take.facts.size[agent])
