"""Generated sounds: voices that babble in syllables and phrases, and a crash."""

import numpy as np

from ...basics.arrays import Floats

RATE = 16_000
_VOWEL_FORMANTS_HERTZ = np.array([(730, 1090), (530, 1840), (390, 1990), (570, 840), (440, 1020)])
_FORMANT_WIDTH_HERTZ = 130.0
_SYLLABLE_RANGE_SECONDS = (0.13, 0.22)
_PAUSE_RANGE_SECONDS = (0.38, 0.55)
_SYLLABLES_PER_PHRASE = (7, 13)
_STRESS_CHANCE = 0.28
_STRESS_GAIN = 1.9
_HARMONICS = np.arange(1, 26)
_AMPLITUDE = 0.06


def babble(seconds: float, pitch: float, seed: int) -> Floats:
    """Samples of a line at about `pitch` hertz."""
    random, samples, at = np.random.default_rng(seed), np.zeros(round(seconds * RATE)), 0
    left = int(random.integers(*_SYLLABLES_PER_PHRASE))
    while at + _SYLLABLE_RANGE_SECONDS[1] * RATE < len(samples):
        is_stressed = random.random() < _STRESS_CHANCE
        tone = pitch * (1 + 0.2 * is_stressed + 0.012 * left)
        sound = _syllable(
            random.uniform(*_SYLLABLE_RANGE_SECONDS),
            tone,
            _VOWEL_FORMANTS_HERTZ[random.integers(len(_VOWEL_FORMANTS_HERTZ))],
        )
        samples[at : at + len(sound)] = sound * (_STRESS_GAIN if is_stressed else 1.0)
        at, left = at + len(sound), left - 1
        if left <= 0 and len(samples) - at > 1.2 * RATE:
            at, left = (
                at + round(random.uniform(*_PAUSE_RANGE_SECONDS) * RATE),
                int(random.integers(*_SYLLABLES_PER_PHRASE)),
            )
        left = max(left, 0)
    return samples


def crash() -> Floats:
    time = np.arange(RATE // 2) / RATE
    rattle = np.convolve(np.random.default_rng(0).standard_normal(len(time)), np.hanning(24) / 6, "same")
    return np.tanh(3 * (np.sin(2 * np.pi * 70 * time) + rattle) * np.exp(-time / 0.06))


def _syllable(seconds: float, pitch: float, formants: Floats) -> Floats:
    time = np.arange(round(seconds * RATE)) / RATE
    gains = (
        np.exp(-(((_HARMONICS[:, None] * pitch - formants) / _FORMANT_WIDTH_HERTZ) ** 2) / 2).sum(axis=1)
        + 0.3 / _HARMONICS
    )
    voiced = np.sin(2 * np.pi * pitch * time[:, None] * _HARMONICS) @ gains
    return _AMPLITUDE * voiced / voiced.std() * np.sin(np.pi * time / seconds) ** 0.7
