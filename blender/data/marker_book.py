"""Which of a scene's timeline markers are ours. A marker can hold no stamp, so the scene keeps a book of them all.

The book has each marker as it was last seen, so that a renamed or dragged one is known again. It holds no names.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty
from bpy.types import PropertyGroup, Scene

from ...basics.noise import name_key
from .properties import HIDDEN

# An owner is one of these, and then which beat, or whose events.
BEAT = "beat "
EVENTS = "events "
_BOOK = "ava_markers"


class AVA_PG_marker(PropertyGroup):
    owner: StringProperty(description="What it stands for. Empty, it is the user's", **HIDDEN)
    name_key: IntProperty(**HIDDEN)
    frame: IntProperty(**HIDDEN)
    is_renamed: BoolProperty(description="Its name is the user's", **HIDDEN)


@dataclass
class Entry:
    marker: Any
    owner: str = ""
    is_renamed: bool = False
    is_dragged: bool = False  # Since the book was written.

    @property
    def is_touched(self) -> bool:
        """Such a marker is never deleted."""
        return self.is_renamed or self.marker.camera is not None


def book_of(scene: Any) -> Any:
    return getattr(scene, _BOOK) if scene.is_property_set(_BOOK) else ()


def has_changed(scene: Scene) -> bool:
    """Whether a scene that has markers of ours has had any added, removed, renamed or dragged."""
    if not (book := book_of(scene)):
        return False
    markers = scene.timeline_markers
    return len(book) != len(markers) or any(
        (line.frame, line.name_key) != (marker.frame, name_key(marker.name))
        for line, marker in zip(book, markers, strict=True)
    )


def read(scene: Scene) -> list[Entry]:
    """One for each marker, in order. An event's marker that the user has changed is theirs."""
    entries = [Entry(marker) for marker in scene.timeline_markers]
    seen = [(name_key(entry.marker.name), entry.marker.frame) for entry in entries]
    lines = list(book_of(scene))
    noted = [(line.name_key, line.frame) for line in lines]
    for place, number in _matches(seen, noted, lambda place: entries[place].marker.select).items():
        entry, line = entries[place], lines[number]
        entry.is_renamed = line.is_renamed or seen[place][0] != line.name_key
        entry.is_dragged = seen[place][1] != line.frame
        if line.owner.startswith(BEAT) or not (entry.is_touched or entry.is_dragged):
            entry.owner = line.owner
    return entries


def write(scene: Any, entries: Sequence[Entry]) -> None:
    """There must be an entry for each marker, in order."""
    if not any(entry.owner for entry in entries):
        scene.property_unset(_BOOK)
        return
    book = getattr(scene, _BOOK)
    now = [(one.owner, name_key(one.marker.name), one.marker.frame, one.is_renamed) for one in entries]
    if now != [(line.owner, line.name_key, line.frame, line.is_renamed) for line in book]:
        book.clear()
        for entry in entries:
            _note(book, entry)


def new_marker(scene: Scene, name: str, frame: int, owner: str) -> Entry:
    marker = scene.timeline_markers.new(name, frame=frame)
    marker.select = False
    return Entry(marker, owner)


def append(scene: Any, name: str, frame: int, owner: str) -> None:
    """Add a marker and its line. The other markers are read only to begin a book."""
    entries = [] if book_of(scene) else read(scene)
    for entry in (*entries, new_marker(scene, name, frame, owner)):
        _note(getattr(scene, _BOOK), entry)


def _note(book: Any, entry: Entry) -> None:
    line = book.add()
    line.owner, line.is_renamed = entry.owner, entry.is_renamed
    line.name_key, line.frame = name_key(entry.marker.name), entry.marker.frame


def _matches(
    seen: Sequence[tuple[int, int]], noted: Sequence[tuple[int, int]], is_selected: Callable[[int], bool]
) -> dict[int, int]:
    """From the place of a marker to the number of its line: by name and frame, or else by either, or else by place."""
    found: dict[int, int] = {}
    for fields in (slice(0, 2), slice(0, 1), slice(1, 2)):
        taken, waiting = set(found.values()), defaultdict[object, deque[int]](deque)
        for number in (one for one in range(len(noted)) if one not in taken):
            waiting[noted[number][fields]].append(number)
        for place in range(len(seen)):
            if place not in found and (numbers := waiting[seen[place][fields]]):
                found[place] = numbers.popleft()
    taken = set(found.values())
    for place in range(min(len(seen), len(noted))):
        # A new marker comes last, and is selected.
        is_new = is_selected(place) and not any(later > place for later in found)
        if not (place in found or place in taken or is_new):
            found[place] = place
    return found


def register() -> None:
    bpy.utils.register_class(AVA_PG_marker)
    setattr(Scene, _BOOK, CollectionProperty(type=AVA_PG_marker, options={"HIDDEN"}))


def unregister() -> None:
    delattr(Scene, _BOOK)
    bpy.utils.unregister_class(AVA_PG_marker)
