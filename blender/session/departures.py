"""Lets go of deleted objects and old names. Blender keeps an object in the file while anything points at it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, PropertyGroup, Scene

from ..capture.voice_strips import sound_strips
from ..data import edits, stamps
from ..data.handler_table import HandlerTable
from ..data.members import agents_in, stored
from ..data.migration import GROUPS, is_newer
from ..direction.markers import match_markers
from ..props.layers import follow_renames
from ..rig import helper_objects, is_generated


@dataclass(frozen=True)
class _Pointer:
    """One that we have cleared."""

    owner: int  # Session uids.
    target: int
    path: str  # From the owner to what holds it.
    name: str
    mark: str  # Of a beat, whose place in its list may change.


_cleared: set[_Pointer] = set()


def let_go() -> None:
    """Clear each pointer of ours to an object that is in no collection. Nothing is freed, so a handler may call it."""
    present = {obj for holder in (*bpy.data.collections, *bpy.data.scenes) for obj in _members_of(holder)}
    absent = (obj for obj in bpy.data.objects if obj.users and obj not in present)
    deleted = {obj for obj in absent if not (obj.use_fake_user or obj.library)}
    if _cleared:
        _take_back(present)
    for holder, name, target in list(_pointers()) if deleted else ():
        if target in deleted:
            path = holder.path_from_id() if holder != holder.id_data else ""
            _cleared.add(_Pointer(holder.id_data.session_uid, target.session_uid, path, name, _mark_of(holder)))
            _point(holder, name, None)


def _take_back(present: set[Object]) -> None:
    """An undo brings a deleted object back, but leaves what we changed after the deletion as it is."""
    by_uid = {data.session_uid: data for data in (*present, *bpy.data.scenes)}
    for pointer in [one for one in _cleared if one.target in by_uid and one.owner in by_uid]:
        _cleared.remove(pointer)
        owner = by_uid[pointer.owner]
        holder = stamps.resolved(owner, pointer.path) if pointer.path else owner
        if holder is not None and _mark_of(holder) == pointer.mark and _target_of(holder, pointer.name) is None:
            _point(holder, pointer.name, by_uid[pointer.target])


def _mark_of(holder: Any) -> str:
    return getattr(holder, "marker", "")


def _target_of(holder: Any, name: str) -> Any:
    return getattr(holder, name) if isinstance(holder, PropertyGroup) else holder.get(name)


def _point(holder: Any, name: str, target: Object | None) -> None:
    with edits.ignored():
        if isinstance(holder, PropertyGroup):
            setattr(holder, name, target)
        else:
            holder[name] = target
    edits.outdate()


def _members_of(holder: Any) -> Any:
    return holder.collection.objects if isinstance(holder, Scene) else holder.objects


def _pointers() -> Iterator[tuple[Any, str, Object]]:
    """Every property of ours that points at an object, with what holds it."""
    objects = [obj for obj in bpy.data.objects if not obj.library]
    for obj in objects:
        groups = [group for name in GROUPS if (group := stored(obj, name))]
        for group in groups if groups and not is_newer(obj) else ():
            yield from ((holder, name, getattr(holder, name)) for holder, name in _pointers_in(group))
    strips = (strip for scene in bpy.data.scenes if not scene.library for strip in sound_strips(scene))
    for holder in (*strips, *filter(is_generated, objects)):
        for name, value in holder.items():
            if name.startswith("ava_") and isinstance(value, Object):
                yield holder, name, value


def _pointers_in(group: Any) -> Iterator[tuple[Any, str]]:
    for name, kind in _links_of(group.__class__):
        # A clip cannot be read without the armature that it was made for, so that is kept.
        if not group.is_property_set(name) or name == "clips":
            continue
        if kind == "POINTER":
            yield group, name
        else:
            for entry in getattr(group, name):
                yield from _pointers_in(entry)


@cache
def _links_of(kind: Any) -> list[tuple[str, str]]:
    declared = (one for one in kind.bl_rna.properties if one.is_runtime)
    return [(one.identifier, one.type) for one in declared if one.type in ("POINTER", "COLLECTION")]


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if not edits.is_ignoring() and depsgraph.id_type_updated("COLLECTION"):
        let_go()


@persistent
def _before_save(*unused: object) -> None:
    let_go()
    with edits.ignored():
        helper_objects.discard(helper_objects.generated_objects().get(None, []))
        follow_renames()
    # Blender would not save these either, but it would save the meshes that only they use.
    released = {pointer.target for pointer in _cleared}
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.session_uid in released and not obj.users])
    for scene in bpy.data.scenes:
        if not any(map(is_newer, (scene, *agents_in(scene)))):
            edits.note_pending(scene)
            match_markers(scene)


@persistent
def _after_undo(*unused: object) -> None:
    let_go()


@persistent
def _before_load(*unused: object) -> None:
    _cleared.clear()


_HANDLERS = HandlerTable(
    depsgraph_update_post=_after_update,
    save_pre=_before_save,
    load_pre=_before_load,
    **dict.fromkeys(("undo_post", "redo_post"), _after_undo),
)
register = _HANDLERS.add
unregister = _HANDLERS.remove
