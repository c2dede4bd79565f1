"""The shots of a StatsBomb events file.

Their pitch is 120 by 80 yards, attacked toward x = 120. Places here are in the frame of that goal, in metres from the
middle of its line: to the keeper's right, out from the line, and up.
"""

import json
import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from string import capwords
from typing import Any
from unicodedata import normalize

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..basics.geometry import length
from ..files.text_files import read_text
from .shot_record import OUTCOMES, Person, ShotRecord

_SOURCE = "StatsBomb"
_MOST_BYTES = 100_000_000
_YARD_METRES = 0.9144
_PITCH_LENGTH_YARDS = 120.0
_PITCH_WIDTH_YARDS = 80.0
_OFF_THE_PITCH = 10.0  # Yards, within which a place may lie outside it.
_MOST_PLAYERS = 30
_LONGEST_DURATION_SECONDS = 600.0
# A carry leads to a shot if it ends this near to it, and at most this many events before it.
_CARRIED_TO_METRES = 2.0
_EVENTS_SINCE_CARRY = 8


@dataclass(frozen=True)
class ListedShot:
    index: int
    minute: int | None  # Whole minutes played.
    player: str
    team: str
    outcome: str

    def __str__(self) -> str:
        who = f"{self.player} ({self.team})" if self.player and self.team else self.player or self.team
        parts = (f"{self.minute + 1}'" if self.minute is not None else "", who, self.outcome)
        return f"{self.index}: {', '.join(filter(None, parts))}"


@dataclass(frozen=True)
class Player:
    place: Floats
    person: Person
    key: str = ""  # His id in the file.


@dataclass(frozen=True)
class Pass:
    passer: Player  # Where he played it.
    end: Floats | None
    duration: float | None
    height: str  # Ground Pass, Low Pass or High Pass.
    body_part: str
    lead: float | None  # The seconds from it to the shot.


@dataclass(frozen=True)
class Carry:
    start: Floats
    duration: float | None


@dataclass(frozen=True)
class ShotEvent:
    record: ShotRecord  # With no people yet.
    shooter: Player  # Where he struck it.
    end: Floats  # Where it crossed the line, or was stopped.
    has_end_height: bool
    duration: float | None
    is_first_time: bool
    is_contested: bool  # In the air.
    players: tuple[Player, ...]
    key_pass: Pass | None
    carry: Carry | None
    block: Player | None  # Where he met the ball.
    keeper: Person  # As the line-up has him, for a freeze frame that does not.

    @property
    def outcome(self) -> str:
        return self.record.outcome


def list_shots(path: Path) -> list[ListedShot]:
    return [
        ListedShot(index, _minute(one), _text(one, "player"), _text(one, "team"), _name(one, "shot", "outcome"))
        for index, one in enumerate(_shots_in(path)[0])
    ]


def read_shot(path: Path, index: int) -> ShotEvent:
    """`index` counts the file's shots from 0."""
    shots, events = _shots_in(path)
    if isinstance(index, bool) or not isinstance(index, int | np.integer) or not 0 <= index < len(shots):
        raise AvaError(f"'{path}' has no shot {index!r}. Give a number from 0 to {len(shots) - 1}.")
    try:
        return shot_of(shots[index], events)
    except AvaError as error:
        raise AvaError(f"Shot {index} of '{path}' {error}. Mend the file, or choose another shot.") from error


def shot_of(event: Any, events: list[Any]) -> ShotEvent:
    """Raises AvaError, whose text follows the name of the shot."""
    shot, frame = _field(event, "shot"), _field(event, "shot", "freeze_frame") or []
    start, end = _place(event, "location"), _place(event, "shot", "end_location")
    if not (outcome := _name(shot, "outcome")):
        raise AvaError("has no shot.outcome")
    if outcome not in OUTCOMES:
        raise AvaError(f"has the shot.outcome {outcome!r}, which is none of {', '.join(OUTCOMES)}")
    if not isinstance(frame, list) or len(frame) > _MOST_PLAYERS:
        raise AvaError(f"has a shot.freeze_frame that is not a list of up to {_MOST_PLAYERS} players")
    team, numbers = _text(event, "team"), _shirt_numbers(events)
    opponents = next((_text(one, "team") for one in events if _name(one, "team") not in ("", _name(event, "team"))), "")

    def player(one: Any, place: Floats, attacks: bool, role: str = "") -> Player:
        key, side = _key(one, "player", "id"), team if attacks else opponents
        return Player(
            place, Person(_text(one, "player"), side, numbers.get(key), _name(one, "position"), role, attacks), key
        )

    players = [player(one, _place(one, "location", within="freeze_frame."), _is_set(one, "teammate")) for one in frame]
    key_pass = block = None
    if played := next((one for one in events if (key := _key(shot, "key_pass_id")) and _key(one, "id") == key), None):
        key_pass = _pass(
            played, player(played, _place(played, "location", within="key pass's "), True, "passer"), event
        )
    if blocked := next((one for one in events if _is_block_of(one, event)), None):
        # Each event is given as its own team attacks.
        is_own = bool(team) and _name(blocked, "team") == _name(event, "team")
        place = _place(blocked, "location", within="block's ")
        place = place if is_own else place * (-1, -1, 1) + (0, _PITCH_LENGTH_YARDS * _YARD_METRES, 0)
        block = player(blocked, place, is_own, "blocker")
    kind, part, technique = (_name(shot, name) for name in ("type", "body_part", "technique"))
    record = ShotRecord(outcome, kind, part, technique, _is_set(shot, "deflected"))
    return ShotEvent(
        replace(record, minute=_minute(event), team=team, opponents=opponents, source=_SOURCE),
        player(event, start, True, "shooter"),
        end,
        len(_field(shot, "end_location")) > 2,
        _duration(event),
        _is_set(shot, "first_time"),
        _is_set(shot, "aerial_won"),
        tuple(players),
        key_pass,
        _carry(event, events, start),
        block,
        player(_keeper_of(opponents, events, event), start, False).person,
    )


def _shots_in(path: Path) -> tuple[list[Any], list[Any]]:
    """And all events."""
    try:
        events = json.loads(read_text(path, _MOST_BYTES, "Choose a StatsBomb events file, which is plain JSON."))
    except (ValueError, RecursionError) as error:
        raise AvaError(f"'{path}' is not a JSON file ({error}). Choose a StatsBomb events file.") from error
    if not isinstance(events, list):
        raise AvaError(f"'{path}' holds no list of events. Choose a StatsBomb events file, of one match.")
    shots = [event for event in events if _name(event, "type") == "Shot"]
    if not shots:
        raise AvaError(f"'{path}' has no shot. Choose a StatsBomb events file, and not one of line-ups or matches.")
    return shots, events


def _pass(played: Any, passer: Player, shot: Any) -> Pass:
    has_end = _field(played, "pass", "end_location") is not None
    end = _place(played, "pass", "end_location", within="key pass's ") if has_end else None
    then, now = _seconds(played), _seconds(shot)
    lead = None if then is None or now is None or now <= then else now - then
    return Pass(
        passer, end, _duration(played), _name(played, "pass", "height"), _name(played, "pass", "body_part"), lead
    )


def _carry(shot: Any, events: list[Any], start: Floats) -> Carry | None:
    place = next(place for place, one in enumerate(events) if one is shot)
    for one in reversed(events[max(place - _EVENTS_SINCE_CARRY, 0) : place]):
        if _name(one, "type") in ("Pass", "Shot"):
            break
        is_his = _name(one, "type") == "Carry" and _key(one, "player", "id") == _key(shot, "player", "id")
        if is_his and _field(one, "location") is not None and _field(one, "carry", "end_location") is not None:
            is_near = length((_place(one, "carry", "end_location") - start)[:2]) < _CARRIED_TO_METRES
            return Carry(_place(one, "location", within="carry's "), _duration(one)) if is_near else None
    return None


def _is_block_of(event: Any, shot: Any) -> bool:
    def names(one: Any, other: Any) -> bool:
        related = _field(one, "related_events")
        return isinstance(related, list) and _key(other, "id") in map(str, related)

    is_related = names(event, shot) or names(shot, event)
    return is_related and _name(event, "type") == "Block" and _field(event, "location") is not None


def _keeper_of(team: str, events: list[Any], shot: Any) -> Any:
    """Whoever last kept its goal before the shot, or None."""
    place = next(place for place, one in enumerate(events) if one is shot)
    for one in reversed(events[:place]):
        lineup = _field(one, "tactics", "lineup")
        for listed in (one, *(lineup if isinstance(lineup, list) else ())) if _text(one, "team") == team else ():
            if _name(listed, "position") == "Goalkeeper":
                return None if _name(listed, "type") == "Substitution" else listed
    return None


def _shirt_numbers(events: list[Any]) -> dict[str, int]:
    """By player id, from the line-ups among the events."""
    lineups = (lineup for one in events if isinstance(lineup := _field(one, "tactics", "lineup"), list))
    numbers = ((_key(one, "player", "id"), _field(one, "jersey_number")) for lineup in lineups for one in lineup)
    return {key: int(number) for key, number in numbers if key and _is_number(number) and 0 <= number < 100}


def _field(record: Any, *names: str) -> Any:
    for name in names:
        record = record.get(name) if isinstance(record, dict) else None
    return record


def _key(record: Any, *names: str) -> str:
    """A table's export may have made a fraction of a whole number."""
    key = _field(record, *names)
    return "" if key is None else str(key).strip().removesuffix(".0")


def _is_set(record: Any, name: str) -> bool:
    return str(_field(record, name)).strip().lower() in ("true", "1")


def _text(record: Any, *names: str) -> str:
    text = _field(record, *names, "name")
    return (
        " ".join(normalize("NFC", text.encode(errors="replace").decode().replace("\0", "")).split())
        if isinstance(text, str)
        else ""
    )


def _name(record: Any, *names: str) -> str:
    """With a capital to each word, however it was typed: a shot that was passed over would renumber the rest."""
    return capwords(normalize("NFKC", _text(record, *names)).rstrip(". "))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < math.inf


def _minute(event: Any) -> int | None:
    return int(minute) if _is_number(minute := _field(event, "minute")) and minute >= 0 else None


def _seconds(event: Any) -> float | None:
    """Into its period."""
    found = re.fullmatch(r"(\d\d?):(\d\d):(\d\d(?:\.\d+)?)", str(_field(event, "timestamp")).strip())
    return float(np.dot([float(part) for part in found.groups()], (3600, 60, 1))) if found else None


def _duration(event: Any) -> float | None:
    duration = _field(event, "duration")
    return duration if _is_number(duration) and 0 < duration < _LONGEST_DURATION_SECONDS else None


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
    return _YARD_METRES * np.array([_PITCH_WIDTH_YARDS / 2 - y, _PITCH_LENGTH_YARDS - x, z])
