"""The map of one layout for one gauge of body. Its tiles are made when they are first asked for. In metres."""

from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...basics.arrays import Floats, Ints, concatenate
from ...basics.geometry import length, transformed
from ..body.ground import Solid
from ..requests.vicinity import Layout
from .tile import (
    AMPLE_ROOM_CELLS,
    AROUND,
    MARGIN_CELLS,
    NO_NODE,
    NO_REGION,
    TILE_CELLS,
    Gauge,
    Tile,
    find,
    keys_of,
    tile_of,
)

_MOST_TILES = 2000  # Kept for all maps of a take together: some 200 MB, and 7 hectares.
_TRIANGLES_AT_ONCE = 50_000
_LEEWAY_STEPS = 2.0  # How far from a floor a height may be, and still mean that floor.
_ANY_HEIGHT_METRES = 1e9
# A tile's and a region's numbers are packed into one, which sorts and hashes quickly.
_REGIONS_PER_TILE = 1 << 15
_TILES_PER_ROW = 1 << 22

Region: TypeAlias = int


class Tiles:
    """Tiles by what they are made from. That changes no result, so copies of a simulation share one of these."""

    def __init__(self) -> None:
        # The solids are kept since their keys mean nothing once they are gone.
        self._made: OrderedDict[Hashable, tuple[Tile, list[Solid]]] = OrderedDict()

    def __deepcopy__(self, memo: Any) -> "Tiles":
        return self

    def get(self, corner: Floats, solids: list[Solid], gauge: Gauge, bare: float | None) -> Tile:
        key = gauge, bare, corner.tobytes() * bool(solids), frozenset(solid.key for solid in solids)
        if key not in self._made:
            level = None if bare is None else bare / gauge.cell
            self._made[key] = tile_of(_meshes(solids, corner, gauge.cell), gauge, level), solids
            if len(self._made) > _MOST_TILES:
                self._made.popitem(last=False)
        self._made.move_to_end(key)
        return self._made[key][0]


@dataclass(frozen=True)
class Nodes:
    place: Floats  # (n, 3) NaN for one that was looked for and is not there.
    wall: Floats  # (n, 2) The nearest point of a wall or a drop.
    region: Ints  # (n,) `NO_REGION` where the body does not fit.


class Hubs(NamedTuple):
    """Of a tile's regions."""

    first: Region  # They are numbered on from this.
    place: Floats  # (R, 3)
    room: Floats


class Grid:
    def __init__(self, tiles: Tiles, layout: Layout, gauge: Gauge, bare: float | None) -> None:
        """At the height `bare`, if given, there is ground without any mesh."""
        self._store, self.layout, self.gauge, self.bare = tiles, layout, gauge, bare
        self.cell, self.step, self.radius = gauge.cell, gauge.step * gauge.cell, gauge.radius * gauge.cell
        self.ample_room = AMPLE_ROOM_CELLS * gauge.cell
        self._tiles: dict[int, Tile] = {}
        self._crossings: dict[tuple[int, int, int], dict[int, list[Region]]] = {}

    def __deepcopy__(self, memo: Any) -> "Grid":
        return self

    @property
    def is_open(self) -> bool:
        """There is nothing but bare ground."""
        return self.layout.fixtures is None and not self.layout.solids

    def at(self, points: Floats) -> Nodes:
        """The node under or over each point (n, 3)."""
        cells = np.rint(points[:, :2] / self.cell).astype(int)
        numbers = _number(*(cells // TILE_CELLS).T)
        wanted = keys_of(cells % TILE_CELLS @ [TILE_CELLS, 1], points[:, 2] / self.cell)
        nodes = Nodes(np.full(points.shape, np.nan), points[:, :2].copy(), np.full(len(points), NO_REGION))
        for number in set(numbers.tolist()):
            rows = np.flatnonzero(numbers == number)
            found = find(self._tile(number).keys, wanted[rows], _LEEWAY_STEPS * self.gauge.step)
            rows, some = rows[found != NO_NODE], self._nodes(number, found[found != NO_NODE])
            nodes.place[rows], nodes.wall[rows], nodes.region[rows] = some.place, some.wall, some.region
        return nodes

    def room(self, points: Floats, nodes: Nodes) -> Floats:
        """(n,) From each point, which is at that one of the `nodes`, to a wall or a drop."""
        return np.minimum(length(nodes.wall - points[:, :2]), self.ample_room)

    def near(self, centre: Floats, reach: float) -> Nodes:
        """All nodes, on any floor, within `reach` of a point (2,) over the ground."""
        found = []
        for number in self.tiles_near(centre, reach):
            place = (self._tile(number).places(slice(None))[:, :2] + _corner(number)) * self.cell
            found.append(self._nodes(number, np.flatnonzero(length(place - centre) <= reach)))
        return concatenate(found)

    def regions_at(self, point: Floats) -> list[Region]:
        """Those that a body is in or at the edge of."""
        regions = self.at(point + np.column_stack([AROUND * self.radius, np.zeros(len(AROUND))])).region
        return sorted(set(regions.tolist()) - {NO_REGION})

    def of_regions(self, regions: set[Region]) -> Nodes:
        by_tile = defaultdict(list)
        for region in sorted(regions):
            by_tile[region // _REGIONS_PER_TILE].append(region % _REGIONS_PER_TILE)
        return concatenate(
            [
                self._nodes(tile, np.flatnonzero(np.isin(self._tile(tile).region, some)))
                for tile, some in by_tile.items()
            ]
        )

    def tiles_near(self, centre: Floats, reach: float) -> list[int]:
        low, high = (np.rint((centre + side * reach) / self.cell).astype(int) // TILE_CELLS for side in (-1, 1))
        return [_number(x, y) for x, y in product(range(low[0], high[0] + 1), range(low[1], high[1] + 1))]

    def hubs(self, tile: int) -> Hubs:
        nodes = self._nodes(tile, self._tile(tile).hubs)
        return Hubs(tile * _REGIONS_PER_TILE, nodes.place, self.room(nodes.place, nodes))

    def joined_to(self, region: Region) -> list[Region]:
        number, index = divmod(region, _REGIONS_PER_TILE)
        tile, first = self._tile(number), region - index
        joined = [first + other for other in tile.joins[index]]
        for x, y in tile.borders.get(index, ()):
            joined += self._crossing(number, x, y).get(index, ())
        return joined

    def _crossing(self, number: int, x: int, y: int) -> dict[int, list[Region]]:
        """For each of a tile's regions, those that it touches in the tile at that offset."""
        if (number, x, y) not in self._crossings:
            (start, keys), beyond = self._tile(number).exits[x, y], number + x * _TILES_PER_ROW + y
            found = find(self._tile(beyond).keys, keys, self.gauge.step)
            end = self._nodes(beyond, found[found != NO_NODE]).region
            crossing = self._crossings[number, x, y] = {}
            for first, second in sorted(set(zip(start[found != NO_NODE].tolist(), end.tolist(), strict=True))):
                crossing.setdefault(first, []).extend([second] * (second != NO_REGION))
        return self._crossings[number, x, y]

    def _nodes(self, number: int, rows: Ints) -> Nodes:
        tile = self._tile(number)
        place, region = tile.places(rows), tile.region[rows].astype(np.int64)
        place[:, :2] += _corner(number)
        region = np.where(region == NO_REGION, NO_REGION, region + number * _REGIONS_PER_TILE)
        return Nodes(place * self.cell, (place[:, :2] + tile.wall[rows]) * self.cell, region)

    def _tile(self, number: int) -> Tile:
        if number not in self._tiles:
            corner, layout = _corner(number), self.layout
            low = np.append((corner - MARGIN_CELLS - 1) * self.cell, -_ANY_HEIGHT_METRES)
            high = np.append((corner + TILE_CELLS + MARGIN_CELLS) * self.cell, _ANY_HEIGHT_METRES)
            solids = [one for one in layout.solids if (one.low <= high).all() and (one.high >= low).all()]
            solids += layout.fixtures.within(low, high) if layout.fixtures else []
            self._tiles[number] = self._store.get(corner, solids, self.gauge, self.bare)
        return self._tiles[number]


def tile_of_region(region: Region) -> int:
    return region // _REGIONS_PER_TILE


def _number(x: Any, y: Any) -> Any:
    return (x + _TILES_PER_ROW // 2) * _TILES_PER_ROW + y + _TILES_PER_ROW // 2


def _corner(number: int) -> Floats:
    """(2,) Its first cell."""
    return (np.array(divmod(number, _TILES_PER_ROW), float) - _TILES_PER_ROW // 2) * TILE_CELLS


def _meshes(solids: list[Solid], corner: Floats, cell: float) -> Iterator[Floats]:
    """Their triangles that bear on a tile, in its cells, a few at a time."""
    waiting: list[Floats] = []
    count = 0
    for solid in solids:
        corners = transformed(solid.matrix, solid.vertices[solid.triangles].astype(float)) / cell - np.append(corner, 0)
        low, high = corners[..., :2].min(axis=1), corners[..., :2].max(axis=1)
        waiting.append(corners[((low < TILE_CELLS + MARGIN_CELLS) & (high > -MARGIN_CELLS - 1)).all(axis=1)])
        count += len(waiting[-1])
        if count > _TRIANGLES_AT_ONCE or (solid is solids[-1] and count):
            yield np.concatenate(waiting)
            waiting, count = [], 0
