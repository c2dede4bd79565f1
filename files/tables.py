"""The one CSV reader and writer. It reads a file as people and spreadsheets save it, and refuses to guess."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AvaError
from .output import whole_file
from .table_numbers import PLAIN_NUMBER, decimal_mark, parse_number, parse_plain
from .text_files import read_text

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000

_HEADER_LINES = 200  # How far down the header may be.
_DELIMITERS = ",;\t| "
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_HEADING = re.compile(r"#?\s*(.*?)\s*(?:[(\[]\s*([^()\[\]]*?)\s*[)\]])?", re.DOTALL)
_UNITS = {
    "s": {"s", "sec", "second", "seconds"},
    "m": {"m", "metre", "metres", "meter", "meters"},
    "m/s": {"m/s", "mps"},
}
_UNIT_CELL = re.compile(r"-?|[(\[]\D*[)\]]|[mck]?(?:m|s|ft|in)(?:/[sh])?|sec(?:onds?)?|met(?:er|re)s?|mph|mps")
_SUMMARY_LABEL = re.compile(r"(?:grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
# What a spreadsheet would run. Leading apostrophes are included so that escaping can be undone.
_FORMULA = re.compile(r"'*\s*[=+\-@]")

_Row = tuple[int, list[str]]  # A line number and its cells.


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
        return _line_error(self.path, self.lines[row], cause)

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
    rows = _rows(path, text, delimiter, header_line)
    rows = _below_units(path, (header_line, header), rows, counted, units or {})
    wanted = _every_column(header, places) if keep_all else places
    cells, lines = _read_cells(path, _above_summary(rows), header, wanted, max(places.values()) + 1)
    mark = decimal_mark({name: cells[name] for name in counted}, delimiter)
    as_text = {name: _unescape_all(cells[name]) for name in cells if keep_all or name not in counted}
    return Table(
        path,
        {name: _parse_numbers(path, name, cells[name], lines, mark) for name in counted},
        {name: as_text[name] for name in texts if name in places},
        np.array(lines),
        {
            name: column
            for name, column in as_text.items()
            if keep_all and (any(column) or header[wanted[name]].strip())
        },
    )


def write_table(path: Path, columns: Mapping[str, Floats | Sequence[str] | Sequence[float]]) -> None:
    """Write equally long columns, whole or not at all. Numbers keep every digit, and text stays text."""
    values = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_escape, columns))
        for row in zip(*values, strict=True):
            writer.writerow(_escape(cell) if isinstance(cell, str) else cell for cell in row)


def _escape(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text


def _unescape_all(cells: Sequence[str]) -> list[str]:
    return [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in cells]


def _line_error(path: Path, line: int, cause: str) -> AvaError:
    return AvaError(f"'{path}', line {line}: {cause}")


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def _split(lines: Iterator[str], delimiter: str) -> Any:
    """A `csv.reader`, whose type has no public name."""
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _heading(cell: str) -> tuple[str, str | None]:
    """A column's name, and its unit if it states one."""
    match = _HEADING.fullmatch(cell[:100].strip().strip("\ufeff'").casefold())
    assert match is not None
    return match[1], match[2]


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The delimiter, line number and cells of the first line that names every required column."""
    fewest_missing, nearest_line = list(required), 0
    for number, line in enumerate(islice(_lines(text), _HEADER_LINES), 1):
        for delimiter in _DELIMITERS:
            cells: list[str] = next(_split(iter([line[: csv.field_size_limit()]]), delimiter), [])
            if delimiter == " " and cells[:1] == ["#"]:  # As NumPy writes a header.
                del cells[0]
            names = {_heading(cell)[0] for cell in cells}
            missing = [name for name in required if name not in names]
            if not missing:
                return delimiter, number, cells
            if len(missing) < len(fewest_missing):
                fewest_missing, nearest_line = missing, number
    remedy = f"A header row must name the columns {', '.join(required)}."
    if nearest_line:
        raise _line_error(path, nearest_line, f"there is no column {' or '.join(map(repr, fewest_missing))}. {remedy}")
    raise AvaError(f"'{path}' {'has no header' if text.strip() else 'is empty'}. {remedy}")


def _place_columns(path: Path, line: int, header: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, (name, _) in enumerate(map(_heading, header)):
        if name not in names:
            continue
        if name in places:
            raise _line_error(path, line, f"two columns are named '{name}'. Rename or remove one.")
        places[name] = place
    return places


def _every_column(header: Sequence[str], places: Mapping[str, int]) -> dict[str, int]:
    """The place of each column: those asked for under their name, and the others under a heading made unique."""
    asked = {place: name for name, place in places.items()}
    columns: dict[str, int] = {}
    for place, heading in enumerate(_unescape_all([cell.strip() for cell in header])):
        name = asked.get(place, heading or f"column {place + 1}")
        while name in columns:
            name = f"{name} {place + 1}"
        columns[name] = place
    return columns


def _rows(path: Path, text: str, delimiter: str, header_line: int) -> Iterator[_Row]:
    """The line number and trimmed cells of each row below the header that is not empty."""
    reader = _split(islice(_lines(text), header_line, None), delimiter)
    line = header_line + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if header_line + reader.line_num > line and any(_swallows_rows(cell, delimiter, len(row)) for cell in row):
                raise csv.Error("a cell runs on over other rows")
            if any(cells) and not cells[0].startswith("```") and (delimiter, cells[0]) != (" ", "#"):
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise _line_error(path, line, f"{error}. Look for a quotation mark that is not closed.") from error


def _swallows_rows(cell: str, delimiter: str, columns: int) -> bool:
    return delimiter != " " and any(line.count(delimiter) >= max(columns - 1, 1) for line in cell.splitlines()[1:])


def _below_units(
    path: Path, header: _Row, rows: Iterator[_Row], places: Mapping[str, int], units: Mapping[str, str]
) -> Iterator[_Row]:
    """Check the units that the header states, and those in a row of their own, which is then left out."""
    stated = [(header[0], name, _heading(header[1][place])[1]) for name, place in places.items()]
    first = next(rows, None)
    if first is not None:
        below = {name: first[1][place].casefold() for name, place in places.items() if place < len(first[1])}
        if any(below.values()) and all(map(_UNIT_CELL.fullmatch, below.values())):
            stated += [(first[0], name, unit.strip("()[] -")) for name, unit in below.items()]
        else:
            rows = chain([first], rows)
    for line, name, unit in stated:
        if unit and name in units and unit not in _UNITS.get(units[name], {units[name]}):
            raise _line_error(path, line, f"column '{name}' is in {unit}. Convert it to {units[name]}.")
    return rows


def _above_summary(rows: Iterator[_Row]) -> Iterator[_Row]:
    """Without a last row of totals. A first cell that other rows share is a name, not such a label."""
    held, labels = None, 0
    for row in rows:
        if held is not None:
            yield held
        held = row
        labels += bool(_SUMMARY_LABEL.fullmatch(row[1][0]))
    if held is not None and not (labels == 1 and _SUMMARY_LABEL.fullmatch(held[1][0])):
        yield held


def _read_cells(
    path: Path, rows: Iterator[_Row], header: Sequence[str], places: Mapping[str, int], needed: int
) -> tuple[dict[str, list[str]], list[int]]:
    """The cells by column, and each row's line. A row may end early, after the first `needed` cells."""
    columns: dict[str, list[str]] = {name: [] for name in places}
    lines: list[int] = []
    headings = [cell.strip() for cell in header]
    for line, cells in rows:
        is_comment = cells[0].startswith("#") and not any(cells[needed - 1 :] if needed > 1 else ())
        if is_comment or cells == headings:  # Joined files repeat their header.
            continue
        if len(cells) < needed or any(cells[len(header) :]):
            cause = f"the row has {len(cells)} cells and the header has {len(header)}."
            raise _line_error(path, line, f"{cause} Fill every column, and quote a cell that holds the separator.")
        if len(lines) == MAX_ROWS:
            raise AvaError(f"'{path}' has more than the limit of {MAX_ROWS:,} rows. Split it into several files.")
        lines.append(line)
        cells += [""] * (len(header) - len(cells))
        for name, place in places.items():
            columns[name].append(cells[place])
    if not lines:
        raise AvaError(f"'{path}' has no rows below its header. Add at least one.")
    return columns, lines


def _parse_numbers(path: Path, name: str, cells: Sequence[str], lines: Sequence[int], mark: str) -> Floats:
    if (plain := parse_plain(cells, mark)) is not None:
        return plain
    values = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            values[row] = parse_number(cell, mark)
        except ValueError as error:
            shown = f"'{cell[:40]}'" if cell else "empty"
            raise _line_error(path, lines[row], f"{name} is {shown}, {error}") from error
    return values
