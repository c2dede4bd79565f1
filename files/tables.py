"""Reads tables whose columns have fixed names, and refuses to guess. Writes all tables."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AvaError
from .output import write_whole
from .rows import (
    MAX_BYTES,
    Row,
    escape,
    heading_of,
    line_error,
    parse_numbers,
    possible_headers,
    read_cells,
    rows_below,
    take_units,
    unescape_all,
)
from .table_numbers import decimal_mark
from .text_files import read_text

_UNITS = {
    "s": {"s", "sec", "second", "seconds"},
    "m": {"m", "metre", "metres", "meter", "meters"},
    "m/s": {"m/s", "mps"},
}


@dataclass(frozen=True)
class Table:
    """Columns by name, one entry per data row. An optional column that the file lacks is absent."""

    path: Path
    numbers: dict[str, Floats]
    texts: dict[str, list[str]]
    lines: Ints  # Each row's line in the file, from 1.
    cells: dict[str, list[str]]  # With `keep_all`, every column as text, in the file's order; otherwise empty.

    def error(self, row: int, cause: str) -> AvaError:
        """An error to raise, which names the file and the row's line."""
        return line_error(self.path, self.lines[row], cause)

    def refuse(self, wrong: Bools, cause: str) -> None:
        """Raise for the first row that is `wrong`, if any."""
        if wrong.any():
            raise self.error(int(wrong.argmax()), cause)


def read_table(
    path: Path,
    numbers: Sequence[str],
    texts: Sequence[str] = (),
    optional: Collection[str] = (),
    units: Mapping[str, str] | None = None,
    keep_all: bool = False,
) -> Table:
    """Read the named (lower-case) columns; those in `optional` may be missing. Numbers are finite, and rows exist.

    A unit may be stated, as in `x (m)` or in a row below the header. It must agree with the column's in `units`.
    """
    text = read_text(path, MAX_BYTES)
    names = [*numbers, *texts]
    delimiter, header_line, header = _find_header(path, text, [name for name in names if name not in optional])
    places = _place_columns(path, header_line, header, names)
    counted = {name: places[name] for name in numbers if name in places}
    rows = rows_below(path, text, delimiter, header_line)
    rows = _below_units(path, (header_line, header), rows, counted, units or {})
    wanted = _every_column(header, places) if keep_all else places
    cells, lines = read_cells(path, rows, header, wanted, max(places.values()) + 1)
    mark = decimal_mark([cells[name] for name in counted], delimiter)
    as_text = {name: unescape_all(cells[name]) for name in cells if keep_all or name not in counted}
    return Table(
        path,
        {name: parse_numbers(path, name, cells[name], lines, mark) for name in counted},
        {name: as_text[name] for name in texts if name in places},
        np.array(lines),
        {
            name: column
            for name, column in as_text.items()
            if keep_all and (any(column) or header[wanted[name]].strip())
        },
    )


def write_table(path: Path, columns: Mapping[str, Floats | Sequence[str] | Sequence[float]]) -> None:
    write_whole(path, encoded_table(columns))


def encoded_table(columns: Mapping[str, Floats | Sequence[str] | Sequence[float]]) -> bytes:
    """Of equally long columns. Numbers keep every digit, and text stays text."""
    values = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(escape, columns))
    for row in zip(*values, strict=True):
        writer.writerow(escape(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue().encode()


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The delimiter, line number and cells of the first line that names every required column."""
    fewest_missing, nearest_line = list(required), 0
    for header in possible_headers(text):
        names = {heading_of(cell)[0] for cell in header.cells}
        missing = [name for name in required if name not in names]
        if not missing:
            return header.delimiter, header.line, header.cells
        if len(missing) < len(fewest_missing):
            fewest_missing, nearest_line = missing, header.line
    remedy = f"A header row must name the columns {', '.join(required)}."
    if nearest_line:
        raise line_error(path, nearest_line, f"there is no column {' or '.join(map(repr, fewest_missing))}. {remedy}")
    raise AvaError(f"'{path}' {'has no header' if text.strip() else 'is empty'}. {remedy}")


def _place_columns(path: Path, line: int, header: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, (name, _) in enumerate(map(heading_of, header)):
        if name not in names:
            continue
        if name in places:
            raise line_error(path, line, f"two columns are named '{name}'. Rename or remove one.")
        places[name] = place
    return places


def _every_column(header: Sequence[str], places: Mapping[str, int]) -> dict[str, int]:
    """The place of each column: those asked for under their name, and the others under a heading made unique."""
    asked = {place: name for name, place in places.items()}
    columns: dict[str, int] = {}
    for place, heading in enumerate(unescape_all([cell.strip() for cell in header])):
        name = asked.get(place, heading or f"column {place + 1}")
        while name in columns:
            name = f"{name} {place + 1}"
        columns[name] = place
    return columns


def _below_units(
    path: Path, header: Row, rows: Iterator[Row], places: Mapping[str, int], units: Mapping[str, str]
) -> Iterator[Row]:
    """Check the units that the header states, and those in a row of their own, which is then left out."""
    stated = [(header[0], name, heading_of(header[1][place])[1]) for name, place in places.items()]
    unit_line, below, rows = take_units(rows, places.values())
    stated += [(unit_line, name, below.get(place)) for name, place in places.items()]
    for line, name, unit in stated:
        if unit and name in units and unit not in _UNITS.get(units[name], {units[name]}):
            raise line_error(path, line, f"column '{name}' is in {unit}. Convert it to {units[name]}.")
    return rows
