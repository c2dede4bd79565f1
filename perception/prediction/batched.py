"""Kalman filter steps on any number of filters at once. A state (..., d) starts with the position that is measured."""

import cython
import numpy as np

from ...basics.arrays import Floats

if not cython.compiled:
    from math import log

    from ...basics.matrices import determinant, inverted, plus
    from ...basics.vectors import Index, mat_at, put, put_mat, put_vec, vec_at


def propagate(covariance: Floats, transition: Floats, noise: Floats) -> Floats:
    """F P F' + Q. If F does the same along each axis, `transition` may be that of one axis alone."""
    shape, order = covariance.shape, transition.shape[-1]
    by_rows = (*shape[:-2], order, shape[-2] * shape[-1] // order)
    half = (transition @ covariance.reshape(by_rows)).reshape(shape).swapaxes(-1, -2)
    moved = (transition @ np.ascontiguousarray(half).reshape(by_rows)).reshape(shape)
    moved += noise
    return moved


def correct(
    state: Floats, covariance: Floats, position: Floats, noise: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """K = P H' / S, x + K y and P - K H P, for states (n, m, d). The m filters of a row take the same measured
    position (n, 3), whose covariance is `noise` (n, 3, 3).

    Also returns the squared Mahalanobis distance y' y / S and the log-likelihood, up to a constant.
    """
    filters: Index = state.shape[1]
    distance, fit = np.empty((len(state), filters)), np.empty((len(state), filters))
    weights = np.empty((len(state), filters, 4, 3))  # 1 / S above y' / S, so that one product serves both.
    inverses, expected, measured = weights[:, :, :3], state[:, :, :3], covariance[:, :, :3]
    doubt = measured[..., :3]
    for row in range(len(state)):
        found, error = vec_at(position, row), mat_at(noise, row)
        for one in range(filters):
            residual, spread = found - vec_at(expected, row, one), plus(mat_at(doubt, row, one), error)
            inverse = inverted(spread)
            scaled = inverse * residual
            put_mat(inverse, inverses, row, one)
            put_vec(scaled, weights, row, one, 3)
            put(residual.dot(scaled), distance, row, one)
            put(-0.5 * (residual.dot(scaled) + log(determinant(spread))), fit, row, one)
    gains = weights @ measured
    corrected = measured.swapaxes(-1, -2) @ gains[:, :, :3]
    np.subtract(covariance, corrected, out=corrected)
    corrected = corrected + corrected.swapaxes(-1, -2)  # Rounding would otherwise let it drift from symmetry.
    corrected *= 0.5
    return state + gains[:, :, 3], corrected, distance, fit


def mix(state: Floats, covariance: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """The mean and covariance of each mixture of m estimates (n, m, d); each row of `shares` (n, m, m) sums to 1."""
    origin = state[:, :1]
    offset = state - origin  # Second moments about the world's origin would lose the digits that matter.
    mean = shares @ offset
    moments = _outer(offset)
    moments += covariance
    mixed = (shares @ moments.reshape(*state.shape[:2], -1)).reshape(covariance.shape)
    mixed -= _outer(mean)
    return origin + mean, mixed


def _outer(vector: Floats) -> Floats:
    return np.einsum("...i,...j->...ij", vector, vector)
