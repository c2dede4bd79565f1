"""A prop's own surface, and the nearest point of it from anywhere. In metres, in the frame of its box."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import TINY, clamp, cross, length

_MOST_NODES = 120_000
_FINEST_CELL_SHARE = 1 / 250  # Of the longest side.
_MARGIN_SHARE = 0.15  # Of the two longest half sides together.
_SAMPLES_PER_CELL = 5
_MOST_SAMPLES = 300_000
_SPARSE_SAMPLES = 600
_EVEN_STEPS = np.array([0.7548776662, 0.5698402910])  # The R2 sequence (Roberts 2018).
# Of the six ways along the axes. So a cup is full, and no finger goes into it.
_WALLS_THAT_ENCLOSE = 5
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])

# For an adult: what is thinner and shorter than these, by its half sides in order, takes one hand.
_HANDFULS_METRES = np.array([(0.055, 0.085, 0.2), (0.03, 0.13, 0.19), (0.03, 0.05, np.inf)])
_HANDFUL_RADIUS_METRES = 0.045


@dataclass(frozen=True, eq=False)
class PropMesh:
    triangles: Floats  # (T, 3, 3)
    half: Floats  # (3,) Of the box, when they were read.

    def __deepcopy__(self, memo: Any) -> "PropMesh":
        return self

    @classmethod
    def box(cls, half: Floats) -> "PropMesh":
        return cls((_CORNERS * half)[np.concatenate([_QUADS[:, :3], _QUADS[:, [0, 2, 3]]])], half)

    def girth(self, size: Floats) -> Floats:
        """The radius of the ball that bodies of those sizes would handle as they do this."""
        least_size, middle, longest = self._measures
        return np.where(size > least_size, np.minimum(middle, _HANDFUL_RADIUS_METRES * size), longest)

    @cached_property
    def _measures(self) -> tuple[float, float, float]:
        """The size of body above which it is a handful, and the two longer half sides."""
        half = np.sort(self.half)
        return float((half / _HANDFULS_METRES).max(axis=1).min()), float(half[1]), float(half[2])

    @cached_property
    def points(self) -> Floats:
        """A few, evenly over the surface."""
        return self._samples(_SPARSE_SAMPLES)

    def nearest(self, points: Floats) -> tuple[Floats, Floats]:
        """How far `points` (..., 3) are outside it, negative within; and the way out (..., 3)."""
        low, cell, shape, closest, signs = self._field
        node = _numbers(clamp((points - low) / cell + 0.5, 0, shape - 1).astype(int), shape)
        away = points - closest.take(node, 0)
        distance = np.maximum(length(away), TINY) * signs.take(node)
        return distance, away / distance[..., None]

    @cached_property
    def _areas(self) -> Floats:
        first, second, third = self.triangles.swapaxes(0, 1)
        return length(cross(second - first, third - first)).astype(float) / 2 + TINY

    def _samples(self, count: int) -> Floats:
        totals, numbers = self._areas.cumsum(), np.arange(count) + 0.5
        first, second, third = self.triangles[np.searchsorted(totals, numbers * totals[-1] / count)].swapaxes(0, 1)
        shares = numbers[:, None] * _EVEN_STEPS % 1
        shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
        return first + (second - first) * shares[:, :1] + (third - first) * shares[:, 1:]

    @cached_property
    def _field(self) -> tuple[Floats, float, Ints, Floats, Floats]:
        """A grid's first node, cell and shape; and for each node, the nearest sample, and -1 if it is inside."""
        reach = np.abs(self.triangles).max(axis=(0, 1)) + _MARGIN_SHARE * np.sort(self.half)[1:].sum()
        cell = float(max(np.cbrt(8 * reach.prod() / _MOST_NODES), 2 * reach.max() * _FINEST_CELL_SHARE))
        shape = np.ceil(2 * reach / cell).astype(int) + 1
        samples = self._samples(int(np.clip(self._areas.sum() / cell**2 * _SAMPLES_PER_CELL, 1, _MOST_SAMPLES)))
        places = (samples + reach) / cell
        order = np.argsort(-length(places - places.round()))
        closest = np.full((3, shape.prod()), 1e6, np.float32)
        closest[:, _numbers(places.round().astype(int), shape)[order]] = places[order].T
        closest = closest.reshape(3, *shape)
        is_inside = _enclosed(closest[0] < 1e6)
        _flood(closest)
        return -reach, cell, shape, closest.reshape(3, -1).T * cell - reach, 1.0 - 2 * is_inside.ravel()


def _numbers(nodes: Ints, shape: Ints) -> Ints:
    return (nodes[..., 0] * shape[1] + nodes[..., 1]) * shape[2] + nodes[..., 2]


def _enclosed(is_surface: Bools) -> Bools:
    walls = np.zeros(is_surface.shape, int)
    for axis in range(3):
        before = is_surface.cumsum(axis)
        walls += before > 0
        walls += before < before.take([-1], axis)
    return (walls >= _WALLS_THAT_ENCLOSE) & ~is_surface


def _flood(closest: Floats) -> None:
    """In place: each node of (3, x, y, z) takes the nearest of its neighbours' points (Rong & Tan 2006)."""
    nodes = np.indices(closest.shape[1:], np.float32)
    best = ((closest - nodes) ** 2).sum(axis=0)
    for step, axis in product([1, *2 ** np.arange(max(best.shape).bit_length())[::-1], 1], range(3)):
        ends = [(..., part, *[slice(None)] * (2 - axis)) for part in (slice(step, None), slice(-step))]
        for here, there in (ends, ends[::-1]):
            offered = ((closest[there] - nodes[here]) ** 2).sum(axis=0)
            np.copyto(closest[here], closest[there], where=offered < best[here])
            np.minimum(best[here], offered, out=best[here])
