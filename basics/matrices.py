"""Arithmetic on one 3 x 3 matrix that is no rotation, such as a covariance."""

import cython

if not cython.compiled:
    from .vectors import Mat, Vec


def diagonal(entries: Vec) -> Mat:
    return Mat(Vec(entries.x, 0.0, 0.0), Vec(0.0, entries.y, 0.0), Vec(0.0, 0.0, entries.z))


def outer(first: Vec, second: Vec) -> Mat:
    return Mat(first * second.x, first * second.y, first * second.z)


def transposed(matrix: Mat) -> Mat:
    """Its columns are the rows of `matrix`."""
    return matrix.inverse()


def plus(first: Mat, second: Mat) -> Mat:
    return Mat(first.right + second.right, first.forward + second.forward, first.up + second.up)


def scaled(matrix: Mat, factor: float) -> Mat:
    return Mat(matrix.right * factor, matrix.forward * factor, matrix.up * factor)


def widened(covariance: Mat, variance: float) -> Mat:
    """With as much more variance in every direction."""
    return plus(covariance, diagonal(Vec(variance, variance, variance)))


def trace(matrix: Mat) -> float:
    return matrix.right.x + matrix.forward.y + matrix.up.z


def determinant(matrix: Mat) -> float:
    return matrix.right.dot(matrix.forward.cross(matrix.up))


def inverted(covariance: Mat) -> Mat:
    """Of a symmetric matrix."""
    x, y, z = covariance.right, covariance.forward, covariance.up
    first = y.cross(z)
    return scaled(Mat(first, z.cross(x), x.cross(y)), 1 / x.dot(first))
