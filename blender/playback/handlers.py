"""Blender's handlers: extend the take to the frame, show it, and notice edits."""

import sys

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...basics.progress import finish
from .. import overlays, rig
from ..capture.timeline import evaluate_new_data
from ..data import edits
from ..data.clock import SceneClock
from ..data.explainers import filmed_by
from ..data.handler_table import HandlerTable
from ..direction.markers import follow_markers
from ..session.session import Session
from ..session.states import (
    clear_error,
    current,
    error_in,
    follow_undo,
    forget_all,
    is_live,
    peek,
    reported,
    session_of,
    unpose_others,
)
from . import background, unkeyed


@persistent
def _before_frame(scene: Scene, depsgraph: object = None) -> None:
    if edits.is_ignoring():
        return
    # Only the caller tells a script, which must get the true frame at once, from the playhead.
    was_late, is_scripted = _enclose_others(), sys._getframe().f_back is not None
    unkeyed.forget()
    edits.frame_ends()
    with reported(scene):
        edits.note_pending(scene)
        if (source := filmed_by(scene)) and is_live(source):
            evaluate_new_data(scene)
            _show(source, peek(source), SceneClock.of(source).frame_of_key(scene.frame_current_final))
        elif is_live(scene):
            follow_markers(scene)
            session = peek(scene)
            is_ready = session is not None and session.covers(scene.frame_float)
            if not (is_scripted or is_ready) and background.may_answer_later(scene):
                # The last pose stays on show.
                edits.frame_begins()
                return
            if not is_ready:
                evaluate_new_data(scene)
            plays_on = session is not None and session.on_show == scene.frame_float - 1
            _show(scene, session, scene.frame_float)
            if session and is_scripted and plays_on and not is_ready:
                _work_ahead(session, scene.frame_float)
            if was_late:
                # A capture has left the handlers that ran before us on another frame.
                with edits.ignored():
                    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        clear_error(scene)
    edits.frame_begins()


def _enclose_others() -> bool:
    """Go first before a frame and last after it, so that what others do between is not taken for an edit.

    Returns whether another handler has already run for this frame.
    """
    before, after = bpy.app.handlers.frame_change_pre, bpy.app.handlers.frame_change_post
    was_late = before[0] is not _before_frame
    before.sort(key=lambda handler: handler is not _before_frame)
    after.sort(key=lambda handler: handler is _after_frame)
    return was_late


def _show(scene: Scene, session: Session | None, frame: float) -> None:
    # Handlers fire for each view layer, and writing again would outdate the layers that are done.
    if session and session.on_show == frame:
        return
    try:
        with edits.ignored():
            session = session or session_of(scene)
            finish(session.extend(frame, background.CAPTURE_AHEAD))
            session.show(frame)
            unpose_others(session)
    finally:
        edits.own_until_evaluated(scene)


def _work_ahead(session: Session, frame: float) -> None:
    """As a window does between redraws. Ticks are quicker in a row, since Blender's evaluation empties the caches."""
    # A user's behaviour may fail, or act on the scene, and must not do so before its frame.
    if not session.setup.runs_scripts:
        finish(session.extend_over_captured(frame + background.CAPTURE_AHEAD))


@persistent
def _after_frame(scene: Scene, depsgraph: Depsgraph) -> None:
    edits.note_evaluated(scene, depsgraph)
    if edits.is_ignoring():
        return
    edits.frame_ends()
    if not is_live(scene) or error_in(scene):
        return
    with reported(scene), edits.ignored():
        if (session := current(scene)) and session.covers(scene.frame_float):
            overlays.show(session, session.time_of(scene.frame_float), depsgraph.mode == "RENDER", depsgraph)


@persistent
def _before_update(scene: Scene, depsgraph: object = None) -> None:
    edited = edits.revision().structure
    edits.note_pending(scene, can_wait=True)
    if edits.revision().structure != edited:
        with reported(scene):
            for obj in getattr(bpy.context, "objects_in_mode", ()):
                rig.hand_over(scene, obj)


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if not (bpy.app.background or edits.is_ignoring()):
        unkeyed.note_edits(depsgraph)
    edits.note_evaluated(scene, depsgraph)


@persistent
def _render_begins(scene: Scene, unused: object = None) -> None:
    edits.render_begins(scene)


@persistent
def _render_ends(scene: Scene, unused: object = None) -> None:
    edits.render_ends(scene)


@persistent
def _data_replaced(*unused: object) -> None:
    forget_all()
    unkeyed.forget()
    edits.data_replaced()


@persistent
def _before_undo(*unused: object) -> None:
    edits.undo_begins(bpy.context.scene)  # type: ignore[arg-type]


@persistent
def _after_undo(*unused: object) -> None:
    follow_undo()
    unkeyed.forget()


_HANDLERS = HandlerTable(
    frame_change_pre=_before_frame,
    frame_change_post=_after_frame,
    depsgraph_update_pre=_before_update,
    depsgraph_update_post=_after_update,
    render_init=_render_begins,
    render_complete=_render_ends,
    render_cancel=_render_ends,
    **dict.fromkeys(("load_pre", "load_post"), _data_replaced),
    **dict.fromkeys(("undo_pre", "redo_pre"), _before_undo),
    **dict.fromkeys(("undo_post", "redo_post"), _after_undo),
)


def register() -> None:
    _HANDLERS.add()


def unregister() -> None:
    _HANDLERS.remove()
    _data_replaced()
