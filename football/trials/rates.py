"""Save rates with their confidence intervals, overall and by zone of the goal."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from ...basics.arrays import Bools, Ints
from .kicks import COLUMNS, ROWS, Kicks

_Z95 = 1.959964


@dataclass(frozen=True)
class Rate:
    count: int
    total: int

    @classmethod
    def of(cls, happened: Bools) -> "Rate":
        return cls(int(np.count_nonzero(happened)), len(happened))

    @property
    def share(self) -> float:
        return self.count / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """At 95% confidence (Wilson 1927), which holds up near 0 and with few kicks."""
        weight = self.total + _Z95**2
        centre = (self.count + _Z95**2 / 2) / weight
        half = _Z95 * sqrt(self.count * (1 - self.share) + _Z95**2 / 4) / weight
        return max(centre - half, 0.0), min(centre + half, 1.0)

    def __str__(self) -> str:
        if not self.total:
            return "no kicks"
        low, high = self.interval
        return f"{self.share:5.1%} ({low:.1%} to {high:.1%}), {self.count} of {self.total}"


def by_zone(kicks: Kicks, saved: Bools) -> list[list[Rate]]:
    """The kicks on target, in rows from the bar down and columns from the kicker's left."""
    return [
        [Rate.of(saved[kicks.on_target & (kicks.row == row) & (kicks.column == column)]) for column in range(COLUMNS)]
        for row in range(ROWS)
    ]


def by_region(kicks: Kicks, saved: Bools) -> dict[str, Rate]:
    regions = {
        "on target": np.ones(len(saved), bool),
        "top third": kicks.row == 0,
        "middle third": kicks.row == 1,
        "bottom third": kicks.row == 2,
        "centre": kicks.side == 0,
        "kicker's left": kicks.side < 0,
        "kicker's right": kicks.side > 0,
        "next to a post": kicks.next_to_post,
    }
    return {name: Rate.of(saved[region & kicks.on_target]) for name, region in regions.items()}


def by_choice(kicks: Kicks, saved: Bools, dived: Ints) -> dict[str, Rate]:
    """How the keeper chose among the thirds of the goal's width, and what came of that."""
    saved, dived, right = (values[kicks.on_target] for values in (saved, dived, dived == kicks.side))
    return {
        "stayed central": Rate.of(dived == 0),
        "picked the ball's third": Rate.of(right),
        "then saved": Rate.of(saved[right]),
        "otherwise saved": Rate.of(saved[~right]),
    }


def text_map(zones: list[list[Rate]]) -> str:
    """A goal with each zone's save rate over its number of kicks."""
    width = 10
    lines = ["+" + "=" * (width * COLUMNS) + "+"]
    for row in zones:
        shares = (f"{zone.share:.0%}" if zone.total else "-" for zone in row)
        for cells in (shares, (f"of {zone.total}" for zone in row), [""] * COLUMNS):
            lines.append("|" + "".join(cell.center(width) for cell in cells) + "|")
    return "\n".join(lines[:-1])
