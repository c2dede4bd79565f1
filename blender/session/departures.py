"""Lets go of deleted objects and old names. Blender keeps an object in the file while anything points at it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from ..capture.voice_strips import sound_strips
from ..data import edits
from ..data.handler_table import HandlerTable
from ..data.members import agents_in, stored
from ..data.migration import GROUPS, is_newer
from ..direction.markers import match_markers
from ..props.layers import follow_renames
from ..rig import helper_objects, is_generated

# By session uid: the deleted objects that we have let go of.
_released: set[int] = set()


def let_go() -> None:
    """Clear each pointer of ours to an object that is in no collection. Nothing is freed, so a handler may call it."""
    kept = {obj for holder in (*bpy.data.collections, *bpy.data.scenes) for obj in _members_of(holder)}
    deleted = {obj for obj in bpy.data.objects if obj.users and not (obj in kept or obj.use_fake_user or obj.library)}
    if not deleted:
        return
    with edits.ignored():
        for holder, name in list(_pointers()):
            if (target := getattr(holder, name)) in deleted:
                holder.property_unset(name)
                _released.add(target.session_uid)
                edits.outdate()
        for holder in (*_strips(), *filter(is_generated, bpy.data.objects)):
            for name in [name for name, value in holder.items() if _is_among(name, value, deleted)]:
                _released.add(holder[name].session_uid)
                holder[name] = None
                edits.outdate()


def _members_of(holder: Any) -> Any:
    return holder.collection.objects if isinstance(holder, Scene) else holder.objects


def _is_among(name: str, value: object, objects: set[Object]) -> bool:
    return name.startswith("ava_") and isinstance(value, Object) and value in objects


def _pointers() -> Iterator[tuple[Any, str]]:
    """Every property of ours that points at an object, with what holds it."""
    for obj in (one for one in bpy.data.objects if not one.library):
        groups = [group for name in GROUPS if (group := stored(obj, name))]
        for group in groups if groups and not is_newer(obj) else ():
            yield from _pointers_in(group)


def _pointers_in(group: Any) -> Iterator[tuple[Any, str]]:
    for name, kind in _links_of(group.__class__):
        if not group.is_property_set(name):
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


def _strips() -> Iterator[Any]:
    for scene in (one for one in bpy.data.scenes if not one.library):
        yield from sound_strips(scene)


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
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.session_uid in _released and not obj.users])
    for scene in bpy.data.scenes:
        if not any(map(is_newer, (scene, *agents_in(scene)))):
            edits.note_pending(scene)
            match_markers(scene)


_HANDLERS = HandlerTable(depsgraph_update_post=_after_update, save_pre=_before_save)
register, unregister = _HANDLERS.add, _HANDLERS.remove
