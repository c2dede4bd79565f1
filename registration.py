"""Enables and disables everything, in mirror order."""

import pkgutil
from contextlib import ExitStack
from importlib import import_module
from types import ModuleType
from typing import Any

import bpy

from . import operators, panels
from .blender import explainer, overlays, rig
from .blender.bake import exporters
from .blender.data import games, marker_book, properties
from .blender.direction import markers
from .blender.direction import properties as direction
from .blender.football import properties as football
from .blender.football.game import Football
from .blender.playback import background, handlers, ready_bar, waiting_notice
from .blender.session import arrivals, departures
from .panels import shots

_PARTS = (
    properties,
    marker_book,
    direction,
    rig,
    football,
    overlays,
    exporters,
    handlers,
    arrivals,
    explainer,
    departures,
    background,
    markers,
    ready_bar,
    waiting_notice,
    shots,
)
_undo: list[ExitStack] = []


def register() -> None:
    if _undo:
        return
    with ExitStack() as undo:
        games.plug_in(game := Football())
        undo.callback(games.unplug, game)
        for part in _PARTS:
            part.register()
            undo.callback(part.unregister)
        # A sub-panel needs its parent to be there.
        for blender_class in sorted(classes_in(operators) + classes_in(panels), key=_depth):
            bpy.utils.register_class(blender_class)
            undo.callback(bpy.utils.unregister_class, blender_class)
        _undo.append(undo.pop_all())


def unregister() -> None:
    while _undo:
        _undo.pop().close()


def classes_in(package: ModuleType) -> list[Any]:
    """The `CLASSES` of each of its modules."""
    modules = [import_module(f".{entry.name}", package.__name__) for entry in pkgutil.iter_modules(package.__path__)]
    return [blender_class for module in modules for blender_class in getattr(module, "CLASSES", ())]


def _depth(blender_class: Any) -> int:
    parent = getattr(blender_class, "bl_parent_id", "")
    return 1 + _depth(next(one for one in classes_in(panels) if one.__name__ == parent)) if parent else 0
