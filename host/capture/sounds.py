"""How loud each stimulus is on a frame: its marked sounds and its speakers."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ..data.members import is_stimulus
from .sound_files import WINDOWS_PER_SECOND, envelope

# Decibels of a sound at full scale and volume 1, at the speaker's reference distance.
FULL_SCALE = 100.0
_SILENCE = 1e-5


class _Speaker:
    def __init__(self, obj: Any, fps: float) -> None:
        self.obj, self._fps = obj, fps
        self._envelope = envelope(obj.data.sound)
        tracks = obj.animation_data.nla_tracks if obj.animation_data else ()
        strips = [strip for track in tracks if not track.mute for strip in track.strips]
        # A sound plays to its own end, whatever the length of its strip.
        self._starts = [strip.frame_start for strip in strips if strip.type == "SOUND" and not strip.mute]

    def loudness(self, frame: int, depsgraph: Depsgraph) -> float:
        speaker = self.obj.evaluated_get(depsgraph).data if self.obj.data.animation_data else self.obj.data
        windows = WINDOWS_PER_SECOND * speaker.pitch / self._fps
        level = 0.0
        for start in self._starts:
            first, last = (max(0, round((edge - start) * windows)) for edge in (frame, frame + 1))
            level += float(self._envelope[first:last].max(initial=0.0))
        level *= 0.0 if speaker.muted else speaker.volume
        return FULL_SCALE + 20 * float(np.log10(level)) if level > _SILENCE else -np.inf


class SoundReader:
    def __init__(self, stimuli: Sequence[Any], fps: float, unit: float) -> None:
        self.problems: list[str] = []
        self.reference, self.attenuation = np.ones((2, len(stimuli)))
        self._marks = [
            (row, sound.frame, sound.frame + max(sound.duration * fps, 1), sound.loudness)
            for row, stimulus in enumerate(stimuli)
            for sound in stimulus.ava_stimulus.sounds
        ]
        self._speakers: list[tuple[int, _Speaker]] = []
        for row, stimulus in enumerate(stimuli):
            for obj in speakers_of(stimulus):
                try:
                    self._speakers.append((row, _Speaker(obj, fps)))
                except AvaError as error:
                    if not obj.data.muted:
                        self.problems.append(f"'{obj.name}' is silent. {error}")
                    continue
                self.reference[row] = max(obj.data.distance_reference * unit, 1e-3)
                self.attenuation[row] = obj.data.attenuation

    def read(self, frame: int, depsgraph: Depsgraph) -> Floats:
        """(S,) Decibels during the frame, or -inf."""
        loudness = np.full(len(self.reference), -np.inf)
        for row, start, end, level in self._marks:
            if start <= frame < end:
                loudness[row] = max(loudness[row], level)
        for row, speaker in self._speakers:
            loudness[row] = max(loudness[row], speaker.loudness(frame, depsgraph))
        return loudness


def speaker_settings() -> tuple[object, ...]:
    """Blender announces no change to a speaker, so a session compares these."""
    names = ("muted", "volume", "pitch", "attenuation", "distance_reference")
    return tuple(
        (one.sound and one.sound.filepath, *(() if one.animation_data else (getattr(one, name) for name in names)))
        for one in bpy.data.speakers
    )


def speakers_of(stimulus: Any) -> list[Any]:
    """The stimulus itself if it is a speaker, and the speakers that it carries."""
    carried = [child for child in stimulus.children_recursive if not is_stimulus(child)]
    return [obj for obj in (stimulus, *carried) if obj.type == "SPEAKER" and obj.data.sound]
