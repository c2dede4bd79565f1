"""Blender's handlers: extend the take to the frame, show it, and notice edits."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...basics.errors import AvaError
from ...basics.progress import finish
from .. import overlays, rig
from ..capture.capture import is_ours
from ..data import edits
from ..data.handler_table import HandlerTable
from ..data.members import agents_in
from .session import forget_all, peek, session_of, state_of

# Suspending the rigs costs more than capturing a frame, so playback captures this many at a time.
_CAPTURE_AHEAD = 24


def error_in(scene: Scene) -> str | None:
    """What stopped the last frame. Blender would only print it."""
    return state_of(scene).error


def clear_error(scene: Scene) -> None:
    state_of(scene).error = None


def is_live(scene: Scene) -> bool:
    """Whether any agent is unbaked. Looking through the objects is left until something has been edited."""
    state = state_of(scene)
    if state.is_live_as_of != edits.log.structure:
        state.is_live, state.is_live_as_of = not all(map(rig.is_baked, agents_in(scene))), edits.log.structure
    return state.is_live


def forget_liveness() -> None:
    for scene in bpy.data.scenes:
        state_of(scene).is_live_as_of = None


@contextmanager
def _reported(scene: Scene) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 - shown in the panel, and printed.
        expected = isinstance(error, AvaError)
        message = str(error) if expected else f"{type(error).__name__}: {error}. The console has the details."
        if message != error_in(scene):
            print(f"AVA Perception: {message}" if expected else traceback.format_exc())
        state_of(scene).error = message


@persistent
def _before_frame(scene: Scene, depsgraph: object = None) -> None:
    if edits.log.ignoring:
        return
    was_late = _enclose_others()
    edits.log.changing_frame = False
    with _reported(scene):
        edits.note_pending(scene)
        if is_live(scene):
            _show(scene, scene.frame_float)
            if was_late:
                # A capture has left the handlers that ran before us on another frame.
                with edits.ignored():
                    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        clear_error(scene)
    edits.log.changing_frame = True


def _enclose_others() -> bool:
    """Go first before a frame and last after it, so that what others do between is not taken for an edit.

    Returns whether another handler has already run for this frame.
    """
    before, after = bpy.app.handlers.frame_change_pre, bpy.app.handlers.frame_change_post
    was_late = before[0] is not _before_frame
    before.sort(key=lambda handler: handler is not _before_frame)
    after.sort(key=lambda handler: handler is _after_frame)
    return was_late


def _show(scene: Scene, frame: float) -> None:
    # Handlers fire for each view layer, and writing again would outdate the layers that are done.
    if (session := peek(scene)) and session.on_show == frame:
        return
    try:
        with edits.ignored():
            session = session_of(scene)
            finish(session.extend(frame, _CAPTURE_AHEAD))
            session.show(frame)
    finally:
        edits.own_until_evaluated(scene)


@persistent
def _after_frame(scene: Scene, depsgraph: Depsgraph) -> None:
    edits.note_evaluated(scene, depsgraph)
    if edits.log.ignoring:
        return
    edits.log.changing_frame = False
    if not is_live(scene) or error_in(scene):
        return
    with _reported(scene), edits.ignored():
        if session := peek(scene):
            overlays.show(session, session.time_of(scene.frame_float), depsgraph.mode == "RENDER", depsgraph)


@persistent
def _before_update(scene: Scene, depsgraph: object = None) -> None:
    edited = edits.log.structure
    edits.note_pending(scene)
    if edits.log.structure != edited:
        with _reported(scene):
            for obj in getattr(bpy.context, "objects_in_mode", ()):
                rig.hand_over(scene, obj)


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    edits.note_evaluated(scene, depsgraph)


@persistent
def _render_begins(scene: Scene, unused: object = None) -> None:
    edits.note_render(scene, running=True)


@persistent
def _render_ends(scene: Scene, unused: object = None) -> None:
    edits.note_render(scene, running=False)


@persistent
def _data_replaced(*unused: object) -> None:
    forget_all()
    edits.forget()


_HANDLERS = HandlerTable(
    frame_change_pre=_before_frame,
    frame_change_post=_after_frame,
    depsgraph_update_pre=_before_update,
    depsgraph_update_post=_after_update,
    render_init=_render_begins,
    render_complete=_render_ends,
    render_cancel=_render_ends,
    **dict.fromkeys(("load_pre", "load_post", "undo_pre", "undo_post", "redo_pre", "redo_post"), _data_replaced),
)


def register() -> None:
    edits.log.is_ours = is_ours
    _HANDLERS.add()


def unregister() -> None:
    _HANDLERS.remove()
    _data_replaced()
