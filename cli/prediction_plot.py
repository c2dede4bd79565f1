"""Real against predicted azimuth, elevation and distance over time, after the paper's Figure 8."""

import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.errors import AvaError
from ..basics.geometry import to_spherical
from ..files.recordings.tracks import Track
from ..perception.prediction.catalogue import METHODS
from ..simulation.experiments.track_prediction import Prediction
from .figures import encoded

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_TRACKS = 4  # Side by side; more would be too small to read.

_FORMATS = (".png", ".svg", ".pdf")
_QUANTITIES = ("Azimuth (°)", "Elevation (°)", "Distance (m)")
_LONGEST_TITLE = 40


def check(path: Path) -> None:
    """Refuse, before any long work, a plot that cannot be drawn."""
    if find_spec("matplotlib") is None:
        raise AvaError("--plot needs matplotlib. Run 'pip install matplotlib', or leave the option out.")
    if path.suffix.lower() not in _FORMATS:
        raise AvaError(f"Cannot draw a plot as '{path.name}'. End its name with one of: {', '.join(_FORMATS)}.")


def drawn(
    path: Path, tracks: Sequence[Track], predictions: Sequence[Prediction], ahead: float, predictor: str
) -> bytes:
    """A column for each of the first tracks, as seen from the origin facing +y."""
    from matplotlib.figure import Figure

    shown = min(len(tracks), MOST_TRACKS)
    figure = Figure(figsize=(5 + 3.5 * shown, 8), layout="constrained")
    grid = figure.subplots(len(_QUANTITIES), shown, sharex="col", squeeze=False)
    methods = np.unique(np.concatenate([prediction.method for prediction in predictions[:shown]]))
    for column, track, prediction in zip(grid.T, tracks, predictions, strict=False):
        _draw_track(column, track, prediction, ahead, methods)
    for axes, quantity in zip(grid[:, 0], _QUANTITIES, strict=True):
        axes.set_ylabel(quantity)
    which = f" (the first {shown} of {len(tracks)} tracks)" if shown < len(tracks) else ""
    figure.suptitle(f"Predicted {ahead:g} s ahead by '{predictor}', seen from the origin{which}")
    figure.legend(handles=grid[0, 0].lines, loc="outside right center", markerscale=2, frameon=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A name in a script that the font lacks shows as boxes.
        return encoded(figure, path)


def _draw_track(column: Sequence["Axes"], track: Track, prediction: Prediction, ahead: float, methods: Ints) -> None:
    """Each prediction is drawn at the time that it is for, so a perfect one lies on the real curve."""
    due = track.time + ahead
    real, predicted = _spherical(track.position), _spherical(prediction.position[:, 0])
    # Azimuth is kept continuous where the object passes behind the origin.
    real[0] = np.unwrap(real[0], period=360)
    predicted[0] += 360 * np.round((np.interp(due, track.time, real[0]) - predicted[0]) / 360)
    for axes, real_values, predicted_values in zip(column, real, predicted, strict=True):
        axes.plot(track.time, real_values, color="black", linewidth=1.2, label="real", zorder=3)
        for colour, method in enumerate(methods):
            used = prediction.method == method
            label = f"predicted: {METHODS[method]}"
            axes.plot(due[used], predicted_values[used], ".", color=f"C{colour}", markersize=5, label=label)
        axes.grid(alpha=0.3)
    column[0].set_title(" ".join(track.name.split())[:_LONGEST_TITLE], parse_math=False)
    column[-1].set_xlabel("Time (s)")


def _spherical(position: Floats) -> Floats:
    azimuth, elevation, distance = to_spherical(position)
    return np.stack([np.degrees(azimuth), np.degrees(elevation), distance])
