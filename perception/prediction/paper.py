"""The paper's predictor: the tendency of the motion (Equation 3) chooses how to extrapolate it."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import IDENTITY, TINY, dot, length
from .forecast import Forecast
from .kalman import SUDDEN_CHANGE, KalmanPredictor
from .methods import METHODS

# The paper's thresholds.
LINEAR = 0.8
JERKED = 0.4

# In vectors before the newest.
SHORTEST_HISTORY = 2
LONGEST_HISTORY = 6
CLEAR = 4.0  # A vector counts once it is this many standard deviations long.
LONGEST_STRIDE = 8  # Measurements that one vector may span.

_KEPT = (LONGEST_HISTORY + 1) * LONGEST_STRIDE + 1
_AT_REST, _LAST, _MEAN, _KALMAN = map(METHODS.index, ("at rest", "last vector", "mean vector", "Kalman filter"))


def tendency(earlier: Floats, newest: Floats) -> Floats:
    """Equation 3, for the displacements `earlier` (n, k, 3) and `newest` (n, 3): 1 on a straight line.

    k = sum(a_i . a) / (|a| sum |a_i|). The paper does not divide by |a|, which leaves its k in units of length.
    """
    return dot(earlier.sum(axis=1), newest) / np.maximum(length(earlier).sum(axis=1) * length(newest), TINY)


class PaperPredictor:
    """The Kalman filter always runs: it is the third method, and gives all three their uncertainty and surprise."""

    def __init__(self, tracks: int) -> None:
        self._kalman = KalmanPredictor(tracks)
        self._times = np.zeros((tracks, _KEPT))  # Newest first.
        self._positions = np.zeros((tracks, _KEPT, 3))
        self._count = np.zeros(tracks, dtype=int)
        self._history = np.full(tracks, SHORTEST_HISTORY)
        self._method = np.full(tracks, _AT_REST)
        self._origin, self._velocity = np.zeros((2, tracks, 3))

    def observe(self, tracks: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats) -> Floats:
        surprise = self._kalman.observe(tracks, time, position, covariance, floor)
        self._remember(tracks, time, position)
        stride, moving = self._stride(tracks, covariance)
        times, points = self._waypoints(tracks, stride)
        vectors = points[:, :-1] - points[:, 1:]
        straightness = tendency(vectors[:, 1:], vectors[:, 0])
        method = np.select([~moving, straightness >= LINEAR, straightness >= JERKED], [_AT_REST, _LAST, _MEAN], _KALMAN)

        # The mean of consecutive vectors runs from the oldest point to the newest.
        rows, oldest = np.arange(len(tracks)), np.where(method == _LAST, 1, -1)
        elapsed = np.maximum(time - times[rows, oldest], TINY)
        self._velocity[tracks] = (position - points[rows, oldest]) * (moving / elapsed)[:, None]
        self._origin[tracks] = np.where(moving[:, None], position, self._resting_place(tracks))
        self._method[tracks] = method
        growth = np.where(straightness < LINEAR, 1, -1) * moving
        self._history[tracks] = np.clip(self._history[tracks] + growth, SHORTEST_HISTORY, LONGEST_HISTORY)
        return surprise

    def forecast(self, tracks: Ints, time: Floats) -> Forecast:
        filtered = self._kalman.forecast(tracks, time)
        span = time - self._times[tracks, :1]
        jerked = (self._method[tracks] == _KALMAN)[:, None, None]
        velocity = self._velocity[tracks, None]
        position = np.where(jerked, filtered.position, self._origin[tracks, None] + velocity * span[..., None])
        apart = position - filtered.position
        covariance = filtered.covariance + apart[..., :, None] * apart[..., None, :]
        return Forecast(time, position, np.where(jerked, filtered.velocity, velocity), covariance)

    def forget(self, tracks: Ints) -> None:
        self._kalman.forget(tracks)
        self._count[tracks] = 0
        self._history[tracks] = SHORTEST_HISTORY

    def method(self, tracks: Ints) -> Ints:
        return self._method[tracks]

    def _remember(self, tracks: Ints, time: Floats, position: Floats) -> None:
        self._times[tracks] = np.concatenate([time[:, None], self._times[tracks, :-1]], axis=1)
        self._positions[tracks] = np.concatenate([position[:, None], self._positions[tracks, :-1]], axis=1)
        self._count[tracks] = np.minimum(self._count[tracks] + 1, _KEPT)

    def _stride(self, tracks: Ints, covariance: Floats) -> tuple[Ints, Bools]:
        """The fewest measurements over which the motion stands clear of the noise, and whether it moves at all.

        Over a shorter stride, noise would look like jerkiness.
        """
        points = self._positions[tracks]
        moves = points[:, :1] - points[:, 1:]
        noise = 2 * covariance + TINY * IDENTITY
        known = np.arange(1, _KEPT) < self._count[tracks, None]
        moved = known & (dot(moves @ np.linalg.inv(noise), moves) > SUDDEN_CHANGE)
        moving = np.asarray(moved[:, : 2 * LONGEST_STRIDE].any(axis=1))
        clear = dot(moves, moves)[:, :LONGEST_STRIDE] > CLEAR**2 * np.einsum("nii->n", noise)[:, None]
        clear[:, -1] = True
        return clear.argmax(axis=1) + 1, moving

    def _waypoints(self, tracks: Ints, stride: Ints) -> tuple[Floats, Floats]:
        """Times and positions a stride apart, newest first. Past the end of the history, the last is repeated."""
        vectors = np.minimum(np.arange(LONGEST_HISTORY + 2), self._history[tracks, None] + 1)
        ages = np.minimum(vectors * stride[:, None], self._count[tracks, None] - 1)
        return self._times[tracks[:, None], ages], self._positions[tracks[:, None], ages]

    def _resting_place(self, tracks: Ints) -> Floats:
        recent = np.arange(2 * LONGEST_STRIDE) < self._count[tracks, None]
        total = (self._positions[tracks, : 2 * LONGEST_STRIDE] * recent[..., None]).sum(axis=1)
        return total / recent.sum(axis=1, keepdims=True)
