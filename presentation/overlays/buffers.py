"""Triangles laid out for a GPU, and kept, so that replaying or redrawing a frame from the same view only looks up."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Floats, Ints
from .library import Atlas
from .shapes import Shapes
from .styles import OPACITY, Palette, styled
from .triangles import View, triangulate

# Each takes about 60 bytes.
_MOST_VERTICES = 1_500_000
_EDGES = np.array([0, 1, 1, 2, 2, 0])
_IS_SOLID = OPACITY == 1


class Buffers(NamedTuple):
    positions: Floats  # (V, 3)
    colours: Floats  # (V, 4)
    solid: Ints  # (T, 3)
    washes: Ints  # (T, 3) The translucent triangles.
    edges: Ints  # (E, 2) Of the solid triangles.


@dataclass
class _Kept:
    atlas: Atlas | None = None
    buffers: dict[int, Buffers] = field(default_factory=dict)
    vertices: int = 0


_kept = _Kept()


def buffers_for(shapes: Shapes, atlas: Atlas, view: View, style: str, palette: Palette = ()) -> Buffers:
    if atlas is not _kept.atlas or _kept.vertices > _MOST_VERTICES:
        forget_buffers()
        _kept.atlas = atlas
    key = hash(
        (style, palette, *(np.asarray(part).tobytes() for part in (*vars(shapes).values(), *vars(view).values())))
    )
    if key not in _kept.buffers:
        _kept.buffers[key] = _lay_out(shapes, atlas, view, style, palette)
        _kept.vertices += len(_kept.buffers[key].positions)
    return _kept.buffers[key]


def forget_buffers() -> None:
    _kept.atlas, _kept.buffers, _kept.vertices = None, {}, 0


def _lay_out(shapes: Shapes, atlas: Atlas, view: View, style: str, palette: Palette = ()) -> Buffers:
    triangles = triangulate(shapes, atlas, view)
    is_solid = _IS_SOLID.take(triangles.ink.take(triangles.corners[:, 0]))
    solid, washes = (triangles.corners.compress(rows, axis=0) for rows in (is_solid, ~is_solid))
    colours = styled(style, palette).colours.take(triangles.ink, axis=0)
    return Buffers(triangles.position, colours, solid, washes, solid.take(_EDGES, axis=1).reshape(-1, 2))
