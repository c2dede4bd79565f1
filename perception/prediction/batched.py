"""Kalman filter steps on any number of filters at once. A state (..., d) starts with the position that is measured."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import dot, rotate

# Entry k of a symmetric 3 x 3 matrix's adjugate is a[k] b[k] - c[k] d[k], where these index its flat entries.
_ROW, _COLUMN = np.divmod(np.arange(9), 3)
_COFACTORS = np.array([(_ROW + i) % 3 * 3 + (_COLUMN + j) % 3 for i, j in ((1, 1), (2, 2), (1, 2), (2, 1))])


def propagate(covariance: Floats, transition: Floats, noise: Floats) -> Floats:
    """F P F' + Q."""
    # NumPy multiplies small matrices fastest when both are contiguous.
    moved = transition @ covariance @ np.ascontiguousarray(transition.swapaxes(-1, -2))
    moved += noise
    return moved


def correct(
    state: Floats, covariance: Floats, position: Floats, noise: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Take a measured position (..., 3) whose covariance is `noise`: K = P H' / S, x + K y and P - K H P.

    Also returns the squared Mahalanobis distance y' y / S and the log-likelihood, up to a constant.
    """
    measured = covariance[..., :3, :]
    inverse, determinant = _invert(measured[..., :3] + noise)
    residual = position - state[..., :3]
    scaled = rotate(inverse, residual)
    distance = dot(residual, scaled)
    corrected = measured.swapaxes(-1, -2) @ (inverse @ measured)
    np.subtract(covariance, corrected, out=corrected)
    corrected = corrected + corrected.swapaxes(-1, -2)  # Rounding would otherwise let it drift from symmetry.
    corrected *= 0.5
    state = state + (scaled[..., None, :] @ measured)[..., 0, :]
    return state, corrected, distance, -0.5 * (distance + np.log(determinant))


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


def _invert(matrix: Floats) -> tuple[Floats, Floats]:
    """The inverse and determinant of symmetric 3 x 3 matrices; several times faster than `np.linalg`."""
    entries = matrix.reshape(-1, 9).T
    a, b, c, d = entries[_COFACTORS]
    adjugate = a * b - c * d
    determinant = entries[0] * adjugate[0] + entries[1] * adjugate[1] + entries[2] * adjugate[2]
    return np.ascontiguousarray((adjugate / determinant).T).reshape(matrix.shape), determinant.reshape(
        matrix.shape[:-2]
    )
