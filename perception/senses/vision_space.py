"""The paper's vision space: rings, sectors and distance bands about the line of sight, which attention refines.

Rings widen away from the centre, as the retina's resolution falls; bands are a fixed share of their distance.
Eccentricity is the angle from the line of sight, and bearing runs from right through up. `blur` multiplies the size
of the cells.
"""

from math import pi

import cython
import numpy as np

from ...basics.arrays import Floats

if not cython.compiled:
    from math import atan2, ceil, cos, exp, expm1, log, log1p, sin

    from ...basics.scalars import clamp, hypot, radians
    from ...basics.vectors import Vec, float_at, put, put_vec, vec_at

# The eccentricity at which a ring is twice as wide as the central one.
_FOVEA = radians(2.3)


def by_attention(attention: float, at_one: float, at_ten: float) -> float:
    """A quantity that goes from `at_one` to `at_ten` in equal ratios as the attention factor rises."""
    return at_one * exp(log(at_ten / at_one) * (attention - 1) / 9)


def clear_zone(attention: float) -> float:
    """R_i: the angular radius within which an object is clear enough to be identified."""
    return radians(by_attention(attention, 4.0, 1.5))


def required_overlap(attention: float) -> float:
    """R_c: the least overlap with which the gaze stays put."""
    return by_attention(attention, 0.4, 0.9)


def angular_radius(radius: float, distance: float) -> float:
    return atan2(radius, distance)


def overlap(zone: float, circle: float, separation: float) -> float:
    """How far two circles overlap, as a share of the smaller one's diameter."""
    return clamp((zone + circle - separation) / (2 * max(min(zone, circle), 1e-6)), 0.0, 1.0)


def ring_step(attention: float, blur: float) -> float:
    return by_attention(attention, 0.12, 0.04) * blur


def sectors(attention: float, blur: float) -> float:
    """How many there are."""
    return ceil(2 * pi / ring_step(attention, blur))


def band_step(attention: float, blur: float) -> float:
    return by_attention(attention, 0.05, 0.02) * blur


def ring_width(eccentricity: float, attention: float, blur: float) -> float:
    return (_FOVEA + eccentricity) * ring_step(attention, blur)


def locate(
    eccentricity: float, bearing: float, distance: float, attention: float, blur: float
) -> tuple[float, float, float]:
    """Continuous numbers of ring, sector and band. A cell spans two neighbouring whole numbers of each."""
    ring = log1p(eccentricity / _FOVEA) / ring_step(attention, blur)
    return ring, bearing * sectors(attention, blur) / (2 * pi), log(max(distance, 1e-4)) / band_step(attention, blur)


def point(ring: float, sector: float, band: float, attention: float, blur: float) -> tuple[float, float, float]:
    """Undoes `locate`."""
    eccentricity = _FOVEA * expm1(ring * ring_step(attention, blur))
    return eccentricity, sector * 2 * pi / sectors(attention, blur), exp(band * band_step(attention, blur))


def to_polar(local: Vec) -> tuple[float, float]:
    """Eccentricity and bearing of a vector in the eye's frame."""
    return atan2(hypot(local.x, local.z), local.y), atan2(local.z, local.x)


def from_polar(eccentricity: float, bearing: float) -> Vec:
    """A unit vector in the eye's frame."""
    sine = sin(eccentricity)
    return Vec(sine * cos(bearing), cos(eccentricity), sine * sin(bearing))


def each_to_polar(local: Floats) -> Floats:
    """(2, ...) Of vectors (..., 3)."""
    vectors = local.reshape(-1, 3)
    angles = np.empty((2, len(vectors)))
    for row in range(len(vectors)):
        eccentricity, bearing = to_polar(vec_at(vectors, row))
        put(eccentricity, angles, 0, row)
        put(bearing, angles, 1, row)
    return angles.reshape((2, *local.shape[:-1]))


def each_from_polar(eccentricity: Floats, bearing: Floats) -> Floats:
    """(..., 3) Of angles that broadcast together."""
    angles = np.array(np.broadcast_arrays(eccentricity, bearing))
    flat = angles.reshape(2, -1)
    vectors = np.empty((flat.shape[1], 3))
    for row in range(len(vectors)):
        put_vec(from_polar(float_at(flat, 0, row), float_at(flat, 1, row)), vectors, row)
    return vectors.reshape((*angles.shape[1:], 3))
