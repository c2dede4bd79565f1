"""Our handlers write to the scene during a render, which can crash Blender while the viewport reads it."""

from typing import Any

from ...files.formats import FORMATS
from ..data.members import stored
from ..data.migration import is_newer


def lock_interface(scene: Any) -> None:
    """For a scene that has agents, however they came there."""
    if is_newer(scene):
        return
    if not stored(scene, "ava"):
        scene.ava.format = FORMATS["blend"]
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = scene.ava.locked_interface = True


def unlock_interface(scene: Any) -> None:
    """Put the switch back as the user had it, and with it remove the scene's own settings."""
    if settings := stored(scene, "ava"):
        if settings.locked_interface:
            scene.render.use_lock_interface = False
        scene.property_unset("ava")
