"""The main sequence: a saccade's duration and peak speed follow from its amplitude.

Both are fits, from 1 to 23 degrees, to the recorded saccades of Andersson et al. (2017).
"""

from math import degrees, sin, tau

from ...basics.clock import TICK

# Speed at each end as a share of the mean. Real saccades start and stop abruptly.
_EDGE_SPEED = 0.15


def saccade_ticks(amplitude: float) -> int:
    """17.7 ms + 2.64 ms per degree, in whole ticks."""
    return round((0.0177 + 0.00264 * degrees(amplitude)) / TICK + 0.25)


def saccade_progress(phase: float, amplitude: float, ticks: int) -> float:
    """The share of the way covered at `phase`, on a profile that peaks at 122 x amplitude^0.56 degrees a second."""
    size = max(degrees(amplitude), 0.1)
    peak_over_mean = min(max(122 * min(size, 23.0) ** 0.56 * ticks * TICK / size, 1.5), 2.3)
    second = (peak_over_mean - 2 + _EDGE_SPEED) / 2
    first = second + 1 - _EDGE_SPEED
    return phase - (first * sin(tau * phase) - second * sin(2 * tau * phase) / 2) / tau
