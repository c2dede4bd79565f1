"""Each beat has a timeline marker, and whichever of the two is moved takes the other along."""

from itertools import count
from typing import Any

import bpy
from bpy.types import Scene

from ..data import edits
from ..data.members import agents_in, beats_of

# A marker whose name begins so is ours.
PREFIX = "» "
# In bytes. Blender allows 63, and a number may have to follow.
_LONGEST_NAME = 56
# Blender announces no drag of a marker, so a window looks this often, in seconds.
_LOOK_INTERVAL = 0.15


def label_of(beat: Any) -> str:
    verb = {"look": "look at", "throw": "throw to", "put_down": "put down on"} if beat.target_name else {}
    target = beat.target.name if beat.target else beat.target_name
    return f"{verb.get(beat.kind, beat.kind.replace('_', ' '))} {target}".strip()


def follow_markers(scene: Scene) -> bool:
    """Move the beats whose markers have been dragged. Returns whether any were."""
    frames = {marker.name: marker.frame for marker in scene.timeline_markers if marker.name.startswith(PREFIX)}
    beats = (beat for agent in (agents_in(scene) if frames else ()) if not agent.library for beat in beats_of(agent))
    if not any(frames.get(beat.marker, beat.marker_frame) != beat.marker_frame for beat in beats):
        return False
    edits.note_pending(scene)
    match_markers(scene)
    return True


def match_markers(scene: Scene) -> None:
    """Also add, rename and remove markers, so that there is one for each beat."""
    markers = scene.timeline_markers
    unclaimed = [marker for marker in markers if marker.name.startswith(PREFIX) and not marker.camera]
    names: set[str] = set()
    for agent in (agent for agent in agents_in(scene) if not agent.library):
        for beat in beats_of(agent):
            marker = next((one for one in unclaimed if one.name == beat.marker), None)
            if marker:
                unclaimed.remove(marker)
            else:
                marker = markers.new(PREFIX, frame=beat.marker_frame)
                marker.select = False
            name = _unused(f"{PREFIX}{agent.name}: {label_of(beat)}", names)
            is_dragged = marker.frame != beat.marker_frame
            frame = marker.frame if is_dragged else beat.frame
            if (marker.name, marker.frame, beat.marker, beat.marker_frame) != (name, frame, name, frame):
                with edits.ignored():
                    beat.until += (frame - beat.frame) * is_dragged
                    marker.name = beat.marker = name
                    marker.frame = beat.marker_frame = beat.frame = frame
                edits.own_write(agent)
                edits.log.settings += is_dragged
    for marker in unclaimed:
        markers.remove(marker)


def _unused(name: str, taken: set[str]) -> str:
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    name = next(one for number in count(1) if (one := name if number == 1 else f"{name} ({number})") not in taken)
    taken.add(name)
    return name


def _look_for_drags() -> float:
    windows: list[Any] = [window for manager in bpy.data.window_managers for window in manager.windows]
    # A drag that is under way may yet be cancelled.
    if not (
        edits.log.ignoring
        or edits.log.rendering
        or any(
            tool.bl_idname.startswith(("MARKER_OT", "TRANSFORM_OT"))
            for window in windows
            for tool in window.modal_operators
        )
    ):
        for window in windows:
            with bpy.context.temp_override(window=window):
                if follow_markers(window.scene):
                    for area in window.screen.areas:
                        area.tag_redraw()
    return _LOOK_INTERVAL


def register() -> None:
    if not bpy.app.background:
        bpy.app.timers.register(_look_for_drags, first_interval=_LOOK_INTERVAL, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(_look_for_drags):
        bpy.app.timers.unregister(_look_for_drags)
