"""Analytic solid surfaces, for tests without Blender.

`terrain(boxes=stairs(0.17, 0.28, 5, start=1.0), planes=[FLOOR])`, or `terrain(planes=[FLOOR, slope(15, start=1.0)])`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from ava_perception.basics.geometry import cross, dot, unit
from ava_perception.motion.body.ground import Solid

FLOOR = ((0.0, 0.0, 0.0), (0.0, 0.0, 1.0))
_WIDE = 100.0
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_HALVES = np.array([(0, 1, 2), (0, 2, 3)])


def solid(triangles):
    vertices = triangles.reshape(-1, 3)
    return Solid(
        vertices, np.arange(len(vertices)).reshape(-1, 3), np.eye(4), vertices.min(axis=0), vertices.max(axis=0)
    )


@dataclass(frozen=True)
class _Fixtures:
    whole: Solid

    def within(self, low, high):
        return [self.whole] if (self.whole.low <= high).all() and (self.whole.high >= low).all() else []


@dataclass(frozen=True)
class Terrain:
    triangles: np.ndarray  # (T, 3, 3)
    movers = None
    meshed = np.zeros(0, int)

    @property
    def edition(self):
        return hash(self.triangles.tobytes())

    @cached_property
    def fixtures(self):
        return _Fixtures(solid(self.triangles))

    def __deepcopy__(self, memo):
        return self

    def cast(self, start, end, footing=False):
        """Moller and Trumbore's test of every segment against every triangle."""
        first, second, third = self.triangles.swapaxes(0, 1)
        along, offset = (end - start)[:, None], start[:, None] - first
        normal = cross(second - first, third - first)
        closing, swept = -dot(along, normal), cross(offset, along)
        closing = np.where(closing == 0, np.nan, closing)
        u, v = dot(third - first, swept) / closing, -dot(second - first, swept) / closing
        share = dot(offset, normal) / closing
        share = np.where((np.min([u, v, 1 - u - v, share], axis=0) >= -1e-12) & (share <= 1), share, np.inf)
        hit = np.arange(len(start)), share.argmin(axis=1)
        facing = np.where(np.isfinite(share[hit]), np.sign(closing[hit]), 0.0)
        return share[hit], unit(normal)[hit[1]] * facing[:, None]

    def triangles_near(self, centre, reach):
        low, high = (centre - reach[:, None])[:, None], (centre + reach[:, None])[:, None]
        row, near = np.nonzero(((self.triangles.min(axis=1) <= high) & (self.triangles.max(axis=1) >= low)).all(axis=2))
        return row, self.triangles[near]

    def moving(self, before, after, times, low, high):
        return []

    def height(self, points):
        """(...,) Of the highest surface over or under the points (..., 3); -inf where there is none."""
        level = np.reshape(points, (-1, 3)) * [1.0, 1.0, 0.0]
        top = np.array([0.0, 0.0, _WIDE])
        return (_WIDE * (1 - 2 * self.cast(level + top, level - top)[0])).reshape(np.shape(points)[:-1])

    def change(self, sample, time):
        """A `change` for `core.simulation`."""
        return replace(sample, surfaces=self)


def terrain(boxes=(), planes=()):
    """A box is its lowest and highest corner. A plane is a point and a normal, and reaches 100 m each way."""
    quads = [np.where(_CORNERS, high, low)[_QUADS] for low, high in boxes]
    for point, normal in planes:
        normal = unit(np.array(normal, float))
        across = unit(cross(normal, np.eye(3)[np.abs(normal).argmin()]))
        sides = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ np.array([across, cross(normal, across)])
        quads.append((point + _WIDE * sides)[None])
    return Terrain(np.concatenate(quads)[:, _HALVES].reshape(-1, 3, 3).astype(float))


def slope(degrees, start=0.0):
    """A plane that climbs toward +Y, through height 0 at y = `start`. With `FLOOR`, the ground before it is level."""
    angle = np.radians(degrees)
    return (0.0, start, 0.0), (0.0, -np.sin(angle), np.cos(angle))


def stairs(rise, going, count, start=0.0):
    """Boxes that climb toward +Y from height 0, with the first riser at y = `start`. The top step is a long landing."""
    return [((-_WIDE, start + step * going, step * rise), (_WIDE, _WIDE, (step + 1) * rise)) for step in range(count)]
