"""Blender 4.2's Python module has no audio, and so no mix. It still hears a WAV file that is played as it is."""

import math
import wave
from typing import Any

import numpy as np
from bpy.types import Scene

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ..data.sequencer import TIMING, all_strips
from ..data.units import frames_per_second
from .emitters import Emitter, sound_starts
from .envelopes import WINDOWS_PER_SECOND, Envelope, windows_of
from .sound_files import file_of

_NO_AUDIO = "This Blender was built without audio, and only a Blender with audio"


def unmixed(scene: Scene, emitter: Emitter) -> Envelope:
    player: Any = emitter.obj.data
    if emitter.strip:
        player = next(one for one in all_strips(scene) if one.name == emitter.strip)
        is_plain = not (player.parent_meta() or player.show_retiming_keys or len(player.modifiers))
        starts = [getattr(player, TIMING.start) - getattr(player, TIMING.trimmed_before)]
    else:
        is_plain, starts = player.pitch == 1, sound_starts(emitter.obj)
    if emitter.is_animated or not is_plain:
        raise AvaError(f"{_NO_AUDIO} can play a sound that is pitched, retimed, filtered or in a meta strip.")
    volumes = {player.path_from_id("volume"): player.volume, "audio_volume": scene.audio_volume}
    volume = math.prod(value for path, value in volumes.items() if path not in emitter.changing_volumes)
    fps, windows = frames_per_second(scene), _windows_of_wave(emitter.sound)
    times = np.arange(emitter.frames.start / fps, emitter.frames.stop / fps, 1 / WINDOWS_PER_SECOND)
    played = sum(Envelope(start / fps, windows).peaks(times, 0.0) for start in starts)
    return Envelope(times[0], np.asarray(played * volume))


def _windows_of_wave(sound: Any) -> Floats:
    try:
        with file_of(sound) as path, wave.open(str(path)) as file:
            width, channels, rate = file.getsampwidth(), file.getnchannels(), file.getframerate()
            raw = np.frombuffer(file.readframes(file.getnframes()), np.uint8)
    except (wave.Error, EOFError) as error:
        raise AvaError(f"The sound '{sound.name}' is no plain WAV file. {_NO_AUDIO} can read other kinds.") from error
    raw = raw[: len(raw) - len(raw) % (width * channels)].reshape(-1, channels, width)
    if width == 1:
        return windows_of((raw[..., 0] - 128.0) / 128, rate)
    return windows_of((raw[..., -1].view(np.int8) * 256.0 + raw[..., -2]) / 32768, rate)
