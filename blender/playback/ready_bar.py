"""A bar along the foot of the timeline that shows how far the take is ready, as Blender shows its caches."""

from typing import Any

import bpy
import gpu as _gpu
from gpu_extras.batch import batch_for_shader

from ..session.states import is_live, peek

gpu: Any = _gpu

_COLOUR = (0.15, 0.8, 0.65)
_READY_OPACITY = 0.9
_WAITING_OPACITY = 0.18
# At an interface scale of 1. It lies above the scroll bar and a first row of Blender's own caches.
_BOTTOM_PIXELS = 19
_HEIGHT_PIXELS = 4
_handles: list[object] = []


def _draw() -> None:
    context: Any = bpy.context
    scene = context.scene
    if not (context.space_data.show_cache and is_live(scene)):
        return
    session, start, end = peek(scene), scene.frame_start, scene.frame_end
    ready = min(max(session.ready_frame, start), end) if session else start
    scale, shader = context.preferences.system.ui_scale, gpu.shader.from_builtin("UNIFORM_COLOR")
    bottom, top = _BOTTOM_PIXELS * scale, (_BOTTOM_PIXELS + _HEIGHT_PIXELS) * scale
    gpu.state.blend_set("ALPHA")
    for frames, opacity in (((start, ready), _READY_OPACITY), ((ready, end), _WAITING_OPACITY)):
        left, right = (context.region.view2d.view_to_region(frame, 0, clip=False)[0] for frame in frames)
        corners = [(left, bottom), (right, bottom), (left, top), (right, top)]
        shader.uniform_float("color", (*_COLOUR, opacity))
        batch_for_shader(shader, "TRI_STRIP", {"pos": corners}).draw(shader)
    gpu.state.blend_set("NONE")


def register() -> None:
    _handles.append(bpy.types.SpaceDopeSheetEditor.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    bpy.types.SpaceDopeSheetEditor.draw_handler_remove(_handles.pop(), "WINDOW")
