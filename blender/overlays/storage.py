"""Shapes as an ordinary mesh: the templates' faces first, then one loose vertex for each shape of each frame."""

import zlib
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from bpy.types import Mesh

from ...basics.arrays import Floats, Ints, select
from ...presentation.overlays.library import Atlas
from ...presentation.overlays.shapes import Shapes
from ...presentation.overlays.templates import VERTEX_FIELDS, template

# In place of a frame number, for a shape that shows on every frame.
ALWAYS = 2_000_000
# For a template's vertex.
NEVER = -2_000_000
DIGEST = "digest"

# By the kind and width of a column: the attribute's type, and the name of its values.
_ATTRIBUTES = {
    ("b", 1): ("BOOLEAN", "value"),
    ("i", 1): ("INT", "value"),
    ("f", 1): ("FLOAT", "value"),
    ("f", 2): ("FLOAT2", "vector"),
    ("f", 3): ("FLOAT_VECTOR", "vector"),
}
_DTYPES: dict[str, Any] = {"b": bool, "i": np.int32, "f": np.float32}


@dataclass(frozen=True)
class Reel:
    """The shapes of many frames, in Blender units."""

    shapes: Shapes
    frame: Ints  # (n,)
    atlas: Atlas

    def at(self, frame: int) -> Shapes:
        return select(self.shapes, np.flatnonzero((self.frame == frame) | (self.frame == ALWAYS)))


def write(mesh: Mesh, reel: Reel) -> None:
    joined, starts = reel.atlas.joined, reel.atlas.vertex_starts
    corners, count = len(joined.local), len(reel.frame)
    mesh.clear_geometry()
    mesh.vertices.add(corners + count)
    mesh.loops.add(joined.triangles.size)
    mesh.polygons.add(len(joined.triangles))
    mesh.loops.foreach_set("vertex_index", joined.triangles.astype(np.int32).ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, joined.triangles.size, 3, dtype=np.int32))
    columns = {name: _padded(getattr(joined, name), 0, count) for name in VERTEX_FIELDS}
    columns |= {field.name: _padded(getattr(reel.shapes, field.name), corners, 0) for field in fields(Shapes)}
    columns["template"][:corners] = np.arange(len(starts) - 1).repeat(np.diff(starts))
    columns["frame"] = np.concatenate([np.full(corners, NEVER), reel.frame])
    digest = 0
    for name, column in columns.items():
        values = column.astype(_DTYPES[column.dtype.kind]).ravel()
        kind, access = _ATTRIBUTES[column.dtype.kind, len(values) // len(column)]
        attribute: Any = mesh.attributes["position"] if name == "origin" else mesh.attributes.new(name, kind, "POINT")  # type: ignore[arg-type]
        attribute.data.foreach_set(access, values)
        digest = zlib.crc32(values.data, digest)
    mesh[DIGEST] = f"{digest:08x}"
    mesh.shade_flat()
    mesh.update(calc_edges=True)


def read(mesh: Mesh) -> Reel:
    frame, numbers = _column(mesh, "frame"), _column(mesh, "template")
    of_template, of_shape = frame == NEVER, frame != NEVER
    triangles = np.empty((len(mesh.polygons), 3), np.int32)
    mesh.loops.foreach_get("vertex_index", triangles.ravel())
    joined = template(triangles, **{name: _column(mesh, name)[of_template] for name in VERTEX_FIELDS})
    starts = (np.append(0, np.bincount(numbers[rows]).cumsum()) for rows in (of_template, triangles[:, 0]))
    shapes = Shapes(*(_column(mesh, field.name)[of_shape] for field in fields(Shapes)))
    return Reel(shapes, frame[of_shape], Atlas(joined, *starts))


def clear(mesh: Mesh) -> None:
    mesh.clear_geometry()
    for key in list(mesh.keys()):
        if not key.startswith("ava_"):
            del mesh[key]


def _padded(column: Floats, before: int, after: int) -> Floats:
    return np.pad(column, [(before, after)] + [(0, 0)] * (column.ndim - 1))


def _column(mesh: Mesh, name: str) -> Floats:
    attribute: Any = mesh.attributes["position" if name == "origin" else name]
    (kind, width), access = next(
        (key, way) for key, (type_, way) in _ATTRIBUTES.items() if type_ == attribute.data_type
    )
    values = np.empty(len(mesh.vertices) * width, _DTYPES[kind])
    attribute.data.foreach_get(access, values)
    return values.reshape(-1, width) if width > 1 else values
