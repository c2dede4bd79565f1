"""How loud a sound file is over time."""

import io
import tempfile
import wave
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import AvaError

WINDOWS_PER_SECOND = 200
# Only this much of a sound is read: ten minutes of stereo take 230 MB while we measure them.
LONGEST_SOUND = 600


def envelope(sound: Any) -> Floats:
    """The root mean square of each window, where 1 is full scale."""
    path = Path(bpy.path.abspath(sound.filepath, library=sound.library))
    if sound.packed_file:
        with tempfile.TemporaryDirectory() as folder:
            unpacked = Path(folder) / f"packed{path.suffix}"
            unpacked.write_bytes(sound.packed_file.data)
            return _measure(unpacked, sound.name)
    if not path.is_file():
        raise AvaError(f"The file of the sound '{sound.name}' is missing: {path}. Find it, or mute the speaker.")
    status = path.stat()
    return _remembered(path, sound.name, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=64)
def _remembered(path: Path, name: str, version: tuple[int, int]) -> Floats:
    return _measure(path, name)


def _measure(path: Path, name: str) -> Floats:
    samples, rate = _decode(path, name) if bpy.app.build_options.audaspace else _decode_wave(path, name)
    size = max(1, round(rate / WINDOWS_PER_SECOND))
    power = np.square(np.nan_to_num(samples)).mean(axis=1)
    if not len(power):
        raise _unreadable(name, "it holds no samples")
    starts = (np.arange(max(1, int(len(power) / rate * WINDOWS_PER_SECOND))) * rate / WINDOWS_PER_SECOND).astype(int)
    return np.sqrt(np.add.reduceat(power, starts) / size)


def _decode(path: Path, name: str) -> tuple[Floats, float]:
    aud: Any = import_module("aud")

    try:
        sound = aud.Sound(str(path))
        # `data` aborts Blender on a file that it cannot read, whereas `specs` raises.
        rate, channels = sound.specs
        if rate <= 0 or channels <= 0:
            raise _unreadable(name, "it has no audio track")
        return sound.limit(0, LONGEST_SOUND).data(), rate
    except aud.error as error:
        raise _unreadable(name, "it is corrupt, or no sound") from error


def _decode_wave(path: Path, name: str) -> tuple[Floats, float]:
    """For builds without Blender's audio library, such as the 4.2 module."""
    try:
        with wave.open(io.BytesIO(path.read_bytes())) as file:
            width, channels, rate = file.getsampwidth(), file.getnchannels(), file.getframerate()
            raw = np.frombuffer(file.readframes(LONGEST_SOUND * rate), np.uint8)
    except (wave.Error, EOFError, OSError) as error:
        raise _unreadable(name, "it is corrupt, or not the plain WAV that this build of Blender needs") from error
    raw = raw[: len(raw) - len(raw) % (width * channels)].reshape(-1, channels, width)
    if width == 1:
        return (raw[..., 0] - 128.0) / 128, rate
    return (raw[..., -1].view(np.int8) * 256.0 + raw[..., -2]) / 32768, rate


def _unreadable(name: str, cause: str) -> AvaError:
    return AvaError(f"The sound '{name}' cannot be read: {cause}. Replace its file, or mute the speaker.")
