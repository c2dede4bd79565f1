"""Keeps what we store on library overrides.

Blender 5 saves an override's property group only if the linked original has that group too. Reading it there creates
it, in memory only.
"""

import bpy
from bpy.app.handlers import persistent

from ..data.handler_table import HandlerTable


@persistent
def _match_originals(*unused: object) -> None:
    properties = bpy.types.Object.bl_rna.properties
    groups = [one.identifier for one in properties if one.identifier.partition("_")[0] == "ava"]
    for obj in bpy.data.objects:
        if obj.override_library and (original := obj.override_library.reference):
            for group in filter(obj.is_property_set, groups):
                getattr(original, group)


_HANDLERS = HandlerTable(load_post=_match_originals, save_pre=_match_originals)


def register() -> None:
    _HANDLERS.add()


def unregister() -> None:
    _HANDLERS.remove()
