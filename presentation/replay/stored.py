"""A take without its simulation or its poses, and the bytes that keep it."""

import io
import zlib
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, Protocol, get_type_hints

import numpy as np

from ...basics.arrays import Floats, Ints, select
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...simulation.take.events import Event
from ...simulation.take.records import Record, between
from ...simulation.take.seen_floor import SeenFloor
from ...simulation.take.take import Take, split
from .facts import Facts
from .knocks import Heard, Knocks, knocks_of
from .upgrade import Arrays, upgraded

_FASTEST_COMPRESSION = 1


class Readable(Protocol):
    """What a take and a stored take have in common."""

    @property
    def fps(self) -> float: ...

    @property
    def events(self) -> list[Event]: ...

    @property
    def seen_floor(self) -> SeenFloor: ...

    def record_at(self, time: float) -> Record: ...

    def stimuli_at(self, time: float) -> Floats: ...

    def gaze_at(self, time: float) -> Floats: ...


@dataclass(frozen=True)
class Report:
    """What a game adds to a stored take."""

    arrays: Arrays
    knocks: list[Heard]


@dataclass(frozen=True)
class EventColumns:
    time: Floats  # (n,)
    kind: Floats  # (n,)
    agent: Ints  # (n,)
    stimulus: Ints  # (n,)
    detail: Floats  # (n,)
    point: Floats  # (n, 3) Or NaN.

    @classmethod
    def of(cls, events: list[Event]) -> "EventColumns":
        plain = (np.array([getattr(event, field.name) for event in events]) for field in fields(cls)[:-1])
        return cls(*plain, np.array([event.point or (np.nan,) * 3 for event in events]))  # type: ignore[call-arg]


@dataclass(frozen=True, eq=False)
class StoredTake:
    """The names of its fields, and of theirs, are a stored format: add to them, with a migration, and change none."""

    fps: float
    facts: Facts
    records: Record  # Each field has the frames as its first axis.
    track: Floats  # (ticks, S, 3) Where each stimulus truly is.
    sight: Ints  # (ticks, A, S) The verdict on the light that reaches the eye. The mind knows it later.
    event_columns: EventColumns
    knocks: Knocks
    gaze: Floats  # (frames, A, 3) Where the eyes meet, or NaN.
    seen_floor: SeenFloor
    game: Arrays  # All other arrays, which only the game can read. It must come last.

    @classmethod
    def of(cls, take: Take, reporter: Callable[[Take, Floats], Report]) -> "StoredTake":
        columns = ([getattr(record, field.name) for record in take.records] for field in fields(Record))
        track, sight = take.tracks()
        report = reporter(take, track)
        records, events = Record(*map(np.stack, columns)), EventColumns.of(take.events)
        times = np.minimum(np.arange(len(take.records)) / take.fps, take.simulation.time)
        gaze = np.stack(list(map(take.gaze_at, times)))
        knocks = knocks_of(take, track, report.knocks)
        return cls(
            take.fps, Facts.of(take), records, track, sight, events, knocks, gaze, take.seen_floor, report.arrays
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "StoredTake":
        with np.load(io.BytesIO(zlib.decompress(data))) as arrays:
            return gathered(cls, upgraded(dict(arrays)))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **flattened(self))
        return zlib.compress(buffer.getbuffer(), _FASTEST_COMPRESSION)

    @property
    def duration(self) -> float:
        return min((len(self.records.focus) - 1) / self.fps, (len(self.track) - 1) * TICK)

    @cached_property
    def events(self) -> list[Event]:
        rows = zip(*(column.tolist() for column in vars(self.event_columns).values()), strict=True)
        return [Event(*row, None if np.isnan(point[0]) else tuple(point)) for *row, point in rows]  # type: ignore[call-arg]

    def record_at(self, time: float) -> Record:
        index, share = split(min(max(time, 0.0), self.duration) * self.fps)
        first = select(self.records, index)
        return between(first, select(self.records, index + 1), share) if share else first

    def sight_at(self, time: float) -> Ints:
        return self.sight[split(min(max(time, 0.0), self.duration) * TICKS_PER_SECOND)[0]]

    def stimuli_at(self, time: float) -> Floats:
        return self._between(self.track, time, TICKS_PER_SECOND)

    def gaze_at(self, time: float) -> Floats:
        return self._between(self.gaze, time, self.fps)

    def _between(self, rows: Floats, time: float, rate: float) -> Floats:
        index, share = split(min(max(time, 0.0), self.duration) * rate)
        return rows[index] + (rows[index + bool(share)] - rows[index]) * share


def flattened(value: Any, name: str = "") -> Arrays:
    """The arrays of nested dataclasses, each by the dotted names of the fields that lead to it."""
    if not is_dataclass(value):
        return value if isinstance(value, dict) else {name: value}
    parts = (flattened(getattr(value, field.name), f"{name}.{field.name}") for field in fields(value))
    return {key: array for part in parts for key, array in part.items()}


def gathered(kind: Any, arrays: Arrays, name: str = "") -> Any:
    """The reverse. It removes from `arrays` those that it uses."""
    if not is_dataclass(kind):
        return arrays if kind == Arrays else arrays.pop(name)[()]
    parts = {part: gathered(hint, arrays, f"{name}.{part}") for part, hint in get_type_hints(kind).items()}
    return kind(**parts)  # type: ignore[operator]
