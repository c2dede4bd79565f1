"""In a window, extends the take between redraws. Renders, bakes and scripts never come here: they wait."""

import math
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import Scene

from ...basics.progress import Work
from ..capture.timeline import last_cached_key
from ..data import edits
from ..session.states import caught_up, current, is_live, peek, reported, state_of
from . import unkeyed

# A slice is the work between two redraws.
_SLICE_RANGE_SECONDS = (0.04, 0.1)
_SLOW_FIRST_STEP_SECONDS = 0.25
_NEXT_SLICE_SECONDS = 0.001
_IDLE_POLL_SECONDS = 0.1
_AFTER_EDIT_SECONDS = 0.12
# Suspending the rigs costs more than capturing a frame, so this many are captured at a time.
CAPTURE_AHEAD = 24


@dataclass
class _Progress:
    revision: edits.Revision | None = None
    edited_at: float = 0.0
    failed_in: int | None = None  # The scene whose take they stop. It is not tried again until the next edit.
    worked_at: float = 0.0  # When the last slice ended.


_progress = _Progress()


def may_answer_later(scene: Scene) -> bool:
    """For a change of frame that no script asked for: whether the user did, and nothing is recording it."""
    context: Any = bpy.context
    if bpy.app.background or threading.current_thread() is not threading.main_thread() or edits.is_rendering():
        return False
    if not context.window or context.window.scene != scene:
        return False
    # A tool that steps through frames, such as Calculate Motion Paths, runs in an editor. The playhead does not.
    is_by_tool = context.area is not None and not (context.screen.is_scrubbing or context.screen.is_animation_playing)
    # Blender would cache cloth on a pose that is out of date.
    return not (is_by_tool or _has_physics(scene) or _is_busy())


def _is_busy() -> bool:
    """A job or a tool holds on to the scene, or a change of frame would disturb a brush."""
    windows = [window for manager in bpy.data.window_managers for window in manager.windows]
    tools: list[Any] = [tool for window in windows for tool in window.modal_operators]
    if any("UNDO" in tool.bl_options and not tool.bl_idname.startswith("ANIM_OT_change_frame") for tool in tools):
        return True
    is_rendering = edits.is_rendering() or any(tool.bl_idname.startswith("RENDER_OT") for tool in tools)
    is_locked = any(manager.is_interface_locked for manager in bpy.data.window_managers)
    is_painting = bpy.context.mode.startswith(("SCULPT", "PAINT", "PARTICLE"))
    return any((is_rendering, is_locked, is_painting, edits.is_ignoring(), bpy.app.is_job_running("RENDER")))


def _tick() -> float:
    windows: list[Any] = [window for manager in bpy.data.window_managers for window in manager.windows]
    if not windows or _is_busy():
        return _IDLE_POLL_SECONDS
    for window in {window.scene: window for window in reversed(windows)}.values():
        with bpy.context.temp_override(window=window):
            before = _on_show(window.scene)
            if _advance(window):
                # A viewport may be slow to draw, and most slices change only the timeline's bar.
                is_news = _on_show(window.scene) != before
                for area in (area for one in windows for area in one.screen.areas):
                    if is_news or area.type == "DOPESHEET_EDITOR":
                        area.tag_redraw()
                _progress.worked_at = time.monotonic()
                return _NEXT_SLICE_SECONDS
    return _IDLE_POLL_SECONDS


def _on_show(scene: Scene) -> object:
    """What the viewport and the sidebar show of the take changes with this."""
    session = current(scene)
    return state_of(scene).error, session and (session.covers(scene.frame_float), session.covers(session.last_frame))


def _advance(window: Any) -> bool:
    """Do a slice of the work that the window's scene needs. Returns whether it needed any."""
    scene = window.scene
    if not is_live(scene):
        return False
    # Timers run before Blender has evaluated the last edit.
    window.view_layer.update()
    session, frame = peek(scene), scene.frame_float
    if _is_waiting(scene, is_current=session is not None):
        return False
    is_due = session is not None and session.covers(frame) and session.on_show != frame
    if session and not is_due and session.covers(session.last_frame):
        return False
    _progress.failed_in = scene.session_uid
    with reported(scene):
        if session and is_due:
            with edits.ignored():
                session.show(frame)
                window.view_layer.update()
            state_of(scene).error = None
        elif session and not session.needs_capture(session.next_frame):
            # It stops at the playhead, so that its pose is shown at once.
            _for_a_slice(session.extend_over_captured(session.last_frame if session.covers(frame) else frame))
        else:
            work = session.capture(session.next_frame, CAPTURE_AHEAD) if session else caught_up(scene)
            with unkeyed.kept(window.view_layer):
                _for_a_slice(work, whole=_has_physics(scene))
        _progress.failed_in = None
    return True


def _is_waiting(scene: Scene, is_current: bool) -> bool:
    """For a drag to end, or for the edit that mends an error."""
    if (revision := edits.revision()) != _progress.revision:
        _progress.revision, _progress.edited_at, _progress.failed_in = revision, time.monotonic(), None
    is_settling = not is_current and time.monotonic() < _progress.edited_at + _AFTER_EDIT_SECONDS
    return is_settling or (_progress.failed_in == scene.session_uid and state_of(scene).error is not None)


def _has_physics(scene: Scene) -> bool:
    """Whether Blender has a cache to fill, which it can do only from frame to frame."""
    session = peek(scene)
    return (session.last_cached_key if session else last_cached_key(scene)) > -math.inf


def _for_a_slice(work: Work[Any], whole: bool = False) -> None:
    """As long as the window took since the last. Work that is slow to begin, as on a crowd, gets as long again."""
    start = time.monotonic()
    length = min(max(start - _progress.worked_at, _SLICE_RANGE_SECONDS[0]), _SLICE_RANGE_SECONDS[1])
    with closing(work):
        until = None
        for _ in work:
            now = time.monotonic()
            until = until or (2 * now - start if now - start > _SLOW_FIRST_STEP_SECONDS else start + length)
            if now >= until and not whole:
                return


def register() -> None:
    if not bpy.app.background:
        bpy.app.timers.register(_tick, first_interval=_IDLE_POLL_SECONDS, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
