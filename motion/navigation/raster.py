"""Triangles as a square heightfield: the floors in each cell, and the spans of height that are solid.

This is the first stage of Recast (Mononen 2009), by sampling and not by clipping. Lengths are in cells, whose centres
are at whole numbers.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import TINY, cross, length
from ..locomotion.footing import STEEPEST_COSINE

_SAMPLE_CELLS = 0.5  # Along an edge.


@dataclass(frozen=True)
class Spans:
    """One for each triangle in each cell that it touches, or more."""

    cell: Ints  # (n,) x times the side, plus y.
    low: Floats
    high: Floats
    floor: Floats  # The height at which a foot could stand on it, or NaN if it is too steep.
    wall: Floats  # (n, 2) Where in the cell a steep edge lies, or NaN.


def spans_of(triangles: Floats, side: int) -> tuple[Spans, Spans]:
    """Of the edges, and of the insides, of `triangles` (T, 3, 3). Either face may be up, as normals often are wrong."""
    normal = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_gentle = np.abs(normal[:, 2]) > STEEPEST_COSINE * length(normal)

    edge, points = _along_edges(triangles, side)
    cells = np.clip(np.rint(points[:, :2]).astype(int), 0, side - 1)
    key = edge // 3 * side**2 + cells[:, 0] * side + cells[:, 1]
    order = np.argsort(key, kind="stable")
    key, points = key[order], points[order]
    firsts = np.flatnonzero(np.diff(key, prepend=-1))
    triangle, cell = np.divmod(key[firsts], side**2)
    low, high = (bound.reduceat(points[:, 2], firsts) for bound in (np.minimum, np.maximum))
    wall = np.where(is_gentle[triangle, None], np.nan, points[firsts, :2])
    edges = Spans(cell, low, high, np.where(is_gentle[triangle], (low + high) / 2, np.nan), wall)

    triangle, cells = _inside(triangles, normal, side)
    slope, corner = -normal[triangle, :2] / normal[triangle, 2:], triangles[triangle, 0]
    height, spread = corner[:, 2] + ((cells - corner[:, :2]) * slope).sum(axis=1), np.abs(slope).sum(axis=1) / 2
    low = np.maximum(height - spread, triangles[..., 2].min(axis=1)[triangle])
    high = np.minimum(height + spread, triangles[..., 2].max(axis=1)[triangle])
    floor = np.where(is_gentle[triangle], height, np.nan)
    return edges, Spans(cells[:, 0] * side + cells[:, 1], low, high, floor, np.full(cells.shape, np.nan))


def _along_edges(triangles: Floats, side: int) -> tuple[Ints, Floats]:
    """Points (n, 3) on the part of each edge that is over the square, and the edge (n,) of each."""
    start = triangles.reshape(-1, 3)
    span = np.roll(triangles, -1, axis=1).reshape(-1, 3) - start
    run = np.where(np.abs(span[:, :2]) < TINY, TINY, span[:, :2])
    to_low, to_high = (-0.5 - start[:, :2]) / run, (side - 0.5 - start[:, :2]) / run
    first = np.maximum(np.minimum(to_low, to_high).max(axis=1), 0.0)
    share = np.minimum(np.maximum(to_low, to_high).min(axis=1), 1.0) - first
    counts = np.where(share >= 0, np.ceil(length(span[:, :2]) * share / _SAMPLE_CELLS) + 1, 0).astype(int)
    edge, index = _counted(counts)
    return edge, start[edge] + span[edge] * (first[edge] + index * (share / np.maximum(counts - 1, 1))[edge])[:, None]


def _inside(triangles: Floats, normal: Floats, side: int) -> tuple[Ints, Ints]:
    """The centres (n, 2) that lie under or over each triangle, and the triangle (n,) of each."""
    flat = triangles[..., :2]
    low, high = np.clip(np.ceil(flat.min(axis=1)), 0, side), np.clip(np.floor(flat.max(axis=1)), -1, side - 1)
    extent = np.maximum(high - low + 1, 0).astype(int)
    triangle, index = _counted(extent.prod(axis=1) * (np.abs(normal[:, 2]) > TINY))
    cells = low.astype(int)[triangle] + np.column_stack(np.divmod(index, extent[triangle, 1]))
    along = (np.roll(flat, -1, axis=1) - flat) * np.sign(normal[:, 2, None, None])
    is_inside = np.ones(len(cells), bool)
    for corner in range(3):
        way, offset = along[triangle, corner], cells - flat[triangle, corner]
        is_inside &= way[:, 0] * offset[:, 1] >= way[:, 1] * offset[:, 0]
    return triangle[is_inside], cells[is_inside]


def _counted(counts: Ints) -> tuple[Ints, Ints]:
    """Each row as often as its count, and beside it 0, 1, 2 and so on."""
    rows = np.arange(len(counts)).repeat(counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
