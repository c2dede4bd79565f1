"""The columns of a recording as numbers: its times in seconds, and its points with their gaps."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import reduce
from itertools import takewhile
from pathlib import Path

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.errors import AvaError
from ..rows import line_error, parse_numbers, read_cells, rows_below, take_units, unescape_all
from ..table_numbers import decimal_mark
from .headings import COUNTS_PER_SECOND, METRES, Group, name_and_unit
from .layout import Layout
from .options import ASK_COLUMNS, ASK_FPS, ASK_UNIT, AXES

LATEST = 1e11  # s; Unix time fits, unless it is in milliseconds.

_LOST = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-"}
_CLOCK = re.compile(r"(\d+:){1,2}\d\d([.,]\d+)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")
_ASK_COUNTS = "Give the option 'fps' as its counts in a second: 1000 for milliseconds, or 1 for seconds."
# Steps of time that are this long are more likely milliseconds than seconds.
_SUSPECT_STEP = 4.0


class Columns:
    """Rows are counted from 0, and only those with data."""

    def __init__(self, path: Path, text: str, layout: Layout) -> None:
        self.path, self.layout = path, layout
        header, clocks = layout.stated.header, [*layout.times, *layout.frames]
        points = [place for group in layout.groups for place in group.places.values()]
        rows = rows_below(path, text, layout.delimiter, layout.line)
        _, self._units, rows = take_units(rows, [*layout.times, *points])
        if layout.stated.has_sections:
            rows = takewhile(lambda row: not row[1][0][:1].isalpha() or any(row[1][1:]), rows)
        # Recorders leave out the cells of lost markers at the end of a row.
        needed = clocks[:1] or [0] if layout.loses_points else [*clocks[:1], *points]
        wanted = {place: place for place in (*clocks, *points, *layout.name_columns)}
        self._cells, lines = read_cells(path, rows, header, wanted, max(needed) + 1)
        self.lines: Ints = np.array(lines)
        self._mark = decimal_mark([self._cells[place] for place in (*layout.times, *points)], layout.delimiter)

    def error(self, row: int, cause: str) -> AvaError:
        return line_error(self.path, self.lines[row], cause)

    def refusal(self, cause: str, remedy: str) -> AvaError:
        return AvaError(f"In '{self.path}', {cause}. {self.layout.found} {remedy}")

    def texts(self, place: int) -> list[str]:
        return unescape_all(self._cells[place])

    def points(self, group: Group) -> tuple[Ints, Floats]:
        """The rows on which the point was not lost, and its (k, 3) places there. An axis that it lacks is 0."""
        rows = np.flatnonzero(~np.all([self._lost(place) for place in group.places.values()], axis=0))
        places = np.zeros((len(rows), len(AXES)))
        for axis, place in group.places.items():
            places[:, AXES.index(axis)] = self._numbers(place, rows)
        return rows, places

    def metres_per_unit(self, group: Group) -> Floats | None:
        """(3,) As the file states them. A unit on one axis holds for those that state none."""
        stated = {axis: unit for axis, place in group.places.items() if (unit := self._unit(place))}
        usual = next(iter(stated.values()), (self.layout.stated.unit or "").casefold())
        if not usual:
            return None
        units = [stated.get(axis, usual) for axis in AXES]
        if unknown := [unit for unit in units if unit not in METRES]:
            raise self.refusal(f"positions are in '{unknown[0]}', whose size is not known", ASK_UNIT)
        return np.array([METRES[unit] for unit in units])

    def seconds(self, group: int, rows: Ints, fps: float | None) -> Floats:
        """The times of those rows for the group with that index."""
        layout = self.layout
        if layout.times and not (fps and layout.frames):
            return self._times(layout.times[group % len(layout.times)], rows, fps)
        if not (rate := fps or layout.stated.rate):
            if layout.frames:
                raise self.refusal("time is counted in frames, and no rate is stated", ASK_FPS)
            raise self.refusal("no column holds the time", f"{ASK_COLUMNS} Or, if each row is a frame, give 'fps'.")
        return (self._numbers(layout.frames[0], rows) if layout.frames else rows) / rate

    def _times(self, place: int, rows: Ints, fps: float | None) -> Floats:
        first = self._cells[place][rows[0]]
        if _CLOCK.fullmatch(first) or _DATE.match(first):
            return np.array([self._clock_time(place, row) for row in rows.tolist()])
        # A row whose point is lost must still be a row.
        self._numbers(place, np.setdiff1d(np.flatnonzero(~self._lost(place)), rows))
        counts, unit = self._numbers(place, rows), self._unit(place)
        if unit in COUNTS_PER_SECOND:
            return counts / COUNTS_PER_SECOND[unit]
        steps = np.diff(np.unique(counts))
        step = float(np.median(steps)) if len(steps) else 0.0
        is_too_late = np.abs(counts).max() > LATEST
        if fps and (unit or step >= 1 or is_too_late):
            return counts / fps
        remedy = ASK_FPS if self.layout.frames else _ASK_COUNTS
        if unit:
            raise self.refusal(f"time is in '{unit}', whose length is not known", remedy)
        if is_too_late or (step >= _SUSPECT_STEP and not self.layout.is_own):
            cause = f"'{self._label(place)}' reaches {counts.max():g} in steps of {step:g}, so it may not be in seconds"
            raise self.refusal(cause, remedy)
        return counts

    def _clock_time(self, place: int, row: int) -> float:
        cell = self._cells[place][row]
        if _CLOCK.fullmatch(cell):
            return reduce(lambda total, part: 60 * total + float(part), cell.replace(",", ".").split(":"), 0.0)
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError as error:
            cause = f"{self._label(place)} is '{cell[:40]}', which is no time such as 2024-05-31 18:30:00.25."
            raise self.error(row, f"{cause} Correct it or remove the row.") from error
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

    def _numbers(self, place: int, rows: Ints) -> Floats:
        cells: Sequence[str] = [self._cells[place][row] for row in rows.tolist()]
        return parse_numbers(self.path, self._label(place), cells, self.lines[rows].tolist(), self._mark)

    def _lost(self, place: int) -> Bools:
        return np.array([cell.casefold() in _LOST for cell in self._cells[place]])

    def _unit(self, place: int) -> str | None:
        return self._units.get(place) or name_and_unit(self.layout.stated.header[place])[1]

    def _label(self, place: int) -> str:
        name = name_and_unit(self.layout.stated.header[place])[0]
        return name if name and len(self.layout.groups) == 1 else f"column {place + 1}"
