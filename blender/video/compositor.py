"""A scene's compositor, while we render through it."""

from collections.abc import Iterator
from typing import Any

import bpy

from .changes import Changes

_IS_SHARED = bpy.app.version >= (5, 0)  # Before that, each scene had a tree of its own.


def tree_of(scene: Any) -> Any:
    """None unless it is applied."""
    tree = scene.compositing_node_group if _IS_SHARED else scene.use_nodes and scene.node_tree
    return tree if tree and scene.render.use_compositing else None


def spare_files(changes: Changes, scene: Any) -> None:
    """File Output nodes would write our pictures over the passes of the user's own renders."""
    for node in _nodes_in(tree_of(scene)):
        if node.type == "OUTPUT_FILE":
            changes.set(node, mute=True)


def take_over(changes: Changes, copy: Any, original: Any) -> None:
    """Have the compositor of a scene's short-lived copy take its pictures from that copy."""
    if (tree := tree_of(copy)) is None:
        return
    if _IS_SHARED:
        tree = copy.compositing_node_group = tree.copy()
        changes.callback(bpy.data.node_groups.remove, tree)
    for node in tree.nodes:
        if getattr(node, "scene", None) == original:
            node.scene = copy
    spare_files(changes, copy)


def _nodes_in(tree: Any) -> Iterator[Any]:
    for node in tree.nodes if tree else ():
        yield node
        if node.type == "GROUP":
            yield from _nodes_in(node.node_tree)
