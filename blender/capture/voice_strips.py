"""The sequencer's sound strips that have been assigned to objects."""

from typing import Any, NamedTuple

from bpy.types import Scene

from ..data.sequencer import TIMING, all_strips

# The custom property of a strip that points at its object. Blender keeps it through cuts and copies.
VOICE_OF = "ava_voice"


class Placing(NamedTuple):
    """In frames of the timeline."""

    file_start: float
    first: float
    end: float


def sound_strips(scene: Scene) -> list[Any]:
    return [strip for strip in all_strips(scene) if strip.type == "SOUND" and strip.sound]


def playing_strips(scene: Scene, obj: Any = None) -> list[Any]:
    """Those of `obj`, or of any object, that are not muted."""
    assigned = [strip for strip in sound_strips(scene) if strip.get(VOICE_OF) and obj in (None, strip[VOICE_OF])]
    return [strip for strip in assigned if not _is_muted(strip, scene)]


def placing_of(strip: Any, fps: float) -> Placing:
    start, first, end, trimmed = (getattr(strip, name) for name in TIMING[:4])
    return Placing(start - trimmed + getattr(strip, "sound_offset", 0.0) * fps, first, end)


def _is_muted(strip: Any, scene: Any) -> bool:
    meta = strip.parent_meta()
    is_channel_muted = (meta or scene.sequence_editor).channels[strip.channel].mute
    return bool(strip.mute or is_channel_muted or (meta and _is_muted(meta, scene)))
