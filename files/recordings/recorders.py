"""What OptiTrack, Vicon, TRC and Tracker files state above their columns."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ..table_numbers import PLAIN_NUMBER
from .options import AXES

Cells = Sequence[str]

_VICON_SECTION = re.compile(r'(?<![^\r\n])"?(?:Trajectories|Objects)[",;\t ]*[\r\n]+"?\d', re.IGNORECASE)
_RATE_KEYS = ("export frame rate", "datarate", "frequency", "frame rate", "framerate", "fps")
_UNIT_KEYS = ("length units", "units")


@dataclass(frozen=True)
class Stated:
    header: list[str]  # One heading for each column. Those that the recorder says hold no position are blank.
    names: Cells = field(default_factory=list)  # The row that names each point, at or before its first column.
    rate: float | None = None
    unit: str | None = None
    up: str | None = "z"  # The recorder's habit. None where it has none.
    header_rows: int = 1
    has_sections: bool = False  # A title ends its rows.
    loses_points: bool = False  # It is motion capture, which writes zeros or nothing for a point that it cannot see.
    from_parent: Collection[int] = ()  # The columns of bones that are placed from their parents, and not in the room.


def vicon_section(text: str) -> int:
    """The number of lines above the positions in a Vicon file, which may start with other sections. Otherwise 0."""
    match = _VICON_SECTION.search(text)
    return len(re.findall(r"\r\n?|\n", text[: match.start()])) if match else 0


def is_trc_header(cells: Cells) -> bool:
    return [cell.casefold() for cell in cells[:2]] == ["frame#", "time"]


def stated_by(above: Sequence[Cells], header: Cells, below: Cells) -> Stated:
    """From the rows above the header that are not empty, and the line below it."""
    if is_trc_header(header) and "x1" in (cell.casefold() for cell in below):
        return _trc(above, header)
    if "sub frame" in map(_key, header) and len(above) > 1:
        rate = next(filter(None, (_rate(row[0]) for row in reversed(above))), None)
        return Stated(list(header), above[-1], rate, has_sections=True, loses_points=True)
    facts = {_key(key): value for row in above for key, value in pairwise(row)}
    rate, unit = _rate(_first(facts, _RATE_KEYS)), _first(facts, _UNIT_KEYS)
    # People delete its first line, so it is also known by its rows of labels.
    if len(above) > 3 and ("format version" in facts or _has_optitracks_labels(above)):
        return _optitrack(above, header, rate, unit, facts.get("coordinate space", "").casefold() == "local")
    return Stated(list(header), _names(above[-1], header) if above else [], rate, unit, loses_points=rate is not None)


def _names(row: Cells, header: Cells) -> Cells:
    """The row above the header, if it names the points. Over a lone point, only Tracker's is more than a title."""
    headings = [cell.casefold().partition(" ")[0] for cell in header]
    if headings.count("x") > 1:
        return row
    names = [cell for cell in row if cell]
    is_trackers = {"t", "x", "y"} <= set(headings) and "z" not in headings
    return names if is_trackers and len(names) == 1 and not names[0].startswith("#") else []


def _trc(above: Sequence[Cells], header: Cells) -> Stated:
    """Its markers are named in order, each for three columns. Programs that write it differ on which way is up."""
    # Any number of tabs may lie between its keys, and between their values.
    filled = ([cell for cell in row if cell] for row in above)
    facts = {key.casefold(): value for rows in pairwise(filled) for key, value in zip(*rows, strict=False)}
    names = [name for name in header[2:] if name for _ in AXES]
    headings = ["frame", "time", *AXES * (len(names) // len(AXES))]
    rate, unit = _rate(facts.get("datarate")), facts.get("units")
    return Stated(headings, ["", "", *names], rate, unit, None, header_rows=2, loses_points=True)


def _has_optitracks_labels(above: Sequence[Cells]) -> bool:
    labels = {_key(cell) for row in above for cell in row[:2]}
    return {"type", "name", "id"} <= labels and "position" in map(_key, above[-1])


def _optitrack(above: Sequence[Cells], header: Cells, rate: float | None, unit: str | None, is_local: bool) -> Stated:
    """Older files do not label their rows, which are the type, name, ID and kind of each column."""
    names = next((row for row in above if "name" in (cell.casefold() for cell in row[:2])), above[-3])
    kinds = [*above[-1], *[""] * len(header)]
    headings = [
        "" if cell.casefold() in (*AXES, "w") and kind.casefold() != "position" else cell
        for cell, kind in zip(header, kinds, strict=False)
    ]
    types = next((row for row in above if "type" in (cell.casefold() for cell in row[:2])), above[-4])
    bones = {place for place, cell in enumerate(types) if is_local and cell.casefold() == "bone"}
    return Stated(headings, ["", "", *names[2:]], rate, unit, "y", loses_points=True, from_parent=bones)


def _key(cell: str) -> str:
    return " ".join(cell.casefold().split()).strip("#: ")


def _first(facts: dict[str, str], keys: Sequence[str]) -> str | None:
    return next((facts[key] for key in keys if facts.get(key)), None)


def _rate(cell: str | None) -> float | None:
    number = (cell or "").replace(",", ".")
    return float(number) if PLAIN_NUMBER.fullmatch(number) and float(number) > 0 else None
