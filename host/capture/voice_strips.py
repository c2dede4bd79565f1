"""The sequencer's sound strips that have been assigned to objects."""

from typing import Any, NamedTuple

import bpy
from bpy.types import Scene

# The custom property of a strip that points at its object. Blender keeps it through cuts and copies.
VOICE_OF = "ava_voice"
# The frames at which a strip's content begins and at which it is cut in and out, and those trimmed off its file.
_TIMING = ("content_start", "left_handle", "right_handle", "content_trim_start")
_OLD_TIMING = ("frame_start", "frame_final_start", "frame_final_end", "animation_offset_start")


class Placing(NamedTuple):
    """In frames of the timeline."""

    file_start: float
    first: float
    end: float


def sound_strips(scene: Scene) -> list[Any]:
    editor: Any = scene.sequence_editor
    strips = () if editor is None else editor.strips_all if bpy.app.version >= (4, 4) else editor.sequences_all
    return [strip for strip in strips if strip.type == "SOUND" and strip.sound]


def playing_strips(scene: Scene, obj: Any = None) -> list[Any]:
    """Those of `obj`, or of any object, that are not muted."""
    assigned = [strip for strip in sound_strips(scene) if strip.get(VOICE_OF) and obj in (None, strip[VOICE_OF])]
    return [strip for strip in assigned if not _is_muted(strip, scene)]


def placing_of(strip: Any, fps: float) -> Placing:
    names = _TIMING if hasattr(strip, _TIMING[-1]) else _OLD_TIMING
    start, first, end, trimmed = (getattr(strip, name) for name in names)
    return Placing(start - trimmed + getattr(strip, "sound_offset", 0.0) * fps, first, end)


def _is_muted(strip: Any, scene: Any) -> bool:
    meta = strip.parent_meta()
    is_channel_muted = (meta or scene.sequence_editor).channels[strip.channel].mute
    return bool(strip.mute or is_channel_muted or (meta and _is_muted(meta, scene)))
