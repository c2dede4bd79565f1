"""Adds a module's functions to Blender's lists of handlers, and removes them."""

from collections.abc import Callable

import bpy


class HandlerTable:
    def __init__(self, **handlers: Callable[..., None]) -> None:
        """Each keyword is the name of a list in `bpy.app.handlers`."""
        self._handlers = handlers

    def add(self) -> None:
        for event, handler in self._handlers.items():
            getattr(bpy.app.handlers, event).append(handler)

    def remove(self) -> None:
        for event, handler in self._handlers.items():
            # Scripts often clear a whole list.
            if handler in (listed := getattr(bpy.app.handlers, event)):
                listed.remove(handler)
