"""Tells the user's edits, which outdate a take, from our own writes, which do not.

Before an evaluation, a depsgraph knows only of the data that was changed directly, so that is when we look.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Armature, Context, Depsgraph, Mesh, Object, Scene

from .members import background_scenes, objects_shown

_SHAPES_THE_WORLD = {
    "OBJECT", "MESH", "CURVE", "META", "LATTICE", "KEY", "ARMATURE", "ACTION", "SPEAKER", "SOUND", "NODETREE",
}  # fmt: skip


@dataclass
class _Log:
    structure: int = 0  # Counts edits after which the scene must be captured again.
    settings: int = 0  # Counts those after which the core must run again.
    ignoring: int = 0
    rendering: bool = False  # The interface is locked, so every change is ours.
    changing_frame: bool = False  # What other add-ons' frame handlers change is animation, and no edit.
    own: dict[int, object] = field(default_factory=dict)  # How we left each piece of data that we wrote.
    blind: set[int] = field(default_factory=set)  # Scenes in which all that awaits evaluation is our doing.
    digests: dict[tuple[int, str], int] = field(default_factory=dict)  # By scene and kind: of which objects render.
    is_ours: Callable[[ID], bool] = lambda data: False


log = _Log()


def on_setting(group: Any, context: Context) -> None:
    if not log.ignoring:
        on_display(group, context)
        log.settings += 1


def on_structure(group: Any, context: Context) -> None:
    if not log.ignoring:
        log.structure += 1


def on_display(group: Any, context: Any) -> None:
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


def own_until_evaluated(scene: Scene) -> None:
    log.blind.add(scene.session_uid)


def note_pending(scene: Scene) -> None:
    """Count the changes that the scene has yet to evaluate."""
    if log.ignoring or log.rendering or log.changing_frame or scene.session_uid in log.blind:
        return
    if (depsgraph := _watched(scene)) is None:
        return
    edited = _has_foreign_change(depsgraph)
    # Excluding a collection tags only the scene, as a change of frame does, so that has a cheaper digest of its own.
    for kind, digest_of in _DIGESTS.items():
        if depsgraph.id_type_updated(kind) or (scene.session_uid, kind) not in log.digests:
            digest = digest_of(scene)
            edited |= log.digests.get((scene.session_uid, kind)) != digest
            log.digests[scene.session_uid, kind] = digest
    log.structure += edited


def note_render(scene: Scene, running: bool) -> None:
    note_pending(scene)
    log.rendering, log.changing_frame = running, False
    # After a render Blender evaluates only the scene that is on show.
    if not (running or _is_on_show(scene)):
        log.blind.discard(scene.session_uid)


def accept_members(scene: Scene) -> None:
    """The objects that the scene has now are no edit."""
    log.digests.update({(scene.session_uid, kind): digest_of(scene) for kind, digest_of in _DIGESTS.items()})


def note_evaluated(scene: Scene, depsgraph: Depsgraph) -> None:
    if (log.own or log.blind) and depsgraph == _watched(scene):
        log.own.clear()
        log.blind.discard(scene.session_uid)


def forget() -> None:
    """Undo and loading replace all data, and leave graphs that must not be read until they have been evaluated."""
    log.structure += 1
    log.rendering = log.changing_frame = False
    log.own.clear()
    log.blind = {scene.session_uid for scene in getattr(bpy.data, "scenes", ())}
    log.digests.clear()


@contextmanager
def ignored() -> Iterator[None]:
    """No change inside counts, and our frame handlers stand still."""
    log.ignoring += 1
    try:
        yield
    finally:
        log.ignoring -= 1


def _is_on_show(scene: Scene) -> bool:
    return bpy.context.window is not None and bpy.context.window.scene == scene


def _watched(scene: Scene) -> Depsgraph | None:
    window: Any = bpy.context.window
    return (window.view_layer if _is_on_show(scene) else scene.view_layers[0]).depsgraph


def _has_foreign_change(depsgraph: Any) -> bool:
    if not any(map(depsgraph.id_type_updated, _SHAPES_THE_WORLD)):
        return False
    # Deleting any data also tags the scene. Until it is rebuilt the graph then points at freed memory, and listing its
    # updates crashes Blender.
    if depsgraph.id_type_updated("SCENE") or depsgraph.id_type_updated("ACTION"):
        return True
    changed = (update.id.original for update in depsgraph.updates)
    return any(
        log.own.get(data.session_uid, False) != _fingerprint(data)
        for data in changed
        if data.id_type in _SHAPES_THE_WORLD and not data.is_embedded_data and not log.is_ours(data)
    )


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
    objects = [(obj.session_uid, obj.hide_render) for obj in objects_shown(scene) if not log.is_ours(obj)]
    collections = [one for shown in (scene, *background_scenes(scene)) for one in shown.collection.children_recursive]
    hidden = [one.session_uid for one in collections if one.hide_render and not log.is_ours(one)]
    return hash((frozenset(objects), frozenset(hidden)))


def _exclusions(scene: Scene) -> int:
    layers = [layer for shown in (scene, *background_scenes(scene)) for layer in shown.view_layers]
    return hash(frozenset((layer.name, name) for layer in layers for name in _excluded(layer.layer_collection)))


def _excluded(branch: Any) -> list[str]:
    if branch is None:
        return []
    return [branch.name] * branch.exclude + [name for child in branch.children for name in _excluded(child)]


# By the kind of data that Blender tags when they may have changed.
_DIGESTS: dict[Any, Callable[[Scene], int]] = {"COLLECTION": _members, "SCENE": _exclusions}
