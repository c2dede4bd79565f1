"""Where a thing can be put down among other props: on top of one that will bear it, or else beside. In metres."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, direction_of, length, unit, unrotate
from ..body.ground import Solids

_LEVEL_COSINE = np.cos(np.radians(10))
_BEARING_SHARE = 0.7  # Of a load's width, that a prop must have to bear it.
_SQUAT_SHARE = 1.05  # Unless it is asked to, it stacks nothing on what is taller than this share of its width.
_TOUCHING_METRES = 0.02
_ROOM_METRES = 0.02
_UNEVEN_METRES = 0.03
_STEPS_METRES = np.arange(1, 25) * 0.02
_WAYS = np.pad(direction_of(np.arange(16) * np.pi / 8), ((0, 0), (0, 1)))
_NEARNESS_WEIGHT = 0.5  # A spot on its own side is worth this share of the step that it takes.


@dataclass(frozen=True)
class Standing:
    """The boxes round the other props."""

    centre: Floats  # (n, 3)
    axes: Floats  # (n, 3, 3)
    is_rounded: Bools  # (n,)
    is_target: Bools  # (n,)

    @property
    def heights(self) -> tuple[Floats, Floats]:
        """Of their bottoms and their tops."""
        half = np.abs(self.axes[:, 2]).sum(axis=1)
        return self.centre[:, 2] - half, self.centre[:, 2] + half

    def gaps(self, points: Floats) -> Floats:
        """(k, n) From each point (k, 3) to each box, seen from above."""
        sides = self.axes.swapaxes(1, 2)
        local = unrotate(unit(sides).swapaxes(1, 2), (points[:, None] - self.centre) * (1 - UP))
        return length(np.maximum(np.abs(local) - length(sides), 0.0))


def on_top(point: Floats, asked: float, load: Floats, others: Standing) -> Floats:
    """`point` (3,), raised onto the props there that bear a `load` (3, 3). It was `asked` for at that height."""
    point, (bottom, top) = point.copy(), others.heights
    sides = length(others.axes.swapaxes(1, 2))
    tilt = np.abs(others.axes[:, 2]) / sides
    width = np.where(tilt < tilt.max(axis=1, keepdims=True), sides, np.inf).min(axis=1)
    is_meant = others.is_target | (np.abs(asked - top) < _TOUCHING_METRES) | ((top - bottom) / 2 < _SQUAT_SHARE * width)
    bears = is_meant & ~others.is_rounded & (tilt.max(axis=1) > _LEVEL_COSINE) & (others.gaps(point[None])[0] == 0)
    for row in bottom.argsort():
        is_reached = bottom[row] < max(point[2], asked) + _TOUCHING_METRES and top[row] > point[2]
        if bears[row] and is_reached and width[row] > _BEARING_SHARE * _footprint(load).min():
            point[2] = top[row]
    return point


def step_aside(point: Floats, load: Floats, others: Standing, feet: Floats, solids: Solids | None) -> Floats:
    """(3,) To the nearest spot on the same surface where the load is clear of the others. Zero if there is none."""
    (bottom, top), room = others.heights, length(_footprint(load)) + _ROOM_METRES
    is_in_way = (top > point[2] + _TOUCHING_METRES / 4) & (bottom < point[2] + 2 * np.abs(load[2]).sum())
    if (others.gaps(point[None])[0, is_in_way] > _footprint(load).min()).all():
        return np.zeros(3)
    steps = (_STEPS_METRES[:, None, None] * _WAYS).reshape(-1, 3)
    spots = np.vstack([point, point + steps])
    gaps = others.gaps(spots)
    is_borne = (gaps[:, np.abs(top - point[2]) < _TOUCHING_METRES / 4] == 0).any(axis=1)
    if solids is not None:
        rim = np.vstack([point, (spots[1:, None] + _WAYS[::4] * _footprint(load).min()).reshape(-1, 3)])
        is_over = np.isfinite(solids.cast(rim + UP * _UNEVEN_METRES, rim - UP * _UNEVEN_METRES)[0])
        is_borne |= np.append(is_over[0], is_over[1:].reshape(len(steps), -1).all(axis=1))
    is_free = (gaps[1:, is_in_way] > room).all(axis=1) & (is_borne[1:] | ~is_borne[0])
    cost = length(steps) + _NEARNESS_WEIGHT * length((point + steps - feet) * (1 - UP))
    return steps[is_free][cost[is_free].argmin()] if is_free.any() else np.zeros(3)


def _footprint(load: Floats) -> Floats:
    """(2,) Half of each of the two sides of a box that are nearest to level."""
    sides = length(load.T)
    return np.delete(sides, (np.abs(load[2]) / np.maximum(sides, 1e-9)).argmax())
