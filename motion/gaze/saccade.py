"""The main sequence: a saccade's duration and peak speed follow from its amplitude.

Both are fits, from 1 to 23 degrees, to the recorded saccades of Andersson et al. (2017).
"""

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import clamp

# Speed at each end as a share of the mean. Real saccades start and stop abruptly.
_EDGE_SPEED = 0.15


def saccade_ticks(amplitude: Floats) -> Ints:
    """17.7 ms + 2.64 ms per degree, in whole ticks."""
    return np.rint((0.0177 + 0.00264 * np.degrees(amplitude)) / TICK + 0.25).astype(int)


def saccade_progress(phase: Floats, amplitude: Floats, ticks: Ints) -> Floats:
    """The share of the way covered at `phase`, on a profile that peaks at 122 x amplitude^0.56 degrees a second."""
    degrees = np.maximum(np.degrees(amplitude), 0.1)
    peak_over_mean = clamp(122 * np.minimum(degrees, 23.0) ** 0.56 * ticks * TICK / degrees, 1.5, 2.3)
    second = (peak_over_mean - 2 + _EDGE_SPEED) / 2
    first = second + 1 - _EDGE_SPEED
    turn = 2 * np.pi * phase
    return phase - (first * np.sin(turn) - second * np.sin(2 * turn) / 2) / (2 * np.pi)
