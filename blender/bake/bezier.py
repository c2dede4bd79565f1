"""Few keys joined by cubic curves, as an animator sets them: flat through holds, smooth where possible, else broken."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import length

_SHORTEST_HOLD_FRAMES = 4
# Of the tolerance, in each frame of a hold.
_HOLD_CREEP_SHARE = 0.01
# How much the points halfway between frames count in a fit. They only keep a short curve from ringing.
_BETWEEN_WEIGHT = 0.1


def fit(values: Floats, tolerance: float) -> tuple[Ints, Floats]:
    """The rows of `values` (n, k) that get keys, and the slopes (keys, 2, k) into and out of each, per row."""
    rows, spans = [0], []
    for start, end in pairwise(_hold_edges(values, tolerance)):
        while start < end:
            start, slopes = _longest_span(values, start, end, tolerance)
            rows.append(start)
            spans.append(slopes)
    _smooth(values, rows, spans, tolerance)
    flat = np.zeros(values.shape[1])
    into, out_of = [flat, *(slopes[1] for slopes in spans)], [*(slopes[0] for slopes in spans), flat]
    return np.array(rows), np.stack([into, out_of], axis=1)


def _hold_edges(values: Floats, tolerance: float) -> list[int]:
    """The rows on which holds begin and end, with the first row and the last."""
    still = length(np.diff(values, axis=0)) <= _HOLD_CREEP_SHARE * tolerance
    runs = np.flatnonzero(np.diff(still, prepend=False, append=False)).reshape(-1, 2)
    holds = runs[runs[:, 1] - runs[:, 0] >= _SHORTEST_HOLD_FRAMES]
    return np.union1d(holds, [0, len(values) - 1]).tolist()


def _longest_span(values: Floats, start: int, limit: int, tolerance: float) -> tuple[int, Floats]:
    """The furthest row that one curve reaches from `start`, found by doubling and halving, and its slopes."""
    step = values[start + 1] - values[start]
    reached, slopes, failed = start + 1, np.array([step, step]), limit + 1
    while failed - reached > 1:
        end = min(2 * reached - start, limit) if failed > limit else (reached + failed) // 2
        found = _slopes_through(values[start : end + 1], tolerance)
        if found is None:
            failed = end
        else:
            reached, slopes = end, found
    return reached, slopes


def _slopes_through(values: Floats, tolerance: float) -> Floats | None:
    """(2, k) At both ends of one curve that fits. Flat ones are preferred to those of least squares."""
    flat = np.zeros((2, values.shape[1]))
    if _fits(values, flat, tolerance):
        return flat
    ends, _, solver = _basis(len(values) - 1)
    wanted = np.repeat(values, 2, axis=0)
    slopes = solver @ ((wanted[:-1] + wanted[1:]) / 2 - ends @ values[[0, -1]])
    return slopes if _fits(values, slopes, tolerance) else None


def _fits(values: Floats, slopes: Floats, tolerance: float) -> bool:
    """On each row the curve must be within the tolerance, and between two rows it must not overshoot by more."""
    ends, tangents, _ = _basis(len(values) - 1)
    curve = ends @ values[[0, -1]] + tangents @ slopes
    if length(curve[::2] - values).max() > tolerance:
        return False
    low, high = np.minimum(values[:-1], values[1:]), np.maximum(values[:-1], values[1:])
    return bool(length(curve[1::2] - np.clip(curve[1::2], low, high)).max() <= tolerance)


def _smooth(values: Floats, rows: list[int], spans: list[Floats], tolerance: float) -> None:
    """Give each key one slope for both sides, where both curves then still fit. Beside a hold, that slope is flat."""
    for key in range(1, len(rows) - 1):
        before, after = values[rows[key - 1] : rows[key] + 1], values[rows[key] : rows[key + 1] + 1]
        into, out_of = spans[key - 1][1], spans[key][0]
        # The longer curve is the more sensitive to its slope.
        mean = (into * len(before) + out_of * len(after)) / (len(before) + len(after))
        shared = mean if into.any() and out_of.any() else np.zeros_like(mean)
        left, right = np.array([spans[key - 1][0], shared]), np.array([shared, spans[key][1]])
        if _fits(before, left, tolerance) and _fits(after, right, tolerance):
            spans[key - 1], spans[key] = left, right


@lru_cache(maxsize=256)
def _basis(steps: int) -> tuple[Floats, Floats, Floats]:
    """Hermite's weights on every half row, of the end values and of the end slopes; and what solves for those."""
    t = np.linspace(0, 1, 2 * steps + 1)
    ends = np.column_stack([(1 + 2 * t) * (1 - t) ** 2, t**2 * (3 - 2 * t)])
    tangents = steps * np.column_stack([t * (1 - t) ** 2, t**2 * (t - 1)])
    weights = np.where(np.arange(len(t)) % 2, _BETWEEN_WEIGHT, 1.0)
    return ends, tangents, np.linalg.pinv(tangents * weights[:, None]) * weights
