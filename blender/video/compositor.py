"""A scene's compositor, while we render through it."""

from collections.abc import Iterator
from typing import Any

import bpy

from .changes import Changes


def is_applied(scene: Any) -> bool:
    return bool(_slots_of(scene))


def spare_files(changes: Changes, scene: Any) -> None:
    """File Output nodes would write our pictures over the passes of the user's own renders."""
    for owner, name in _slots_of(scene):
        for node in _nodes_in(getattr(owner, name)):
            if node.type == "OUTPUT_FILE":
                changes.set(node, mute=True)


def take_over(changes: Changes, copy: Any, original: Any) -> None:
    """Have the compositor of a scene's short-lived copy take its pictures from that copy."""
    for owner, name in _slots_of(copy):
        if not (tree := getattr(owner, name)).is_embedded_data:
            setattr(owner, name, tree := tree.copy())
            changes.callback(bpy.data.node_groups.remove, tree)
        for node in tree.nodes:
            if getattr(node, "scene", None) == original:
                node.scene = copy
    spare_files(changes, copy)


def _slots_of(scene: Any) -> list[tuple[Any, str]]:
    """The owner and the property of each node tree that a render goes through."""
    if hasattr(scene, "compositor_effects"):
        slots = [(effect, "node_group") for effect in scene.compositor_effects if effect.enable_for_render]
    elif bpy.app.version >= (5, 0):
        slots = [(scene, "compositing_node_group")]
    else:
        slots = [(scene, "node_tree")] if scene.use_nodes else []
    return [slot for slot in slots if scene.render.use_compositing and getattr(*slot)]


def _nodes_in(tree: Any) -> Iterator[Any]:
    for node in tree.nodes if tree else ():
        yield node
        if node.type == "GROUP":
            yield from _nodes_in(node.node_tree)
