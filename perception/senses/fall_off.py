"""How a sound fades with distance: the models of a Blender speaker, which are OpenAL's."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import TINY


class DistanceModel(IntEnum):
    NONE = 0
    INVERSE = 1
    LINEAR = 2
    EXPONENT = 3


@dataclass(frozen=True)
class FallOff:
    """Arrays are (S,). The defaults give the free field's 6 dB for each doubling of distance, from 10 cm on."""

    reference: Floats | float = 1.0  # The distance at which a sound has its stated loudness.
    attenuation: Floats | float = 1.0
    farthest: Floats | float = np.inf  # Where the linear model ends.
    model: Ints | int = DistanceModel.INVERSE
    clamped: Bools | bool = False  # Distances count only between `reference` and `farthest`.
    least_gain: Floats | float = 0.0
    most_gain: Floats | float = 10.0

    def loss(self, distance: Floats) -> Floats:
        """Decibels lost over distances (A, S)."""
        distance = np.where(self.clamped, np.maximum(np.minimum(distance, self.farthest), self.reference), distance)
        gain = self._gain(distance)
        gain = np.where(gain > self.most_gain, self.most_gain, np.maximum(gain, self.least_gain))
        return -20 * np.log10(np.maximum(gain, TINY))

    def _gain(self, distance: Floats) -> Floats:
        """The share of the sound's pressure that arrives."""
        ratio = np.maximum(distance, TINY) / np.maximum(self.reference, TINY)
        inverse = 1 / np.maximum(1 + self.attenuation * (ratio - 1), TINY)
        linear = 1 - self.attenuation * (distance - self.reference) / np.maximum(self.farthest - self.reference, TINY)
        # A steep exponent would overflow close to the source.
        exponent = np.exp(np.minimum(-self.attenuation * np.log(ratio), -np.log(TINY)))
        return np.choose(self.model, [np.ones_like(ratio), inverse, linear, exponent])
