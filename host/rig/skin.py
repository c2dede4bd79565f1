"""The objects that make up a character's body, and the shape keys on them that shut its eyes and raise its brows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from bpy.types import Object, Scene

from . import names
from .detection.hints import hint_of
from .own_animation import animated_paths

_BLINK = re.compile(r"blink|eyes?_?close|close_?eyes?|eyes?_?shut|まばたき", re.IGNORECASE)
_RAISED_BROW = re.compile(r"brows?(?![a-z]*down).*(up|raise)|raise.*brow|brw_surprised", re.IGNORECASE)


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
    found = []
    for shapes, taken in _own_shapes(meshes):
        by_side: dict[int, Any] = {}
        for block in shapes.key_blocks[1:]:
            if _BLINK.search(block.name):
                by_side.setdefault(hint_of(block.name).side, block)
        sides = (-1, 1) if {-1, 1} <= by_side.keys() else (0,)
        found += [
            by_side[side] for side in sides if side in by_side and by_side[side].path_from_id("value") not in taken
        ]
    return found


def brow_keys(meshes: Iterable[Any]) -> list[Any]:
    return [
        block
        for shapes, taken in _own_shapes(meshes)
        for block in shapes.key_blocks[1:]
        if _RAISED_BROW.search(block.name) and block.path_from_id("value") not in taken
    ]


def _own_shapes(meshes: Iterable[Any]) -> Iterator[tuple[Any, set[str]]]:
    """Those that are neither linked nor shared with another character, each with the paths that the user animates."""
    for mesh in meshes:
        shapes = mesh.data.shape_keys
        if shapes and not mesh.data.library and mesh.data.users - mesh.data.use_fake_user <= 1:
            yield shapes, animated_paths(shapes)
