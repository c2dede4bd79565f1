"""Blender's handlers: extend the take to the frame, show it, and notice edits."""

import sys

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...basics.progress import finish
from .. import overlays, rig
from ..capture.inputs import is_ours, may_matter
from ..data import edits
from ..data.clock import SceneClock
from ..data.explainers import filmed_by
from ..data.handler_table import HandlerTable
from ..direction.markers import follow_markers
from . import background, unkeyed
from .states import clear_error, error_in, follow_undo, forget_all, is_live, note_undo, peek, reported, session_of


@persistent
def _before_frame(scene: Scene, depsgraph: object = None) -> None:
    if edits.log.ignoring:
        return
    was_late, is_scripted = _enclose_others(), sys._getframe().f_back is not None
    unkeyed.forget()
    edits.log.changing_frame = False
    with reported(scene):
        edits.note_pending(scene)
        if (source := filmed_by(scene)) and is_live(source):
            _show(source, SceneClock.of(source).frame_of_key(scene.frame_current_final))
        elif is_live(scene):
            follow_markers(scene)
            if not (is_scripted or _is_ready(scene)) and background.may_answer_later(scene):
                # The last pose stays on show.
                edits.log.changing_frame = True
                return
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


def _is_ready(scene: Scene) -> bool:
    session = peek(scene)
    return session is not None and session.covers(scene.frame_float)


def _show(scene: Scene, frame: float) -> None:
    # Handlers fire for each view layer, and writing again would outdate the layers that are done.
    if (session := peek(scene)) and session.on_show == frame:
        return
    try:
        with edits.ignored():
            session = session_of(scene)
            finish(session.extend(frame, background.CAPTURE_AHEAD))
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
    with reported(scene), edits.ignored():
        if (session := peek(scene)) and session.covers(scene.frame_float):
            overlays.show(session, session.time_of(scene.frame_float), depsgraph.mode == "RENDER", depsgraph)


@persistent
def _before_update(scene: Scene, depsgraph: object = None) -> None:
    edited = edits.log.structure
    edits.note_pending(scene, can_wait=True)
    if edits.log.structure != edited:
        with reported(scene):
            for obj in getattr(bpy.context, "objects_in_mode", ()):
                rig.hand_over(scene, obj)


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if not (bpy.app.background or edits.log.ignoring):
        unkeyed.note_edits(depsgraph)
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
    unkeyed.forget()
    edits.forget()


@persistent
def _before_undo(*unused: object) -> None:
    note_undo()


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
    edits.log.is_ours, edits.log.may_matter = is_ours, may_matter
    _HANDLERS.add()


def unregister() -> None:
    _HANDLERS.remove()
    _data_replaced()
