"""Recorded tracks, read from a table as its recorder saved it."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.errors import AvaError
from ...basics.geometry import length
from ..rows import MAX_BYTES
from ..text_files import read_text
from . import plausible
from .columns import Columns
from .layout import find_layout
from .options import ASK_UNIT, ASK_UP, AXES, Options

ONLY_TRACK = "1"  # The name of the track in a file that gives none.
FARTHEST = 1e8  # m

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--", "\u200b\ufeff\u00ad")
_Y_TO_Z_UP = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]])
# A point that gets to exactly zero and away from it by leaps of this many of its steps was lost.
_LEAP = 3.0


@dataclass(frozen=True)
class Track:
    name: str
    time: Floats  # (k,) Seconds, strictly ascending.
    position: Floats  # (k, 3) Metres, z up.


@dataclass(frozen=True)
class TrackFile:
    tracks: list[Track]  # In order of first appearance.
    sample_of_row: Ints  # For each point's rows in turn, the place among the samples of all tracks, laid end to end.
    warnings: list[str]


@dataclass(frozen=True)
class _Samples:
    """Of one group of columns, without the rows on which it was lost."""

    rows: Ints
    time: Floats
    position: Floats


def read_track_file(path: Path, options: Options) -> TrackFile:
    """The tracks, and which of their samples each row holds. A row that repeats the one before is the same sample."""
    text = read_text(path, MAX_BYTES)
    columns = Columns(path, text, find_layout(path, text, options.columns))
    tracks: list[Track] = []
    sample_of_row, samples, is_unit_known = [], 0, True
    for index, group in enumerate(columns.layout.groups):
        rows, position = columns.points(group)
        if columns.layout.loses_points:
            seen = ~_lost_at_zero(columns, rows, position)
            rows, position = rows[seen], position[seen]
        if not len(rows):
            continue
        metres = options.unit or columns.metres_per_unit(group)
        is_unit_known &= metres is not None
        point = _Samples(rows, columns.seconds(index, rows, options.fps), position * (1 if metres is None else metres))
        if (far := np.abs(point.position).max(axis=1) > FARTHEST).any():
            raise columns.error(rows[far.argmax()], f"the position is beyond {FARTHEST:g} m. {ASK_UNIT}")
        sample_of_row.append(np.empty(len(rows), int))
        for name, members in _members_by_track(columns, point).items():
            is_new = _new_samples(columns, point, members)
            sample_of_row[-1][members] = samples + is_new.cumsum() - 1
            samples += is_new.sum()
            whole_name = name if len(columns.layout.groups) == 1 and name else f"{name} {group.name}".strip()
            tracks.append(Track(whole_name or ONLY_TRACK, point.time[members[is_new]], point.position[members[is_new]]))
    if not tracks:
        raise columns.refusal("no row holds a position", "Export the recording again, with its markers.")
    up = options.up or _usual_up(columns, tracks)
    warnings = list(_warnings(columns, tracks, up, options.up is not None, is_unit_known))
    if up == "y":
        tracks = [replace(track, position=track.position @ _Y_TO_Z_UP + 0.0) for track in tracks]
    return TrackFile(tracks, np.concatenate(sample_of_row), warnings)


def _usual_up(columns: Columns, tracks: list[Track]) -> str:
    is_flat = any(len(group.places) < len(AXES) for group in columns.layout.groups)
    if columns.layout.stated.up and not is_flat:
        return columns.layout.stated.up
    cause = "there are two coordinates, which may be a view from the side (y up) or a plan (z up)"
    fall = plausible.falling([(track.time, track.position) for track in tracks])
    hint = f"It falls along {fall[0]}. " if fall else ""
    raise columns.refusal(cause if is_flat else "nothing says which way is up", hint + ASK_UP)


def _warnings(columns: Columns, tracks: list[Track], up: str, is_up_known: bool, is_unit_known: bool) -> Iterator[str]:
    """Motion that speaks against a guess is refused. Our own columns are no guess, so for those it is a warning."""
    paths = [(track.time, track.position) for track in tracks]
    of_unit = None if is_unit_known else plausible.doubt_of_unit(paths, up)
    of_up = None if is_up_known else plausible.doubt_of_up(paths, up)
    for doubt in filter(None, (of_unit, of_up)):
        if columns.layout.is_own:
            yield f"'{columns.path.name}' was read as it stands, but {doubt}"
        else:
            doubts = " Also, ".join(filter(None, (of_unit, of_up)))
            raise AvaError(f"In '{columns.path}', {doubts} {columns.layout.found}")


def _lost_at_zero(columns: Columns, rows: Ints, position: Floats) -> Bools:
    """Some recorders write zeros for a point that they have lost."""
    lost = np.zeros(len(rows), bool)
    named = (_by_name(columns.texts(place), rows) for place in columns.layout.name_columns)
    # A column that numbers the rows names no tracks.
    tracks = next((one for one in named if 2 * len(one) <= len(rows)), {"": np.arange(len(rows))})
    for members in tracks.values():
        lost[members] = _leaps_to_zero(position[members])
    return lost


def _leaps_to_zero(position: Floats) -> Bools:
    zero = np.count_nonzero(position, axis=1) == 0
    seen = position[~zero]
    if len(seen) < 2:
        return zero & (len(seen) == 0)
    steps = length(np.diff(seen, axis=0))
    is_near_zero = length(seen) <= _LEAP * np.median(steps)
    # For each row, whether that holds of the last place seen before it, or of the first after it.
    seen_before, beside = np.cumsum(~zero), np.pad(is_near_zero, 1)
    return zero & ~(beside[seen_before] | beside[seen_before + 1])


def _members_by_track(columns: Columns, point: _Samples) -> dict[str, Ints]:
    """Which of the samples belong to each track. A column such as `id` names tracks only if that makes sense."""
    layout = columns.layout
    whole: dict[str, Ints] = {"": np.arange(len(point.rows))}
    if layout.track is not None:
        named = _by_name(columns.texts(layout.track), point.rows)
        if "" in named and len(named) > 1:
            raise columns.error(point.rows[named[""][0]], "track is empty. Name the track on every row, or on none.")
        return named
    is_one_track = not _wrong_steps(point, whole[""]).any()
    for place in () if layout.is_own and is_one_track else layout.maybe_tracks:
        named = _by_name(columns.texts(place), point.rows)
        numbers_the_rows = is_one_track and 2 * len(named) > len(point.rows)
        if not numbers_the_rows and not any(_wrong_steps(point, members).any() for members in named.values()):
            return named
    return whole


def _by_name(names: list[str], rows: Ints) -> dict[str, Ints]:
    first_spelling: dict[str, str] = {}
    spelling = {name: first_spelling.setdefault(_as_it_looks(name), name) for name in dict.fromkeys(names)}
    members: dict[str, list[int]] = {}
    for at, row in enumerate(rows.tolist()):
        members.setdefault(spelling[names[row]], []).append(at)
    return {name: np.array(places) for name, places in members.items()}


def _as_it_looks(name: str) -> str:
    """The same for names that differ only in what an editor changes unasked, which would split a track in two."""
    return " ".join(unicodedata.normalize("NFC", name).translate(_TYPOGRAPHY).split())


def _wrong_steps(point: _Samples, members: Ints) -> Bools:
    step = np.diff(point.time[members])
    return (step < 0) | ((step == 0) & np.diff(point.position[members], axis=0).any(axis=1))


def _new_samples(columns: Columns, point: _Samples, members: Ints) -> Bools:
    """Which of one track's samples move on in time. Refuses any other that is not an exact repeat."""
    time, rows = point.time[members], point.rows[members]
    step = np.diff(time)
    if (wrong := _wrong_steps(point, members)).any():
        last = wrong.argmax()
        fault = "time runs backwards" if step[last] < 0 else "the track is in two places at one time"
        cause = f"{fault}: t is {time[last + 1]}, and was {time[last]} on line {columns.lines[rows[last]]}."
        remedy = "Sort the rows by time, and name each object in a 'track' column, or in one that 'columns' gives."
        if columns.layout.times and columns.layout.frames:
            remedy += " To go by the frames instead, give the option 'fps'."
        raise columns.error(rows[last + 1], f"{cause} {columns.layout.found} {remedy}")
    return np.concatenate([[True], step > 0])
