"""Lists on objects, of whose changes Blender says nothing: entries of ours, and which modifiers render."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from bpy.types import Object

from .members import is_agent, is_stimulus, stored
from .other_add_ons import is_alive

# By group and list: enough to tell its entries apart, and nothing that can be keyed.
_FILTER = attrgetter("kind", "value", "text")
_OF_STRUCTURE: dict[str, dict[str, Any]] = {
    "ava_direction": {
        "beats": lambda beat: (beat.kind, beat.action and beat.action.session_uid),
        "reactions": attrgetter("event"),
        "clips": lambda clip: clip.action and clip.action.session_uid,
        "stops": lambda stop: stop.target and stop.target.session_uid,
    },
    "ava_stimulus": {"sounds": attrgetter("frame", "loudness", "duration")},
}
_OF_SETTINGS: dict[str, dict[str, Any]] = {
    "ava_direction": {"beats": attrgetter("frame"), "stops": lambda stop: (*stop.place, stop.pause)},
    "ava": {
        "vision_filters": _FILTER,
        "hearing_filters": _FILTER,
        "touch_filters": _FILTER,
        "priorities": attrgetter("group", "context"),
    },
}


class Lists:
    def __init__(self, objects: Iterable[Object]) -> None:
        listed = sorted(objects, key=lambda obj: obj.session_uid)
        self._owners = [obj for obj in listed if is_agent(obj) or is_stimulus(obj)]
        self._modified = [obj for obj in listed if obj.modifiers]

    def has_lost_data(self) -> bool:
        return not all(map(is_alive, (*self._owners, *self._modified)))

    def structure(self) -> list[object]:
        """After a change of this, the scene must be captured again."""
        return [*self._read(_OF_STRUCTURE), *(one.show_render for obj in self._modified for one in obj.modifiers)]

    def settings(self) -> list[object]:
        return self._read(_OF_SETTINGS)

    def _read(self, table: dict[str, dict[str, Any]]) -> list[object]:
        return [
            (owner.session_uid, name, *map(fields_of, entries))
            for owner in self._owners
            for group_name, lists in table.items()
            if (group := stored(owner, group_name))
            for name, fields_of in lists.items()
            if (entries := getattr(group, name))
        ]
