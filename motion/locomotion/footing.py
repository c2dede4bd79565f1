"""Finding where a foot can stand: on slopes and stairs, and beside or under furniture. In each body's own units.

Nothing in its shape tells an open tread from a shelf, or a step from a bench. So a foot goes up only onto what the
body itself is about to pass over.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, assign, select
from ...basics.geometry import UP, direction_of, dot, length
from ..body.ground import Surfaces

ANOTHER_TREAD = 0.05  # A change of height that no slope explains.
EDGE_MARGIN = 0.05  # A body is over a surface once it is this far in from the edge.
_AROUND = EDGE_MARGIN * np.array([[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]])

_HIGHEST_STEP_UP = 0.62
_DEEPEST_STEP_DOWN = 0.75
STEEPEST_COSINE = np.cos(np.radians(48))

_SPACING = 0.025
_FELT_ALONG_FOOT = np.arange(-11, 19) * _SPACING  # From the ankle.
_SHIFTS_ALONG_FOOT = np.arange(-7, 8) * _SPACING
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

    @property
    def stretch(self) -> Floats:
        """(n, 1)"""
        return np.maximum(self.sole[:, 1:] / _LONGEST_FOOT, 1.0)

    @property
    def line(self) -> Floats:
        """(n, K, 2) Where the ground is felt."""
        return self.wanted[:, None, :2] + self.way[:, None] * (_FELT_ALONG_FOOT * self.stretch)[..., None]


def ground_at(
    surfaces: Surfaces, points: Floats, level: Floats, scale: Floats, above: float = _HIGHEST_STEP_UP
) -> tuple[Floats, Floats]:
    """The height (n, K), or NaN, and the slope (n, K, 2) under `points` (n, K, 2), from `above` a `level` (n,)."""
    top, depth = (
        np.dstack([points, np.broadcast_to(level[:, None] + above, points.shape[:2])]),
        above + _DEEPEST_STEP_DOWN,
    )
    start, end = ((point * scale[:, None, None]).reshape(-1, 3) for point in (top, top - depth * UP))
    share, normal = surfaces.cast(start, end, footing=True)
    share, normal = share.reshape(points.shape[:2]), normal.reshape(top.shape)
    height = np.where(np.isfinite(share), top[..., 2] - share * depth, np.nan)
    gentle = np.isfinite(share) & (normal[..., 2] > STEEPEST_COSINE)
    return height, np.where(gentle[..., None], -normal[..., :2] / np.maximum(normal[..., 2:], STEEPEST_COSINE), 0.0)


def find_footholds(
    surfaces: Surfaces, wanted: Floats, yaw: Floats, path: Floats, sole: Floats, scale: Floats, own_level: Floats
) -> Footholds:
    """The best place near each of `wanted` (n, 3), whose height is the other foot's.

    The body will pass over `path` (n, P, 2), from when it is over this foot. A `sole` (n, 2) runs from so far behind
    the ankle to so far ahead. Where there is no mesh, the ground is at its `own_level` (n,).
    """
    bare = np.where(np.abs(own_level - wanted[:, 2]) < ANOTHER_TREAD, own_level, np.nan)
    search = _Search(wanted, direction_of(yaw), sole, scale, length(path[:, -1] - path[:, 0]) > 2 * EDGE_MARGIN, bare)
    height, slope = ground_at(surfaces, search.line, wanted[:, 2], scale)
    holds = _best_shift(search, height, slope)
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
        low = _best_shift(search, *_under_overhangs(surfaces, search, summit, *ground), summit)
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
    levelled = height - dot(slope.reshape(points.shape)[:, :, :1], _AROUND)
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
        start = summit[rows] + ANOTHER_TREAD * UP
        end = np.column_stack([points, start[:, 2]])
        clear = np.isinf(surfaces.cast(start * scale[:, None], end * scale[:, None], footing=True)[0])
        covered[rows, along] = clear
        if clear.any():
            under, tilt = ground_at(surfaces, points[clear, None], summit[rows[clear], 2], scale[clear], ANOTHER_TREAD)
            height, slope = height.copy(), slope.copy()
            height[covered], slope[covered] = under[:, 0], tilt[:, 0]
    return np.where(np.isnan(height), search.bare[:, None], height), slope, covered


def _best_shift(
    search: _Search, height: Floats, slope: Floats, covered: Bools | None = None, summit: Floats | None = None
) -> Footholds:
    """On the ground along the line. None is found above the `summit`, or with the shin where it is `covered`."""
    wanted, sole, stretch, rows = search.wanted, search.sole, search.stretch, np.arange(len(height))
    offset = (_FELT_ALONG_FOOT - _SHIFTS_ALONG_FOOT[:, None]) * stretch[..., None]
    spacing = _SPACING * stretch[..., None]
    under = (offset >= sole[:, :1, None] - spacing) & (offset <= sole[:, 1:, None] + spacing + _TOE_ROOM)
    middle = np.abs(offset - sole.mean(axis=1)[:, None, None]).argmin(axis=-1)
    slope = slope[rows[:, None], middle]
    # For each shift, the height of the ankle's print if the sole were to touch at each point.
    touching = np.nan_to_num(height[:, None] - dot(slope, search.way[:, None])[..., None] * offset, nan=-np.inf)
    level = np.where(under, touching, -np.inf).max(axis=-1)
    place = wanted[:, None, :2] + search.way[:, None] * _SHIFTS_ALONG_FOOT[:, None] * stretch[..., None]
    support = (under & (touching > level[..., None] - _SUPPORTING_GAP)).sum(axis=-1) / np.maximum(under.sum(axis=-1), 1)
    too_steep = np.abs(level - wanted[:, 2:]) > _EASY_RISE
    cost = _UNSUPPORTED_COST * (1 - support) + np.abs(_SHIFTS_ALONG_FOOT) + _STEEP_COST * too_steep
    barred = ~np.isfinite(level)
    if covered is not None and summit is not None:
        barred |= level + dot(slope, summit[:, None, :2] - place) > summit[:, 2:] + ANOTHER_TREAD
        barred |= (covered[:, None] & (np.abs(offset) < _SHIN_RADIUS)).any(axis=-1)
        # A long foot may have to stand far back from a wall, but not from an overhang.
        is_far = np.abs(_SHIFTS_ALONG_FOOT * stretch) > _SHIFTS_ALONG_FOOT[-1]
        barred |= is_far & covered.any(axis=1, keepdims=True)
        # Toes under an open tread would catch on it as they rose.
        cost += _CATCHING_COST * (search.passing[:, None] & (covered[:, None] & under).any(axis=-1))
        cost += _BARRED_COST * barred
    best = rows, cost.argmin(axis=1)
    return Footholds(~barred[best], np.column_stack([place[best], level[best]]), slope[best])
