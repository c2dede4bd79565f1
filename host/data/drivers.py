"""Finds the drivers that cannot run while a file's scripts are off."""

from typing import Any

import bpy


def disabled_drivers() -> list[str]:
    """Each as its owner and the property that it drives."""
    # Blender still runs Python expressions that use only safe names, and marks the others invalid when it tries them.
    for scene in bpy.data.scenes:
        scene.view_layers[0].update()
    owners: list[Any] = [data for data in bpy.data.user_map() if getattr(data, "animation_data", None)]
    return [
        f"'{owner.name}' {curve.data_path}"
        for owner in owners
        for curve in owner.animation_data.drivers
        if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression and not curve.driver.is_valid
    ]
