"""How loud a sound is over time."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Floats

WINDOWS_PER_SECOND = 200
# In a recording of a voice, what is under this share of its loud parts is the noise of the room.
_ROOM_NOISE = 0.06
_LOUD_PERCENTILE = 98
# What is under this share of full scale is rounding.
_SILENCE = 1e-5


@dataclass(frozen=True)
class Envelope:
    start: float  # In seconds of the timeline.
    windows: Floats  # The root mean square of each, where 1 is full scale.

    def peaks(self, starts: Floats, seconds: float) -> Floats:
        """The greatest of the windows within so many seconds from each of `starts`."""
        edges = np.rint((starts[:, None] + [0, seconds] - self.start) * WINDOWS_PER_SECOND)
        # A frame that is shorter than a window still has the one that it falls in.
        edges[:, 1] = np.maximum(edges[:, 1], edges[:, 0] + 1)
        first, last = np.clip(edges, 0, len(self.windows)).astype(int).T
        peaks = np.zeros(len(starts))
        for row in np.flatnonzero(first < last).tolist():
            peaks[row] = self.windows[first[row] : last[row]].max()
        return peaks

    def without_room_noise(self) -> "Envelope":
        sounding = self.windows[self.windows > 0]
        floor = _ROOM_NOISE * np.percentile(sounding, _LOUD_PERCENTILE) if len(sounding) else 0.0
        return replace(self, windows=self.windows * (self.windows > floor))


def windows_of(samples: Floats, rate: float) -> Floats:
    """`samples` are (n, channels)."""
    starts = np.arange(0, len(samples), rate / WINDOWS_PER_SECOND).astype(int)
    power = np.square(np.nan_to_num(samples)).mean(axis=1)
    windows = np.sqrt(np.add.reduceat(power, starts) * WINDOWS_PER_SECOND / rate).astype(float)
    return windows * (windows > _SILENCE)
