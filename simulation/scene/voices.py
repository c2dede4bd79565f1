"""The turns, stresses and syllables of a voice, from how loud it is on each frame."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...basics import noise
from ...basics.arrays import Floats, Ints
from ...motion.requests.speech import NOTICE_SECONDS_RANGE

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

# An accent is the loudest syllable within this, and stands out from the usual one by a ratio.
_ACCENT_GAP_SECONDS = 0.45
_LEAST_ACCENT_RATIO = 1.2
_FULL_ACCENT_RATIO = 2.0
_LEAST_ACCENT_SHARE = 0.4  # Of the way from the usual syllable to the loudest.
# So is a word with silence on both sides, unless it is a murmur.
_LONGEST_WORD_SECONDS = 0.7
_WORD_GAP_SECONDS = 0.3
_LEAST_WORD_SHARE = 0.6  # Of the loudest syllable.
_CREST_SHARE = 0.85  # Of its peak. An accent falls in the middle of what is louder, or soon after that begins.
_LATEST_IN_CREST_SECONDS = 0.1
_DECIMALS = 6

_MOUTH_SECONDS = 0.06  # The jaw is too heavy for anything shorter.
_MOUTH_LEVEL_SECONDS = 2.0  # The loudest syllable within this opens it fully.
_MOUTH_EXPONENT = 0.6
_ARTICULATION_SECONDS = 0.12  # It all but shuts at the quietest sound within this, and opens at the loudest.
_LEAST_SWING_SHARE = 0.12  # Of the loudness. It does not shut for a smaller dip.
_STEADY_OPENING = 0.65

# For a line of which only the start and the end are known.
_MADE_UP_SYLLABLE_SECONDS_RANGE = (0.16, 0.28)
_MADE_UP_LOUDNESS_RANGE = (0.75, 1.0)
_MADE_UP_STRESS_CHANCE = 0.27
_MADE_UP_STRESS_GAIN = 2.4
_MADE_UP_TROUGH_SHARE = 0.15


@dataclass(frozen=True)
class Voice:
    """For each frame. See `Speech`."""

    since: Floats
    left: Floats
    stress: Floats
    mouth: Floats
    accent_at: Floats
    accent: Floats

    @classmethod
    def of(cls, amplitude: Floats, fps: float) -> "Voice":
        """`amplitude` is 0 in silence. A frame depends on no sound that is over twice the foresight ahead."""
        since, left = np.full(len(amplitude), -1.0), np.zeros(len(amplitude))
        for turn in _runs(amplitude, _TURN_GAP_SECONDS * fps):
            frames = np.arange(turn[0], turn[-1] + 1)
            since[frames], left[frames] = (
                (frames - turn[0]) / fps,
                np.minimum((turn[-1] + 1 - frames) / fps, FORESIGHT_SECONDS),
            )
        return cls(since, left, _stress(amplitude, fps), _mouth(amplitude, fps), *_coming_accents(amplitude, fps))


def made_up_line(times: Floats, seconds: float, key: int, is_stressed: bool) -> Floats:
    """The amplitude at `times` into a line that lasts so long: a single word, or else syllables at random."""
    edges, gains = np.array([0.0, seconds]), np.ones(1)
    if seconds > _LONGEST_WORD_SECONDS:
        places = np.arange(int(max(times.max(), 0.0) / _MADE_UP_SYLLABLE_SECONDS_RANGE[0]) + 1)
        lasts, loudness, chance = noise.uniform(np.full(len(places), key, np.uint64), "syllable", places, 3).T
        edges = np.cumsum([0.0, *np.interp(lasts, (0, 1), _MADE_UP_SYLLABLE_SECONDS_RANGE)])
        stressed = is_stressed & (chance < _MADE_UP_STRESS_CHANCE)
        gains = np.where(stressed, _MADE_UP_STRESS_GAIN, 1.0) * np.interp(loudness, (0, 1), _MADE_UP_LOUDNESS_RANGE)
    syllable = np.interp(times, edges, np.arange(len(edges)))
    swell = np.abs(np.sin(np.pi * syllable)) * gains[np.minimum(syllable.astype(int), len(gains) - 1)]
    return np.maximum(swell, _MADE_UP_TROUGH_SHARE)


def _stress(amplitude: Floats, fps: float) -> Floats:
    phrase = _PHRASE_SECONDS * fps
    usual = _smoothed(amplitude, phrase) / np.maximum(_smoothed(amplitude > 0, phrase), 1e-9)
    ratio = _smoothed(amplitude, _SYLLABLE_SECONDS * fps) / np.maximum(usual, 1e-9)
    stress = np.interp(ratio, (_LEAST_STRESS_RATIO, _FULL_STRESS_RATIO), (0, 1))
    frames = np.arange(len(stress))
    return np.interp(frames + _HEAD_LEAD_SECONDS * fps, frames, stress).round(_DECIMALS)


def _mouth(amplitude: Floats, fps: float) -> Floats:
    level = _smoothed(amplitude, _MOUTH_SECONDS * fps - 2)
    near = _around(level, max(_ARTICULATION_SECONDS * fps, 1))
    trough, crest = near.min(axis=1), near.max(axis=1)
    slack = _LEAST_SWING_SHARE * crest + 1e-12
    swing = (level - trough + _STEADY_OPENING * slack) / (crest - trough + slack)
    loudest = _around(level, _MOUTH_LEVEL_SECONDS * fps).max(axis=1)
    return (swing * (level / np.maximum(loudest, 1e-9)) ** _MOUTH_EXPONENT).round(_DECIMALS)


def _coming_accents(amplitude: Floats, fps: float) -> tuple[Floats, Floats]:
    """For each frame, the time and the strength of the next accent that there is still time to prepare for."""
    times, strengths = np.array([*_accents(amplitude, fps), (np.inf, 0.0)]).round(_DECIMALS).T
    now, (least, most) = np.arange(len(amplitude)) / fps, NOTICE_SECONDS_RANGE
    coming = np.searchsorted(times, now + least)
    is_near = times[coming] <= now + most
    return np.where(is_near, times[coming], np.inf), strengths[coming] * is_near


def _accents(amplitude: Floats, fps: float) -> list[tuple[float, float]]:
    """The time and the strength of each, in order."""
    level, gap = _smoothed(amplitude, _SYLLABLE_SECONDS * fps - 2), max(round(_ACCENT_GAP_SECONDS * fps), 1)
    near, syllables = _around(level, gap), _around(level, _SYLLABLE_SECONDS * fps / 2).max(axis=1)
    is_word = np.zeros(len(level), bool)
    for run in _runs(amplitude, _WORD_GAP_SECONDS * fps + 1):
        is_word[run] = run[-1] - run[0] < _LONGEST_WORD_SECONDS * fps
    found, reach = [], round(FORESIGHT_SECONDS * fps)
    for frame in np.flatnonzero((near.argmax(axis=1) == gap) & (amplitude > 0)).tolist():
        span, peak = slice(max(frame - reach, 0), frame + reach), level[frame]
        usual, loudest = np.median(syllables[span][amplitude[span] > 0]), level[span].max()
        stands_out = peak >= max(_LEAST_ACCENT_RATIO * usual, usual + _LEAST_ACCENT_SHARE * (loudest - usual))
        # In a level delivery the loudest syllables must serve.
        is_level = loudest < _LEAST_ACCENT_RATIO * usual
        if stands_out or is_level or (is_word[frame] and peak >= _LEAST_WORD_SHARE * loudest):
            is_under = near[frame] < _CREST_SHARE * peak
            before, after = (np.append(side, True).argmax() for side in (is_under[gap::-1], is_under[gap:]))
            time = (frame + 1 - before + min((before + after - 1) / 2, _LATEST_IN_CREST_SECONDS * fps)) / fps
            found.append((float(time), float(np.interp(peak / usual, (1, _FULL_ACCENT_RATIO), (0, 1)))))
    return sorted(found)


def _runs(amplitude: Floats, gap: float) -> list[Ints]:
    """The frames that sound, split where they are over `gap` frames apart."""
    sounding = np.flatnonzero(amplitude > 0)
    return np.split(sounding, np.flatnonzero(np.diff(sounding) > gap) + 1) if len(sounding) else []


def _around(values: Floats, frames: float) -> Floats:
    """(F, n) For each frame, the values from so many before it to so many after."""
    reach = round(frames)
    return sliding_window_view(np.pad(values, reach), 2 * reach + 1)


def _smoothed(values: Floats, frames: float) -> Floats:
    reach = max(int(np.ceil(frames / 2)), 0)
    window = np.hanning(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(values.astype(float), reach), window / window.sum(), "valid")
