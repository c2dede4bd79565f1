"""How a sound fades with distance: the models of a Blender speaker, which are OpenAL's."""

from dataclasses import dataclass
from enum import IntEnum

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints

if not cython.compiled:
    from math import exp, log, log10

    from ...basics.vectors import (
        TINY,
        Index,
        float_at,
        put,
    )


class DistanceModel(IntEnum):
    NONE = 0
    INVERSE = 1
    LINEAR = 2
    EXPONENT = 3


_INVERSE = DistanceModel.INVERSE
_LINEAR = DistanceModel.LINEAR
_EXPONENT = DistanceModel.EXPONENT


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
        loss = np.empty(distance.shape)
        stimuli: Index = distance.shape[1]
        for stimulus in range(stimuli):
            reference, farthest = _of(self.reference, stimulus), _of(self.farthest, stimulus)
            model, attenuation = _of(self.model, stimulus), _of(self.attenuation, stimulus)
            least, most = _of(self.least_gain, stimulus), _of(self.most_gain, stimulus)
            is_clamped = _of(self.clamped, stimulus) > 0
            for agent in range(len(distance)):
                far = float_at(distance, agent, stimulus)
                gain = _gain(
                    model, max(min(far, farthest), reference) if is_clamped else far, reference, farthest, attenuation
                )
                gain = most if gain > most else max(gain, least)
                put(-20 * log10(max(gain, TINY)), loss, agent, stimulus)
        return loss


@cython.cfunc
def _of(setting: Floats | float, stimulus: Index) -> float:
    return float_at(setting, stimulus) if isinstance(setting, np.ndarray) else setting


@cython.cfunc
def _gain(model: float, distance: float, reference: float, farthest: float, attenuation: float) -> float:
    """The share of the sound's pressure that arrives."""
    ratio = max(distance, TINY) / max(reference, TINY)
    if model == _INVERSE:
        return 1 / max(1 + attenuation * (ratio - 1), TINY)
    if model == _LINEAR:
        return 1 - attenuation * (distance - reference) / max(farthest - reference, TINY)
    if model == _EXPONENT:
        # A steep one would overflow close to the source.
        return exp(min(-attenuation * log(ratio), -log(TINY)))
    return 1.0
