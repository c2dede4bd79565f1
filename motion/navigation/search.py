"""The search for a way: A* over a map's regions, and then every node in the corridor that it finds.

Costs are in metres of free walking.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from math import dist, inf

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.geometry import length
from .grid import Grid, Nodes, Region, tile_of_region
from .obstacles import Obstacles
from .tile import AROUND, BLOCK_CELLS, NO_NODE, NO_REGION, keys_of, links_of

CLIMBING_COST = 3.0  # For each metre up or down, so that it walks round a low box and not over it.
_CRAMPED_COST = 6.0  # For each metre walked with no room.
_OBSTRUCTED_COST = 15.0  # For each metre through an obstacle.
_GREED = 1.15  # The weight of the distance left. A way may be that much too long, and far fewer regions are tried.
_MOST_REGIONS = 60_000  # Two hectares, for an adult.
_MOST_ROUGH_REGIONS = 600
# A search that takes longer than this asks, from the other end, whether the goal is shut in.
_EASY_REGIONS = 200
_LONGEST_IMPROVEMENT_BLOCKS = 35  # How much further than to any place near its goal it would walk to a better one.
_UNSEEN_DETOUR_FACTOR = 1.3  # It expects what it has not seen to be no straight way.


class Ground:
    """A map as one search has it: with obstacles, and perhaps only in part."""

    def __init__(self, grid: Grid, obstacles: Obstacles, has_seen: Callable[[Floats], Bools] | None) -> None:
        """`has_seen` tells, of hubs (n, 3), whether their regions are known. Without it, all are."""
        self.grid, self.obstacles, self.has_seen = grid, obstacles, has_seen
        self.height = grid.gauge.height * grid.cell
        self._hubs: dict[Region, tuple[tuple[float, ...], float, bool]] = {}

    def hub(self, region: Region) -> tuple[tuple[float, ...], float, bool]:
        """Its place, the cost of a metre there, and whether it is known."""
        if region not in self._hubs:
            first, place, room = self.grid.hubs(tile_of_region(region))
            is_known = np.ones(len(room), bool) if self.has_seen is None else self.has_seen(place)
            rows = zip(map(tuple, place.tolist()), self.cost(place, room).tolist(), is_known.tolist(), strict=True)
            self._hubs.update(enumerate(rows, first))
        return self._hubs[region]

    def room(self, points: Floats, nodes: Nodes) -> Floats:
        """(n,) Of points that are at those nodes. There is none where it knows of no floor."""
        feet = np.column_stack([points[:, :2], np.nan_to_num(nodes.place[:, 2])])
        room = np.minimum(self.grid.room(points, nodes), self.obstacles.room(feet, self.height))
        return room * self.is_known(nodes.region)

    def is_known(self, regions: Ints) -> Bools:
        if self.has_seen is None:
            return np.ones(len(regions), bool)
        each, row = np.unique(regions, return_inverse=True)
        return np.array([one == NO_REGION or self.hub(one)[2] for one in each.tolist()], bool)[row]

    def cost(self, place: Floats, room: Floats) -> Floats:
        """(n,) Of a metre, where the map leaves that much room."""
        clear = self.obstacles.room(place, self.height)
        cramped = (1 - np.minimum(room, clear) / self.grid.ample_room) ** 2
        return 1 + _CRAMPED_COST * cramped + _OBSTRUCTED_COST * (clear < self.grid.radius)


@dataclass(frozen=True)
class Corridor:
    regions: list[Region]  # From the start.
    arrives: bool  # Otherwise it ends where there is more to be seen, or else as near as it can get.
    is_provisional: bool = False  # The first of those.


def find_corridor(
    ground: Ground,
    starts: Mapping[Region, float],
    ends: Mapping[Region, float],
    goal: Floats,
    reach: float,
    bound: float,
) -> Corridor:
    """The cheapest, where `starts` and `ends` add a cost of their own. The best ends lie `reach` from `goal` (3,).

    It explores no further than `bound` from the goal. A `bound` of 0 asks only for a quick try.
    """
    target, grid = tuple(goal.tolist()), ground.grid

    def left(region: Region) -> float:
        return max(dist(ground.hub(region)[0][:2], target[:2]) - reach, 0.0)

    spent, came_from = dict(starts), dict.fromkeys(starts, NO_REGION)
    done: set[Region] = set()
    waiting = [(cost + _GREED * left(region), region) for region, cost in starts.items()]
    heapify(waiting)
    best, furthest, last, arrives = inf, inf, NO_REGION, False
    from_goal: Iterator[Region] | None = _flood(grid, ends) if bound and ground.has_seen is None else None
    most = _MOST_REGIONS if bound else _MOST_ROUGH_REGIONS
    while waiting and waiting[0][0] < min(best, furthest) and len(done) < most:
        if (region := heappop(waiting)[1]) in done:
            continue
        done.add(region)
        so_far, (place, cost, _) = spent[region], ground.hub(region)
        if (total := so_far + ends.get(region, inf)) < best:
            best, last, arrives = total, region, True
            furthest = min(furthest, so_far + _LONGEST_IMPROVEMENT_BLOCKS * BLOCK_CELLS * grid.cell)
        for other in grid.joined_to(region):
            there, its_cost, is_known = ground.hub(other)
            if not is_known:
                total = so_far + _UNSEEN_DETOUR_FACTOR * (away := dist(place, target))
                if total < best and (away < bound or not bound):
                    best, last, arrives = total, region, False
                continue
            total = so_far + dist(place, there) * (cost + its_cost) / 2 + CLIMBING_COST * abs(there[2] - place[2])
            if total < spent.get(other, inf) and other not in done:
                spent[other], came_from[other] = total, region
                heappush(waiting, (total + _GREED * left(other), other))
        if from_goal is not None and len(done) > _EASY_REGIONS:
            if (reached := next(from_goal, None)) is None:
                break
            from_goal = None if reached in spent else from_goal
    is_provisional = last != NO_REGION and not arrives
    regions = [min(done, key=lambda one: (left(one), one)) if last == NO_REGION else last]
    while came_from[regions[-1]] != NO_REGION:
        regions.append(came_from[regions[-1]])
    return Corridor(regions[::-1], arrives, is_provisional)


def _flood(grid: Grid, starts: Mapping[Region, float]) -> Iterator[Region]:
    found, queue = set(starts), sorted(starts)
    for region in queue:
        yield region
        fresh = [other for other in grid.joined_to(region) if other not in found]
        found.update(fresh)
        queue += fresh


class Patch:
    """Some of a map's nodes, and the cheapest way from one of them to each."""

    def __init__(self, ground: Ground, nodes: Nodes, start: Floats) -> None:
        """It starts at the node nearest to `start` (3,), which it can always leave, however tight that is."""
        grid = ground.grid
        cells = np.rint(nodes.place[:, :2] / grid.cell).astype(int)
        cells -= cells.min(axis=0)
        side = cells[:, 1].max() + 2
        keys, rows = np.unique(keys_of(cells @ [side, 1], nodes.place[:, 2] / grid.cell), return_index=True)
        self.nodes = nodes = select(nodes, rows)
        room, first = grid.room(nodes.place, nodes), length(nodes.place - start).argmin()
        is_passable = (nodes.region != NO_REGION) | (room >= room[first] - grid.cell / 2)
        links = self._links = links_of(keys, side, grid.gauge.step)
        cost = np.where(is_passable, ground.cost(nodes.place, room), np.inf)
        climb = np.abs(nodes.place[links, 2] - nodes.place[:, 2:])
        self._costs = cost[:, None] * grid.cell * length(AROUND.astype(float)) + CLIMBING_COST * climb
        walked = np.full(len(keys) + 1, np.inf)
        walked[first], changed = 0.0, np.array([first])
        while len(changed):
            rows = np.unique(links[changed])
            rows = rows[rows != NO_NODE]
            least = (walked[links[rows]] + self._costs[rows]).min(axis=1)
            is_less = least < walked[rows]
            changed = rows[is_less]
            walked[changed] = least[is_less]
        self._walked, self.walked = walked, walked[:-1]

    def way_to(self, last: int) -> Nodes:
        before = self._links[np.arange(len(self._links)), (self._walked[self._links] + self._costs).argmin(axis=1)]
        rows = [last]
        while self.walked[rows[-1]] > 0:
            rows.append(before[rows[-1]])
        return select(self.nodes, np.array(rows[::-1]))
