"""The tracker of edits. A change outdates a take unless it is our own, or is known not to reach that take.

Before an evaluation, a depsgraph knows only of the data that was changed directly, so that is when we look. The state
is private, and each function here is one of its transitions or one question about it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Context, Depsgraph, Object, Scene, ViewLayer

from .contents import DIGESTED, digest_of, effort_of
from .members import background_scenes
from .watch import Watch

# A rig with more bones is captured again after a change of settings, since its digest would slow a slider down.
_MOST_WHILE_DRAGGING = 150
# A scene without a take only needs to know when its agents or their bakes may have come or gone.
_WHILE_UNWATCHED: tuple[Any, ...] = ("OBJECT", "COLLECTION", "ACTION")


class Revision(NamedTuple):
    structure: int  # Counts the edits after which some scene must be captured again.
    settings: int  # Counts those after which the core must run again.


class _Sight(Enum):
    """What can be told from the changes that a scene has yet to evaluate."""

    CLEAR = auto()
    BLIND = auto()  # Nothing: they are all our doing, or its graph must not be read.
    UNDECIDED = auto()  # They can be listed only once they have been evaluated.


@dataclass
class _Tracker:
    revision: Revision = Revision(0, 0)
    ignoring: int = 0  # How deep we are in `ignored`.
    is_rendering: bool = False  # The interface is locked, so every change is ours.
    is_changing_frame: bool = False  # What other add-ons' frame handlers change is animation, and no edit.
    own: dict[int, int] = field(default_factory=dict)  # By data that we wrote: the digest with which we left it.
    sight: dict[int, _Sight] = field(default_factory=dict)  # By scene, unless it is clear.
    watches: dict[int, Watch] = field(default_factory=dict)  # By scene, until it is edited.


_tracker = _Tracker()


def revision() -> Revision:
    return _tracker.revision


def is_ignoring() -> bool:
    return _tracker.ignoring > 0


def is_rendering() -> bool:
    return _tracker.is_rendering


def watch_of(scene: Scene) -> Watch | None:
    """None once the scene has been edited."""
    return _tracker.watches.get(scene.session_uid)


def begin_watch(scene: Scene, watch: Watch) -> Watch:
    _tracker.watches[scene.session_uid] = watch
    return watch


def outdate(*scenes: Scene) -> None:
    """These scenes, or all, must be captured again."""
    _tracker.revision = _tracker.revision._replace(structure=_tracker.revision.structure + 1)
    for uid in [scene.session_uid for scene in scenes] or list(_tracker.watches):
        _tracker.watches.pop(uid, None)


def outdate_settings() -> None:
    """The core must run again, on what has been captured."""
    _tracker.revision = _tracker.revision._replace(settings=_tracker.revision.settings + 1)


def on_setting(group: Any, context: Context) -> None:
    if not is_ignoring():
        (on_structure if effort_of(group.id_data) > _MOST_WHILE_DRAGGING else on_display)(group, context)
        outdate_settings()


def on_structure(group: Any, context: Context) -> None:
    if not is_ignoring():
        owner, own = group.id_data, set(group.id_data.users_scene)
        for scene in bpy.data.scenes:
            watch = watch_of(scene)
            if not watch or watch.holds(owner) or not own.isdisjoint((scene, *background_scenes(scene))):
                outdate(scene)


def on_display(group: Any, context: Any) -> None:
    # Blender tags the owner as moved once this returns, whatever the property was.
    if not is_ignoring():
        note_pending(context.scene)
        own_write(group.id_data)


def own_write(*ids: Any) -> None:
    """Do not take the pending change of these for an edit, unless more than our settings on them then change."""
    for data in (one for one in ids if any(watch.holds(one) for watch in _tracker.watches.values())):
        # Tagging an object tags its data too. No digest tells of a change of weights.
        has_digest = isinstance(data, Object) and data.data and not data.vertex_groups
        for one in (data, data.data) if has_digest else (data,):
            if one.id_type in DIGESTED:
                _tracker.own[one.session_uid] = digest_of(one, with_settings=False)


def own_until_evaluated(scene: Scene) -> None:
    _tracker.sight[scene.session_uid] = _Sight.BLIND


@contextmanager
def ignored() -> Iterator[None]:
    """No change inside counts, and our frame handlers stand still."""
    _tracker.ignoring += 1
    try:
        yield
    finally:
        _tracker.ignoring -= 1


def note_pending(scene: Scene, can_wait: bool = False) -> None:
    """Count the changes that the scene has yet to evaluate. Those that cannot be listed `can_wait` until it has."""
    is_ours = is_ignoring() or _tracker.is_rendering or _tracker.is_changing_frame
    if is_ours or _sight_of(scene) is _Sight.BLIND or (depsgraph := watched_layer(scene).depsgraph) is None:
        return
    if (watch := watch_of(scene)) is None:
        if any(map(depsgraph.id_type_updated, _WHILE_UNWATCHED)):
            outdate(scene)
    elif watch.has_unlisted_change(scene, depsgraph):
        outdate(scene)
    elif any(map(depsgraph.id_type_updated, watch.kinds)):
        # Deleting any data also tags the scene. Until it is rebuilt the graph then points at freed memory, and listing
        # its updates crashes Blender.
        if not (depsgraph.id_type_updated("SCENE") or depsgraph.id_type_updated("ACTION")):
            _note_updates(scene, depsgraph.updates)
        elif can_wait and not watch.has_lost_data():
            _tracker.sight[scene.session_uid] = _Sight.UNDECIDED
        else:
            outdate(scene)


def note_unannounced(scene: Scene) -> None:
    """Count the changes of which Blender says nothing. Only comparing finds them."""
    if watch := watch_of(scene):
        if watch.has_unannounced_change(scene):
            outdate(scene)
        elif watch.accept_settings():
            outdate_settings()


def note_evaluated(scene: Scene, depsgraph: Depsgraph) -> None:
    if (_tracker.own or _tracker.sight) and depsgraph == watched_layer(scene).depsgraph:
        if _sight_of(scene) is _Sight.UNDECIDED:
            _note_updates(scene, filter(_is_real, depsgraph.updates))
        _tracker.own.clear()
        _tracker.sight.pop(scene.session_uid, None)


def frame_begins() -> None:
    """Our own work for the frame is done, and other add-ons' handlers follow."""
    _tracker.is_changing_frame = True


def frame_ends() -> None:
    _tracker.is_changing_frame = False


def render_begins(scene: Scene) -> None:
    note_pending(scene)
    _tracker.is_rendering, _tracker.is_changing_frame = True, False


def render_ends(scene: Scene) -> None:
    _tracker.is_rendering = _tracker.is_changing_frame = False
    # After a render Blender evaluates only the scene that is on show.
    if not _is_on_show(scene) and _sight_of(scene) is _Sight.BLIND:
        del _tracker.sight[scene.session_uid]


def undo_begins(scene: Scene) -> None:
    note_pending(scene)
    note_unannounced(scene)
    if (watch := watch_of(scene)) and bpy.context.mode in ("OBJECT", "POSE"):
        watch.note_undo()
    _look_away()


def undo_ends(scene: Scene, watch_over: Callable[[Scene], Watch]) -> bool:
    """Returns whether the undo has left all that the scene's take is made from as it was."""
    before = watch_of(scene)
    is_unchanged = bool(before and before.outlasts_undo(watched_layer(scene).depsgraph))
    data_replaced()
    if not (before and is_unchanged):
        return False
    # Until it has been evaluated, a further edit could not be told from the undo.
    with ignored():
        watched_layer(scene).update()
    if is_unchanged := (after := watch_over(scene)).reads_as(before):
        begin_watch(scene, after)
    return is_unchanged


def data_replaced() -> None:
    """Undo and loading replace all data, and leave graphs that must not be read until they have been evaluated."""
    outdate()
    _tracker.is_rendering = _tracker.is_changing_frame = False
    _tracker.own.clear()
    _look_away()


def watched_layer(scene: Scene) -> ViewLayer:
    window: Any = bpy.context.window
    return window.view_layer if _is_on_show(scene) else scene.view_layers[0]


def _is_on_show(scene: Scene) -> bool:
    return bpy.context.window is not None and bpy.context.window.scene == scene


def _sight_of(scene: Scene) -> _Sight:
    return _tracker.sight.get(scene.session_uid, _Sight.CLEAR)


def _look_away() -> None:
    _tracker.sight = {scene.session_uid: _Sight.BLIND for scene in getattr(bpy.data, "scenes", ())}


def _is_real(update: Any) -> bool:
    """When its relations have been rebuilt, a graph lists every object."""
    return update.is_updated_transform or update.is_updated_geometry or not isinstance(update.id, Object)


def _note_updates(scene: Scene, updates: Iterable[Any]) -> None:
    watch = watch_of(scene)
    if not watch or any(watch.counts(data) and not _is_own(data) for data in (one.id.original for one in updates)):
        outdate(scene)


def _is_own(data: ID) -> bool:
    left = _tracker.own.get(data.session_uid)
    return left is not None and left == digest_of(data, with_settings=False)
