"""Finding a way past the boxes of the cognitive map, seen from above. Points are (x, y); B counts boxes."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import TINY, length
from ...perception.memory.cognitive_map import MappedBoxes

# Only the nearest boxes shape the route, which is planned again as others come nearer.
_MOST_BOXES = 12
# Corners are rounded this much further out than the boxes reach, so that a wobble does not close the way.
_CORNER_ROOM = 1.25
_MOST_BENDS = 8
# A right-angled change of mind must save this many margins of distance.
_STUBBORNNESS = 2.0
_SIGNS = np.array([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])


@dataclass(frozen=True)
class Footprints:
    solid: Bools  # (A, B)
    centre: Floats  # (A, B, 2)
    half: Floats  # (A, B, 2)

    @classmethod
    def near(cls, boxes: MappedBoxes, place: Floats, ankle: Floats, crown: Floats) -> "Footprints":
        """The nearest boxes that stand between the heights `ankle` and `crown` (A,).

        One that holds `place` (A, 2) is a floor or a room, and no obstacle.
        """
        level = (boxes.high[..., 2] > ankle[:, None]) & (boxes.low[..., 2] < crown[:, None])
        every = cls(level, (boxes.high + boxes.low)[..., :2] / 2, (boxes.high - boxes.low)[..., :2] / 2)
        gap = every.gap(place)
        solid = boxes.mapped & level & (gap > 0)
        count = min(max(solid.sum(axis=1).max(), 1), _MOST_BOXES)
        nearest = np.arange(len(place))[:, None], np.argsort(np.where(solid, gap, np.inf), kind="stable")[:, :count]
        return cls(solid[nearest], every.centre[nearest], every.half[nearest])

    def gap(self, point: Floats) -> Floats:
        """(A, B) How far each box would have to grow to reach `point` (A, 2)."""
        return (np.abs(point[:, None] - self.centre) - self.half).max(axis=-1)

    def entry(self, start: Floats, end: Floats, margin: Floats) -> Floats:
        """(A, N, B) How far along each segment (A, N, 2) it enters each box grown by `margin` (A, B), or inf."""
        step = (end - start)[:, :, None]
        step = np.where(np.abs(step) < TINY, TINY, step)
        middle = (self.centre[:, None] - start[:, :, None]) / step
        half = (self.half + margin[..., None])[:, None] / np.abs(step)
        first, last = middle - half, middle + half
        enter = np.maximum(np.maximum(first[..., 0], first[..., 1]), 0.0)
        leave = np.minimum(np.minimum(last[..., 0], last[..., 1]), 1.0)
        return np.where(self.solid[:, None] & (enter < leave), enter, np.inf)

    def room_ahead(self, place: Floats, ahead: Floats, margin: Floats) -> Floats:
        """(A,) How far a body of radius `margin` (A,) can go along the vector `ahead` (A, 2), or inf."""
        share = self.entry(place[:, None], (place + ahead)[:, None], self._margins(place, margin, 0.95))
        return share.min(axis=(1, 2), initial=np.inf) * np.maximum(length(ahead), TINY)

    def next_point(self, place: Floats, heading: Floats, goal: Floats, margin: Floats) -> Floats:
        """(A, 2) The first bend on the shortest way to `goal`, or the goal itself; NaN if there is no way.

        The way runs from corner to corner. Turning from the unit `heading` counts as distance, against dithering.
        """
        corners = self.centre[:, :, None] + _SIGNS * (self.half + _CORNER_ROOM * margin[:, None, None])[:, :, None]
        nodes = np.concatenate([goal[:, None], corners.reshape(len(place), -1, 2)], axis=1)
        starts = np.concatenate([nodes, place[:, None]], axis=1)
        start, end = np.broadcast_arrays(starts[:, :, None], nodes[:, None])
        flat = len(place), -1, 2
        hits = self.entry(start.reshape(flat), end.reshape(flat), self._margins(place, margin, 0.65)) < np.inf
        hits = hits.reshape(*start.shape[:3], -1)
        # The goal is often an object, whose own box must not bar the last stretch.
        hits[:, :, 0] &= (self.gap(goal) > margin[:, None])[:, None]
        cost = length(end - start)
        # A corner at which it stands leads nowhere, but it may well stand at the goal.
        cost[..., 1:][cost[..., 1:] < TINY] = np.inf
        cost[hits.any(axis=-1)] = np.inf
        left = np.full(nodes.shape[:2], np.inf)
        left[:, 0] = 0.0
        real = np.concatenate([np.ones((len(place), 1), bool), self.solid.repeat(len(_SIGNS), axis=1)], axis=1)
        for _ in range(_MOST_BENDS):
            left = np.where(real, np.minimum(left, (cost[:, :-1] + left[:, None]).min(axis=-1)), np.inf)
        offset = nodes - place[:, None]
        distance = np.maximum(length(offset), TINY)
        total = (
            cost[:, -1]
            + left
            + _STUBBORNNESS * margin[:, None] * (1 - (offset @ heading[..., None])[..., 0] / distance)
        )
        # A corner is done with once the way to the one after it is open; holding on to it would mean circling it.
        after = (cost[:, 1:-1] + left[:, None]).argmin(axis=-1)
        total[:, 1:][np.isfinite(np.take_along_axis(cost[:, -1], after, axis=1))] = np.inf
        best = np.arange(len(place)), total.argmin(axis=1)
        return np.where(np.isfinite(total[best])[:, None], nodes[best], np.nan)

    def _margins(self, place: Floats, margin: Floats, share: float) -> Floats:
        """(A, B) For a box that is already too near, a `share` of the gap, so that the way on stays open."""
        gap = self.gap(place)
        return np.where(gap > margin[:, None], margin[:, None], share * gap)
