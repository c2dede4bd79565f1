"""The sequencer's sound strips that have been assigned to objects."""

from typing import Any

from bpy.types import Scene

from ..data.sequencer import all_strips

# The custom property of a strip that points at its object. Blender keeps it through cuts and copies.
VOICE_OF = "ava_voice"


def sound_strips(scene: Scene) -> list[Any]:
    return [strip for strip in all_strips(scene) if strip.type == "SOUND" and strip.sound]


def assigned_strips(scene: Scene) -> list[Any]:
    return [strip for strip in sound_strips(scene) if strip.get(VOICE_OF)]
