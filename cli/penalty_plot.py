"""A map of the goal: each kick by its outcome, and each zone by its save rate."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..football.goal_frame import GOAL_HEIGHT, GOAL_WIDTH
from ..football.referee import Outcome
from ..football.trials import rates
from ..football.trials.kicks import COLUMNS, ROWS, Kicks
from ..football.trials.run import Trials
from .figures import encoded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_DOTS = 4000
_MARKS = {
    Outcome.GOAL: (".", "#b0b0b0"),
    Outcome.WIDE: ("x", "#555555"),
    Outcome.PARRY: ("^", "#e07b00"),
    Outcome.CATCH: ("o", "#0060b0"),
}
_HALF = GOAL_WIDTH / 2


def drawn(path: Path, kicks: Kicks, trials: Trials, keeper: str) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 6.6), layout="constrained")
    each, zones = figure.subplots(2, sharex=True, sharey=True)
    _draw_kicks(each, kicks, trials)
    _draw_zones(zones, rates.by_zone(kicks, trials.saved))
    for axes in (each, zones):
        axes.plot([-_HALF, -_HALF, _HALF, _HALF], [0, GOAL_HEIGHT, GOAL_HEIGHT, 0], color="black", linewidth=3)
        axes.set(xlim=(-_HALF - 0.6, _HALF + 0.6), ylim=(0, GOAL_HEIGHT + 0.55), aspect="equal", ylabel="z (m)")
    zones.set_xlabel("y (m), as the kicker sees the goal")
    figure.suptitle(f"{keeper} saved {rates.Rate.of(trials.saved[kicks.on_target])} on target")
    return encoded(figure, path)


def _draw_kicks(axes: "Axes", kicks: Kicks, trials: Trials) -> None:
    for outcome, (marker, colour) in _MARKS.items():
        shown = np.flatnonzero(trials.outcome[:_MOST_DOTS] == outcome)
        axes.plot(kicks.y[shown], kicks.z[shown], marker, color=colour, markersize=4, label=outcome.name.lower())
    axes.legend(loc="upper center", ncols=len(_MARKS), frameon=False)
    if len(kicks) > _MOST_DOTS:
        axes.set_title(f"The first {_MOST_DOTS} kicks", fontsize="medium")


def _draw_zones(axes: "Axes", zones: list[list[rates.Rate]]) -> None:
    shares = [[zone.share if zone.total else np.nan for zone in row] for row in zones]
    axes.imshow(shares, extent=(-_HALF, _HALF, 0, GOAL_HEIGHT), cmap="Blues", vmin=0, vmax=1.4)
    for row, column in np.ndindex(ROWS, COLUMNS):
        if (zone := zones[row][column]).total:
            y, z = GOAL_WIDTH * (column + 0.5) / COLUMNS - _HALF, GOAL_HEIGHT * (1 - (row + 0.5) / ROWS)
            axes.text(y, z, f"{zone.share:.0%}\nof {zone.total}", ha="center", va="center")
