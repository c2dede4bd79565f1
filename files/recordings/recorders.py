"""What OptiTrack, Vicon, TRC and Tracker files state above their columns."""

import re
from collections.abc import Sequence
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
    if "sub frame" in (cell.casefold() for cell in header) and len(above) > 1:
        return Stated(list(header), above[-1], _rate(above[-2][0]), has_sections=True)
    facts = {key.casefold().strip("#: "): value for row in above for key, value in pairwise(row)}
    rate, unit = _rate(_first(facts, _RATE_KEYS)), _first(facts, _UNIT_KEYS)
    if "format version" in facts and len(above) > 3:
        return _optitrack(above, header, rate, unit)
    is_repeated = sum(cell.casefold().partition(" ")[0] == "x" for cell in header) > 1
    return Stated(list(header), above[-1] if above and is_repeated else [], rate, unit)


def _trc(above: Sequence[Cells], header: Cells) -> Stated:
    """Its markers are named in order, each for three columns. Programs that write it differ on which way is up."""
    facts = {key.casefold(): value for rows in pairwise(above) for key, value in zip(*rows, strict=False)}
    names = [name for name in header[2:] if name for _ in AXES]
    headings = ["frame", "time", *AXES * (len(names) // len(AXES))]
    return Stated(headings, ["", "", *names], _rate(facts.get("datarate")), facts.get("units"), None, header_rows=2)


def _optitrack(above: Sequence[Cells], header: Cells, rate: float | None, unit: str | None) -> Stated:
    """Older files do not label their rows, which are the type, name, ID and kind of each column."""
    names = next((row for row in above if "name" in (cell.casefold() for cell in row[:2])), above[-3])
    kinds = [*above[-1], *[""] * len(header)]
    headings = [
        "" if cell.casefold() in (*AXES, "w") and kind.casefold() != "position" else cell
        for cell, kind in zip(header, kinds, strict=False)
    ]
    return Stated(headings, ["", "", *names[2:]], rate, unit, "y")


def _first(facts: dict[str, str], keys: Sequence[str]) -> str | None:
    return next((facts[key] for key in keys if facts.get(key)), None)


def _rate(cell: str | None) -> float | None:
    number = (cell or "").replace(",", ".")
    return float(number) if PLAIN_NUMBER.fullmatch(number) and float(number) > 0 else None
