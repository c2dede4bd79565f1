"""The one CSV reader and writer. It reads a file as people and spreadsheets save it, and refuses to guess."""

import codecs
import csv
import io
import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from .arrays import Bools, Floats, Ints
from .errors import AvaError
from .files import whole_file

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000

_HEADER_LINES = 200  # How far down the header may be.
_DELIMITERS = ",;\t| "
# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_HEADING = re.compile(r"#?\s*(.*?)\s*(?:[(\[]\s*([^()\[\]]*?)\s*[)\]])?", re.DOTALL)
_UNITS = {
    "s": {"s", "sec", "second", "seconds"},
    "m": {"m", "metre", "metres", "meter", "meters"},
    "m/s": {"m/s", "mps"},
}
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Either one thousand and something, or one point something.
_AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}([ ',.\u2019])\d{3}(\1\d{3})*((?!\1)[.,]\d*)?")
# What a spreadsheet would run. Leading apostrophes are included so that escaping can be undone.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


@dataclass(frozen=True)
class Table:
    """Columns by name, one entry per data row. An optional column that the file lacks is absent."""

    path: Path
    numbers: dict[str, Floats]
    texts: dict[str, list[str]]
    lines: Ints  # Each row's line in the file, from 1.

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
) -> Table:
    """Read the named (lower-case) columns; those in `optional` may be missing. Numbers are finite, and rows exist.

    A heading may state a unit, as in `x (m)`. It must then agree with that column's entry in `units`.
    """
    text = _read_text(path)
    names = [*numbers, *texts]
    delimiter, header_line, header = _find_header(path, text, [name for name in names if name not in optional])
    places = _place_columns(path, header_line, header, names, units or {})
    cells, lines = _read_cells(path, _rows(path, text, delimiter, header_line), header, places)
    number_cells = {name: cells[name] for name in numbers if name in cells}
    mark = _decimal_mark(number_cells, delimiter)
    return Table(
        path,
        {name: _parse_numbers(path, name, column, lines, mark) for name, column in number_cells.items()},
        {name: [_unescape(cell) for cell in cells[name]] for name in texts if name in cells},
        np.array(lines),
    )


def write_table(path: Path, columns: Mapping[str, Floats | Sequence[str] | Sequence[float]]) -> None:
    """Write equally long columns, whole or not at all. Numbers keep every digit, and text stays text."""
    values = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        for row in zip(*values, strict=True):
            writer.writerow(_escape(cell) if isinstance(cell, str) else cell for cell in row)


def _escape(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def _unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _line_error(path: Path, line: int, cause: str) -> AvaError:
    return AvaError(f"'{path}', line {line}: {cause}")


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            # A pipe states no size, so the read has its own limit.
            data = None if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise AvaError(f"Cannot read '{path}': {error.strerror or error}. Check the file's name.") from error
    if data is None or len(data) > MAX_BYTES:
        raise AvaError(f"'{path}' is larger than the limit of {MAX_BYTES / 1e6:g} MB. Split it into several files.")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # What Excel saves in western Europe and the Americas.
    if "\0" in text:
        raise AvaError(f"'{path}' is not a text file. Save it as CSV.")
    return text.rstrip("\x1a")  # The end-of-file mark of DOS.


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if not any(data[1:8:2]):
        return "utf-16-le"
    return "utf-8" if any(data[0:8:2]) else "utf-16-be"


def _split(lines: Iterator[str], delimiter: str) -> "csv._reader":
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
    for number, line in enumerate(islice(io.StringIO(text, newline=None), _HEADER_LINES), 1):
        for delimiter in _DELIMITERS:
            cells = next(_split(iter([line[: csv.field_size_limit()]]), delimiter), [])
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


def _place_columns(
    path: Path, line: int, header: Sequence[str], names: Sequence[str], units: Mapping[str, str]
) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, (name, unit) in enumerate(map(_heading, header)):
        if name not in names:
            continue
        if name in places:
            raise _line_error(path, line, f"two columns are named '{name}'. Rename or remove one.")
        if unit and name in units and unit not in _UNITS.get(units[name], {units[name]}):
            raise _line_error(path, line, f"column '{name}' is in {unit}. Convert it to {units[name]}.")
        places[name] = place
    return places


def _rows(path: Path, text: str, delimiter: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    """The line number and trimmed cells of each row below the header that is not empty."""
    reader = _split(islice(io.StringIO(text, newline=None), header_line, None), delimiter)
    line = header_line + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise _line_error(path, line, f"{error}. Look for a quotation mark that is not closed.") from error


def _read_cells(
    path: Path, rows: Iterator[tuple[int, list[str]]], header: Sequence[str], places: Mapping[str, int]
) -> tuple[dict[str, list[str]], list[int]]:
    columns: dict[str, list[str]] = {name: [] for name in places}
    lines: list[int] = []
    headings = [cell.strip() for cell in header]
    needed = max(places.values()) + 1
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
        for name, place in places.items():
            columns[name].append(cells[place])
    if not lines:
        raise AvaError(f"'{path}' has no rows below its header. Add at least one.")
    return columns, lines


def _decimal_mark(columns: Mapping[str, Sequence[str]], delimiter: str) -> str:
    """The mark of the first number that can be read only one way; failing that, the usual one for the delimiter."""
    has_commas = False
    for column in columns.values():
        for cell in column:
            last = max(cell.rfind("."), cell.rfind(","))
            if last >= 0 and cell.count(cell[last]) == 1 and not _AMBIGUOUS_NUMBER.fullmatch(cell):
                return cell[last]
            has_commas = has_commas or "," in cell
    if not has_commas:
        return "."
    return "," if delimiter == ";" else ""


def _parse_numbers(path: Path, name: str, cells: Sequence[str], lines: Sequence[int], mark: str) -> Floats:
    values = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            values[row] = _parse_number(cell, mark)
        except ValueError as error:
            shown = f"'{cell[:40]}'" if cell else "empty"
            raise _line_error(path, lines[row], f"{name} is {shown}, {error}") from error
    return values


def _parse_number(cell: str, mark: str) -> float:
    """`mark` is the file's decimal mark, or empty if that is unknown."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    other_mark = "." if mark == "," else ","
    if other_mark in cell and _AMBIGUOUS_NUMBER.fullmatch(cell):
        raise ValueError("which can be read two ways. Use one decimal mark throughout, and no thousands separator.")
    grouped = _GROUPED_NUMBER.fullmatch(cell)
    if grouped and grouped[1] != mark:
        cell = cell.replace(grouped[1], "")
    cell = cell.replace(",", ".")
    if not (_PLAIN_NUMBER.fullmatch(cell) and math.isfinite(value := float(cell))):
        raise ValueError("which is not a finite number. Correct it or remove the row.")
    return value
