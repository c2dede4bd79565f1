"""A value that depends on another, such as a speed, by a few named points."""

import cython
import numpy as np

from .arrays import Floats

if not cython.compiled:
    from .vectors import Index

_SAMPLES = np.linspace(0.0, 1.0, 101)


class Table:
    """Straight between its points, and level beyond them. Call it with an array, or use `at` for one value."""

    def __init__(self, points: dict[float, float]) -> None:
        self._keys, self._values = tuple(map(float, points)), tuple(map(float, points.values()))
        self._arrays = np.array(self._keys), np.array(self._values)

    def __call__(self, keys: Floats) -> Floats:
        return np.interp(keys, *self._arrays)

    def at(self, key: float) -> float:
        low: Index = 0
        high: Index = len(self._keys) - 1
        start: float = self._keys[low]
        end: float = self._keys[high]
        if key <= start or key >= end:
            return self._values[low if key <= start else high]
        while high - low > 1:
            middle: Index = (low + high) // 2
            between: float = self._keys[middle]
            if between <= key:
                low, start = middle, between
            else:
                high, end = middle, between
        first: float = self._values[low]
        last: float = self._values[high]
        return (last - first) / (end - start) * (key - start) + first


def rounded(points: dict[float, float]) -> Table:
    """A table from 0 to 1 with its corners taken off, and its ends kept."""
    values, window = Table(points)(_SAMPLES), np.hanning(17)
    padded = np.pad(values, len(window) // 2, "reflect", reflect_type="odd")
    return Table(dict(zip(_SAMPLES, np.convolve(padded, window / window.sum(), "valid"), strict=True)))
