"""Finds the header of a recording, and in it the columns of time, of names and of each point."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ...basics.errors import AvaError
from ..rows import HeaderLine, cells_of, heading_of, line_error, lines_of, possible_headers
from ..table_numbers import PLAIN_NUMBER
from . import recorders
from .headings import Group, frame_places, name_and_unit, position_groups, time_places, track_places
from .options import ASK_COLUMNS, AXES
from .recorders import Stated

_OWN_COLUMNS = ("t", *AXES)
_MOST_LISTED = 12


@dataclass(frozen=True)
class Layout:
    """Columns are given by their places, from 0."""

    line: int  # The header's last.
    delimiter: str
    stated: Stated
    groups: list[Group]
    times: list[int]  # One for all groups, one for each, or none.
    frames: list[int]
    track: int | None  # The column that certainly names the tracks.
    maybe_tracks: list[int]
    is_own: bool  # It has the columns t, x, y and z, which mean seconds and metres with z up unless they say otherwise.

    @property
    def name_columns(self) -> list[int]:
        return self.maybe_tracks if self.track is None else [self.track]

    @property
    def loses_points(self) -> bool:
        """Whether zeros, or a row that ends early, may stand for a point that was not seen."""
        return self.stated.loses_points or len(self.groups) > 1

    @property
    def found(self) -> str:
        """A sentence for refusals."""
        return _found(self.stated.header)


def find_layout(path: Path, text: str, columns: Mapping[str, str]) -> Layout:
    skipped = recorders.vicon_section(text)
    candidates = list(possible_headers(text, skipped))
    is_own = False
    if columns:
        header = _chosen_header(path, candidates, columns)
    elif own := next(filter(_is_own, candidates), None):
        header, is_own = own, not skipped
    else:
        header = _likeliest(path, candidates)
    rows = [cells_of(line, header.delimiter) for line in islice(lines_of(text), header.line + 1)]
    above = list(filter(any, rows[skipped : max(header.line - 1, 0)]))
    stated = recorders.stated_by(above, header.cells, rows[header.line] if len(rows) > header.line else [])
    return _laid_out(path, header, stated, columns, is_own)


def _laid_out(path: Path, header: HeaderLine, stated: Stated, columns: Mapping[str, str], is_own: bool) -> Layout:
    cells, names = stated.header, [heading_of(cell)[0] for cell in stated.header]
    chosen = {role: _place_of(header.cells, heading) for role, heading in columns.items()}
    given = {role: place for role, place in chosen.items() if place is not None}
    if is_own:
        given = {name: names.index(name) for name in _OWN_COLUMNS}
    axes = {axis: given[axis] for axis in AXES if axis in given}
    groups = _named([Group("", axes)] if axes else position_groups(cells), stated.names)
    if not groups:
        raise line_error(path, header.line, f"no columns hold a position. {_found(header.cells)} {ASK_COLUMNS}")
    times = [given["t"]] if "t" in given else [] if "frame" in given else time_places(cells)
    frames = [given["frame"]] if "frame" in given else [] if "t" in columns else frame_places(cells)[:1]
    used = {place for group in groups for place in group.places.values()}
    if not used.isdisjoint(stated.from_parent):
        raise AvaError(
            f"In '{path}', Coordinate Space is Local, so each bone is placed from its parent and not in the room. "
            "Export it again from Motive with Use World Coordinates set to Global, or without skeleton bones."
        )
    repeated = [name for place, name in enumerate(names) if name in AXES and place not in used and not axes]
    if len(times) not in (0, 1, len(groups)):
        repeated.append(names[times[0]])
    if names.count("track") > 1 and "track" not in given:
        repeated.append("track")
    if repeated:
        raise line_error(path, header.line, f"two columns are named '{repeated[0]}'. Rename or remove one.")
    track = given.get("track", names.index("track") if "track" in names else None)
    maybe_tracks = [place for place in track_places(cells) if place not in given.values()]
    line = header.line + stated.header_rows - 1
    return Layout(line, header.delimiter, stated, groups, times, frames, track, maybe_tracks, is_own)


def _is_own(header: HeaderLine) -> bool:
    counts = Counter(heading_of(cell)[0] for cell in header.cells)
    return all(counts[name] == 1 for name in _OWN_COLUMNS)


def _likeliest(path: Path, candidates: Sequence[HeaderLine]) -> HeaderLine:
    """The first line with a time and a position. Failing that, the one that comes nearest, for the refusal."""
    worded = [one for one in candidates if len(one.cells) > 1 and not _is_number(one.cells[0])]
    for header in worded:
        if recorders.is_trc_header(header.cells) or _clues(header.cells) == (True, True):
            return header
    if not worded:
        cause = "has no header" if any(any(one.cells) for one in candidates) else "is empty"
        raise AvaError(f"'{path}' {cause}. A row must name the columns, such as track, t, x, y, z. {ASK_COLUMNS}")
    return max(worded, key=lambda one: (_clues(one.cells), one.delimiter != " ", _count_words(one.cells), one.line))


def _clues(cells: Sequence[str]) -> tuple[bool, bool]:
    """Whether it has a position, and a time."""
    return bool(position_groups(cells)), bool(time_places(cells) or frame_places(cells))


def _count_words(cells: Sequence[str]) -> int:
    return sum(bool(cell) and not _is_number(cell) for cell in cells)


def _is_number(cell: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(cell.replace(",", ".")))


def _chosen_header(path: Path, candidates: Sequence[HeaderLine], columns: Mapping[str, str]) -> HeaderLine:
    """The first line with the headings that the user names. If they give only numbers, the line above the first row."""
    if all(heading.isdecimal() for heading in columns.values()):
        numeric = [int(heading) - 1 for role, heading in columns.items() if role != "track"]
        for row in candidates if numeric else ():
            if _has_all(row.cells, columns) and all(_is_number(row.cells[place]) for place in numeric):
                return _header_above(row, candidates)
    for header in candidates:
        is_whole = "x" in columns or "y" in columns or position_groups(header.cells)
        if is_whole and _has_all(header.cells, columns) and not all(map(str.isdecimal, columns.values())):
            return header
    nearest = _likeliest(path, candidates)
    missing = [heading for heading in columns.values() if _place_of(nearest.cells, heading) is None]
    if missing:
        raise line_error(
            path, nearest.line, f"there is no column '{missing[0]}'. {_found(nearest.cells)} {ASK_COLUMNS}"
        )
    return nearest


def _header_above(row: HeaderLine, candidates: Sequence[HeaderLine]) -> HeaderLine:
    """With blank headings where the file has none."""
    above = (one for one in candidates if (one.line, one.delimiter) == (row.line - 1, row.delimiter))
    blank = replace(row, line=row.line - 1, cells=[""] * len(row.cells))
    return next((one for one in above if len(one.cells) >= len(row.cells)), blank)


def _has_all(cells: Sequence[str], columns: Mapping[str, str]) -> bool:
    return all(_place_of(cells, heading) is not None for heading in columns.values())


def _place_of(cells: Sequence[str], heading: str) -> int | None:
    if heading.isdecimal():
        return int(heading) - 1 if 0 < int(heading) <= len(cells) else None
    spellings = ((cell.casefold(), heading_of(cell)[0], name_and_unit(cell)[0].casefold()) for cell in cells)
    return next((place for place, names in enumerate(spellings) if heading.casefold() in names), None)


def _named(groups: Sequence[Group], names: Sequence[str]) -> list[Group]:
    """Each with a name of its own, from the row of names if there is one. A lone group may have none."""
    named, start, taken = [], 0, Counter[str]()
    for number, group in enumerate(groups, 1):
        name = next(_names_before(names, start, min(group.places.values())), group.name)
        name = name or (str(number) if len(groups) > 1 else "")
        taken[name] += 1
        named.append(replace(group, name=name if taken[name] == 1 else f"{name} {taken[name]}"))
        start = max(group.places.values()) + 1
    return named


def _names_before(names: Sequence[str], start: int, place: int) -> Iterator[str]:
    return filter(None, reversed(names[start : place + 1]))


def _found(header: Sequence[str]) -> str:
    names = list(dict.fromkeys(cell[:40] for cell in header if cell))
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return f"Its columns are {', '.join(map(repr, names[:_MOST_LISTED]))}{more}." if names else "It has no header."
