"""Generated sounds: voices that babble in syllables and phrases, and the slam of a door."""

import numpy as np

from ...basics.arrays import Floats

RATE = 16_000
# The first two formants of five vowels, in hertz, and their width.
_VOWELS, _FORMANT_WIDTH = np.array([(730, 1090), (530, 1840), (390, 1990), (570, 840), (440, 1020)]), 130.0
# Seconds: a syllable, and the pause after a phrase of so many of them.
_SYLLABLES, _PAUSES, _PHRASES = (0.13, 0.22), (0.38, 0.55), (7, 13)
_STRESS_CHANCE, _STRESS = 0.28, 1.9
_HARMONICS, _LEVEL = np.arange(1, 26), 0.06


def babble(seconds: float, pitch: float, seed: int) -> Floats:
    """Samples of a line at about `pitch` hertz."""
    random, samples, at = np.random.default_rng(seed), np.zeros(round(seconds * RATE)), 0
    left = int(random.integers(*_PHRASES))
    while at + _SYLLABLES[1] * RATE < len(samples):
        is_stressed = random.random() < _STRESS_CHANCE
        tone = pitch * (1 + 0.2 * is_stressed + 0.012 * left)
        sound = _syllable(random.uniform(*_SYLLABLES), tone, _VOWELS[random.integers(len(_VOWELS))])
        samples[at : at + len(sound)] = sound * (_STRESS if is_stressed else 1.0)
        at, left = at + len(sound), left - 1
        if left <= 0 and len(samples) - at > 1.2 * RATE:
            at, left = at + round(random.uniform(*_PAUSES) * RATE), int(random.integers(*_PHRASES))
        left = max(left, 0)
    return samples


def slam() -> Floats:
    time = np.arange(RATE // 2) / RATE
    rattle = np.convolve(np.random.default_rng(0).standard_normal(len(time)), np.hanning(24) / 6, "same")
    return np.tanh(3 * (np.sin(2 * np.pi * 70 * time) + rattle) * np.exp(-time / 0.06))


def _syllable(seconds: float, pitch: float, formants: Floats) -> Floats:
    time = np.arange(round(seconds * RATE)) / RATE
    gains = (
        np.exp(-(((_HARMONICS[:, None] * pitch - formants) / _FORMANT_WIDTH) ** 2) / 2).sum(axis=1) + 0.3 / _HARMONICS
    )
    voiced = np.sin(2 * np.pi * pitch * time[:, None] * _HARMONICS) @ gains
    return _LEVEL * voiced / voiced.std() * np.sin(np.pi * time / seconds) ** 0.7
