"""A line in the viewport while the pose on show is not yet that of the frame."""

from typing import Any

import blf
import bpy
import gpu as _gpu
from bpy.types import Scene
from gpu_extras.batch import batch_for_shader

from ..session.states import current, error_in, is_live

gpu: Any = _gpu

_FONT = 0
_INK = (1.0, 0.85, 0.4, 1.0)
_PLATE = (0.05, 0.05, 0.05, 0.8)
# At an interface scale of 1.
_SIZE_POINTS = 13
_BOTTOM_PIXELS = 28
_PADDING_PIXELS = 8
_handles: list[object] = []


def notice_for(scene: Scene) -> str:
    """Empty if the frame is ready."""
    if not is_live(scene) or ((session := current(scene)) and session.covers(scene.frame_float)):
        return ""
    if error_in(scene):
        return f"Frame {scene.frame_current} cannot be worked out. See AVA in the sidebar."
    return f"Frame {scene.frame_current} is not worked out yet..."


def _draw() -> None:
    context: Any = bpy.context
    if not (text := notice_for(context.scene)):
        return
    scale = context.preferences.system.ui_scale
    blf.size(_FONT, _SIZE_POINTS * scale)
    (width, height), padding = blf.dimensions(_FONT, text), _PADDING_PIXELS * scale
    # The sidebar may lie over the region.
    overlaps = context.preferences.system.use_region_overlap
    covered = sum(region.width for region in context.area.regions if region.type == "UI" and overlaps)
    x, y = max((context.region.width - covered - width) / 2, padding), _BOTTOM_PIXELS * scale
    corners = [
        (across, up) for up in (y - padding, y + height + padding) for across in (x - padding, x + width + padding)
    ]
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    gpu.state.blend_set("ALPHA")
    shader.uniform_float("color", _PLATE)
    batch_for_shader(shader, "TRI_STRIP", {"pos": corners}).draw(shader)
    gpu.state.blend_set("NONE")
    blf.color(_FONT, *_INK)
    blf.position(_FONT, x, y, 0)
    blf.draw(_FONT, text)


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
