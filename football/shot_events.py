"""One shot of a StatsBomb events file.

Their pitch is 120 by 80 yards, attacked toward x = 120. Places here are in metres from the middle of that goal line:
to the attacker's right, out from the line, and up.
"""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from string import capwords
from typing import Any
from unicodedata import normalize

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..files.text_files import read_text
from .shot_record import Person, ShotRecord

_MOST_BYTES = 100_000_000
_YARD_METRES = 0.9144
_PITCH_LENGTH_YARDS = 120.0
_PITCH_WIDTH_YARDS = 80.0
_OFF_THE_PITCH = 10.0  # Yards, within which a place may lie outside it.
_MOST_PLAYERS = 30


@dataclass(frozen=True)
class Pass:
    start: Floats
    duration: float | None
    height: str  # Ground Pass, Low Pass or High Pass.


@dataclass(frozen=True)
class Player:
    place: Floats
    is_attacker: bool
    keeps_goal: bool
    person: Person


@dataclass(frozen=True)
class ShotEvent:
    start: Floats
    end: Floats  # Where it crossed the line, or was stopped.
    duration: float | None
    outcome: str
    kind: str  # Such as Open Play, Free Kick or Penalty.
    body_part: str
    players: tuple[Player, ...]
    key_pass: Pass | None
    record: ShotRecord  # Its people are the shooter and the passer.


def read_shot(path: Path, index: int) -> ShotEvent:
    """`index` counts the file's shots from 0."""
    try:
        events = json.loads(read_text(path, _MOST_BYTES, "Choose a StatsBomb events file, which is plain JSON."))
    except (ValueError, RecursionError) as error:
        raise AvaError(f"'{path}' is not a JSON file ({error}). Choose a StatsBomb events file.") from error
    if not isinstance(events, list):
        raise AvaError(f"'{path}' holds no list of events. Choose a StatsBomb events file, of one match.")
    shots = [event for event in events if _name(event, "type") == "Shot"]
    if not shots:
        raise AvaError(f"'{path}' has no shot. Choose a StatsBomb events file, and not one of line-ups or matches.")
    if isinstance(index, bool) or not isinstance(index, int | np.integer) or not 0 <= index < len(shots):
        raise AvaError(f"'{path}' has no shot {index!r}. Give a number from 0 to {len(shots) - 1}.")
    try:
        return _shot(shots[index], events)
    except AvaError as error:
        raise AvaError(f"Shot {index} of '{path}' {error}. Mend the file, or choose another shot.") from error


def _shot(event: Any, events: list[Any]) -> ShotEvent:
    shot, frame = _field(event, "shot"), _field(event, "shot", "freeze_frame") or []
    start, end = _place(event, "location"), _place(event, "shot", "end_location")
    if not (outcome := _name(shot, "outcome")):
        raise AvaError("has no shot.outcome")
    if not isinstance(frame, list) or len(frame) > _MOST_PLAYERS:
        raise AvaError(f"has a shot.freeze_frame that is not a list of up to {_MOST_PLAYERS} players")
    team, numbers = _text(event, "team", "name"), _shirt_numbers(events)
    opponents = next((name for one in events if (name := _text(one, "team", "name")) not in ("", team)), "")

    def person(one: Any, attacks: bool, role: str = "") -> Person:
        name, number = _text(one, "player", "name"), numbers.get(str(_field(one, "player", "id")))
        return Person(name, team if attacks else opponents, number, _name(one, "position"), role, attacks)

    players = tuple(
        Player(
            _place(one, "location", within="freeze_frame."),
            _field(one, "teammate") is True,
            _name(one, "position") == "Goalkeeper",
            person(one, _field(one, "teammate") is True),
        )
        for one in frame
    )
    key = _field(shot, "key_pass_id")
    passes = [one for one in events if key is not None and _field(one, "id") == key][:1]
    key_pass = next(
        (
            Pass(_place(one, "location", within="key pass's "), _duration(one), _name(_field(one, "pass"), "height"))
            for one in passes
        ),
        None,
    )
    kind, part, minute = _name(shot, "type"), _name(shot, "body_part"), _field(event, "minute")
    people = (person(event, True, "shooter"), *(person(one, True, "passer") for one in passes))
    facts = _name(shot, "technique"), _field(shot, "deflected") is True, minute if type(minute) is int else None
    known = ("the ball's start and end", "the players' places", "the outcome"), ("the keeper's sight and movement",)
    record = ShotRecord(outcome, kind, part, *facts, team, opponents, people, "StatsBomb", *known)
    return ShotEvent(start, end, _duration(event), outcome, kind, part, players, key_pass, record)


def _shirt_numbers(events: list[Any]) -> dict[str, int]:
    """By player id, from the line-ups among the events."""
    lineups = (lineup for one in events if isinstance(lineup := _field(one, "tactics", "lineup"), list))
    numbers = ((_field(one, "player", "id"), _field(one, "jersey_number")) for lineup in lineups for one in lineup)
    return {str(key): number for key, number in numbers if key is not None and type(number) is int}


def _text(record: Any, *names: str) -> str:
    return " ".join(text.split()) if isinstance(text := _field(record, *names), str) else ""


def _field(record: Any, *names: str) -> Any:
    for name in names:
        record = record.get(name) if isinstance(record, dict) else None
    return record


def _name(record: Any, field: str) -> str:
    """With a capital to each word, however it was typed: a shot that was passed over would renumber the rest."""
    name = _field(record, field, "name")
    return capwords(normalize("NFKC", name).rstrip(". ")) if isinstance(name, str) else ""


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < math.inf


def _duration(event: Any) -> float | None:
    return duration if _is_number(duration := _field(event, "duration")) and duration > 0 else None


def _place(record: Any, *names: str, within: str = "") -> Floats:
    """With no height given, it is 0."""
    numbers, name = _field(record, *names), within + ".".join(names)
    if numbers is None:
        raise AvaError(f"has no {name}")
    if not (isinstance(numbers, list) and len(numbers) in (2, 3) and all(map(_is_number, numbers))):
        raise AvaError(f"has a {name} that is not two or three numbers")
    x, y, z = [*numbers, 0.0][:3]
    if (
        max(-x, x - _PITCH_LENGTH_YARDS, -y, y - _PITCH_WIDTH_YARDS) > _OFF_THE_PITCH
        or not 0 <= z <= _PITCH_WIDTH_YARDS
    ):
        raise AvaError(f"has a {name} that is off the pitch of {_PITCH_LENGTH_YARDS:g} by {_PITCH_WIDTH_YARDS:g} yards")
    return _YARD_METRES * np.array([y - _PITCH_WIDTH_YARDS / 2, _PITCH_LENGTH_YARDS - x, z])
