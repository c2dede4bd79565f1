"""Animation curves that are keyed as they play: one piecewise cubic for each agent and channel."""

from collections.abc import Sequence
from typing import TypeAlias

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import clamp

if not cython.compiled:
    from ...basics.vectors import TINY, Index, float_at, int_at, put, vec_at

Amount: TypeAlias = Floats | float | Sequence[float]
# A delay from now, a value, and optionally a rate.
Key: TypeAlias = tuple[Floats | float, Amount] | tuple[Floats | float, Amount, Amount]

# A segment is its times, and the coefficients of a cubic in the time since its start.
_START, _END, _CONSTANT, _LINEAR, _SQUARE, _CUBE = range(6)
_MOST_KEYS = 8
SHORTEST_SEGMENT = 1e-3


class Curves:
    """`value` and `rate` (A, D) at each agent's time `now` (A,). Rekeying keeps both continuous."""

    def __init__(self, value: Floats) -> None:
        self.value = value
        self.rate = np.zeros_like(value)
        self.now: Floats = np.zeros(len(value))
        # Channels that were keyed together play the same segment, and so are read from one stretch of memory.
        self._segments = np.zeros((len(value), _MOST_KEYS + 1, value.shape[1], _CUBE + 1))
        self._segments[:, 0, :, _END], self._segments[:, 0, :, _CONSTANT] = np.inf, value
        self._playing = np.zeros(value.shape, int)
        # Most channels are still at any time. Each of those keeps the value that it holds until a time.
        self._held, self._still_until = value.copy(), np.full(value.shape, np.inf)

    def advance(self, now: Floats) -> None:
        self.now, self.value, self.rate = now, self._held.copy(), np.zeros(self.rate.shape)
        playing, values, rates, still_until = self._playing, self.value, self.rate, self._still_until
        # Read as vectors, which cost no more than a number: the start, end and constant, then the other coefficients.
        spans, powers = self._segments[..., :_LINEAR], self._segments[..., _LINEAR:]
        channels: Index = values.shape[1]
        for row in range(len(now)):
            time = float_at(now, row)
            for channel in range(channels):
                if time < float_at(still_until, row, channel):
                    continue
                index = int_at(playing, row, channel)
                span = vec_at(spans, row, index, channel)
                while span.y <= time:
                    index += 1
                    put(index, playing, row, channel)
                    span = vec_at(spans, row, index, channel)
                age, end, constant, power = time - span.x, span.y, span.z, vec_at(powers, row, index, channel)
                linear, square, cube = power.x, power.y, power.z
                put(constant + age * (linear + age * (square + age * cube)), values, row, channel)
                put(linear + age * (2 * square + 3 * age * cube), rates, row, channel)
                if not (linear or square or cube):
                    put(constant, self._held, row, channel)
                    put(end, still_until, row, channel)

    def restart(self, rows: Ints, columns: Ints, value: Floats, rate: Floats, stop: Floats | float) -> None:
        """Give the channels `columns` (k,) of `rows` (n,) a `value` and `rate` (n, k), and coast to a `stop`."""
        rows, columns = rows[:, None], np.broadcast_to(columns, value.shape)
        self.value[rows, columns], self.rate[rows, columns] = value, rate
        self.key(rows, columns, np.ones(value.shape), [(stop, value + rate * stop / 2)], 1.0)

    def key(self, rows: Ints, columns: Ints, sign: Floats, keys: Sequence[Key], pace: Floats | float) -> None:
        """Replace the future of the channels `columns` (n, k) of `rows` (n, 1) by `keys`, multiplied by `sign` (n, k).

        A key without a rate gets the harmonic mean of the slopes on either side, or zero at a turning point, so the
        curve never overshoots and is still between equal keys (Fritsch & Butland 1984). It keeps its last rate.
        """
        count = len(keys) + 1
        time, value, rate = np.zeros((3, count, *columns.shape))
        value[0], rate[0] = self.value[rows, columns] * sign, self.rate[rows, columns] * sign
        for index, key in enumerate(keys, 1):
            time[index] = np.maximum(np.reshape(key[0] * pace, (-1, 1)), time[index - 1] + SHORTEST_SEGMENT)
            value[index] = key[1]
        span = time[1:] - time[:-1]
        slope = (value[1:] - value[:-1]) / span
        agreement = slope[1:] * slope[:-1]
        rate[1:-1] = 2 * np.maximum(agreement, 0.0) / np.where(agreement > TINY, slope[1:] + slope[:-1], 1.0)
        for index, key in enumerate(keys, 1):
            if len(key) == 3:
                rate[index] = key[2]

        segments = np.zeros((6, *time.shape))
        segments[0] = time + self.now[rows]
        segments[1, :-1], segments[1, -1] = segments[0, 1:], np.inf
        segments[2], segments[3] = value, rate
        segments[4, :-1] = (3 * slope - 2 * rate[:-1] - rate[1:]) / span
        segments[5, :-1] = (rate[:-1] + rate[1:] - 2 * slope) / span**2
        segments[2:] *= sign
        self._segments[rows, :count, columns] = segments.transpose(2, 3, 1, 0)
        self._playing[rows, columns], self._still_until[rows, columns] = 0, -np.inf


def within_strength(
    start: Floats, speed: Floats, end: Floats, end_speed: Floats, duration: Floats, least: float, most: float
) -> tuple[Floats, Floats]:
    """The nearest end and end speed that a cubic can have with its acceleration between `least` and `most`."""
    slope = (end - start) / duration
    first = clamp((6 * slope - 4 * speed - 2 * end_speed) / duration, least, most)
    last = clamp((2 * speed + 4 * end_speed - 6 * slope) / duration, least, most)
    return start + duration * (speed + duration * (2 * first + last) / 6), speed + duration * (first + last) / 2
