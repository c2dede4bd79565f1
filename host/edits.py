"""Tells the user's edits, which outdate a take, from our own writes, which do not.

Before an evaluation, a depsgraph's `updates` lists only the data that was changed directly, so that is when we look.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Armature, Context, Depsgraph, Mesh, Object, Scene

_SHAPES_THE_WORLD = {
    "OBJECT", "MESH", "CURVE", "META", "LATTICE", "KEY", "ARMATURE", "ACTION", "SPEAKER", "SOUND", "NODETREE",
}  # fmt: skip


@dataclass
class _Log:
    structure: int = 0  # Counts edits after which the scene must be captured again.
    settings: int = 0  # Counts those after which the core must run again.
    ignoring: int = 0
    rendering: bool = False  # The interface is locked, so every change is ours.
    own: dict[int, object] = field(default_factory=dict)  # How we left each piece of data that we wrote.
    members: dict[int, int] = field(default_factory=dict)  # By scene: a digest of which objects render.
    is_ours: Callable[[ID], bool] = lambda data: False


log = _Log()


def on_setting(group: Any, context: Context) -> None:
    if not log.ignoring:
        on_display(group, context)
        log.settings += 1


def on_structure(group: Any, context: Context) -> None:
    if not log.ignoring:
        log.structure += 1


def on_display(group: Any, context: Context) -> None:
    # Blender tags the owner as moved once this returns, whatever the property was.
    if not log.ignoring:
        note_pending(context.scene)
        own_write(group.id_data)


def own_write(*ids: ID) -> None:
    """Do not take the pending change of these for an edit, unless they change further."""
    for data in ids:
        log.own[data.session_uid] = _fingerprint(data)
        # Tagging an object tags its data too.
        if isinstance(data, Object) and isinstance(data.data, Armature | Mesh):
            own_write(data.data)


def own_all_pending(scene: Scene) -> None:
    if (depsgraph := _watched(scene)) is not None:
        own_write(*(data for data in _pending(depsgraph) if not log.is_ours(data)))


def note_pending(scene: Scene) -> None:
    """Count the changes that the scene has yet to evaluate."""
    if log.ignoring or log.rendering or (depsgraph := _watched(scene)) is None:
        return
    edited = depsgraph.id_type_updated("ACTION") or any(
        not log.is_ours(data) and log.own.get(data.session_uid, False) != _fingerprint(data)
        for data in _pending(depsgraph)
    )
    if depsgraph.id_type_updated("COLLECTION") or scene.session_uid not in log.members:
        members = _members(scene)
        edited |= log.members.get(scene.session_uid) != members
        log.members[scene.session_uid] = members
    log.structure += edited


def accept_members(scene: Scene) -> None:
    """The objects that the scene has now are no edit."""
    log.members[scene.session_uid] = _members(scene)


def note_evaluated(scene: Scene, depsgraph: Depsgraph) -> None:
    if log.own and depsgraph == _watched(scene):
        log.own.clear()


def forget() -> None:
    """Undo and loading replace all data."""
    log.structure += 1
    log.rendering = False
    log.own.clear()
    log.members.clear()


@contextmanager
def ignored() -> Iterator[None]:
    """No change inside counts, and our frame handlers stand still."""
    log.ignoring += 1
    try:
        yield
    finally:
        log.ignoring -= 1


def _watched(scene: Scene) -> Depsgraph | None:
    window = bpy.context.window
    on_show = window is not None and window.scene == scene
    return (window.view_layer if window and on_show else scene.view_layers[0]).depsgraph


def _pending(depsgraph: Depsgraph) -> Iterator[ID]:
    for update in depsgraph.updates:
        data = update.id.original
        if data.id_type in _SHAPES_THE_WORLD and not data.is_embedded_data:
            yield data


def _fingerprint(data: ID) -> object:
    if isinstance(data, Mesh):
        points = np.empty(3 * len(data.vertices), np.float32)
        data.vertices.foreach_get("co", points)
        return hash(points.tobytes())
    if not isinstance(data, Object):
        return None
    bones = data.pose.bones if data.pose else ()
    pose = np.empty(16 * len(bones), np.float32)
    if data.pose:
        data.pose.bones.foreach_get("matrix_basis", pose)
    stacks = len(data.constraints), len(data.modifiers)
    return np.array(data.matrix_basis).tobytes(), pose.tobytes(), data.parent and data.parent.session_uid, stacks


def _members(scene: Scene) -> int:
    objects = [(obj.session_uid, obj.hide_render) for obj in scene.objects if not log.is_ours(obj)]
    hidden = [
        one.session_uid for one in scene.collection.children_recursive if one.hide_render and not log.is_ours(one)
    ]
    layers = [sum(not log.is_ours(obj) for obj in layer.objects if obj) for layer in scene.view_layers]
    return hash((frozenset(objects), frozenset(hidden), tuple(layers)))
