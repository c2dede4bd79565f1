"""Draws overlays in the viewport with the GPU module. Nothing here writes to Blender's data."""

import math
from dataclasses import dataclass, field
from typing import Any

import bpy
import gpu as _gpu
import numpy as np
from bpy.types import Scene

from ...basics.arrays import select
from ...presentation.overlays.buffers import buffers_for, forget_buffers
from ...presentation.overlays.library import Atlas
from ...presentation.overlays.shapes import Shapes
from ...presentation.overlays.styles import Palette
from ...presentation.overlays.triangles import View
from ..session.states import peek
from . import baking, holder, storage
from .artist import artist_of
from .properties import look_of, switches_of
from .views import camera_in, camera_view, free_view, view_at

# The stubs lack the constructors' arguments.
gpu: Any = _gpu

# Triangles get no anti-aliasing in a viewport, so their edges are traced with smooth lines of this many pixels.
_FEATHER = 0.5


@dataclass
class _Cache:
    digest: str = ""
    reel: storage.Reel | None = None
    frames: dict[int, Shapes] = field(default_factory=dict)


_cache = _Cache()
_handles: list[object] = []


def shapes_on_show(scene: Scene, mesh: bpy.types.Mesh) -> tuple[Shapes, Atlas] | None:
    """The present frame of the bake if there is one, and otherwise of the take, if that has come so far."""
    if baking.is_baked(mesh):
        if _cache.reel is None or _cache.digest != mesh[storage.DIGEST]:
            _cache.digest, _cache.reel, _cache.frames = mesh[storage.DIGEST], storage.read(mesh), {}
        frame = math.floor(scene.frame_current_final + 0.5)
        if frame not in _cache.frames:
            _cache.frames[frame] = _cache.reel.at(frame)
        return _cache.frames[frame], _cache.reel.atlas
    session = peek(scene)
    if session is None or not session.covers(scene.frame_float):
        return None
    artist, key = artist_of(session), session.clock.key_at(session.time_of(scene.frame_float))
    shapes = artist.draw(key, switches_of(session.agents), look_of(scene), view_at(scene, key))
    return shapes, artist.library.atlas


def paint(shapes: Shapes, atlas: Atlas, view: View, style: str, palette: Palette = ()) -> None:
    """Draw into the bound frame buffer, with the GPU module's present matrices."""
    positions, colours, solid, washes, edges = buffers_for(shapes, atlas, view, style, palette)
    layout = gpu.types.GPUVertFormat()
    layout.attr_add(id="pos", comp_type="F32", len=3, fetch_mode="FLOAT")
    layout.attr_add(id="color", comp_type="F32", len=4, fetch_mode="FLOAT")
    vertices = gpu.types.GPUVertBuf(layout, len(positions))
    vertices.attr_fill("pos", positions)
    vertices.attr_fill("color", colours)
    fill, trace = (gpu.shader.from_builtin(name) for name in ("FLAT_COLOR", "POLYLINE_FLAT_COLOR"))

    def draw(kind: Any, indices: Any, shader: Any) -> None:
        if len(indices):
            elements = gpu.types.GPUIndexBuf(type=kind, seq=np.ascontiguousarray(indices))
            gpu.types.GPUBatch(type=kind, buf=vertices, elem=elements).draw(shader)

    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_mask_set(True)
    draw("TRIS", solid, fill)
    gpu.state.depth_mask_set(False)
    draw("TRIS", washes, fill)
    trace.bind()
    trace.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    trace.uniform_float("lineWidth", _FEATHER)
    draw("LINES", edges, trace)
    gpu.state.blend_set("NONE")
    gpu.state.depth_test_set("NONE")


def _draw() -> None:
    context: Any = bpy.context
    scene, space = context.scene, context.space_data
    obj = holder.find(scene)
    if obj is None or not space.overlay.show_overlays or not obj.visible_get():
        return
    look = look_of(scene)
    if look.as_rendered or (shown := shapes_on_show(scene, obj.data)) is None:
        return
    (shapes, atlas), camera = shown, camera_in(context)
    if camera is None:
        # The legend would lie under the toolbar.
        shapes = select(shapes, np.flatnonzero(~shapes.pinned))
    if len(shapes.ink):
        paint(
            shapes,
            atlas,
            camera_view(scene, camera) if camera else free_view(context),
            look.style,
            look.channel.palette,
        )


def register() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
    _cache.reel, _cache.frames = None, {}
    forget_buffers()
