"""The turns and the stresses of a voice, from how loud it is on each frame."""

from dataclasses import dataclass

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats

# A longer silence ends a turn.
_TURN_GAP_SECONDS = 0.7
# How much of what is left of a turn a speaker has in mind.
FORESIGHT_SECONDS = 4.0
# A stress is a syllable that is louder than its phrase.
_SYLLABLE_SECONDS = 0.16
_PHRASE_SECONDS = 1.0
_HEAD_LEAD_SECONDS = 0.08
_LEAST_STRESS_RATIO = 1.0
_FULL_STRESS_RATIO = 1.6
# For a sound of even loudness, which is stressed at random.
_STRESSES_PER_SECOND = 1.3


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
            np.split(sounding, np.flatnonzero(np.diff(sounding) > _TURN_GAP_SECONDS * fps) + 1) if len(sounding) else ()
        ):
            frames = np.arange(turn[0], turn[-1] + 1)
            since[frames], left[frames] = (
                (frames - turn[0]) / fps,
                np.minimum((turn[-1] + 1 - frames) / fps, FORESIGHT_SECONDS),
            )
        usual = _smoothed(amplitude, _PHRASE_SECONDS * fps) / np.maximum(
            _smoothed(amplitude > 0, _PHRASE_SECONDS * fps), 1e-9
        )
        ratio = _smoothed(amplitude, _SYLLABLE_SECONDS * fps) / np.maximum(usual, 1e-9)
        stress = np.interp(ratio, (_LEAST_STRESS_RATIO, _FULL_STRESS_RATIO), (0, 1))
        frames = np.arange(len(stress))
        return cls(since, left, np.interp(frames + _HEAD_LEAD_SECONDS * fps, frames, stress).round(6))


def with_stresses(amplitude: Floats, fps: float, key: int) -> Floats:
    """For a voice of which only the start and the end are known."""
    slots = (np.arange(len(amplitude)) / (_SYLLABLE_SECONDS * fps)).astype(int)
    stressed = (
        noise.uniform(np.full(len(slots), key, np.uint64), "stress", slots)[:, 0]
        < _STRESSES_PER_SECOND * _SYLLABLE_SECONDS
    )
    return amplitude * (1 + 1.5 * stressed)


def _smoothed(values: Floats, frames: float) -> Floats:
    reach = int(np.ceil(frames / 2))
    window = np.hanning(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(values.astype(float), reach), window / window.sum(), "valid")
