"""Lettering as triangles, in the font of Blender's own interface."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...basics.arrays import Floats, Ints

_FONT = Path(bpy.utils.system_resource("DATAFILES") or "", "fonts", "Inter.woff2")
_FACES = ("font", "font_bold", "font_italic", "font_bold_italic")
# Thickens the strokes a little, so that small text survives video compression.
_WEIGHT = 0.006


@lru_cache(maxsize=1024)
def outline(text: str) -> tuple[Floats, Ints]:
    """Vertices (V, 2) and triangles (T, 3), with capitals 1 high."""
    fonts = set(bpy.data.fonts)
    with bpy.data.temp_data() as scratch:
        curve: Any = scratch.curves.new("Lettering", "FONT")
        if _FONT.is_file():
            font = scratch.fonts.load(str(_FONT))
            for face in _FACES:
                setattr(curve, face, font)
        curve.resolution_u, curve.offset = 2, _WEIGHT
        letters = scratch.objects.new("Lettering", curve)
        capital = _mesh(letters, "H")[0][:, 1].max()
        vertices, triangles = _mesh(letters, text)
    # A new text always brings the built-in font into the open file. A render's thread must not delete data.
    if threading.current_thread() is threading.main_thread():
        for font in set(bpy.data.fonts) - fonts:
            bpy.data.fonts.remove(font)
    return vertices / capital, triangles


def _mesh(letters: Any, text: str) -> tuple[Floats, Ints]:
    letters.data.body = text
    mesh = letters.to_mesh()
    mesh.calc_loop_triangles()
    vertices, triangles = (
        np.empty((len(mesh.vertices), 3), np.float32),
        np.empty((len(mesh.loop_triangles), 3), np.int32),
    )
    mesh.vertices.foreach_get("co", vertices.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    letters.to_mesh_clear()
    return vertices[:, :2], triangles
