"""A value that depends on another, such as a speed, by a few named points."""

import numpy as np

from ...basics.arrays import Floats

_SAMPLES = np.linspace(0.0, 1.0, 101)


class Table:
    """Straight between its points, and level beyond them."""

    def __init__(self, points: dict[float, float]) -> None:
        self._at, self._values = np.array(list(points)), np.array(list(points.values()))

    def __call__(self, at: Floats) -> Floats:
        return np.interp(at, self._at, self._values)


def rounded(points: dict[float, float]) -> Table:
    """A table from 0 to 1 with its corners taken off, and its ends kept."""
    values, window = Table(points)(_SAMPLES), np.hanning(17)
    padded = np.pad(values, len(window) // 2, "reflect", reflect_type="odd")
    return Table(dict(zip(_SAMPLES, np.convolve(padded, window / window.sum(), "valid"), strict=True)))
