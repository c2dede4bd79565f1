"""The paper's vision space: rings, sectors and distance bands about the line of sight, which attention refines.

Rings widen away from the centre, as the retina's resolution falls; bands are a fixed share of their distance.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import arctan2, clamp

# The eccentricity at which a ring is twice as wide as the central one.
_FOVEA = np.radians(2.3)


def by_attention(attention: Floats, at_one: float, at_ten: float) -> Floats:
    """A quantity that goes from `at_one` to `at_ten` in equal ratios as the attention factor rises."""
    return at_one * (at_ten / at_one) ** ((attention - 1) / 9)


def clear_zone(attention: Floats) -> Floats:
    """R_i: the angular radius within which an object is clear enough to be identified."""
    return np.radians(by_attention(attention, 4.0, 1.5))


def required_overlap(attention: Floats) -> Floats:
    """R_c: the least overlap with which the gaze stays put."""
    return by_attention(attention, 0.4, 0.9)


def angular_radius(radius: Floats, distance: Floats) -> Floats:
    return arctan2(radius, distance)


def overlap(zone: Floats, circle: Floats, separation: Floats) -> Floats:
    """How far two circles overlap, as a share of the smaller one's diameter."""
    return clamp((zone + circle - separation) / (2 * np.maximum(np.minimum(zone, circle), 1e-6)), 0.0, 1.0)


@dataclass(frozen=True)
class VisionSpace:
    """Converts between (eccentricity, bearing, distance) and continuous (ring, sector, band) numbers.

    Eccentricity is the angle from the line of sight, and bearing runs from right through up. A cell spans two
    neighbouring whole numbers on each axis.
    """

    ring_step: Floats
    sectors: Floats
    band_step: Floats

    @classmethod
    def at(cls, attention: Floats, blur: Floats) -> "VisionSpace":
        ring_step = by_attention(attention, 0.12, 0.04) * blur
        return cls(ring_step, np.ceil(2 * np.pi / ring_step), by_attention(attention, 0.05, 0.02) * blur)

    def locate(self, eccentricity: Floats, bearing: Floats, distance: Floats) -> tuple[Floats, Floats, Floats]:
        ring = np.log1p(eccentricity / _FOVEA) / self.ring_step
        return ring, bearing * self.sectors / (2 * np.pi), np.log(np.maximum(distance, 1e-4)) / self.band_step

    def point(self, ring: Floats, sector: Floats, band: Floats) -> tuple[Floats, Floats, Floats]:
        eccentricity = _FOVEA * np.expm1(ring * self.ring_step)
        return eccentricity, sector * 2 * np.pi / self.sectors, np.exp(band * self.band_step)

    def ring_width(self, eccentricity: Floats) -> Floats:
        return (_FOVEA + eccentricity) * self.ring_step


def to_polar(local: Floats) -> tuple[Floats, Floats]:
    """Eccentricity and bearing of vectors in the eye's frame."""
    return arctan2(np.hypot(local[..., 0], local[..., 2]), local[..., 1]), arctan2(local[..., 2], local[..., 0])


def from_polar(eccentricity: Floats, bearing: Floats) -> Floats:
    """Unit vectors in the eye's frame."""
    eccentricity, bearing = np.broadcast_arrays(eccentricity, bearing)
    sine = np.sin(eccentricity)
    return np.stack([sine * np.cos(bearing), np.cos(eccentricity), sine * np.sin(bearing)], axis=-1)
