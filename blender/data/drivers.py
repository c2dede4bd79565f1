"""Finds the drivers that cannot run while a file's scripts are off."""

from collections.abc import Iterator
from typing import Any

import bpy


def disabled_drivers() -> list[str]:
    """Each as its owner and the property that it drives."""
    scripted = list(_python_drivers())
    if not scripted:
        return []
    # Blender still runs expressions that use only safe names, and marks the others invalid when it tries them.
    # It tries only those in view, so copies of all are tried in a scene of our own.
    trial: Any = bpy.data.scenes.new("AVA Drivers")
    try:
        copies = trial.animation_data_create().drivers
        for index, (_, curve) in enumerate(scripted):
            trial[str(index)] = 0.0
            copy = copies.from_existing(src_driver=curve)
            copy.data_path, copy.array_index, copy.driver.is_valid = f'["{index}"]', 0, True
        trial.view_layers[0].update()
        return [label for (label, _), copy in zip(scripted, copies, strict=True) if not copy.driver.is_valid]
    finally:
        bpy.data.scenes.remove(trial)


def _python_drivers() -> Iterator[tuple[str, Any]]:
    for owner in bpy.data.user_map():
        # The nodes of a material, world or light are a part of it, with drivers of their own.
        nodes = getattr(owner, "node_tree", None)
        for part in (owner, nodes):
            animation = getattr(part, "animation_data", None)
            for curve in animation.drivers if animation else ():
                if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression and not curve.mute:
                    yield f"'{owner.name}' {curve.data_path}", curve
