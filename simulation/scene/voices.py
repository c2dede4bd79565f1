"""The turns and the stresses of a voice, from how loud it is on each frame."""

from dataclasses import dataclass

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats

# Seconds of silence that end a turn; and how much of what is left of a turn a speaker has in mind.
_TURN_GAP, FORESIGHT = 0.7, 4.0
# A stress is what stands out, over the first of these seconds, from the second; and the head leads it by the third.
_SYLLABLE, _PHRASE, _LEAD = 0.16, 1.0, 0.08
_STANDS_OUT, _FULL_STRESS = 1.0, 1.6
# A sound of even loudness is given this many stresses a second, at random.
_STRESS_RATE = 1.3


@dataclass(frozen=True)
class Voice:
    """For each frame. See `Speech`."""

    since: Floats
    left: Floats
    stress: Floats

    @classmethod
    def of(cls, amplitude: Floats, fps: float) -> "Voice":
        """`amplitude` is 0 in silence."""
        since, left = np.full(len(amplitude), -1.0), np.zeros(len(amplitude))
        sounding = np.flatnonzero(amplitude > 0)
        for turn in (
            np.split(sounding, np.flatnonzero(np.diff(sounding) > _TURN_GAP * fps) + 1) if len(sounding) else ()
        ):
            frames = np.arange(turn[0], turn[-1] + 1)
            since[frames], left[frames] = (frames - turn[0]) / fps, np.minimum((turn[-1] + 1 - frames) / fps, FORESIGHT)
        usual = _smoothed(amplitude, _PHRASE * fps) / np.maximum(_smoothed(amplitude > 0, _PHRASE * fps), 1e-9)
        ratio = _smoothed(amplitude, _SYLLABLE * fps) / np.maximum(usual, 1e-9)
        stress = np.interp(ratio, (_STANDS_OUT, _FULL_STRESS), (0, 1))
        frames = np.arange(len(stress))
        return cls(since, left, np.interp(frames + _LEAD * fps, frames, stress).round(6))


def with_stresses(amplitude: Floats, fps: float, key: int) -> Floats:
    """For a voice of which only the start and the end are known."""
    slots = (np.arange(len(amplitude)) / (_SYLLABLE * fps)).astype(int)
    stressed = noise.uniform(np.full(len(slots), key, np.uint64), "stress", slots)[:, 0] < _STRESS_RATE * _SYLLABLE
    return amplitude * (1 + 1.5 * stressed)


def _smoothed(values: Floats, frames: float) -> Floats:
    reach = int(np.ceil(frames / 2))
    window = np.hanning(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(values.astype(float), reach), window / window.sum(), "valid")
