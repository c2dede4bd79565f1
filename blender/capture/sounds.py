"""How loud each stimulus is on a frame: its Sounds list, its speakers and its strips."""

import math
from collections.abc import Container, Mapping, Sequence
from dataclasses import astuple
from typing import Any, Protocol

import numpy as np
from bpy.types import Depsgraph, Scene

from ...basics.arrays import Bools, Floats, Ints
from ...basics.errors import AvaError
from ...perception.senses.fall_off import DistanceModel, FallOff
from ...simulation.scene.voices import made_up_line
from ..data.clock import SceneClock
from ..data.members import is_stimulus
from ..data.units import metres_per_unit
from .emitters import Emitter, emitters_of
from .envelopes import Envelope
from .mixdown import envelopes_of

# Decibels of a sound at full scale and volume 1, at the speaker's reference distance.
FULL_SCALE = 100.0


class Source(Protocol):
    def loudness(self, frame: int, depsgraph: Depsgraph) -> float:
        """Decibels at 1 m during that key frame, or -inf."""

    def amplitudes(self, frames: Ints) -> Floats:
        """On those key frames, even while a key mutes it; 0 in silence."""

    def is_on(self, depsgraph: Depsgraph) -> bool: ...


class _Marks:
    """A Sounds list."""

    def __init__(self, settings: Any, fps: float) -> None:
        self._marks = [(one.frame, one.frame + max(one.duration * fps, 1), one.loudness) for one in settings.sounds]
        self._fps, self._identity = fps, settings.identity

    def loudness(self, frame: int, depsgraph: Depsgraph) -> float:
        return float(max((level for start, end, level in self._marks if start <= frame < end), default=-np.inf))

    def amplitudes(self, frames: Ints) -> Floats:
        amplitudes = np.zeros(len(frames))
        for start, end, level in self._marks:
            (rows,) = ((start <= frames) & (frames < end)).nonzero()
            if len(rows):
                # Louder sounds within a line are its stresses, so none is made up.
                is_stressed = not any(start <= other < end and louder > level for other, _, louder in self._marks)
                times, key = (frames[rows] + 0.5 - start) / self._fps, (self._identity << 32) + start % 2**32
                line = made_up_line(times, (end - start) / self._fps, key, is_stressed)
                amplitudes[rows] = np.maximum(amplitudes[rows], line * 10 ** ((level - FULL_SCALE) / 20))
        return amplitudes

    def is_on(self, depsgraph: Depsgraph) -> bool:
        return True


class _Played:
    """A speaker or a strip."""

    def __init__(self, emitter: Emitter, envelope: Envelope, clock: SceneClock) -> None:
        self._emitter, self._envelope, self._clock = emitter, envelope, clock
        self._first_key, self._end_key = clock.key_of(emitter.frames.start) - 1, clock.key_of(emitter.frames.stop)

    def loudness(self, frame: int, depsgraph: Depsgraph) -> float:
        if not self._first_key < frame < self._end_key:
            return -math.inf
        amplitude = float(self.amplitudes(np.array([frame]))[0]) * self._gain(depsgraph)
        return FULL_SCALE + 20 * math.log10(amplitude) if amplitude > 0 else -math.inf

    def amplitudes(self, frames: Ints) -> Floats:
        # Sounds run on the timeline's frames, whatever Time Stretching does to the keys.
        seconds_a_key = self._clock.frame_of_key(1) / self._clock.fps
        return self._envelope.peaks(frames * seconds_a_key, seconds_a_key)

    def is_on(self, depsgraph: Depsgraph) -> bool:
        return self._gain(depsgraph) > 0

    def _gain(self, depsgraph: Depsgraph) -> float:
        def value(path: str) -> Any:
            return self._emitter.owner_of(path, depsgraph).path_resolve(path)

        is_muted = any(map(value, self._emitter.changing_mutes))
        return 0.0 if is_muted else math.prod(map(value, self._emitter.changing_volumes))


class SoundReader:
    def __init__(self, scene: Scene, stimuli: Sequence[Any], is_character: Bools, agents: Sequence[Any]) -> None:
        """An agent that is no stimulus still knows its own voice."""
        self.problems: list[str] = []
        self._clock, self._count = SceneClock.of(scene), len(stimuli)
        unperceived = [agent for agent in agents if agent.pose and not is_stimulus(agent)]
        owners = dict(zip(stimuli, is_character.tolist(), strict=True)) | dict.fromkeys(unperceived, True)
        self._sources: dict[Any, list[Source]] = {obj: [] for obj in (*stimuli, *agents)}
        for obj in stimuli:
            if obj.ava_stimulus.sounds:
                self._sources[obj].append(_Marks(obj.ava_stimulus, self._clock.fps))
        self._speakers: dict[Any, list[Any]] = {obj: [] for obj in owners}
        self._add_emitters(scene, owners)
        self._stimuli = stimuli
        self._sounding = [(row, source) for row, obj in enumerate(stimuli) for source in self._sources[obj]]

    @property
    def speakers(self) -> list[Any]:
        return [speaker for own in self._speakers.values() for speaker in own]

    def sources_of(self, obj: Any) -> list[Source]:
        """Of a stimulus or an agent. One that cannot be read is left out, and noted among the `problems`."""
        return self._sources[obj]

    def fall_off(self, scene: Scene) -> FallOff:
        """All of a stimulus's sounds fade as its last speaker does, or with none, as in the open air."""
        speakers = [self._speakers[obj] for obj in self._stimuli]
        fall_offs = [_fall_off(own[-1].data, scene) if own else FallOff() for own in speakers]
        return FallOff(*map(np.array, zip(*map(astuple, fall_offs), strict=True)))

    def read(self, frame: int, depsgraph: Depsgraph) -> Floats:
        """(S,) Decibels during the frame, or -inf."""
        loudness = np.full(self._count, -np.inf)
        for row, source in self._sounding:
            loudness[row] = max(loudness[row], source.loudness(frame, depsgraph))
        return loudness

    def _add_emitters(self, scene: Scene, is_voice: Mapping[Any, bool]) -> None:
        playing = [one for one in emitters_of(scene) if one.frames and not one.is_muted]
        owned = [(one, one.obj if one.strip else _carrier_of(one.obj, is_voice)) for one in playing]
        owned = [(emitter, owner) for emitter, owner in owned if owner in is_voice]
        envelopes = envelopes_of(scene, [emitter for emitter, _ in owned])
        for (emitter, owner), envelope in zip(owned, envelopes, strict=True):
            if isinstance(envelope, AvaError):
                name, kind = (emitter.strip, "strip") if emitter.strip else (emitter.obj.name, "speaker")
                self.problems.append(f"'{name}' is silent. {envelope} Mend that, or mute the {kind}.")
                continue
            heard = envelope.without_room_noise() if is_voice[owner] else envelope
            self._sources[owner].append(_Played(emitter, heard, self._clock))
            if not emitter.strip:
                self._speakers[owner].append(emitter.obj)


def sound_settings(scene: Scene) -> tuple[object, ...]:
    """All that the scene's speakers and strips play by, apart from what their drivers read."""
    states = [(one.obj.session_uid, one.strip, one.state) for one in emitters_of(scene)]
    return (scene.audio_distance_model, *states) if states else ()


def speakers_of(stimulus: Any) -> list[Any]:
    """The stimulus itself if it is a speaker, and the speakers that it carries."""
    speakers = [obj for obj in (stimulus, *stimulus.children_recursive) if obj.type == "SPEAKER" and obj.data.sound]
    return [obj for obj in speakers if _carrier_of(obj, [stimulus]) == stimulus]


def _carrier_of(speaker: Any, owners: Container[Any]) -> Any:
    """The nearest of it and its parents that is one of `owners` or a stimulus."""
    while speaker and not (speaker in owners or is_stimulus(speaker)):
        speaker = speaker.parent
    return speaker


def _fall_off(speaker: Any, scene: Scene) -> FallOff:
    unit, model = metres_per_unit(scene), scene.audio_distance_model
    return FallOff(
        reference=speaker.distance_reference * unit,
        attenuation=speaker.attenuation,
        farthest=speaker.distance_max * unit,
        model=DistanceModel[model.removesuffix("_CLAMPED")],
        clamped=model.endswith("_CLAMPED"),
        least_gain=speaker.volume_min,
        most_gain=speaker.volume_max,
    )
