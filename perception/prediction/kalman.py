"""Equation 2: a constant-velocity Kalman filter."""

import numpy as np

from ...basics.arrays import Floats, Ints
from .forecast import Forecast


class KalmanPredictor:
    def __init__(self, tracks: int) -> None:
        self._time = np.full(tracks, np.nan)
        self._state = np.zeros((tracks, 6))
        self._covariance = np.zeros((tracks, 6, 6))

    def observe(self, tracks: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats) -> Floats:
        new = np.isnan(self._time[tracks])
        state, spread = self._ahead(tracks, np.where(new, 0.0, time - self._time[tracks])[:, None])
        state, spread = state[:, 0], spread[:, 0]
        state[new] = 0
        state[new, :3] = position[new]
        spread[new] = 100 * np.eye(6)
        residual = (position - state[:, :3])[..., None]
        inverse = np.linalg.inv(spread[:, :3, :3] + covariance + 1e-9 * np.eye(3))
        gain = spread[:, :, :3] @ inverse
        self._state[tracks] = state + (gain @ residual)[..., 0]
        spread = spread - gain @ spread[:, :3]
        self._covariance[tracks] = (spread + spread.swapaxes(1, 2)) / 2
        self._time[tracks] = time
        return (residual * (inverse @ residual)).sum(axis=(1, 2))

    def forecast(self, tracks: Ints, time: Floats) -> Forecast:
        state, spread = self._ahead(tracks, time - self._time[tracks, None])
        return Forecast(time, state[..., :3], state[..., 3:], spread[..., :3, :3])

    def forget(self, tracks: Ints) -> None:
        self._time[tracks] = np.nan

    def method(self, tracks: Ints) -> Ints:
        return np.full(len(tracks), 8)

    def _ahead(self, tracks: Ints, span: Floats) -> tuple[Floats, Floats]:
        span = span[..., None, None]
        step = np.eye(6) + span * np.eye(6, k=3)
        noise = span**3 / 3 * np.diag([1, 1, 1, 0, 0, 0]) + span * np.diag([0, 0, 0, 1, 1, 1])
        noise += span**2 / 2 * (np.eye(6, k=3) + np.eye(6, k=-3))
        spread = step @ self._covariance[tracks, None] @ step.swapaxes(-1, -2) + 5 * noise
        return (step @ self._state[tracks, None, :, None])[..., 0], spread
