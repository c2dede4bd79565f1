"""Editing the active object's lists: filters, priority rules and sounds."""

from typing import Any

from bpy.props import EnumProperty, IntProperty

from ..basics.errors import AvaError
from ..blender.data.members import is_agent, is_stimulus
from ..blender.data.properties import title
from ..perception.senses.filters import FILTERS
from ..simulation.limits import MOST_FILTERS
from .base import Action

_LISTS = ("vision_filters", "hearing_filters", "touch_filters", "priorities", "sounds")
# Blender does not keep the strings of a changing enum alive.
_filter_items: list[tuple[str, str, str]] = []


def _filters(operator: Any, context: Any) -> list[tuple[str, str, str]]:
    _filter_items[:] = [(name, title(name), one.description) for name, one in FILTERS.items()]
    return _filter_items


class _ListAction(Action):
    bl_options = {"UNDO", "INTERNAL"}

    items: EnumProperty(items=[(name, name, "") for name in _LISTS], options={"HIDDEN"})
    index: IntProperty(min=0, options={"HIDDEN"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return None if is_agent(context.object) or is_stimulus(context.object) else "Select an agent or a stimulus"

    def run(self, context: Any) -> None:
        obj, of_stimulus = context.object, self.items == "sounds"
        if not (is_stimulus(obj) if of_stimulus else is_agent(obj)):
            raise AvaError(f"'{obj.name}' has no {self.items}. Select {'a stimulus' if of_stimulus else 'an agent'}.")
        group = obj.ava_stimulus if of_stimulus else obj.ava
        try:
            self.edit(getattr(group, self.items), context)
        except TypeError as error:
            # Blender's way of refusing to move or remove what an override inherits.
            raise AvaError(f"This entry comes from a linked file ({error}). Change it there.") from error

    def edit(self, entries: Any, context: Any) -> None:
        raise NotImplementedError


class AVA_OT_list_add(_ListAction):
    """Add an entry at the end"""

    bl_idname = "ava.list_add"
    bl_label = "Add"

    kind: EnumProperty(name="Filter", items=_filters)

    def edit(self, entries: Any, context: Any) -> None:
        if self.items.endswith("_filters") and len(entries) >= MOST_FILTERS:
            raise AvaError(f"A sense has at most {MOST_FILTERS} filters. Remove one first.")
        entry = entries.add()
        if self.items == "sounds":
            entry.frame = round(context.scene.frame_current_final)
        elif self.items.endswith("_filters"):
            entry.kind = self.kind


class AVA_OT_list_remove(_ListAction):
    """Remove this entry"""

    bl_idname = "ava.list_remove"
    bl_label = "Remove"

    def edit(self, entries: Any, context: Any) -> None:
        if self.index < len(entries):
            entries.remove(self.index)


class AVA_OT_list_raise(_ListAction):
    """Run this filter before the one above it"""

    bl_idname = "ava.list_raise"
    bl_label = "Move Up"

    def edit(self, entries: Any, context: Any) -> None:
        if 0 < self.index < len(entries):
            entries.move(self.index, self.index - 1)


CLASSES = (AVA_OT_list_add, AVA_OT_list_remove, AVA_OT_list_raise)
