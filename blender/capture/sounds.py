"""How loud each stimulus is on a frame: its Sounds list, its speakers and its strips."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any, Protocol

import bpy
import numpy as np
from bpy.types import Depsgraph, Scene

from ...basics.arrays import Bools, Floats, Ints
from ...basics.errors import AvaError
from ...perception.senses.fall_off import DistanceModel, FallOff
from ...simulation.voices import with_stresses
from ..data.clock import SceneClock
from ..data.members import is_stimulus
from .sound_files import WINDOWS_PER_SECOND, envelope
from .voice_strips import VOICE_OF, placing_of, playing_strips

# Decibels of a sound at full scale and volume 1, at the speaker's reference distance.
FULL_SCALE = 100.0
_SILENCE = 1e-5
# In a recording of a voice, what is under this share of its loud parts is the noise of the room.
_ROOM_NOISE, _LOUD_PERCENTILE = 0.06, 98
# Of a speaker's settings, those that are read on every frame, and those that are read once.
_KEYABLE = ("muted", "volume", "pitch")
_FIXED = ("attenuation", "distance_reference", "distance_max", "volume_min", "volume_max")


class Source(Protocol):
    def loudness(self, frame: int, depsgraph: Depsgraph) -> float:
        """Decibels at 1 m during that key frame, or -inf."""

    def amplitudes(self, frames: Ints) -> Floats:
        """On those key frames, whatever its volume; 0 in silence."""

    def is_on(self, depsgraph: Depsgraph) -> bool: ...


class _Marks:
    """A Sounds list."""

    def __init__(self, settings: Any, fps: float) -> None:
        self._marks = [(one.frame, one.frame + max(one.duration * fps, 1), one.loudness) for one in settings.sounds]
        self._fps, self._identity = fps, settings.identity

    def loudness(self, frame: int, depsgraph: Depsgraph) -> float:
        return float(max((level for start, end, level in self._marks if start <= frame < end), default=-np.inf))

    def amplitudes(self, frames: Ints) -> Floats:
        sounding = np.any([(start <= frames) & (frames < end) for start, end, _ in self._marks], axis=0)
        return with_stresses(sounding, self._fps, self._identity)

    def is_on(self, depsgraph: Depsgraph) -> bool:
        return True


class _Strips:
    def __init__(self, strips: Sequence[Any], clock: SceneClock, is_voice: bool) -> None:
        self._strips = [(_envelope(strip.sound, is_voice), placing_of(strip, clock.fps)) for strip in strips]
        self._clock = clock

    def loudness(self, frame: int, depsgraph: Depsgraph) -> float:
        return _decibels(float(self.amplitudes(np.array([frame]))[0]))

    def amplitudes(self, frames: Ints) -> Floats:
        shown, level = frames / self._clock.stretch, np.zeros(len(frames))
        for windows, placing in self._strips:
            cut = (placing.first <= shown) & (shown < placing.end)
            level[cut] += _peaks(windows, shown[cut] - placing.file_start, WINDOWS_PER_SECOND / self._clock.fps)
        return level

    def is_on(self, depsgraph: Depsgraph) -> bool:
        return True


class _Speaker:
    def __init__(self, obj: Any, fps: float, is_voice: bool) -> None:
        self.obj, self._fps = obj, fps
        self._envelope = _envelope(obj.data.sound, is_voice)
        tracks = obj.animation_data.nla_tracks if obj.animation_data else ()
        strips = [strip for track in tracks if not track.mute for strip in track.strips]
        # A sound plays to its own end, whatever the length of its strip.
        self._starts = [strip.frame_start for strip in strips if strip.type == "SOUND" and not strip.mute]
        self._first_pitch = obj.data.pitch

    def loudness(self, frame: int, depsgraph: Depsgraph) -> float:
        speaker = self._evaluated(depsgraph)
        return _decibels(
            float(self._played(np.array([frame]), speaker.pitch)[0]) * speaker.volume * (not speaker.muted)
        )

    def amplitudes(self, frames: Ints) -> Floats:
        return self._played(frames, self._first_pitch)

    def is_on(self, depsgraph: Depsgraph) -> bool:
        speaker = self._evaluated(depsgraph)
        return bool(speaker.volume and not speaker.muted)

    def _evaluated(self, depsgraph: Depsgraph) -> Any:
        return self.obj.evaluated_get(depsgraph).data if self.obj.data.animation_data else self.obj.data

    def _played(self, frames: Ints, pitch: float) -> Floats:
        rate = WINDOWS_PER_SECOND * pitch / self._fps
        return sum((_peaks(self._envelope, frames - start, rate) for start in self._starts), np.zeros(len(frames)))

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
    def __init__(self, scene: Scene, stimuli: Sequence[Any], is_character: Bools, unit: float) -> None:
        self.problems: list[str] = []
        self._scene, self._clock, self._unit = scene, SceneClock.of(scene), unit
        self._has_strips = bool(playing_strips(scene))
        self.sources = [self.sources_of(*one) for one in zip(stimuli, is_character.tolist(), strict=True)]
        self._sounding = [(row, source) for row, own in enumerate(self.sources) for source in own]
        self._speakers = [(row, source) for row, source in self._sounding if isinstance(source, _Speaker)]
        self._count = len(stimuli)

    @property
    def speakers(self) -> list[Any]:
        return [speaker.obj for _, speaker in self._speakers]

    def sources_of(self, obj: Any, is_voice: bool) -> list[Source]:
        """One that cannot be read is left out, and noted among the `problems`."""
        fps, sources = self._clock.fps, list[Source]()
        if is_stimulus(obj) and obj.ava_stimulus.sounds:
            sources.append(_Marks(obj.ava_stimulus, fps))
        for speaker in speakers_of(obj):
            try:
                sources.append(_Speaker(speaker, fps, is_voice))
            except AvaError as error:
                self.problems += [f"'{speaker.name}' is silent. {error}"] * (not speaker.data.muted)
        if self._has_strips and (strips := playing_strips(self._scene, obj)):
            try:
                sources.append(_Strips(strips, self._clock, is_voice))
            except AvaError as error:
                self.problems.append(f"The strips of '{obj.name}' are silent. {error}")
        return sources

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
        for row, source in self._sounding:
            loudness[row] = max(loudness[row], source.loudness(frame, depsgraph))
        return loudness


def sound_settings(scene: Scene) -> tuple[object, ...]:
    """Blender announces no change to a speaker or a strip, so a session compares these."""
    settings: list[object] = [one.audio_distance_model for one in bpy.data.scenes if bpy.data.speakers]
    settings += [(one[VOICE_OF].session_uid, one.sound.filepath, placing_of(one, 1.0)) for one in playing_strips(scene)]
    for speaker in bpy.data.speakers:
        names = _FIXED if speaker.animation_data else _FIXED + _KEYABLE
        settings += [speaker.sound and speaker.sound.filepath, *(getattr(speaker, name) for name in names)]
    return tuple(settings)


def speakers_of(stimulus: Any) -> list[Any]:
    """The stimulus itself if it is a speaker, and the speakers that it carries."""
    carried = [child for child in stimulus.children_recursive if not is_stimulus(child)]
    return [obj for obj in (stimulus, *carried) if obj.type == "SPEAKER" and obj.data.sound]


def _envelope(sound: Any, is_voice: bool) -> Floats:
    windows = envelope(sound)
    return (
        windows * (windows > _ROOM_NOISE * np.percentile(windows[windows > 0], _LOUD_PERCENTILE))
        if is_voice and windows.any()
        else windows
    )


def _peaks(windows: Floats, frames: Floats, rate: float) -> Floats:
    """The greatest of the windows within each frame, counted from the sound's start. `rate` is windows to a frame."""
    edges = np.clip(np.rint((frames[:, None] + [0, 1]) * rate), 0, len(windows)).astype(int)
    return np.array([windows[first:last].max(initial=0.0) for first, last in edges.tolist()])


def _decibels(amplitude: float) -> float:
    return FULL_SCALE + 20 * float(np.log10(amplitude)) if amplitude > _SILENCE else -np.inf
