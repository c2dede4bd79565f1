"""Each beat has a timeline marker in every scene of its agent, and whichever of them is moved takes the rest along."""

from collections.abc import Iterator
from typing import Any
from uuid import uuid4

import bpy
from bpy.app.handlers import persistent
from bpy.types import Scene

from ...simulation.direction.beats import KINDS
from ..data import edits, marker_book
from ..data.handler_table import HandlerTable
from ..data.marker_book import BEAT
from ..data.members import agents_in, beats_of

_PREFIX = "» "
# In bytes, as Blender allows.
_LONGEST_NAME = 63
# Blender announces no drag of a marker, so a window looks this often, in seconds.
_LOOK_INTERVAL = 0.15


def label_of(kind: str, target: Any, action: Any = None) -> str:
    verb, offer = kind.replace("_", " "), KINDS[kind]
    if offer.needs_action:
        return " ".join([verb, *([action.name] if action else ()), *(("at", target.name) if target else ())])
    return f"{offer.verb or verb} {target.name}" if target and offer.target != "none" else verb


def add_marker(beat: Any) -> None:
    """For a new beat."""
    with edits.ignored():
        beat.marker = uuid4().hex
    for scene in _scenes_of(beat.id_data):
        marker_book.append(scene, _name_of(beat), beat.frame, BEAT + beat.marker)


def follow_markers(scene: Scene) -> bool:
    """Move the beats whose markers have been dragged. Returns whether any marker has changed."""
    if has_changed := marker_book.has_changed(scene):
        edits.note_pending(scene)
        match_markers(scene)
    return has_changed


def match_markers_of(agent: Any, moved: Any = None) -> None:
    for scene in _scenes_of(agent):
        match_markers(scene, moved)


def match_markers(scene: Scene, moved: Any = None, markers_lead: bool = False) -> None:
    """Also add, rename and remove markers, so that there is one for each beat.

    A beat follows its marker if that was dragged, or if `markers_lead`, unless it is the one that was `moved`.
    """
    if scene.library:
        return
    entries = marker_book.read(scene)
    unclaimed = {entry.owner: entry for entry in entries if entry.owner.startswith(BEAT)}
    dragged = set()
    for beat in _beats_in(scene):
        if (entry := unclaimed.pop(BEAT + beat.marker, None)) is None:
            entries.append(marker_book.new_marker(scene, _name_of(beat), beat.frame, BEAT + beat.marker))
            continue
        if (entry.is_dragged or markers_lead) and beat != moved and entry.marker.frame != beat.frame:
            _move(beat, entry.marker.frame)
            dragged.add(beat.id_data)
        if entry.marker.frame != beat.frame:
            entry.marker.frame = beat.frame
        if not entry.is_renamed and entry.marker.name != _name_of(beat):
            # Blender would save the end of the old name behind the new.
            entry.marker.name = " " * _LONGEST_NAME
            entry.marker.name = _name_of(beat)
    spare = {owner for owner, entry in unclaimed.items() if not entry.is_touched}
    staying = [entry for entry in entries if entry.owner not in spare]
    for owner, entry in unclaimed.items():
        entry.owner = ""
        if owner in spare:
            scene.timeline_markers.remove(entry.marker)
    marker_book.write(scene, staying)
    edits.own_write(*dragged)
    for other in {one for agent in dragged for one in _scenes_of(agent)} - {scene}:
        match_markers(other)


def _scenes_of(agent: Any) -> list[Scene]:
    """An explainer's stage shows the agent, and does not have it."""
    scenes = () if agent.library else agent.users_scene
    return [scene for scene in scenes if not scene.library and agent in agents_in(scene)]


def _beats_in(scene: Scene) -> Iterator[Any]:
    """Each with a mark of its own, which a duplicated agent's and a script's beats lack."""
    marks = set()
    for agent in (one for one in agents_in(scene) if not one.library):
        for beat in beats_of(agent):
            if not beat.marker or beat.marker in marks:
                with edits.ignored():
                    beat.marker = uuid4().hex
            marks.add(beat.marker)
            yield beat


def _name_of(beat: Any) -> str:
    name = f"{_PREFIX}{beat.id_data.name}: {label_of(beat.kind, beat.target, beat.action)}"
    return name.encode()[:_LONGEST_NAME].decode(errors="ignore")


def _move(beat: Any, frame: int) -> None:
    with edits.ignored():
        beat.until += frame - beat.frame
        beat.frame = frame
    edits.outdate_settings()


def _look_for_drags() -> float:
    windows: list[Any] = [window for manager in bpy.data.window_managers for window in manager.windows]
    tools = (tool.bl_idname for window in windows for tool in window.modal_operators)
    # A drag that is under way may yet be cancelled.
    is_dragging = any(name.startswith(("MARKER_OT", "TRANSFORM_OT")) for name in tools)
    for window in () if edits.is_ignoring() or edits.is_rendering() or is_dragging else windows:
        with bpy.context.temp_override(window=window):
            if follow_markers(window.scene):
                for area in window.screen.areas:
                    area.tag_redraw()
    return _LOOK_INTERVAL


@persistent
def _after_undo(*unused: object) -> None:
    """A beat follows a drag only after Blender has noted the step, so an undo takes back only the marker."""
    scene: Any = bpy.context.scene
    if marker_book.book_of(scene):
        match_markers(scene, markers_lead=True)


_HANDLERS = HandlerTable(undo_post=_after_undo, redo_post=_after_undo)


def register() -> None:
    _HANDLERS.add()
    if not bpy.app.background:
        bpy.app.timers.register(_look_for_drags, first_interval=_LOOK_INTERVAL, persistent=True)


def unregister() -> None:
    _HANDLERS.remove()
    if bpy.app.timers.is_registered(_look_for_drags):
        bpy.app.timers.unregister(_look_for_drags)
