"""Sounds that are stored in the file itself."""

import tempfile
import wave
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...basics.arrays import Floats


def packed_sound(name: str, samples: Floats, rate: int) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{name}.wav"
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
        return packed_file(path)


def packed_file(path: Path) -> Any:
    sound = bpy.data.sounds.load(str(path))
    sound.pack()
    sound.filepath = f"//{path.name}"
    return sound
