"""The one planner: from where a body stands to the best place near its goal, on the map that it is given. In metres."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, concatenate, select
from ...basics.geometry import TINY, length, unit
from .grid import Nodes, Region
from .search import Ground, Patch, find_corridor
from .tile import NO_REGION

# Lengths are an adult's.
_STANDING_ROOM_METRES = 0.24
_STANDING_ROOM_SHARE = 1.12  # Of its own radius, if that is more.
_LEAVING_RADII = 3.0
_LEAVING_METRES = (0.8, 1.6)  # From where it stands, it gets to where it fits within the first, or else the second.
_OTHER_FLOOR_METRES = 0.85  # A place that misses the goal's height by this much more than the best is not at the goal.
_GOAL_COLUMN_METRES = 0.1
_EXPLORED_METRES = 30.0  # From its goal, or from as far as it is now.
_SEEN_GOAL_METRES = 2.0
# Costs are in metres of free walking. This is for each metre from the best place to stand.
_MISPLACED_COST = 25.0
# For a metre that leaning makes up. It is low, or it would walk round a table to save a hand's breadth.
_LEANING_COST = 3.0
_CRAMPED_COST = 22.0  # For a metre that a lean lacks.
_MOST_TRIED_LEANS = 160  # Of the places to stand, from the best on.
_STEEPEST_OPEN_GRADE = 0.1  # Up to this, a straight way is taken without a search.
_SHORT_CUT_ROOM_CELLS = 0.5  # That it may lose.


@dataclass(frozen=True)
class Aim:
    goal: Floats  # (3,)
    distance: float = 0.0  # From the goal, at which it would best stand.
    lean: float = 0.0  # It minds little being further off by this much.
    furthest: float = 1.0  # From the goal, at which it has still arrived.
    is_on_floor: bool = True  # The goal is a place to stand. Otherwise it may be as high as its head.
    is_rough: bool = False  # Where there is no way, it goes as near as it can.
    # Of places to stand (n, 3): whether no wall parts each from the goal.
    adjoins: Callable[[Floats], Bools] | None = None
    cramped: Callable[[Floats], Floats] | None = None  # Likewise: how much room it would lack, in leaning to the goal.


@dataclass(frozen=True)
class Path:
    corners: Floats  # (n, 3) On the ground. Where it is narrowest between two, as in a doorway, counts as one.
    trail: Floats  # (m, 3) The ground along it.
    is_straight: bool = False  # Nothing comes near it.
    is_provisional: bool = False  # It ends where there is more to be seen.
    edged: float = 0.0  # The length of its end that is too narrow to walk, and is taken sideways.


def plan_path(ground: Ground, start: Floats, aim: Aim, scale: float) -> Path | None:
    """`start` (3,) is on the ground. None if it knows of no way."""
    if path := _straight(ground, start, aim, scale):
        return path
    grid, goal = ground.grid, aim.goal
    for reach in _LEAVING_METRES:
        around = grid.near(start[:2], max(reach * scale, _LEAVING_RADII * grid.radius))
        around = select(around, np.abs(around.place[:, 2] - start[2]) < _LEAVING_METRES[0] * scale)
        if not len(around.region):
            return None
        leaving = Patch(ground, around, start)
        if starts := _least_by_region(leaving.nodes, leaving.walked):
            break
    stands, awkwardness = _places_to_stand(ground, aim, scale)
    ends, away = _least_by_region(stands, awkwardness), float(length(goal[:2] - start[:2]))
    may_yet_see = ground.has_seen is not None and (len(awkwardness) or away > _SEEN_GOAL_METRES * scale)
    if not starts or not (ends or aim.is_rough or may_yet_see):
        return None
    bound = 0.0 if aim.is_rough else max(away + scale, _EXPLORED_METRES * scale)
    corridor = find_corridor(ground, starts, ends, goal, aim.distance, bound)
    if not (corridor.arrives or corridor.is_provisional or aim.is_rough):
        return None

    regions = set(corridor.regions)
    for _ in range(2):
        regions |= {other for one in regions for other in grid.joined_to(one) if ground.hub(other)[2]}
    patch = Patch(ground, concatenate([around, grid.of_regions(regions)]), start)
    if corridor.arrives:
        by_place = dict(zip(map(tuple, stands.place.tolist()), awkwardness.tolist(), strict=True))
        rows = np.flatnonzero(length(patch.nodes.place[:, :2] - goal[:2]) <= aim.furthest)
        last = rows[
            (
                patch.walked[rows] + [by_place.get(tuple(one), np.inf) for one in patch.nodes.place[rows].tolist()]
            ).argmin()
        ]
    else:
        last = length(patch.nodes.place - ground.hub(corridor.regions[-1])[0]).argmin()
    if np.isinf(patch.walked[last]):
        return None
    nodes = patch.way_to(int(last))
    points, room = np.vstack([start, nodes.place]), ground.room(nodes.place, nodes)
    if corridor.arrives:
        points[-1, :2] = _closed_up(points[-1, :2], room[-1] - _standing_room(ground, scale), aim, grid.cell)
    things = select(ground.obstacles, ~ground.obstacles.is_person)
    clear = things.room(points, ground.height)
    if (clear < min(clear[0], grid.radius) / 2).any():
        return None
    return Path(*_straightened(ground, points, np.append(room[0], room)), is_provisional=corridor.is_provisional)


def _straight(ground: Ground, start: Floats, aim: Aim, scale: float) -> Path | None:
    grid = ground.grid
    end = np.append(aim.goal[:2] - unit(aim.goal[:2] - start[:2]) * aim.distance, start[2])
    line = np.linspace(start, end, int(length(end - start) / grid.cell) + 2)
    if aim.cramped is not None and aim.cramped(end[None])[0] > 0:
        return None
    if grid.is_open:
        is_clear = ground.obstacles.room(line, ground.height).min() >= grid.ample_room
        return Path(line[[0, -1]], line, is_straight=True) if is_clear else None
    nodes = grid.at(line)
    if ground.room(line, nodes).min() < grid.ample_room:
        return None
    end[2], climb = nodes.place[-1, 2], np.abs(np.diff(nodes.place[:, 2])).max()
    is_level = climb < _STEEPEST_OPEN_GRADE * grid.cell and _miss(ground, end[None], aim, aim.goal[2])[0] == 0
    if is_level and (aim.adjoins is None or aim.distance < grid.ample_room or aim.adjoins(end[None])[0]):
        return Path(np.array([start, end]), np.column_stack([line[:, :2], nodes.place[:, 2]]), is_straight=True)
    return None


def _standing_room(ground: Ground, scale: float) -> float:
    return max(_STANDING_ROOM_METRES * scale, _STANDING_ROOM_SHARE * ground.grid.radius)


def _miss(ground: Ground, places: Floats, aim: Aim, level: float) -> Floats:
    """(n,) By how much each place is too high or too low for a goal at that `level`."""
    above = level - places[:, 2]
    reach = ground.grid.step if aim.is_on_floor else ground.height
    return np.maximum(np.maximum(above - reach, -above - ground.grid.step), 0.0)


def _places_to_stand(ground: Ground, aim: Aim, scale: float) -> tuple[Nodes, Floats]:
    """Near the goal, and how awkward each is beside the best. That is inf for one that it does not know."""
    nodes = ground.grid.near(aim.goal[:2], aim.furthest)
    away, level = length(nodes.place[:, :2] - aim.goal[:2]), aim.goal[2]
    # A mark is seldom right on its floor.
    if aim.is_on_floor and len(floors := nodes.place[away < _GOAL_COLUMN_METRES * scale, 2]):
        below = floors[floors < level + ground.height / 2]
        level = below.max() if len(below) else floors.min()
    room = np.minimum(ground.grid.room(nodes.place, nodes), ground.obstacles.room(nodes.place, ground.height))
    has_room = (room >= _standing_room(ground, scale)) & (nodes.region != NO_REGION)
    miss = np.minimum(_miss(ground, nodes.place, aim, level), _miss(ground, nodes.place, aim, aim.goal[2]))
    if not aim.is_on_floor:
        miss -= miss[has_room].min(initial=miss.max(initial=0.0))
    further = away - aim.distance
    awkwardness = _MISPLACED_COST * (np.abs(further) + miss)
    awkwardness -= (_MISPLACED_COST - _LEANING_COST) * np.clip(further, 0.0, aim.lean)
    rows = np.flatnonzero(has_room & (miss < _OTHER_FLOOR_METRES * scale))
    # A goal that adjoins no place is inside something.
    if aim.adjoins is not None and len(rows) and (adjoins := aim.adjoins(nodes.place[rows])).any():
        rows = rows[adjoins]
    nodes, awkwardness = select(nodes, rows), awkwardness[rows]
    if aim.cramped is not None and len(rows):
        tried, cost = np.argsort(awkwardness, kind="stable")[:_MOST_TRIED_LEANS], np.empty(len(rows))
        lack = aim.cramped(nodes.place[tried])
        cost[:], cost[tried] = lack.max(), lack
        awkwardness += _CRAMPED_COST * cost
    return nodes, np.where(ground.is_known(nodes.region), awkwardness - awkwardness.min(initial=np.inf), np.inf)


def _least_by_region(nodes: Nodes, cost: Floats) -> dict[Region, float]:
    rows = np.flatnonzero(np.isfinite(cost) & (nodes.region != NO_REGION))
    rows = rows[np.argsort(-cost[rows], kind="stable")]
    return dict(zip(nodes.region[rows].tolist(), cost[rows].tolist(), strict=True))


def _closed_up(place: Floats, spare_room: float, aim: Aim, cell: float) -> Floats:
    """A node is up to a cell from the best place, and may have room to spare."""
    out = place - aim.goal[:2]
    further = float(length(out)) - aim.distance
    closer = further if abs(further) < cell * np.sqrt(0.5) else np.clip(min(further, spare_room), 0.0, cell)
    return place - out * closer / (length(out) + TINY)


def _straightened(ground: Ground, points: Floats, room: Floats) -> tuple[Floats, Floats]:
    """The corners and the trail. A short cut must have as much room as what it replaces, and climb no more."""
    grid, kept, trail = ground.grid, [points[0]], [points[:1]]

    def cut(first: int, last: int) -> tuple[Floats, Floats] | None:
        stretch, rows = np.arange(first, last + 1), np.linspace(first, last, 2 * (last - first) + 1)
        line = np.linspace(points[first], points[last], len(rows))
        line[:, 2] = np.interp(rows, stretch, points[stretch, 2])
        nodes = grid.at(line)
        its_room, climbs = ground.room(line, nodes), np.abs(np.diff(nodes.place[:, 2]))
        has_room = its_room >= np.interp(rows, stretch, room[stretch]) - _SHORT_CUT_ROOM_CELLS * grid.cell
        is_easy = climbs.max() <= grid.step and climbs.sum() < np.abs(np.diff(points[stretch, 2])).sum() + grid.cell
        return (np.column_stack([line[:, :2], nodes.place[:, 2]]), its_room) if is_easy and has_room.all() else None

    first, end = 0, len(points) - 1
    while first < end:
        # The furthest is sought by halves. It always gets past the node that it stands on.
        good, bad, found, trial = min(first + 1 + (first == 0), end), end + 1, None, end
        while trial > good:
            if line := cut(first, trial):
                good, found = trial, line
            else:
                bad = trial
            trial = (good + bad) // 2
        if found:
            kept += _narrowest(*found, grid.ample_room)
        kept.append(points[first := good])
        trail.append(found[0] if found else points[good, None])
    return np.array(kept), np.vstack(trail)


def _narrowest(line: Floats, room: Floats, ample: float) -> list[Floats]:
    """The middle of each narrow stretch that does not reach an end of the line, such as a doorway."""
    changes = np.flatnonzero(np.diff(room < 0.9 * ample))
    changes = changes[int(room[0] < 0.9 * ample) :]
    return [line[(first + last) // 2] for first, last in zip(changes[::2], changes[1::2], strict=False)]
