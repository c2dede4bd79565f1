"""A scene's speakers and sound strips, mixed by Blender."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...files.output import read_back
from ..capture.voice_strips import sound_strips
from .pictures import check_room

_MOST_BYTES_A_SECOND = 800_000  # Eight channels.


@dataclass(frozen=True)
class Soundtrack:
    path: Path
    skipped: int  # How many of its frames come before the first picture.


def mix_soundtrack(scene: Scene, folder: Path, first_frame: int) -> Soundtrack | None:
    """None for a scene with nothing to hear, and in a Blender that was built without audio."""
    objects: Any = scene.objects
    has_sound = sound_strips(scene) or any(obj.type == "SPEAKER" and obj.data.sound for obj in objects)
    if not (has_sound and bpy.app.build_options.audaspace):
        return None
    path = folder / "sound.wav"
    # Blender aborts if it cannot write.
    check_room(folder, (scene.frame_end + 1 - scene.frame_start) * _MOST_BYTES_A_SECOND // scene.render.fps)
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        bpy.ops.sound.mixdown(filepath=str(path), relative_path=False, container="WAV", codec="PCM", format="S16")
    read_back(path, path, _is_whole_wave)
    return Soundtrack(path, first_frame - scene.frame_start)


def _is_whole_wave(path: Path) -> bool:
    """Its second word counts the bytes that follow."""
    with path.open("rb") as file:
        head = file.read(8)
    return len(head) + int.from_bytes(head[4:], "little") == path.stat().st_size > len(head)
