"""Finding where a foot can stand: on slopes and stairs, and beside or under furniture. In each body's own units.

Nothing in its shape tells an open tread from a shelf, or a step from a bench. So a foot goes up only onto what the
body itself is about to pass over.
"""

from dataclasses import dataclass
from math import inf, nan

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, assign, select
from ..body.ground import Surfaces

if not cython.compiled:
    from math import isfinite, isnan

    from ...basics.vectors import UP, ZERO, Flag, Index, Vec, bool_at, float_at, put, put_vec, vec_at

ANOTHER_TREAD = 0.05  # A change of height that no slope explains.
EDGE_MARGIN = 0.05  # A body is over a surface once it is this far in from the edge.
_AROUND = EDGE_MARGIN * np.array([[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]])

_HIGHEST_STEP_UP = 0.62
_DEEPEST_STEP_DOWN = 0.75
STEEPEST_COSINE = np.cos(np.radians(48))

_SPACING = 0.025
_FELT_ALONG_FOOT = np.arange(-11, 19) * _SPACING  # From the ankle.
_MOST_SHIFT = 7  # Of a foot along itself, in those spacings.
# Where else to look, if no shift gets a foot clear: how far back, and what share of the way in under the body.
_ATTEMPTS = ((0.0, 0.0), (0.0, 0.5), (0.1, 0.0), (0.0, 1.0), (0.1, 1.0))
_LONGEST_FOOT = 0.23  # From ankle to toe. For a longer one, the spacing is wider.
_TOE_ROOM = 0.01
_SHIN_RADIUS = 0.04
_SUPPORTING_GAP = 0.008
_EASY_RISE = 0.27  # From the other foot.
# Each is the length of a shift that is as bad.
_UNSUPPORTED_COST = 3.0
_STEEP_COST = 0.15
_CATCHING_COST = 0.3
_BARRED_COST = 10.0


@dataclass(frozen=True)
class Footholds:
    found: Bools  # (n,) Elsewhere the rest means nothing.
    place: Floats  # (n, 3) Under the ankle.
    slope: Floats  # (n, 2) The rise along the world's x and y.


@dataclass(frozen=True)
class _Search:
    wanted: Floats  # (n, 3)
    way: Floats  # (n, 2) Of the toes.
    sole: Floats  # (n, 2)
    scale: Floats  # (n,)
    passing: Bools  # (n,) The body goes on past this print.
    bare: Floats  # (n,) The height at which it is walking on no mesh at all, or NaN.
    stretch: Floats  # (n, 1) Of the spacing.

    @property
    def line(self) -> Floats:
        """(n, K, 2) Where the ground is felt."""
        return self.wanted[:, None, :2] + self.way[:, None] * (_FELT_ALONG_FOOT * self.stretch)[..., None]


def ground_at(
    surfaces: Surfaces, points: Floats, level: Floats, scale: Floats, above: float = _HIGHEST_STEP_UP
) -> tuple[Floats, Floats]:
    """The height (n, K), or NaN, and the slope (n, K, 2) under `points` (n, K, 2), from `above` a `level` (n,)."""
    count: Index = points.shape[1]
    start, end = np.empty((len(points) * count, 3)), np.empty((len(points) * count, 3))
    depth = above + _DEEPEST_STEP_DOWN
    for row in range(len(points)):
        for point in range(count):
            top = vec_at(points, row, point) + UP * (float_at(level, row) + above)
            put_vec(top * float_at(scale, row), start, row * count + point)
            put_vec((top - UP * depth) * float_at(scale, row), end, row * count + point)
    shares, normals = surfaces.cast(start, end, footing=True)
    height, slope = np.empty((len(points), count)), np.empty((len(points), count, 2))
    steepest: float = STEEPEST_COSINE
    for row in range(len(points)):
        for point in range(count):
            share, normal = float_at(shares, row * count + point), vec_at(normals, row * count + point)
            put(float_at(level, row) + above - share * depth if isfinite(share) else nan, height, row, point)
            put_vec(-normal / normal.z if isfinite(share) and normal.z > steepest else ZERO, slope, row, point)
    return height, slope


def find_footholds(
    surfaces: Surfaces, wanted: Floats, yaw: Floats, path: Floats, sole: Floats, scale: Floats, own_level: Floats
) -> Footholds:
    """The best place near each of `wanted` (n, 3), whose height is the other foot's.

    The body will pass over `path` (n, P, 2), from when it is over this foot. A `sole` (n, 2) runs from so far behind
    the ankle to so far ahead. Where there is no mesh, the ground is at its `own_level` (n,).
    """
    bare = np.where(np.abs(own_level - wanted[:, 2]) < ANOTHER_TREAD, own_level, np.nan)
    passing = geometry.length(path[:, -1] - path[:, 0]) > 2 * EDGE_MARGIN
    stretch = np.maximum(sole[:, 1:] / _LONGEST_FOOT, 1.0)
    search = _Search(wanted, geometry.direction_of(yaw), sole, scale, passing, bare, stretch)
    height, slope = ground_at(surfaces, search.line, wanted[:, 2], scale)
    # For one who stands on no mesh, the foot of a cupboard is not the only ground.
    if len(rows := np.flatnonzero(np.isnan(height).any(axis=1) & ~np.isnan(height).all(axis=1))):
        is_bare = np.isnan(ground_at(surfaces, path[rows, :1], wanted[rows, 2], scale[rows])[0])
        height[rows] = np.where(np.isnan(height[rows]) & is_bare, bare[rows, None], height[rows])
    holds = _best_shifts(search, height, slope)
    rows = np.flatnonzero((height > wanted[:, 2:] + ANOTHER_TREAD).any(axis=1))
    if not len(rows):
        return holds

    # Something rises near these feet. Where no place keeps off it, they stand on it after all.
    search, ground = select(search, rows), (height[rows], slope[rows])
    summit = _summit(surfaces, path[rows], wanted[rows, 2], scale[rows])
    for attempt, (back, inward) in enumerate(_ATTEMPTS):
        if attempt:
            spot = wanted[rows, :2] - back * search.way * search.stretch
            search.wanted[:, :2] = spot + inward * (path[rows, 0] - wanted[rows, :2])
            ground = ground_at(surfaces, search.line, search.wanted[:, 2], search.scale)
        low = _best_shifts(search, *_under_overhangs(surfaces, search, summit, *ground), summit)
        assign(holds, rows[low.found], select(low, low.found))
        if low.found.all():
            break
        rows, search, summit = rows[~low.found], select(search, ~low.found), summit[~low.found]
    return holds


def _summit(surfaces: Surfaces, path: Floats, level: Floats, scale: Floats) -> Floats:
    """(n, 3) The highest ground that the body is well over along its `path`, though no lower than `level`."""
    points = path[:, :, None] + _AROUND
    height, slope = ground_at(surfaces, points.reshape(len(path), -1, 2), level, scale)
    height = np.nan_to_num(height, nan=-np.inf).reshape(points.shape[:-1])
    levelled = height - geometry.dot(slope.reshape(points.shape)[:, :, :1], _AROUND)
    rows, highest = np.arange(len(path)), levelled.min(axis=2).argmax(axis=1)
    at = rows, highest, levelled[rows, highest].argmin(axis=1)
    return np.column_stack([points[at], np.maximum(height[at], level)])


def _under_overhangs(
    surfaces: Surfaces, search: _Search, summit: Floats, height: Floats, slope: Floats
) -> tuple[Floats, Floats, Bools]:
    """The ground without what a foot can slide under from the `summit`, and where (n, K) there is such a thing."""
    rows, along = (height > summit[:, 2:] + ANOTHER_TREAD).nonzero()
    covered = np.zeros(height.shape, bool)
    if len(rows):
        points, scale = search.line[rows, along], search.scale[rows]
        start = summit[rows] + ANOTHER_TREAD * geometry.UP
        end = np.column_stack([points, start[:, 2]])
        clear = np.isinf(surfaces.cast(start * scale[:, None], end * scale[:, None], footing=True)[0])
        covered[rows, along] = clear
        if clear.any():
            under, tilt = ground_at(surfaces, points[clear, None], summit[rows[clear], 2], scale[clear], ANOTHER_TREAD)
            height, slope = height.copy(), slope.copy()
            height[covered], slope[covered] = under[:, 0], tilt[:, 0]
    return np.where(np.isnan(height), search.bare[:, None], height), slope, covered


def _best_shifts(
    search: _Search, height: Floats, slope: Floats, covered: Bools | None = None, summit: Floats | None = None
) -> Footholds:
    """On the ground along each line. None is found above the `summit`, or with the shin where it is `covered`."""
    holds = Footholds(np.empty(len(height), bool), np.empty((len(height), 3)), np.empty((len(height), 2)))
    for row in range(len(height)):
        best: Index = 0
        least = inf
        for turn in range(2 * _MOST_SHIFT + 1):
            # The shortest first. Each costs at least its length, so on open ground only one is tried.
            shift: Index = -((turn + 1) // 2) if turn % 2 else turn // 2
            if abs(shift * _SPACING) > least:
                break
            place, tilt, cost = _print_at(search, row, shift, height, slope, covered)
            is_barred: Flag = not isfinite(place.z)
            if covered is not None and summit is not None:
                top = vec_at(summit, row)
                is_barred = is_barred or place.z + tilt.dot(top.level() - place.level()) > top.z + ANOTHER_TREAD
                is_barred = is_barred or _is_overhung(search, row, shift, covered)
                cost += _BARRED_COST if is_barred else 0.0
            if cost < least or (cost == least and shift < best):
                best, least = shift, cost
                put(not is_barred, holds.found, row)
                put_vec(place, holds.place, row)
                put_vec(tilt, holds.slope, row)
    return holds


@cython.cfunc
def _print_at(
    search: _Search, row: Index, shift: Index, height: Floats, slope: Floats, covered: Bools | None
) -> tuple[Vec, Vec, float]:
    """The place, slope and cost of a foot that is shifted so many spacings. With no ground, its height is -inf."""
    wanted, way, stretch = vec_at(search.wanted, row), vec_at(search.way, row), float_at(search.stretch, row, 0)
    heel, toe = float_at(search.sole, row, 0), float_at(search.sole, row, 1)
    # The points under the sole, and the nearest to its middle.
    first, nearest = len(_FELT_ALONG_FOOT), inf
    last: Index = 0
    middle: Index = 0
    for point in range(len(_FELT_ALONG_FOOT)):
        offset = _from_ankle(point, shift, stretch)
        if heel - _SPACING * stretch <= offset <= toe + _SPACING * stretch + _TOE_ROOM:
            first, last = min(first, point), point
        if abs(offset - (heel + toe) / 2) < nearest:
            middle, nearest = point, abs(offset - (heel + toe) / 2)
    tilt = vec_at(slope, row, middle)
    rise, level, supported, catches = tilt.dot(way), -inf, 0.0, False
    for point in range(first, last + 1):
        touching = float_at(height, row, point) - rise * _from_ankle(point, shift, stretch)
        if not isnan(touching):
            level = max(level, touching)
    for point in range(first, last + 1):
        if float_at(height, row, point) - rise * _from_ankle(point, shift, stretch) > level - _SUPPORTING_GAP:
            supported += 1
        catches = catches or (covered is not None and bool_at(covered, row, point))
    cost = _UNSUPPORTED_COST * (1 - supported / max(last + 1 - first, 1)) + abs(shift * _SPACING)
    if abs(level - wanted.z) > _EASY_RISE:
        cost += _STEEP_COST
    # Toes under an open tread would catch on it as they rose.
    if catches and bool_at(search.passing, row):
        cost += _CATCHING_COST
    place = wanted + way * (shift * _SPACING) * stretch
    return Vec(place.x, place.y, level), tilt, cost


@cython.cfunc
def _is_overhung(search: _Search, row: Index, shift: Index, covered: Bools) -> Flag:
    stretch = float_at(search.stretch, row, 0)
    # A long foot may have to stand far back from a wall, but not from an overhang.
    is_far = abs(shift * _SPACING * stretch) > _MOST_SHIFT * _SPACING
    for point in range(len(_FELT_ALONG_FOOT)):
        if bool_at(covered, row, point) and (is_far or abs(_from_ankle(point, shift, stretch)) < _SHIN_RADIUS):
            return True
    return False


@cython.cfunc
def _from_ankle(point: Index, shift: Index, stretch: float) -> float:
    return (float_at(_FELT_ALONG_FOOT, point) - shift * _SPACING) * stretch
