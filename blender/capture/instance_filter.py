"""How an instance counts: as the object that it shows does, and no more than any instancer on the way to it."""

from collections.abc import Collection, Container, Iterator
from enum import IntEnum
from typing import Any

from bpy.types import Depsgraph, Object

from ..data.games import Role, game
from ..data.members import is_marked_see_through
from ..data.visibility import instanced_collections, objects_within, renders
from .inputs import is_ours

# An instance's persistent id lists its place on each level, from the innermost out, and then this.
_NO_LEVEL = 2**31 - 1


class Presence(IntEnum):
    ABSENT = 0
    SEE_THROUGH = 1  # It is still solid.
    OPAQUE = 2


class InstanceFilter:
    def __init__(self, objects: Collection[Object]) -> None:
        """`objects` are all that may instance something."""
        collections = instanced_collections(objects)
        instanced = {obj for collection in collections for obj in collection.all_objects}
        self._unrendered = {obj.session_uid for obj in instanced.difference(*map(objects_within, collections))}
        self._known: dict[int, Presence] = {}

    def presence_of(self, instanced: Any) -> Presence:
        """Of an object, wherever it is instanced."""
        if not renders(instanced):
            return Presence.ABSENT
        original = instanced.original
        if (uid := original.session_uid) not in self._known:
            if uid in self._unrendered or is_ours(original) or game().role_of(original) is Role.DRESSING:
                self._known[uid] = Presence.ABSENT
            else:
                self._known[uid] = Presence.SEE_THROUGH if is_marked_see_through(original) else Presence.OPAQUE
        return self._known[uid]

    def made_by(self, instancers: Container[int], depsgraph: Depsgraph) -> Iterator[tuple[int, Any, Presence]]:
        """Each instance that the objects with those uids make, with the uid. It lasts until the next is asked for."""
        # The instancers that are not opaque, by the outermost and the way from it. Each precedes its instances.
        inner: dict[tuple[int, tuple[int, ...]], Presence] = {}
        instances: Any = depsgraph.object_instances
        for instance in instances:
            if not instance.is_instance or (uid := instance.parent.original.session_uid) not in instancers:
                continue
            presence = self.presence_of(instance.object)
            if inner or presence != Presence.OPAQUE:
                way = tuple(place for place in instance.persistent_id if place != _NO_LEVEL)
                presence = min(presence, *(inner.get((uid, way[level:]), presence) for level in range(len(way) + 1)))
                source = instance.object.original
                if presence != Presence.OPAQUE and (source.is_instancer or source.modifiers):
                    inner[uid, way] = presence
            yield uid, instance, presence
