"""Batched vectors (..., 3), rotation matrices (..., 3, 3) and quaternions (..., 4), w first.

A character's frame, and every frame that it carries, has x to its right, y forward and z up.
"""

from functools import cache

import numpy as np

from .arrays import Floats
from .vectors import TINY as TINY

RIGHT, FORWARD, UP = np.eye(3)
IDENTITY = np.eye(3)
GRAVITY = 9.81
# NumPy converts a plain number on every call.
_TINY = np.array(TINY)
_ZERO = np.array(0.0)
_ONE = np.array(1.0)
_TWO = np.array(2.0)
_THREE = np.array(3.0)

# Constant tables turn products of components into one matrix product, which is what NumPy does fastest.
_SKEW = np.array([np.cross(axis, IDENTITY).T for axis in IDENTITY]).reshape(3, 9)


def _quaternion_table() -> Floats:
    """(16, 9): from the products q_i q_j of a unit quaternion to the entries of its matrix."""
    table = np.zeros((4, 4, 3, 3))
    table[0, 0] = IDENTITY
    for i, axis in enumerate(IDENTITY, 1):
        table[0, i] = table[i, 0] = _SKEW[i - 1].reshape(3, 3)
        for j, other in enumerate(IDENTITY, 1):
            table[i, j] = np.outer(axis, other) + np.outer(other, axis) - (i == j) * IDENTITY
    return table.reshape(16, 9)


_QUATERNION = _quaternion_table()
_FIRST_ROW = _QUATERNION[:4].T.copy()
_LEAST_FIRST_ENTRY = np.array(0.1)  # So the first row serves for turns of up to 162 degrees.
_FIRST, _SECOND = np.divmod(np.arange(16), 4)
_FLAT_IDENTITY = np.eye(4).ravel()
_CROSS_FIRST = np.array([1, 2, 0, 2, 0, 1])
_CROSS_SECOND = np.array([2, 0, 1, 1, 2, 0])
_CROSS_SIGNS = np.concatenate([IDENTITY, -IDENTITY])
# Up to this many numbers, a call costs more than the arithmetic, so the fewest calls win.
_SMALL = 64


@cache
def _ones(*shape: int) -> Floats:
    return np.ones(shape)


def stacked(*components: Floats) -> Floats:
    """Along a new last axis. Three times as fast as `np.stack` on small batches."""
    joined = np.array(components)
    return joined.T if joined.ndim < 3 else joined.transpose(*range(1, joined.ndim), 0)


def dot(a: Floats, b: Floats) -> Floats:
    """Twice as fast as `einsum` on small batches."""
    product = a * b
    ones = _ones(product.shape[-1])
    if product.size < _SMALL or product.ndim < 3:
        return product.dot(ones)
    return product.reshape(-1, len(ones)).dot(ones).reshape(product.shape[:-1])


def _dot_throughout(a: Floats, b: Floats) -> Floats:
    """`dot` in every component, which spares what follows from broadcasting along so short an axis."""
    product = a * b
    count = product.shape[-1]
    if product.size < _SMALL:
        return product.dot(_ones(count, count))
    return product.reshape(-1, count).dot(_ones(count, count)).reshape(product.shape)


def cross(a: Floats, b: Floats) -> Floats:
    """Several times faster than `np.cross` on small batches."""
    products = a.take(_CROSS_FIRST, -1) * b.take(_CROSS_SECOND, -1)
    return products.reshape(-1, 6).dot(_CROSS_SIGNS).reshape(*products.shape[:-1], 3)


def length(vector: Floats) -> Floats:
    if vector.size < _SMALL:
        return np.sqrt((vector * vector).dot(_ones(vector.shape[-1])))
    return np.sqrt(dot(vector, vector))


def unit(vector: Floats) -> Floats:
    """The direction of `vector`; zero stays zero."""
    return vector / np.maximum(np.sqrt(_dot_throughout(vector, vector)), _TINY)


def reject(vector: Floats, axis: Floats) -> Floats:
    """The part of `vector` that is perpendicular to the unit `axis`."""
    return vector - _dot_throughout(vector, axis) * axis


def limit_length(vector: Floats, most: Floats | float) -> Floats:
    return vector * np.minimum(_ONE, most / np.maximum(length(vector), _TINY))[..., None]


def arctan2(y: Floats | float, x: Floats | float) -> Floats:
    """NumPy 1.26 rounds a column of an array in one of two ways, by where it lies in memory. A copy has one way."""
    return np.arctan2(np.array(y), np.array(x))


def angle_between(a: Floats, b: Floats) -> Floats:
    return arctan2(length(cross(a, b)), dot(a, b))


def clamp(value: Floats, low: Floats | float, high: Floats | float) -> Floats:
    """Several times faster than `np.clip` on small batches."""
    return np.minimum(np.maximum(value, low), high)


def smoothstep(value: Floats) -> Floats:
    value = clamp(value, _ZERO, _ONE)
    return value * value * (_THREE - _TWO * value)


def minimum_jerk(phase: Floats) -> Floats:
    """The share of a smooth point-to-point movement that is done at `phase` (Flash & Hogan 1985)."""
    phase = clamp(phase, 0.0, 1.0)
    return phase**3 * (10 + phase * (6 * phase - 15))


def rotate(rotation: Floats, vector: Floats) -> Floats:
    return np.einsum("...ij,...j->...i", rotation, vector)


def unrotate(rotation: Floats, vector: Floats) -> Floats:
    return np.einsum("...ji,...j->...i", rotation, vector)


def inverse(rotation: Floats) -> Floats:
    return rotation.swapaxes(-1, -2)


def from_quaternion(quaternion: Floats) -> Floats:
    """The matrix of a quaternion, which need not have unit length."""
    return _matrix_of(quaternion / np.sqrt(_dot_throughout(quaternion, quaternion)))


def _matrix_of(unit_quaternion: Floats) -> Floats:
    parts = unit_quaternion.reshape(-1, 4).T
    products = (parts.take(_FIRST, 0) * parts.take(_SECOND, 0)).T
    return products.dot(_QUATERNION).reshape(*unit_quaternion.shape[:-1], 3, 3)


def to_quaternion(rotation: Floats) -> Floats:
    """The unit quaternion with w >= 0, read from a well-conditioned row of 4 q q^T (Shepperd 1978)."""
    entries = rotation.reshape(-1, 9)
    rows = entries.dot(_FIRST_ROW)
    rows[:, 0] += _ONE
    (far,) = (rows[:, 0] < _LEAST_FIRST_ENTRY).nonzero()
    if len(far):
        products = entries[far].dot(_QUATERNION.T) + _FLAT_IDENTITY
        best = products.reshape(-1, 4).take(np.arange(0, 4 * len(far), 4) + products[:, ::5].argmax(axis=1), 0)
        rows[far] = best * np.copysign(_ONE, best[:, :1])
    rows /= np.sqrt(_dot_throughout(rows, rows))
    return rows.reshape(*rotation.shape[:-2], 4)


def from_rotation_vector(vector: Floats) -> Floats:
    """The rotation about `vector` by its length in radians."""
    angle = np.maximum(length(vector), TINY)[..., None]
    half = angle / 2
    return _matrix_of(np.concatenate([np.cos(half), vector * (np.sin(half) / angle)], axis=-1))


def to_rotation_vector(rotation: Floats) -> Floats:
    quaternion = to_quaternion(rotation)
    sine = np.maximum(length(quaternion[..., 1:]), TINY)
    return quaternion[..., 1:] * (2 * arctan2(sine, quaternion[..., 0]) / sine)[..., None]


def about(axis: Floats, angle: Floats) -> Floats:
    """The rotation about a unit axis."""
    return from_rotation_vector(axis * angle[..., None])


def rotation_between(a: Floats, b: Floats) -> Floats:
    """The shortest rotation from one unit vector to another. Exact opposites give no rotation."""
    return from_quaternion(np.concatenate([(1 + 1e-9 + dot(a, b))[..., None], cross(a, b)], axis=-1))


def without_stretch(matrix: Floats) -> Floats:
    """What is left of each (..., 4, 4) when its scale and shear are taken out. One that mirrors still does."""
    left, _, right = np.linalg.svd(matrix[..., :3, :3])
    rigid = matrix.copy()
    rigid[..., :3, :3] = left @ right
    return rigid


def frame_from(forward: Floats, up: Floats) -> Floats:
    """The rotation whose y axis is along `forward` and whose z axis is nearest to `up`."""
    forward = unit(forward)
    right = unit(cross(forward, up))
    frame = np.empty((*right.shape, 3))
    frame[..., 0], frame[..., 1], frame[..., 2] = right, forward, cross(right, forward)
    return frame


def mix_quaternions(a: Floats, b: Floats, share: Floats | float) -> Floats:
    """Unnormalised linear mix by the short way round; close to `slerp` for neighbouring samples."""
    return a + (b * np.copysign(_ONE, _dot_throughout(a, b)) - a) * np.asarray(share)[..., None]


def slerp(a: Floats, b: Floats, share: Floats) -> Floats:
    """The rotation `share` of the way from matrix `a` to matrix `b`."""
    return a @ from_rotation_vector(to_rotation_vector(inverse(a) @ b) * share[..., None])


def to_spherical(vector: Floats) -> tuple[Floats, Floats, Floats]:
    """Azimuth (from forward, positive to the left), elevation and distance."""
    x, y, z = vector[..., 0], vector[..., 1], vector[..., 2]
    level = np.hypot(x, y)
    return arctan2(-x, y), arctan2(z, level), np.hypot(level, z)


def from_spherical(azimuth: Floats, elevation: Floats) -> Floats:
    """The unit vector at an azimuth and elevation."""
    level = np.cos(elevation)
    return stacked(-np.sin(azimuth) * level, np.cos(azimuth) * level, np.sin(elevation))


def spherical_frame(azimuth: Floats, elevation: Floats) -> Floats:
    """The rotation that turns forward to an azimuth and elevation, without roll."""
    cos_a, sin_a, cos_e, sin_e = np.cos(azimuth), np.sin(azimuth), np.cos(elevation), np.sin(elevation)
    entries = [cos_a, -sin_a * cos_e, sin_a * sin_e, sin_a, cos_a * cos_e, -cos_a * sin_e, 0 * cos_a, sin_e, cos_e]
    return np.ascontiguousarray(stacked(*entries)).reshape(*np.shape(azimuth), 3, 3)


def closest_on_segment(point: Floats, start: Floats, end: Floats) -> Floats:
    span = end - start
    return start + span * clamp(dot(point - start, span) / np.maximum(dot(span, span), TINY), 0.0, 1.0)[..., None]


def distances_along(points: Floats) -> Floats:
    """(n,) From the first of the points (n, k) to each, by way of those between."""
    return np.append(0.0, length(np.diff(points, axis=0)).cumsum())


def direction_of(heading: Floats) -> Floats:
    """(..., 2) On the ground. Headings are radians to the left of +Y."""
    return stacked(-np.sin(heading), np.cos(heading))


def heading_of(direction: Floats) -> Floats:
    return arctan2(-direction[..., 0], direction[..., 1])


def wrapped(angle: Floats) -> Floats:
    return (angle + np.pi) % (2 * np.pi) - np.pi


def turned_by(vector: Floats, heading: Floats) -> Floats:
    """Vectors (..., 2 or 3), turned to the left about the vertical."""
    cos, sin, x, y = np.cos(heading), np.sin(heading), vector[..., 0], vector[..., 1]
    turned = vector.copy()
    turned[..., 0], turned[..., 1] = x * cos - y * sin, x * sin + y * cos
    return turned


def turn_matrix(angles: Floats) -> Floats:
    """(..., 3, 3) From degrees (..., 3) of yaw to the left, then roll to the right, then pitch forward."""
    radians = np.radians(angles)
    cos, sin = np.cos(radians), np.sin(radians)
    cos_y, cos_r, cos_p, sin_y, sin_r, sin_p = (part[..., index] for part in (cos, sin) for index in range(3))
    matrix = np.empty((*angles.shape, 3))
    matrix[..., 0, 0], matrix[..., 1, 0], matrix[..., 2, 0] = cos_y * cos_r, sin_y * cos_r, -sin_r
    up_x, up_y = cos_y * sin_r, sin_y * sin_r
    matrix[..., 0, 1], matrix[..., 0, 2] = -sin_y * cos_p - up_x * sin_p, up_x * cos_p - sin_y * sin_p
    matrix[..., 1, 1], matrix[..., 1, 2] = cos_y * cos_p - up_y * sin_p, up_y * cos_p + cos_y * sin_p
    matrix[..., 2, 1], matrix[..., 2, 2] = -cos_r * sin_p, cos_r * cos_p
    return matrix


def transformed(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def continuous(quaternions: Floats) -> Floats:
    """(..., n, 4), with each on the side of the one before."""
    flips = np.copysign(1.0, dot(quaternions[..., 1:, :], quaternions[..., :-1, :]))
    quaternions[..., 1:, :] *= np.cumprod(flips, axis=-1)[..., None]
    return quaternions
