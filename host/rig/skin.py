"""The objects that make up a character's body, and the shape keys on them that shut its eyes."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from bpy.types import Object, Scene

from . import names
from .detection.hints import hint_of
from .own_animation import animated_paths

_BLINK = re.compile(r"blink|eyes?_?close|close_?eyes?|eyes?_?shut|まばたき", re.IGNORECASE)


def skins_of(agents: Sequence[Object], scene: Scene) -> list[list[Object]]:
    """For each agent, the meshes that it deforms or carries, and itself if it is one. One pass over the scene."""
    found: dict[Object | None, list[Object]] = {agent: [] for agent in agents}
    for obj in scene.objects:
        if obj.type != "MESH" or names.is_generated(obj):
            continue
        owners: list[Any] = [
            getattr(modifier, "object", None) for modifier in obj.modifiers if modifier.type == "ARMATURE"
        ]
        carrier: Object | None = obj
        while carrier:
            owners.append(carrier)
            carrier = carrier.parent
        if owner := next((one for one in owners if one in found), None):
            found[owner].append(obj)
    return [found[agent] for agent in agents]


def blink_keys(meshes: Iterable[Any]) -> list[Any]:
    """Those that are free for us to drive: not linked, not shared with another character, and not animated."""
    found = []
    for mesh in meshes:
        shapes = mesh.data.shape_keys
        if not shapes or mesh.data.library or mesh.data.users - mesh.data.use_fake_user > 1:
            continue
        by_side: dict[int, Any] = {}
        for block in shapes.key_blocks[1:]:
            if _BLINK.search(block.name):
                by_side.setdefault(hint_of(block.name).side, block)
        sides = (-1, 1) if {-1, 1} <= by_side.keys() else (0,)
        taken = animated_paths(shapes)
        found += [
            by_side[side] for side in sides if side in by_side and by_side[side].path_from_id("value") not in taken
        ]
    return found
