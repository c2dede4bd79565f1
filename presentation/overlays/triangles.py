"""Turns shapes into triangles for one view. The render's Geometry Nodes do the same sums, and a test compares them."""

import zlib
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from .library import Atlas
from .shapes import POINTS, Shapes

# Each ink lies this share of its depth in front of the ink before it, so that no two fight for a pixel.
INK_STEP = 3e-4
# A lift never takes a shape more than this share of the way to the camera.
MOST_LIFT = 0.6
# Pinned shapes lie at this many times the distance of the near clipping plane.
PINNED_DEPTH = 3.0
# Gives a direction, to the right, to a shape that has no tangent or is seen end on.
NUDGE = 1e-12


@dataclass(frozen=True)
class View:
    """A camera that looks along its -z axis. The picture is measured at depth 1, if it has perspective."""

    position: Floats  # (3,)
    rotation: Floats  # (3, 3)
    centre: Floats  # (2,)
    extent: Floats  # (2,) Width and height.
    near: float
    perspective: bool

    @property
    def digest(self) -> int:
        return zlib.crc32(np.hstack([np.ravel(value) for value in vars(self).values()]).astype(np.float32).data)


@dataclass(frozen=True)
class Triangles:
    position: Floats  # (V, 3)
    ink: Ints  # (V,)
    corners: Ints  # (T, 3)


def triangulate(shapes: Shapes, atlas: Atlas, view: View) -> Triangles:
    counts, vertex = _runs(atlas.vertex_starts, shapes.template)
    faces, face = _runs(atlas.triangle_starts, shapes.template)
    shift = np.cumsum(counts) - counts - atlas.vertex_starts[shapes.template]
    corners = atlas.joined.triangles.take(face, axis=0) + shift.repeat(faces)[:, None]
    return Triangles(_place(shapes, atlas, view, counts, vertex), shapes.ink.repeat(counts), corners.astype(np.int32))


def _runs(starts: Ints, templates: Ints) -> tuple[Ints, Ints]:
    """How many of the atlas's items each shape takes, and the indices of them all."""
    first = starts[templates]
    counts = starts[templates + 1] - first
    return counts, np.arange(counts.sum()) + (first - np.cumsum(counts) + counts).repeat(counts)


def _place(shapes: Shapes, atlas: Atlas, view: View, counts: Ints, vertex: Ints) -> Floats:
    """(V, 3) The work is done in the camera's frame, with the component axis first."""
    origin = (shapes.origin - view.position) @ view.rotation
    pinned_depth = PINNED_DEPTH * view.near
    corner = view.centre + shapes.origin[shapes.pinned, :2] * view.extent / 2
    origin[shapes.pinned, :2] = corner * (pinned_depth if view.perspective else 1.0)
    origin[shapes.pinned, 2] = -pinned_depth
    point = view.extent.min() / POINTS
    axes = shapes.first_axis @ view.rotation, shapes.second_axis @ view.rotation
    columns = origin, *axes, shapes.offset * point, shapes.size * point, shapes.world_size, shapes.lift, shapes.ink
    each = np.column_stack(columns).T.astype(np.float32).repeat(counts, axis=1)
    origin, first, second, offset, size, world_size = (
        each[:3],
        each[3:6],
        each[6:9],
        each[9:11],
        each[11:13],
        each[13:15],
    )
    lift, rank = each[15], each[16] * INK_STEP
    joined = atlas.joined
    local, along, by_length, by_width = (
        field.take(vertex, axis=0).T for field in (joined.local, joined.tangent, joined.by_length, joined.by_width)
    )

    place = origin + first * local[0] + second * local[1]
    tangent = first * along[0] + second * along[1]
    depth = -place[2]
    zoom = depth if view.perspective else 1.0
    x, y = tangent[:2] * depth + place[:2] * tangent[2] if view.perspective else tangent[:2]
    x = x + NUDGE
    norm = np.maximum(np.hypot(x, y), NUDGE)
    x, y = x / norm, y / norm
    length, width = size * zoom + world_size
    forward, sideways = by_length * length + by_width * width
    place[0] += x * forward - y * sideways + offset[0] * zoom
    place[1] += y * forward + x * sideways + offset[1] * zoom

    share = np.minimum(lift / np.maximum(np.abs(depth), NUDGE), MOST_LIFT) + rank
    if view.perspective:
        place *= 1 - share
    else:
        place[2] *= 1 - share
    return (place.T @ view.rotation.T + view.position).astype(np.float32)
