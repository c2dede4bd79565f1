"""Lettering as triangles, in a channel's font or that of Blender's own interface."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ...basics.arrays import Floats, Ints
from ...presentation.overlays.names import on_one_line
from ..data.packing import packed_file
from ..data.scratch import scratch_data

_FONTS = Path(bpy.utils.system_resource("DATAFILES") or "", "fonts")  # type: ignore[attr-defined]
_LATIN = "Inter.woff2"
# What that font has: Latin, Greek, Cyrillic and punctuation.
_IN_LATIN_FONT = re.compile("[\x00-\u04ff\u1e00-\u206f]*")
_FACES = ("font", "font_bold", "font_italic", "font_bold_italic")
# Thickens the strokes a little, so that small text survives video compression.
_WEIGHT = 0.011


@dataclass(frozen=True)
class _Glyph:
    vertices: Floats  # (V, 2)
    triangles: Ints  # (T, 3)
    advance: float


# By the font's file, and the letter.
_glyphs: defaultdict[str, dict[str, _Glyph]] = defaultdict(dict)


def packed(file: str = "") -> Any:
    """For text strips. It goes with the file, since Blender's own folder differs from one machine to the next."""
    return packed_file(bpy.data.fonts, Path(file or _FONTS / _LATIN))


def can_read(file: str) -> bool:
    with scratch_data() as scratch:
        try:
            return Path(file).is_file() and bool(scratch.fonts.load(file))
        except RuntimeError:
            return False


def can_spell(text: str) -> bool:
    """Whether the packed font can. Blender borrows letters from other fonts only for text with no font of its own."""
    return bool(_IN_LATIN_FONT.fullmatch(text))


def outline(text: str, file: str = "") -> tuple[Floats, Ints]:
    """Vertices (V, 2) and triangles (T, 3), with capitals 1 high. A viewport must draw without a font that is lost."""
    letters, known = on_one_line(text or " "), _glyphs[file]
    for is_latin in (True, False):
        if missing := {letter for letter in letters if letter not in known and can_spell(letter) == is_latin}:
            latin = Path(file) if file and can_read(file) else _FONTS / _LATIN
            known |= _traced(missing, latin if is_latin else None)
    glyphs = [known[letter] for letter in letters]
    pens, starts = (
        np.cumsum([0, *steps]) for steps in zip(*((g.advance, len(g.vertices)) for g in glyphs), strict=True)
    )
    vertices = np.concatenate([glyph.vertices + np.array([pen, 0]) for glyph, pen in zip(glyphs, pens, strict=False)])
    return vertices, np.concatenate([glyph.triangles + start for glyph, start in zip(glyphs, starts, strict=False)])


def tidy() -> None:
    """Tracing brings the built-in font into the open file, unused. Deleting it just then would count as an edit."""
    bpy.data.batch_remove([font for font in bpy.data.fonts if font.filepath == "<builtin>" and not font.users])


def _traced(letters: set[str], file: Path | None) -> dict[str, _Glyph]:
    glyphs = {}
    with scratch_data() as scratch:
        curve: Any = scratch.curves.new("Lettering", "FONT")
        if file and file.is_file():
            font = scratch.fonts.load(str(file))
            for face in _FACES:
                setattr(curve, face, font)
        curve.resolution_u, curve.offset, curve.fill_mode = 2, _WEIGHT, "NONE"
        text = scratch.objects.new("Lettering", curve)
        width, height = _contours(text, "H")[0].max(axis=0)
        for letter in letters:
            vertices, triangles = _fill(*_contours(text, letter))
            advance = _contours(text, letter + "H")[0][:, 0].max() - width
            glyphs[letter] = _Glyph(vertices / height, triangles, advance / height)
    return glyphs


def _contours(text: Any, body: str) -> tuple[Floats, Ints]:
    """Points (V, 2), and the edges (E, 2) between them, each in the direction of its contour."""
    text.data.body = body
    mesh = text.to_mesh()
    if mesh is None:
        return np.zeros((0, 2)), np.zeros((0, 2), int)
    points, edges = np.empty((len(mesh.vertices), 3), np.float32), np.empty((len(mesh.edges), 2), np.int32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.edges.foreach_get("vertices", edges.ravel())
    text.to_mesh_clear()
    return points[:, :2], edges


def _fill(points: Floats, edges: Ints) -> tuple[Floats, Ints]:
    """By the non-zero rule. This font's strokes overlap, and Blender's own fill would leave holes and blots."""
    if not len(edges):
        return np.zeros((0, 2)), np.zeros((0, 3), int)
    found = delaunay_2d_cdt(points.tolist(), edges.tolist(), [], 0, 1e-6, False)
    vertices, triangles = np.array(found[0]), np.array(found[2])
    rays = (points @ (1, 1j))[edges] - (vertices @ (1, 1j))[triangles].mean(axis=1)[:, None, None]
    winding = np.angle(rays[..., 1] * rays[..., 0].conj()).sum(axis=1)
    used, triangles = np.unique(triangles[np.abs(winding) > np.pi], return_inverse=True)
    return vertices[used], triangles.reshape(-1, 3)
