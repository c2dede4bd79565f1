"""Finding where a foot can stand, on slopes and stairs. Lengths are in each body's own units."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, direction_of, dot
from ..body.ground import Surfaces

# Ground is looked for from this far above the level at which it is expected, to this far below.
_STEP_UP, _STEP_DOWN = 0.62, 0.75
_STEEPEST = np.cos(np.radians(48))
# Along the foot, from the ankle: where the ground is felt, and how far the foot may shift to fit a tread.
_SPACING = 0.025
_ALONG = np.arange(-11, 19) * _SPACING
_SHIFTS = np.arange(-7, 8) * _SPACING
_LONGEST_FOOT = 0.23  # From ankle to toe. For a longer one, all those are spread out.
# The room left before a riser, and the gap under a sole that still counts as support.
_TOE_ROOM, _TOUCHING = 0.01, 0.008
_SUPPORT_COST = 3.0
# A foothold that is further than this above or below the other foot costs as much as a shift by that.
_EASY_RISE, _STEEP_COST = 0.27, 0.15


@dataclass(frozen=True)
class Footholds:
    found: Bools  # (n,) Elsewhere the rest means nothing.
    place: Floats  # (n, 3) Under the ankle.
    slope: Floats  # (n, 2) The rise along the world's x and y.


def ground_at(surfaces: Surfaces, points: Floats, level: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """Under `points` (n, K, 2), near the heights `level` (n,): the height (n, K), or NaN, and the slope (n, K, 2)."""
    top = np.dstack([points, np.broadcast_to(level[:, None] + _STEP_UP, points.shape[:2])])
    start, end = (((top - depth * UP) * scale[:, None, None]).reshape(-1, 3) for depth in (0, _STEP_UP + _STEP_DOWN))
    share, normal = surfaces.cast(start, end, footing=True)
    share, normal = share.reshape(points.shape[:2]), normal.reshape(top.shape)
    height = np.where(np.isfinite(share), top[..., 2] - share * (_STEP_UP + _STEP_DOWN), np.nan)
    gentle = np.isfinite(share) & (normal[..., 2] > _STEEPEST)
    return height, np.where(gentle[..., None], -normal[..., :2] / np.maximum(normal[..., 2:], _STEEPEST), 0.0)


def find_footholds(surfaces: Surfaces, wanted: Floats, yaw: Floats, sole: Floats, scale: Floats) -> Footholds:
    """The best place near each of `wanted` (n, 3) for a sole (n, 2) that runs from so far behind to so far ahead."""
    way, rows = direction_of(yaw), np.arange(len(yaw))
    stretch = np.maximum(sole[:, 1:] / _LONGEST_FOOT, 1.0)
    line = wanted[:, None, :2] + way[:, None] * (_ALONG * stretch)[..., None]
    height, slope = ground_at(surfaces, line, wanted[:, 2], scale)
    offset, spacing = (_ALONG - _SHIFTS[:, None]) * stretch[..., None], _SPACING * stretch[..., None]
    under = (offset >= sole[:, :1, None] - spacing) & (offset <= sole[:, 1:, None] + spacing + _TOE_ROOM)
    middle = np.abs(offset - sole.mean(axis=1)[:, None, None]).argmin(axis=-1)
    slope = slope[rows[:, None], middle]
    # For each shift, the height of the ankle's print if the sole were to touch at each point.
    touching = np.nan_to_num(height[:, None] - dot(slope, way[:, None])[..., None] * offset, nan=-np.inf)
    level = np.where(under, touching, -np.inf).max(axis=-1)
    support = (under & (touching > level[..., None] - _TOUCHING)).sum(axis=-1) / np.maximum(under.sum(axis=-1), 1)
    too_steep = np.abs(level - wanted[:, 2:]) > _EASY_RISE
    best = (_SUPPORT_COST * (1 - support) + np.abs(_SHIFTS) + _STEEP_COST * too_steep).argmin(axis=1)
    level = level[rows, best]
    place = np.column_stack([wanted[:, :2] + way * _SHIFTS[best, None] * stretch, level])
    return Footholds(np.isfinite(level), place, slope[rows, best])
