"""From the text of a table, as people and spreadsheets save it, to its rows, cells and numbers."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from .table_numbers import PLAIN_NUMBER, parse_number, parse_plain

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000

_HEADER_LINES = 200  # How far down the header may be.
_DELIMITERS = ",;\t| "
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_HEADING = re.compile(r"#?\s*(.*?)\s*(?:[(\[]\s*([^()\[\]]*?)\s*[)\]])?", re.DOTALL)
_UNIT_CELL = re.compile(
    r"-?|[(\[]\D*[)\]]|[mck]?(?:m|s|ft|in)(?:/[sh])?|sec(?:onds?)?|met(?:er|re)s?|mph|mps|[un]s|px|frames?"
)
_SUMMARY_LABEL = re.compile(r"(?:grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
# What a spreadsheet would run. Leading apostrophes are included so that escaping can be undone.
_FORMULA = re.compile(r"'*\s*[=+\-@]")

Row = tuple[int, list[str]]  # A line number and its cells.


Key = TypeVar("Key")


@dataclass(frozen=True)
class HeaderLine:
    """One way to read one line."""

    line: int
    delimiter: str
    cells: list[str]


def escape(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text


def unescape_all(cells: Sequence[str]) -> list[str]:
    return [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in cells]


def line_error(path: Path, line: int, cause: str) -> AvaError:
    return AvaError(f"'{path}', line {line}: {cause}")


def lines_of(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def _split(lines: Iterator[str], delimiter: str) -> Any:
    """A `csv.reader`, whose type has no public name."""
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def cells_of(line: str, delimiter: str) -> list[str]:
    cells: list[str] = next(_split(iter([line[: csv.field_size_limit()]]), delimiter), [])
    is_numpys = delimiter == " " and cells[:1] == ["#"]
    return [cell.strip() for cell in cells[is_numpys:]]


def possible_headers(text: str, skipped: int = 0) -> Iterator[HeaderLine]:
    for number, line in enumerate(islice(lines_of(text), skipped, skipped + _HEADER_LINES), skipped + 1):
        for delimiter in _DELIMITERS:
            yield HeaderLine(number, delimiter, cells_of(line, delimiter))


def split_unit(cell: str) -> tuple[str, str | None]:
    """A column's name as it is spelt, and its unit if it states one in brackets."""
    name = cell[:100].strip().strip("\ufeff")
    match = _HEADING.fullmatch(name.strip("'") if name.startswith("'") else name)
    assert match is not None
    return match[1], match[2] and match[2].casefold()


def heading_of(cell: str) -> tuple[str, str | None]:
    """As `split_unit`, in lower case."""
    name, unit = split_unit(cell)
    return name.casefold(), unit


def take_units(rows: Iterator[Row], places: Iterable[int]) -> tuple[int, dict[int, str], Iterator[Row]]:
    """The line of a first row that holds only units, those units by place, and the rows without it."""
    first = next(rows, None)
    if first is None:
        return 0, {}, rows
    line, cells = first
    below = {place: cells[place].casefold() for place in places if place < len(cells)}
    if any(below.values()) and all(map(_UNIT_CELL.fullmatch, below.values())):
        return line, {place: unit.strip("()[] -") for place, unit in below.items()}, rows
    return 0, {}, chain([first], rows)


def rows_below(path: Path, text: str, delimiter: str, header_line: int) -> Iterator[Row]:
    """The line number and trimmed cells of each row below the header that is not empty."""
    reader = _split(islice(lines_of(text), header_line, None), delimiter)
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
        raise line_error(path, line, f"{error}. Look for a quotation mark that is not closed.") from error


def _swallows_rows(cell: str, delimiter: str, columns: int) -> bool:
    return delimiter != " " and any(line.count(delimiter) >= max(columns - 1, 1) for line in cell.splitlines()[1:])


def _above_summary(rows: Iterator[Row]) -> Iterator[Row]:
    """Without a last row of totals. A first cell that other rows share is a name, not such a label."""
    held, labels = None, 0
    for row in rows:
        if held is not None:
            yield held
        held = row
        labels += bool(_SUMMARY_LABEL.fullmatch(row[1][0]))
    if held is not None and not (labels == 1 and _SUMMARY_LABEL.fullmatch(held[1][0])):
        yield held


def read_cells(
    path: Path, rows: Iterator[Row], header: Sequence[str], places: Mapping[Key, int], needed: int
) -> tuple[dict[Key, list[str]], list[int]]:
    """The cells by column, and each row's line. A row may end early, after the first `needed` cells."""
    columns: dict[Key, list[str]] = {name: [] for name in places}
    lines: list[int] = []
    headings = [cell.strip() for cell in header]
    for line, cells in _above_summary(rows):
        has_data = any(cells[needed - 1 :]) if needed > 1 else any(map(PLAIN_NUMBER.fullmatch, cells[1:]))
        is_comment = cells[0].startswith("#") and not has_data
        if is_comment or cells == headings:  # Joined files repeat their header.
            continue
        if len(cells) < needed or any(cells[len(header) :]):
            cause = f"the row has {len(cells)} cells and the header has {len(header)}."
            raise line_error(path, line, f"{cause} Fill every column, and quote a cell that holds the separator.")
        if len(lines) == MAX_ROWS:
            raise AvaError(f"'{path}' has more than the limit of {MAX_ROWS:,} rows. Split it into several files.")
        lines.append(line)
        cells += [""] * (len(header) - len(cells))
        for name, place in places.items():
            columns[name].append(cells[place])
    if not lines:
        raise AvaError(f"'{path}' has no rows below its header. Add at least one.")
    return columns, lines


def parse_numbers(path: Path, name: str, cells: Sequence[str], lines: Sequence[int], mark: str) -> Floats:
    if (plain := parse_plain(cells, mark)) is not None:
        return plain
    values = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            values[row] = parse_number(cell, mark)
        except ValueError as error:
            shown = f"'{cell[:40]}'" if cell else "empty"
            raise line_error(path, lines[row], f"{name} is {shown}, {error}") from error
    return values
