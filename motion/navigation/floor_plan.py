"""Where a directed character can walk among the scene's meshes, as a grid seen from above. In metres."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import TINY, UP, length, unit
from ..body.ground import Solids

# Lengths are for an adult.
_CELL_METRES = 0.05
_SEARCH_MARGIN_METRES = 3.0
_HIGHEST_STEP_METRES = 0.3
_MOST_CELLS_PER_SIDE = 180
_PASSING_CLEARANCE_METRES = 0.18
_STANDING_CLEARANCE_METRES = 0.24
_COMFORTABLE_CLEARANCE_METRES = 0.5
_PERSON_RADIUS_METRES = 0.22
# Costs are in metres of free walking. This is added for each metre walked with no clearance.
_CRAMPED_COST = 6.0
# For each metre from the best place to stand.
_MISPLACED_COST = 25.0
# For a metre that leaning makes up. It is low, or it would walk round a table to save a hand's breadth.
_LEANING_COST = 3.0
# Walls are found where they cut these shares of its stature.
_SLICE_HEIGHT_SHARES = (0.2, 0.55, 0.9)
_NEIGHBOURS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])


class FloorPlan:
    def __init__(
        self, solids: Solids | None, people: Floats, start: Floats, goal: Floats, size: float, stature: float
    ) -> None:
        """`start` (3,) is on the ground, and `people` (n, 2) stand in the way."""
        self._start, self._goal, self._size = start[:2], goal[:2], size
        self._low = np.minimum(self._start, self._goal) - _SEARCH_MARGIN_METRES * size
        extent = np.abs(self._goal - self._start) + 2 * _SEARCH_MARGIN_METRES * size
        self._cell = max(_CELL_METRES * size, extent.max() / _MOST_CELLS_PER_SIDE)
        self._shape = tuple(np.ceil(extent / self._cell).astype(int) + 1)
        self._centres = self._low + self._cell * np.moveaxis(np.indices(self._shape), 0, -1)
        taken = np.zeros(self._shape, bool) if solids is None else self._obstacles(solids, start[2], stature)
        for person in people[length(people - self._low - extent / 2) < length(extent) / 2]:
            taken |= length(self._centres - person) < _PERSON_RADIUS_METRES * size
        rounds = int(np.ceil(_COMFORTABLE_CLEARANCE_METRES * size / self._cell))
        self._room = np.minimum(
            self._spread(np.where(taken, 0.0, np.inf), 1.0, rounds) / size, _COMFORTABLE_CLEARANCE_METRES
        )

    def way(self, distance: float, lean: float = 0.0) -> Floats:
        """(n, 2) The corners of the way to a place to stand, as near as can be to `distance` from the goal.

        It minds little being further off by up to `lean`.
        """
        offset = self._goal - self._start
        straight = np.array([self._start, self._goal - unit(offset) * distance])
        line = np.linspace(straight[0], straight[1], int(length(offset) / self._cell) + 2)
        if length(offset) >= distance and self._room[self._cell_of(line)].min() >= _COMFORTABLE_CLEARANCE_METRES:
            return straight
        first = self._cell_of(self._start)
        # It can always leave a tight spot in which it already stands.
        leaving = (length(self._centres - self._start) < _COMFORTABLE_CLEARANCE_METRES * self._size) & (
            self._room >= self._room[first]
        )
        passable = (self._room >= _PASSING_CLEARANCE_METRES) | leaving
        cost = np.where(passable, 1 + _CRAMPED_COST * (1 - self._room / _COMFORTABLE_CLEARANCE_METRES) ** 2, np.inf)
        walked = np.full(self._shape, np.inf)
        walked[first] = 0.0
        walked = self._spread(walked, cost, sum(self._shape) * 4)
        further = length(self._centres - self._goal) - distance
        misplaced = np.abs(further)
        awkwardness = _MISPLACED_COST * misplaced - (_MISPLACED_COST - _LEANING_COST) * np.clip(further, 0.0, lean)
        total = np.where(self._room >= _STANDING_CLEARANCE_METRES, walked + awkwardness, np.inf)
        if np.isinf(total.min()):
            return self._start[None].repeat(2, 0)
        cells = [np.array(np.unravel_index(total.argmin(), self._shape))]
        padded = np.pad(walked, 1, constant_values=np.inf)
        while walked[tuple(cells[-1])] > 0:
            around = cells[-1] + _NEIGHBOURS
            steps = self._cell * length(_NEIGHBOURS.astype(float)) * cost[tuple(cells[-1])]
            cells.append(around[(padded[tuple(around.T + 1)] + steps).argmin()])
        points = np.concatenate([self._start[None], self._centres[tuple(np.transpose(cells[::-1]))]])
        out = points[-1] - self._goal
        if misplaced[tuple(cells[0])] < self._cell:
            points[-1] = self._goal + out * distance / (length(out) + TINY)
        return self._straightened(points)

    def _straightened(self, points: Floats) -> Floats:
        """A short cut is taken if it comes no nearer to anything than the stretch that it replaces."""
        room, kept = self._room[self._cell_of(points)], [0]
        while (first := kept[-1]) < len(points) - 1:
            last = len(points) - 1
            while last > first + 1:
                line = np.linspace(points[first], points[last], last - first + 1)
                if (self._room[self._cell_of(line)] >= room[first : last + 1] - self._cell / self._size).all():
                    break
                last -= 1
            kept.append(last)
        return points[kept]

    def _obstacles(self, solids: Solids, ground: float, stature: float) -> Bools:
        """The cells at whose edge something rises by more than a step."""
        middle = np.append(self._centres.mean(axis=(0, 1)), ground + stature / 2)
        reach = np.hypot(length(middle[:2] - self._low), stature / 2)
        triangles, step = solids.triangles_near(middle[None], reach[None])[1], _HIGHEST_STEP_METRES * self._size
        triangles = triangles[
            (triangles[..., 2].max(axis=1) > ground + step) & (triangles[..., 2].min(axis=1) < ground + stature)
        ]
        edges = np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2)
        lines = [edges.reshape(-1, 2, 3), *(_cuts(edges, ground + share * stature) for share in _SLICE_HEIGHT_SHARES)]
        points = _along(np.concatenate(lines), self._cell / 2)
        inside = ((points[:, :2] >= self._low) & (points[:, :2] <= self._centres[-1, -1])).all(axis=1)
        points = points[inside & (points[:, 2] < ground + stature)]
        top = np.full(self._shape, -np.inf)
        np.maximum.at(top, self._cell_of(points[:, :2]), points[:, 2])
        taken = top > ground + step
        # Stairs and slopes are high too, but have ground within a step of them on every side.
        aside = 1.5 * self._cell * np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]])
        probes = (np.column_stack([self._centres[taken], top[taken]])[:, None] + aside).reshape(-1, 3)
        share = solids.cast(probes + UP * step, probes - UP * step)[0]
        taken[taken] = np.isinf(share).reshape(-1, len(aside)).any(axis=1)
        return taken

    def _spread(self, distance: Floats, cost: Floats | float, rounds: int) -> Floats:
        """The least cost of getting from where `distance` is 0 to each cell, at `cost` for each metre."""
        padded, (rows, columns) = np.pad(distance, 1, constant_values=np.inf), self._shape
        distance = padded[1:-1, 1:-1]
        steps = [(x + 1, y + 1, cost * self._cell * np.hypot(x, y)) for x, y in _NEIGHBOURS.tolist()]
        for _ in range(rounds):
            before = distance.copy()
            for x, y, step in steps:
                np.minimum(distance, padded[x : x + rows, y : y + columns] + step, out=distance)
            if np.array_equal(before, distance):
                break
        return distance

    def _cell_of(self, points: Floats) -> tuple[Ints, ...]:
        return tuple(np.rint((points - self._low) / self._cell).astype(int).T)


def _cuts(edges: Floats, height: float) -> Floats:
    """(n, 2, 3) Where triangles, given by their edges (T, 3, 2, 3), cross a height."""
    above = edges[..., 2] > height
    start, end = edges[above[..., 0] != above[..., 1]].swapaxes(0, 1)
    return (start + (end - start) * ((height - start[:, 2:]) / (end - start)[:, 2:])).reshape(-1, 2, 3)


def _along(lines: Floats, spacing: float) -> Floats:
    """Points at most `spacing` apart, over the ground, on each line (n, 2, 3)."""
    span = lines[:, 1] - lines[:, 0]
    counts = np.ceil(length(span[:, :2]) / spacing).astype(int) + 1
    line = np.arange(len(lines)).repeat(counts)
    share = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line]) / np.maximum(counts - 1, 1)[line]
    return lines[line, 0] + span[line] * share[:, None]
