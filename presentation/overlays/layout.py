"""Moves labels, bars and charts off the bodies and off each other, as one camera sees them."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Floats
from ...simulation.physics.contact import Capsules
from .library import Atlas
from .shapes import POINTS, Shapes
from .triangles import View, triangulate

# In points.
_GAP = 5.0
_SQUARE = 16.0
# A read-out starts to rise before it reaches an obstacle, by this much for each point that it nears, and so glides.
_SLOPE = 2.0
# There is no room for more than this, and they are left where they are.
_MOST_READOUTS = 40


def keep_clear(shapes: Shapes, atlas: Atlas, view: View, bodies: Capsules) -> Shapes:
    """A read-out is all the shapes that stand off one point of the world. Those drawn first keep their places."""
    (rows,) = (shapes.offset.any(axis=1) & ~shapes.pinned).nonzero()
    anchors, first, readout = np.unique(shapes.origin[rows], axis=0, return_index=True, return_inverse=True)
    if not 0 < len(anchors) <= _MOST_READOUTS:
        return shapes
    half_picture = view.extent / view.extent.min() * POINTS / 2
    taken, offset = body_boxes(bodies, view), shapes.offset.copy()
    if shapes.pinned.any():
        corner = shapes.origin[shapes.pinned][0, :2] * half_picture
        taken = np.append(taken, [corner + _box(shapes, atlas, np.flatnonzero(shapes.pinned))], axis=0)
    places, zoom = on_screen(anchors, view)
    for number in np.argsort(first):
        if zoom[number] > 0 and (np.abs(places[number]) < half_picture).all():
            members = rows[readout.ravel() == number]
            box = places[number] + _box(shapes, atlas, members)
            move = _way_out(box, taken, half_picture - _GAP)
            offset[members] += move
            taken = np.append(taken, [box + move], axis=0)
    return replace(shapes, offset=offset)


def on_screen(positions: Floats, view: View) -> tuple[Floats, Floats]:
    """Points from the middle of the picture (..., 2), and points to a unit of the world there: 0 behind the camera."""
    local = (positions - view.position) @ view.rotation
    depth = np.maximum(-local[..., 2], view.near) if view.perspective else np.ones(local.shape[:-1])
    scale = POINTS / view.extent.min()
    return (local[..., :2] / depth[..., None] - view.centre) * scale, scale / depth * (-local[..., 2] > view.near)


def body_boxes(bodies: Capsules, view: View) -> Floats:
    """(n, 2, 2) The lowest and the highest corner of each part that is in front of the camera."""
    ends, zoom = on_screen(np.stack([bodies.start, bodies.end]).reshape(2, -1, 3), view)
    radius = (zoom * bodies.radius.ravel())[..., None]
    return np.stack([(ends - radius).min(axis=0), (ends + radius).max(axis=0)], axis=1)[radius.min(axis=0)[:, 0] > 0]


def shape_boxes(shapes: Shapes, atlas: Atlas, view: View) -> Floats:
    """(n, 2, 2) The squares of a grid that the shapes' edges pass through."""
    if not len(shapes.ink):
        return np.zeros((0, 2, 2))
    triangles = triangulate(shapes, atlas, view)
    corners = np.clip(on_screen(triangles.position, view)[0], -2 * POINTS, 2 * POINTS)[triangles.corners]
    starts, ways = corners.reshape(-1, 2), (np.roll(corners, 1, axis=1) - corners).reshape(-1, 2)
    counts = 1 + (2 * np.hypot(*ways.T) / _SQUARE).astype(int)
    shares = (np.arange(counts.sum()) - (np.cumsum(counts) - counts).repeat(counts)) / counts.repeat(counts)
    squares = np.unique(
        (starts.repeat(counts, axis=0) + ways.repeat(counts, axis=0) * shares[:, None]) // _SQUARE, axis=0
    )
    return np.stack([squares, squares + 1], axis=1) * _SQUARE


def _box(shapes: Shapes, atlas: Atlas, rows: Floats) -> Floats:
    corners = []
    for row in rows:
        vertices = slice(*atlas.vertex_starts[shapes.template[row] :][:2])
        length, width = shapes.size[row]
        corners.append(shapes.offset[row] + atlas.joined.by_length[vertices] * length)
        corners[-1] += atlas.joined.by_width[vertices] * width
    joined = np.concatenate(corners)
    return np.array([joined.min(axis=0), joined.max(axis=0)])


def _way_out(box: Floats, taken: Floats, edge: Floats) -> Floats:
    """Upwards, or sideways where the picture ends first."""
    inward = np.maximum(-edge - box[0], 0) - np.maximum(box[1] - edge, 0)
    box = box + inward
    apart = np.maximum(np.maximum(taken[:, 0, 0] - box[1, 0], box[0, 0] - taken[:, 1, 0]) - _GAP, 0)
    rise = _to_clear(box[:, 1], taken[:, 0, 1] + _SLOPE * apart, taken[:, 1, 1] - _SLOPE * apart)
    room = edge[1] - box[1, 1]
    if rise <= room:
        return inward + np.array([0.0, rise])
    level = taken[(taken[:, 0, 1] < box[1, 1] + room) & (taken[:, 1, 1] > box[0, 1] + room)][..., 0]
    moves = _to_clear(box[:, 0], *level.T), -_to_clear(-box[::-1, 0], *-level[:, ::-1].T)
    aside = min((move for move in moves if (np.abs(box[:, 0] + move) <= edge[0]).all()), key=abs, default=0.0)
    return inward + np.array([aside, room])


def _to_clear(span: Floats, starts: Floats, ends: Floats) -> float:
    """The least shift upwards that takes a span past every stretch that is in its way."""
    shift = 0.0
    for start, end in sorted(zip(starts[starts < ends].tolist(), ends[starts < ends].tolist(), strict=True)):
        if span[1] + shift + _GAP > start:
            shift = max(shift, end + _GAP - span[0])
    return shift
