"""Sounds and fonts that are stored in the file itself."""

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
        return packed_file(bpy.data.sounds, path)


def packed_file(blocks: Any, path: Path) -> Any:
    """A new one of `bpy.data.sounds` or `bpy.data.fonts`, which tells nothing of the folder that it came from."""
    block = blocks.load(str(path))
    block.pack()
    # A shorter path would leave the end of the first in the saved file.
    block.filepath = "_" * len(bytes(path))
    block.filepath = f"//{path.name}"
    return block
