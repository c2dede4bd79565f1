"""Equation 2 of the paper: a constant-velocity Kalman filter, run by filterpy or else by the batched one."""

from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import IDENTITY, dot, rotate
from . import batched
from .forecast import Forecast
from .methods import LEAST_NOISE, METHODS

PROCESS_NOISE = 5.0  # m^2/s^3, white acceleration.
FIRST_SPEED = 15.0  # m/s, standard deviation per axis when nothing is known.
SUDDEN_CHANGE = 25.0  # A surprise that noise alone gives about once in 65,000 measurements.

_MEASURED = np.eye(3, 6)
_VELOCITY = np.diag([0.0, 0.0, 0.0, 1.0, 1.0, 1.0])
_DRIFT = np.eye(6, k=3)


def constant_velocity(span: Floats, process_noise: float) -> tuple[Floats, Floats]:
    """F and Q (..., 6, 6) over spans in seconds, for a state of position and velocity."""
    span = span[..., None, None]
    noise = span**3 / 3 * (np.eye(6) - _VELOCITY) + span**2 / 2 * (_DRIFT + _DRIFT.T) + span * _VELOCITY
    return np.eye(6) + span * _DRIFT, process_noise * noise


@cache
def _filterpy() -> ModuleType | None:
    """Imported on first use only, because it brings SciPy and takes seconds."""
    try:
        return import_module("filterpy.kalman")
    except Exception:  # noqa: BLE001 - a SciPy that was built for another Python or system fails in any way.
        return None


class KalmanPredictor:
    """A measurement far from what was expected is taken as a kick: the velocity is then learned afresh."""

    def __init__(self, tracks: int) -> None:
        self._time = np.full(tracks, np.nan)
        self._state = np.zeros((tracks, 6))
        self._covariance = np.zeros((tracks, 6, 6))

    def observe(self, tracks: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats) -> Floats:
        noise = covariance + LEAST_NOISE**2 * IDENTITY
        new = np.isnan(self._time[tracks])
        self._state[tracks[new]] = position[new] @ _MEASURED
        self._covariance[tracks[new]] = _MEASURED.T @ noise[new] @ _MEASURED + FIRST_SPEED**2 * _VELOCITY
        surprise = np.zeros(len(tracks))
        surprise[~new] = self._step(tracks[~new], time[~new], position[~new], noise[~new])
        self._time[tracks] = time
        return surprise

    def forecast(self, tracks: Ints, time: Floats) -> Forecast:
        span = time - self._time[tracks, None]
        state = self._state[tracks, None]
        position = state[..., :3] + state[..., 3:] * span[..., None]
        velocity = np.broadcast_to(state[..., 3:], position.shape).copy()
        return Forecast(time, position, velocity, self._position_covariance(tracks, span))

    def forget(self, tracks: Ints) -> None:
        self._time[tracks] = np.nan

    def method(self, tracks: Ints) -> Ints:
        return np.full(len(tracks), METHODS.index("Kalman filter"))

    def _position_covariance(self, tracks: Ints, span: Floats) -> Floats:
        known, span = self._covariance[tracks, None], span[..., None, None]
        shared = known[..., :3, 3:] + known[..., 3:, :3]
        return known[..., :3, :3] + span * (shared + span * (known[..., 3:, 3:] + span * PROCESS_NOISE / 3 * IDENTITY))

    def _step(self, tracks: Ints, time: Floats, position: Floats, noise: Floats) -> Floats:
        expected = self.forecast(tracks, time[:, None])
        residual = position - expected.position[:, 0]
        surprise = dot(residual, np.linalg.solve(expected.covariance[:, 0] + noise, residual[..., None])[..., 0])
        self._covariance[tracks[surprise > SUDDEN_CHANGE]] += FIRST_SPEED**2 * _VELOCITY
        transition, process_noise = constant_velocity(time - self._time[tracks], PROCESS_NOISE)
        self._state[tracks], self._covariance[tracks] = _predict_and_update(
            self._state[tracks], self._covariance[tracks], transition, process_noise, position, noise
        )
        return surprise


def _predict_and_update(
    state: Floats, covariance: Floats, transition: Floats, process_noise: Floats, position: Floats, noise: Floats
) -> tuple[Floats, Floats]:
    filterpy = _filterpy()
    if filterpy is None:
        state, covariance = rotate(transition, state), batched.propagate(covariance, transition, process_noise)
        state, covariance, _, _ = batched.correct(state[:, None], covariance[:, None], position, noise)
        return state[:, 0], covariance[:, 0]
    for row in range(len(state)):
        prior = filterpy.predict(state[row], covariance[row], transition[row], process_noise[row])
        state[row], covariance[row] = filterpy.update(*prior, position[row], noise[row], _MEASURED)
    return state, covariance
