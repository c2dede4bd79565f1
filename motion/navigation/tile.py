"""One square of the map: where a body of some gauge can stand, how much room it has there, and what joins what.

A node is a floor in a cell, with headroom. A region is the nodes of one block that the body can walk between, so a
search of regions is short and still never crosses a wall. Lengths are in cells, counted from the tile's first.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, concatenate
from ...basics.geometry import length
from .raster import spans_of

BLOCK_CELLS = 6
TILE_CELLS = 60
AMPLE_ROOM_CELLS = 5.0  # More is not measured.
MARGIN_CELLS = 7  # What stands so far outside a tile bears on it.
AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])
NO_NODE = -1
NO_REGION = -1
_SIDE_CELLS = TILE_CELLS + 2 * MARGIN_CELLS
_COLUMN_CELLS = 1e5  # Taller than any set, so that one sorted key orders nodes by cell and then by height.
_NO_WALL_CELLS = 1e3


class Gauge(NamedTuple):
    """The measures of a body that decide where it can go. They are rounded, so that like bodies share their tiles."""

    cell: float  # In metres.
    step: float  # The highest that it takes.
    height: float
    radius: float


def keys_of(cell: Ints, height: Floats) -> Floats:
    return cell * _COLUMN_CELLS + height


def find(keys: Floats, wanted: Floats, leeway: float) -> Ints:
    """The node among the sorted `keys` that is in the cell of each that is `wanted`, and near its height."""
    if not len(keys):
        return np.full(wanted.shape, NO_NODE)
    found = np.minimum(np.searchsorted(keys, wanted - leeway), len(keys) - 1)
    return np.where(np.abs(keys[found] - wanted) <= leeway, found, NO_NODE)


def links_of(keys: Floats, side: int, step: float) -> Ints:
    """(n, 8) The node that is a step from each, in each direction. A row of cells is `side` long."""
    return find(keys, keys_of(AROUND[:, :1] * side + AROUND[:, 1:], keys), step).T


@dataclass(frozen=True, eq=False)
class Tile:
    keys: Floats  # (n,) Of its nodes, in order.
    wall: Floats  # (n, 2) From the node to the nearest wall or drop.
    region: Ints  # (n,) `NO_REGION` where the body does not fit.
    hubs: Ints  # (R,) The roomiest node of each region.
    joins: list[list[int]]  # For each region, the others that it touches.
    # By the offset of the next tile: the regions that lead into it, and the keys there of the nodes that they lead to.
    exits: dict[tuple[int, int], tuple[Ints, Floats]]
    borders: dict[int, list[tuple[int, int]]]  # By region: those offsets.

    def __deepcopy__(self, memo: Any) -> "Tile":
        return self

    def places(self, nodes: Ints | slice) -> Floats:
        """(n, 3)"""
        cell = np.rint(self.keys[nodes] / _COLUMN_CELLS)
        return np.column_stack([*np.divmod(cell, TILE_CELLS), self.keys[nodes] - cell * _COLUMN_CELLS])


def tile_of(meshes: Iterable[Floats], gauge: Gauge, bare: float | None) -> Tile:
    """Each of `meshes` is triangles (T, 3, 3). At the height `bare`, if given, there is ground without any mesh."""
    cell, height, walls = _nodes(meshes, gauge, bare)
    keys, place = keys_of(cell, height), np.column_stack(np.divmod(cell, _SIDE_CELLS))
    links = links_of(keys, _SIDE_CELLS, gauge.step)
    is_rim = ((place == 0) | (place == _SIDE_CELLS - 1)).any(axis=1)
    links[is_rim] = np.flatnonzero(is_rim)[:, None]
    wall = _nearest_walls(place, cell, links, walls) - place
    room, place = np.minimum(length(wall), AMPLE_ROOM_CELLS), place - MARGIN_CELLS
    offset = place // TILE_CELLS
    is_ours, fits = ~offset.any(axis=1), room >= gauge.radius
    region, hubs = _regions(place, links, room, is_ours & fits)

    members = np.flatnonzero(region != NO_REGION)
    onward = links[members]
    row, way = np.nonzero((onward != NO_NODE) & fits[onward] & (region[onward] != region[members, None]))
    start, end = region[members[row]], onward[row, way]
    joins: list[list[int]] = [[] for _ in hubs]
    for pair in np.unique((start * len(hubs) + region[end])[is_ours[end]]).tolist():
        joins[pair // len(hubs)].append(pair % len(hubs))
    local = keys_of((place % TILE_CELLS) @ [TILE_CELLS, 1], height)
    exits, borders = {}, defaultdict(list)
    start, end = start[~is_ours[end]], end[~is_ours[end]]
    for x, y in AROUND.tolist():
        leads = (offset[end] == (x, y)).all(axis=1)
        exits[x, y] = start[leads], local[end[leads]]
        for one in np.unique(start[leads]).tolist():
            borders[one].append((x, y))
    hubs = (np.cumsum(is_ours) - 1)[hubs]
    wall, region = wall[is_ours].astype(np.float16), region[is_ours].astype(np.int16)
    return Tile(local[is_ours], wall, region, hubs, joins, exits, dict(borders))


def _nodes(meshes: Iterable[Floats], gauge: Gauge, bare: float | None) -> tuple[Ints, Floats, Floats]:
    """The cell and height of each floor that has headroom, in order; and by cell, where a wall is in it, or NaN."""
    margin, cells = np.array([MARGIN_CELLS, MARGIN_CELLS, 0]), _SIDE_CELLS**2
    found = [one for mesh in meshes for one in spans_of(mesh + margin, _SIDE_CELLS)]
    spans = concatenate(found or spans_of(np.zeros((0, 3, 3)), _SIDE_CELLS))
    floors = keys_of(spans.cell, spans.floor)[~np.isnan(spans.floor)]
    keys = np.sort(floors if bare is None else np.append(floors, keys_of(np.arange(cells), np.array(bare))))
    keys = keys[np.diff(keys, append=np.inf) > gauge.height]
    first = np.searchsorted(keys, keys_of(spans.cell, spans.low - gauge.height))
    last = np.searchsorted(keys, keys_of(spans.cell, spans.high - gauge.step))
    blocking = np.bincount(first, minlength=len(keys) + 1) - np.bincount(last, minlength=len(keys) + 1)
    keys = keys[np.cumsum(blocking)[:-1] == 0]

    is_steep = ~np.isnan(spans.wall[:, 0])
    count = np.bincount(spans.cell[is_steep], minlength=cells)
    sums = np.transpose([np.bincount(spans.cell[is_steep], axis, cells) for axis in spans.wall[is_steep].T])
    cell = np.rint(keys / _COLUMN_CELLS).astype(int)
    return cell, keys - cell * _COLUMN_CELLS, sums / np.where(count, count, np.nan)[:, None]


def _nearest_walls(place: Ints, cell: Ints, links: Ints, walls: Floats) -> Floats:
    """(n, 2) Each node hands the nearest that it knows of to its neighbours, so that none is found through a floor."""
    nearest, distance = place + _NO_WALL_CELLS, np.full(len(place) + 1, np.inf)
    rows = np.flatnonzero((links == NO_NODE).any(axis=1))
    offered = walls[cell[rows, None] + AROUND @ [_SIDE_CELLS, 1]]
    # A floor that just ends does so somewhere in its last cell.
    offered = np.where(np.isnan(offered), place[rows, None], offered)
    counts = links[rows] == NO_NODE
    while len(rows):
        gaps = np.where(counts, length(offered - place[rows, None]), np.inf)
        best = np.arange(len(rows)), gaps.argmin(axis=1)
        is_nearer = gaps[best] < np.minimum(distance[rows], AMPLE_ROOM_CELLS + 1)
        rows = rows[is_nearer]
        nearest[rows], distance[rows] = offered[best][is_nearer], gaps[best][is_nearer]
        rows = np.setdiff1d(links[rows], [NO_NODE])
        offered, counts = nearest[links[rows]], np.isfinite(distance[links[rows]])
    return nearest


def _regions(place: Ints, links: Ints, room: Floats, counts: Bools) -> tuple[Ints, Ints]:
    """The region of each node, and the hub of each region."""
    rows, block = np.flatnonzero(counts), np.where(counts, place // BLOCK_CELLS @ [TILE_CELLS, 1], -1)
    onward = links[rows].T
    onward = np.where((onward != NO_NODE) & (block[onward] == block[rows]), onward, rows)
    label = np.arange(len(place))
    while ((least := label[label[onward].min(axis=0)]) < label[rows]).any():
        label[rows] = np.minimum(least, label[rows])
    region = np.full(len(place), NO_REGION)
    region[rows] = np.unique(label[rows], return_inverse=True)[1]
    off_centre = length(place[rows] % BLOCK_CELLS - (BLOCK_CELLS - 1) / 2)
    ranked = rows[np.lexsort([off_centre, -np.rint(room[rows]), region[rows]])]
    return region, ranked[np.flatnonzero(np.diff(region[ranked], prepend=NO_REGION))]
