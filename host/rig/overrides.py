"""Keeps what we store on library overrides.

Blender 5 saves an override's property group only if the linked original has that group too. Reading it there creates
it, in memory only.
"""

import bpy
from bpy.app.handlers import persistent

_EVENTS = ("load_post", "save_pre")


@persistent
def _match_originals(*unused: object) -> None:
    properties = bpy.types.Object.bl_rna.properties
    groups = [one.identifier for one in properties if one.identifier.partition("_")[0] == "ava"]
    for obj in bpy.data.objects:
        if obj.override_library and (original := obj.override_library.reference):
            for group in filter(obj.is_property_set, groups):
                getattr(original, group)


def register() -> None:
    for event in _EVENTS:
        getattr(bpy.app.handlers, event).append(_match_originals)


def unregister() -> None:
    for event in _EVENTS:
        if _match_originals in (handlers := getattr(bpy.app.handlers, event)):
            handlers.remove(_match_originals)
