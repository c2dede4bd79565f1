"""Overlays in Blender: drawn in the viewport, and as real geometry in renders and bakes."""

from collections.abc import Sequence

from bpy.types import Object, Scene

from ..data.marks import IN_RENDERS
from ..data.members import agents_in
from . import baking, font, guides, holder, properties, upkeep, viewport
from .baking import go_live, pieces_kept, prepare_bake, redraw, write_bake
from .holder import ensure
from .live import show

__all__ = [
    "ensure",
    "go_live",
    "pieces_kept",
    "prepare_bake",
    "redraw",
    "register",
    "remove",
    "show",
    "unregister",
    "write_bake",
]

_PARTS = (properties, upkeep, viewport, guides)


def register() -> None:
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()


def remove(scene: Scene, agents: Sequence[Object]) -> None:
    """Remove the overlays of these agents, and with the last agent's, all that overlays added to the scene."""
    if set(agents_in(scene)) <= set(agents):
        go_live(scene)
        holder.delete(scene)
        font.tidy()
        scene.property_unset(properties.GROUP)
        scene.pop(IN_RENDERS, None)
    elif (obj := holder.own(scene)) is not None and baking.is_baked(obj.data):
        baking.erase(obj.data, agents)
    for agent in agents:
        agent.property_unset(properties.GROUP)
