"""Tells the user's edits, which outdate a take, from our own writes and from edits that cannot matter.

Before an evaluation, a depsgraph knows only of the data that was changed directly, so that is when we look.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Armature, Context, Depsgraph, Mesh, Object, Scene, ViewLayer

from .members import background_scenes, objects_shown
from .watch import Watch

# Until a scene has a watch, any change to these counts.
_SHAPES_THE_WORLD = {
    "OBJECT", "MESH", "CURVE", "META", "LATTICE", "KEY", "ARMATURE", "ACTION", "SPEAKER", "SOUND", "NODETREE",
}  # fmt: skip


_SWITCHES = ("hide_render", "hide_viewport", "visible_camera")


@dataclass
class _Log:
    structure: int = 0  # Counts edits after which some scene must be captured again.
    settings: int = 0  # Counts those after which the core must run again.
    ignoring: int = 0
    rendering: bool = False  # The interface is locked, so every change is ours.
    changing_frame: bool = False  # What other add-ons' frame handlers change is animation, and no edit.
    own: dict[int, object] = field(default_factory=dict)  # How we left each piece of data that we wrote.
    blind: set[int] = field(default_factory=set)  # Scenes in which all that awaits evaluation is our doing.
    undecided: set[int] = field(default_factory=set)  # Scenes whose changes can be listed only once evaluated.
    digests: dict[tuple[int, str], int] = field(default_factory=dict)  # By scene and kind: of which objects render.
    watches: dict[int, Watch] = field(default_factory=dict)  # By scene, until it is edited.
    is_ours: Callable[[ID], bool] = lambda data: False
    may_matter: Callable[[Object], bool] = lambda obj: True


log = _Log()


def begin_watch(scene: Scene, watch: Watch) -> Watch:
    log.watches[scene.session_uid] = watch
    accept_members(scene)
    return watch


def is_edited(scene: Scene) -> bool:
    return scene.session_uid not in log.watches


def outdate(*scenes: Scene) -> None:
    """These scenes, or all, must be captured again."""
    log.structure += 1
    for uid in [scene.session_uid for scene in scenes] or list(log.watches):
        if watch := log.watches.pop(uid, None):
            watch.is_edited = True


def on_setting(group: Any, context: Context) -> None:
    if not log.ignoring:
        on_display(group, context)
        log.settings += 1


def on_structure(group: Any, context: Context) -> None:
    if not log.ignoring:
        owner, own = group.id_data, set(group.id_data.users_scene)
        for scene in bpy.data.scenes:
            watch = log.watches.get(scene.session_uid)
            if not watch or watch.holds(owner) or not own.isdisjoint((scene, *background_scenes(scene))):
                outdate(scene)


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


def note_pending(scene: Scene, can_wait: bool = False) -> None:
    """Count the changes that the scene has yet to evaluate. Those that cannot be listed `can_wait` until it has."""
    if log.ignoring or log.rendering or log.changing_frame or scene.session_uid in log.blind:
        return
    if (depsgraph := watched_layer(scene).depsgraph) is None:
        return
    watch = log.watches.get(scene.session_uid)
    edited = _has_other_members(scene, depsgraph) or bool(watch and watch.has_unseen_change(depsgraph))
    kinds: set[Any] = {"OBJECT", *watch.kinds} if watch else _SHAPES_THE_WORLD
    if not edited and any(map(depsgraph.id_type_updated, kinds)):
        # Deleting any data also tags the scene. Until it is rebuilt the graph then points at freed memory, and listing
        # its updates crashes Blender.
        if not (depsgraph.id_type_updated("SCENE") or depsgraph.id_type_updated("ACTION")):
            edited = _has_foreign_change(depsgraph.updates, watch)
        elif can_wait and watch and not watch.has_lost_data():
            log.undecided.add(scene.session_uid)
        else:
            edited = True
    if edited:
        outdate(scene)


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
    if (log.own or log.blind or log.undecided) and depsgraph == watched_layer(scene).depsgraph:
        updates = filter(_is_real, depsgraph.updates) if scene.session_uid in log.undecided else ()
        if _has_foreign_change(updates, log.watches.get(scene.session_uid)):
            outdate(scene)
        log.own.clear()
        log.blind.discard(scene.session_uid)
        log.undecided.discard(scene.session_uid)


def outlasts_undo(scene: Scene) -> bool:
    """Whether an undo has left all that the scene's take is made from as it was."""
    watch = log.watches.get(scene.session_uid)
    digests = all(log.digests.get((scene.session_uid, kind)) == of(scene) for kind, of in _DIGESTS.items())
    return bool(watch and digests and watch.outlasts_undo(watched_layer(scene).depsgraph))


def forget() -> None:
    """Undo and loading replace all data, and leave graphs that must not be read until they have been evaluated."""
    outdate()
    log.rendering = log.changing_frame = False
    log.own.clear()
    log.undecided.clear()
    log.digests.clear()
    look_away()


def look_away() -> None:
    """From every scene, until it has been evaluated."""
    log.blind = {scene.session_uid for scene in getattr(bpy.data, "scenes", ())}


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


def watched_layer(scene: Scene) -> ViewLayer:
    window: Any = bpy.context.window
    return window.view_layer if _is_on_show(scene) else scene.view_layers[0]


def _is_real(update: Any) -> bool:
    """When its relations have been rebuilt, a graph lists every object."""
    return update.is_updated_transform or update.is_updated_geometry or not isinstance(update.id, Object)


def _has_foreign_change(updates: Iterable[Any], watch: Watch | None) -> bool:
    changed = (update.id.original for update in updates)
    return any(log.own.get(data.session_uid, False) != _fingerprint(data) for data in changed if _counts(data, watch))


def _counts(data: ID, watch: Watch | None) -> bool:
    if watch:
        return watch.holds(data) or (isinstance(data, Object) and log.may_matter(data))
    return data.id_type in _SHAPES_THE_WORLD and not data.is_embedded_data and not log.is_ours(data)


def _has_other_members(scene: Scene, depsgraph: Depsgraph) -> bool:
    # Excluding a collection tags only the scene, as a change of frame does, so that has a cheaper digest of its own.
    tagged = {kind for kind in _DIGESTS if depsgraph.id_type_updated(kind)}
    if "SCENE" in tagged and depsgraph.id_type_updated("OBJECT"):
        tagged.add("COLLECTION")
    differs = False
    for kind, digest_of in _DIGESTS.items():
        if kind in tagged or (scene.session_uid, kind) not in log.digests:
            digest = digest_of(scene)
            differs |= log.digests.get((scene.session_uid, kind)) != digest
            log.digests[scene.session_uid, kind] = digest
    return differs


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
    listed: list[Any] = list(filter(log.may_matter, objects_shown(scene)))
    collections = [one for shown in (scene, *background_scenes(scene)) for one in shown.collection.children_recursive]
    listed += [one for one in collections if (one.hide_render or one.hide_viewport) and not log.is_ours(one)]
    return hash(frozenset((one.session_uid, *(getattr(one, name, None) for name in _SWITCHES)) for one in listed))


def _exclusions(scene: Scene) -> int:
    layers = [layer for shown in (scene, *background_scenes(scene)) for layer in shown.view_layers]
    excluded = frozenset((layer.name, name) for layer in layers for name in _excluded(layer.layer_collection))
    return hash((watched_layer(scene).name, excluded))


def _excluded(branch: Any) -> list[str]:
    if branch is None:
        return []
    return [branch.name] * branch.exclude + [name for child in branch.children for name in _excluded(child)]


# By the kind of data that Blender tags when they may have changed.
_DIGESTS: dict[Any, Callable[[Scene], int]] = {"COLLECTION": _members, "SCENE": _exclusions}
