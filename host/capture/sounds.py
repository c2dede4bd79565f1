"""How loud each stimulus is on a frame: its marked sounds and its speakers."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Scene

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ...perception.senses.fall_off import DistanceModel, FallOff
from ..data.members import is_stimulus
from .sound_files import WINDOWS_PER_SECOND, envelope

# Decibels of a sound at full scale and volume 1, at the speaker's reference distance.
FULL_SCALE = 100.0
_SILENCE = 1e-5
# Of a speaker's settings, those that are read on every frame, and those that are read once.
_KEYABLE = ("muted", "volume", "pitch")
_FIXED = ("attenuation", "distance_reference", "distance_max", "volume_min", "volume_max")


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

    def fall_off(self, distance_model: str, unit: float) -> FallOff:
        speaker = self.obj.data
        return FallOff(
            reference=speaker.distance_reference * unit,
            attenuation=speaker.attenuation,
            farthest=speaker.distance_max * unit,
            model=DistanceModel[distance_model.removesuffix("_CLAMPED")],
            clamped=distance_model.endswith("_CLAMPED"),
            least_gain=speaker.volume_min,
            most_gain=speaker.volume_max,
        )


class SoundReader:
    def __init__(self, stimuli: Sequence[Any], fps: float, unit: float) -> None:
        self.problems: list[str] = []
        self._count, self._unit = len(stimuli), unit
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

    @property
    def speakers(self) -> list[Any]:
        return [speaker.obj for _, speaker in self._speakers]

    def fall_off(self, scene: Scene) -> FallOff:
        """All of a stimulus's sounds fade as its last speaker does, or with none, as in the open air."""
        fall_offs = [FallOff()] * self._count
        for row, speaker in self._speakers:
            if speaker.obj.data.animation_data or not speaker.obj.data.muted:
                fall_offs[row] = speaker.fall_off(scene.audio_distance_model, self._unit)
        return FallOff(*map(np.array, zip(*map(astuple, fall_offs), strict=True)))

    def read(self, frame: int, depsgraph: Depsgraph) -> Floats:
        """(S,) Decibels during the frame, or -inf."""
        loudness = np.full(self._count, -np.inf)
        for row, start, end, level in self._marks:
            if start <= frame < end:
                loudness[row] = max(loudness[row], level)
        for row, speaker in self._speakers:
            loudness[row] = max(loudness[row], speaker.loudness(frame, depsgraph))
        return loudness


def speaker_settings() -> tuple[object, ...]:
    """Blender announces no change to a speaker, so a session compares these."""
    settings: list[object] = [scene.audio_distance_model for scene in bpy.data.scenes if bpy.data.speakers]
    for speaker in bpy.data.speakers:
        names = _FIXED if speaker.animation_data else _FIXED + _KEYABLE
        settings += [speaker.sound and speaker.sound.filepath, *(getattr(speaker, name) for name in names)]
    return tuple(settings)


def speakers_of(stimulus: Any) -> list[Any]:
    """The stimulus itself if it is a speaker, and the speakers that it carries."""
    carried = [child for child in stimulus.children_recursive if not is_stimulus(child)]
    return [obj for obj in (stimulus, *carried) if obj.type == "SPEAKER" and obj.data.sound]
