"""The sounds of a ball, made from decaying tones and noise."""

import numpy as np

from ...basics.arrays import Floats
from ..replay.knocks import Knock

RATE = 32_000
# For each: its tones as (hertz, seconds of decay, level); and its noise as (seconds of smoothing, of decay, level).
_RECIPES = {
    Knock.KICK: (((95, 0.05, 1.0), (210, 0.025, 0.6), (620, 0.03, 0.12)), (0.0006, 0.012, 0.9)),
    Knock.GLOVES: (((160, 0.025, 0.6), (620, 0.02, 0.1)), (0.0002, 0.02, 1.0)),
    Knock.BODY: (((80, 0.05, 1.0), (150, 0.03, 0.4)), (0.002, 0.025, 0.5)),
    Knock.GROUND: (((110, 0.035, 1.0), (620, 0.03, 0.06)), (0.0015, 0.015, 0.3)),
    Knock.POST: (((120, 0.03, 0.6), (410, 0.22, 0.6), (1130, 0.15, 0.4), (2215, 0.08, 0.25)), (0.0002, 0.006, 0.8)),
    Knock.NET: (((70, 0.06, 0.2),), (0.0001, 0.13, 0.5)),
}
_DECAYS_HEARD = 6
_ATTACK_SECONDS = 0.001
_WHISTLE_HERTZ = 2900.0
_WARBLE_HERTZ = 38.0
_WARBLE_DEPTH_RADIANS = 5.0
_WHISTLE_SECONDS = 0.3
_LOUDEST_KNOCK_SPEED = 22.0
_KNOCK_PEAK = 0.8
_WHISTLE_PEAK = 0.2


def sound_of(knock: Knock) -> Floats:
    """Samples from -1 to 1, which start at the very moment of the knock."""
    if knock == Knock.WHISTLE:
        time = np.arange(round(_WHISTLE_SECONDS * RATE)) / RATE
        tone = np.sin(
            2 * np.pi * _WHISTLE_HERTZ * time + _WARBLE_DEPTH_RADIANS * np.sin(2 * np.pi * _WARBLE_HERTZ * time)
        )
        return _WHISTLE_PEAK * tone * np.sin(np.pi * time / _WHISTLE_SECONDS) ** 0.3
    tones, (smoothing, noise_decay, noise_level) = _RECIPES[knock]
    time = np.arange(round(_DECAYS_HEARD * max(noise_decay, *(decay for _, decay, _ in tones)) * RATE)) / RATE
    noise = np.random.default_rng(knock).standard_normal(len(time))
    noise = np.convolve(noise, np.hanning(round(smoothing * RATE) + 2), "same")
    samples = noise_level * noise / noise.std() / 2 * np.exp(-time / noise_decay)
    for hertz, decay, level in tones:
        samples += level * np.sin(2 * np.pi * hertz * time) * np.exp(-time / decay)
    samples *= np.minimum(time / _ATTACK_SECONDS, 1)
    return _KNOCK_PEAK * samples / np.abs(samples).max()


def volume_at(speed: float) -> float:
    return min(speed / _LOUDEST_KNOCK_SPEED, 1.0) ** 0.7
