"""Recorded tracks, read from a CSV file."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from .tables import Table, read_table

ONLY_TRACK = "1"  # The name of the track in a file that has no such column.
FARTHEST = 1e8  # m
LATEST = 1e11  # s; Unix time fits, unless it is in milliseconds.

_UNITS = {"t": "s", "x": "m", "y": "m", "z": "m"}
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--", "\u200b\ufeff\u00ad")


@dataclass(frozen=True)
class Track:
    name: str
    time: Floats  # (k,) Seconds, strictly ascending.
    position: Floats  # (k, 3) Metres, z up.


@dataclass(frozen=True)
class TrackFile:
    tracks: list[Track]  # In order of first appearance.
    sample_of_row: Ints  # Each row's place among the samples of all tracks, laid end to end.


def read_tracks(path: Path) -> list[Track]:
    """The tracks of a CSV file with the columns t, x, y, z and, optionally, track."""
    return read_track_file(path).tracks


def read_track_file(path: Path) -> TrackFile:
    """The tracks, and which of their samples each row holds. A row that repeats the one before is the same sample."""
    table = read_table(path, list(_UNITS), ["track"], optional=["track"], units=_UNITS)
    time, position = table.numbers["t"], np.stack([table.numbers[axis] for axis in "xyz"], axis=1)
    table.refuse(np.abs(time) > LATEST, f"t is beyond {LATEST:g}. Give it in seconds.")
    table.refuse(np.abs(position).max(axis=1) > FARTHEST, f"the position is beyond {FARTHEST:g}. Give it in metres.")
    tracks, sample_of_row, samples = [], np.empty(len(time), dtype=int), 0
    for name, rows in _rows_by_track(table).items():
        is_new = _new_samples(table, rows, position)
        sample_of_row[rows] = samples + is_new.cumsum() - 1
        samples += is_new.sum()
        tracks.append(Track(name, time[rows[is_new]], position[rows[is_new]]))
    return TrackFile(tracks, sample_of_row)


def _rows_by_track(table: Table) -> dict[str, Ints]:
    names = table.texts.get("track", [])
    if not any(names):
        return {ONLY_TRACK: np.arange(len(table.lines))}
    first_spelling: dict[str, str] = {}
    spelling = {name: first_spelling.setdefault(_as_it_looks(name), name) for name in dict.fromkeys(names)}
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        if not name:
            raise table.error(row, "track is empty. Name the track on every row, or on none.")
        rows.setdefault(spelling[name], []).append(row)
    return {name: np.array(members) for name, members in rows.items()}


def _as_it_looks(name: str) -> str:
    """The same for names that differ only in what an editor changes unasked, which would split a track in two."""
    return " ".join(unicodedata.normalize("NFC", name).translate(_TYPOGRAPHY).split())


def _new_samples(table: Table, rows: Ints, position: Floats) -> Bools:
    """Which of one track's rows move on in time. Refuses any other that is not an exact repeat."""
    time = table.numbers["t"][rows]
    step = np.diff(time)
    wrong = (step < 0) | ((step == 0) & np.diff(position[rows], axis=0).any(axis=1))
    if wrong.any():
        last = wrong.argmax()
        fault = "time runs backwards" if step[last] < 0 else "the track is in two places at one time"
        cause = f"{fault}: t is {time[last + 1]}, and was {time[last]} on line {table.lines[rows[last]]}."
        raise table.error(rows[last + 1], f"{cause} Sort the rows by time, and name each object in a 'track' column.")
    return np.concatenate([[True], step > 0])
