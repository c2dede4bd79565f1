"""The map by which each body of a batch goes, and for one that does not know the place, what it has seen of it."""

from functools import partial

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import length, rotate, unit
from ..body.skeleton import HUMAN_STATURE
from ..moves.mechanics import Mechanics
from ..requests.vicinity import Layout, Vicinity
from .grid import Grid, Tiles
from .obstacles import Obstacles
from .search import Ground
from .tile import AROUND, BLOCK_CELLS, NO_REGION, Gauge

# Lengths are an adult's.
_CELL_METRES = 0.1
_STEP_METRES = 0.3
_HALF_WIDTH_METRES = 0.18
_HALF_WIDTH_SHARES = (0.8, 2.5)  # Of that, whatever its shoulders measure.
_SQUEEZED_METRES = 0.05  # By which a bulky trunk may be wider than its way.
_WIDEST_RADIUS_CELLS = 2.5
# Stairs are built for adults, and a child climbs them with up to this share of its legs' scale.
_USUAL_RISER_METRES = 0.21
_STRETCHED_STEP_METRES = 0.5
# Measures are rounded to powers of these.
_CELL_RATIO = 1.25
_WIDTH_RATIO = 1.15
_HEIGHT_RATIO = 1.05
_MOST_GRIDS = 64
_SIGHT_METRES = 12.0  # As far as it makes out where there is a way.
_LOOK_SECONDS = 0.25
_SEEN_HEIGHT_CELLS = 3.0  # Above the floor, so that it sees over a tread's edge.
_HEIGHT_BAND_CELLS = 5.0
_UNDERFOOT_METRES = 0.25
_ROUND_FURNITURE_METRES = 0.9


class Atlas:
    """A map is made in the world as it is then. What carries the body carries its map along."""

    def __init__(self, mechanics: Mechanics) -> None:
        agents, self._mechanics, self._tiles = mechanics.agents, mechanics, Tiles()
        shares = np.clip(mechanics.build.shoulder / _HALF_WIDTH_METRES, *_HALF_WIDTH_SHARES)
        self.half_width: Floats = np.nan_to_num(shares, nan=1.0) * _HALF_WIDTH_METRES * mechanics.build.scale
        self.half_width = np.maximum(
            self.half_width, mechanics.figure.trunk_radius - _SQUEEZED_METRES * mechanics.build.scale
        )
        self._explores = ~mechanics.setup.knows_place
        self._made: dict[tuple[Layout, Gauge, float | None], Grid] = {}
        self._grids: list[Grid | None] = [None] * agents
        self._carried = np.tile(np.eye(4), (agents, 1, 1))  # Since the first frame.
        self._to_grid = self._carried.copy()  # From where it would be had nothing carried it.
        self.is_carried = np.zeros(agents, bool)
        self._seen: list[set[tuple[int, ...]]] = [set() for _ in range(agents)]
        self.patches: list[Floats] = [np.zeros((0, 6))] * agents  # See `BodyState.seen_patches`.
        self._looked_at = -np.inf

    def carry(self, motion: Floats) -> None:
        """(A, 4, 4) As `Home` gives it."""
        motion = motion.copy()
        motion[:, :3, 3] *= self._mechanics.build.scale[:, None]
        self.is_carried |= (np.abs(motion - np.eye(4)) > 1e-9).any(axis=(1, 2))
        self._carried = motion @ self._carried

    def uncarried(self, points: Floats, rows: Ints | slice | int = slice(None)) -> Floats:
        """Where points (..., 3) would be had nothing carried their bodies. That is the frame in which ways are kept."""
        if not np.count_nonzero(self.is_carried):
            return points
        return rotate(self._carried[rows, :3, :3].swapaxes(-1, -2), points - self._carried[rows, :3, 3])

    def carried(self, points: Floats, rows: Ints | slice | int = slice(None)) -> Floats:
        if not np.count_nonzero(self.is_carried):
            return points
        return rotate(self._carried[rows, :3, :3], points) + self._carried[rows, :3, 3]

    def survey(self, row: int, layout: Layout) -> Grid:
        """Have it go by this layout from now on."""
        gauge, scale = self._gauge(row), self._mechanics.build.scale[row]
        grid, home = self._grid(layout, gauge, None), self._mechanics.home.place[row] * scale - layout.shift
        if grid.is_open or not _has_floor(grid, home, scale):
            grid = self._grid(layout, gauge, round(float(home[2]) / gauge.cell, 1) * gauge.cell)
        self._grids[row], self._to_grid[row] = grid, self._carried[row]
        self._to_grid[row, :3, 3] -= layout.shift
        return grid

    def ground(self, row: int, layout: Layout, obstacles: Obstacles, is_told: bool) -> Ground:
        grid = self.survey(row, layout)
        is_bound = self._explores[row] and not (is_told or layout.fixtures is None)
        return Ground(grid, obstacles, partial(self._has_seen, row, grid.cell) if is_bound else None)

    def walls_near(self, rows: Ints, points: Floats) -> tuple[Floats, Floats]:
        """The room (n, m) at each body's points (n, m, 3), and the way (n, m, 2) from the nearest wall or drop."""
        room, away = np.full(points.shape[:2], np.inf), np.zeros((*points.shape[:2], 2))
        to_grid = self._to_grid[rows, None]
        if np.count_nonzero(self.is_carried):
            to_grid = to_grid @ np.linalg.inv(self._carried[rows, None])
        points = rotate(to_grid[..., :3, :3], points) + to_grid[..., :3, 3]
        grids = [self._grids[row] for row in rows.tolist()]
        for grid in set(grids):
            if grid is not None and not grid.is_open:
                its = np.array([one is grid for one in grids])
                flat = points[its].reshape(-1, 3)
                away[its] = (flat[:, :2] - grid.at(flat).wall).reshape(-1, points.shape[1], 2)
                room[its] = length(away[its])
        return room, rotate(to_grid[..., :2, :2].swapaxes(-1, -2), away) / np.maximum(room, 1e-9)[..., None]

    def look_round(self, now: float, vicinity: Vicinity) -> None:
        """Each that explores notes the regions that it sees, and those that it could feel its way into."""
        if now < self._looked_at + _LOOK_SECONDS or not np.count_nonzero(self._explores):
            return
        self._looked_at, mechanics = now, self._mechanics
        for row in np.flatnonzero(self._explores & mechanics.can_walk).tolist():
            grid, feet = self.survey(row, vicinity.layout(row, is_told=False)), mechanics.position[row]
            if grid.layout.fixtures is None:
                continue
            sight = _SIGHT_METRES * mechanics.build.scale[row]
            tiles = [grid.hubs(tile) for tile in grid.tiles_near(feet[:2], sight)]
            region = np.concatenate([first + np.arange(len(room)) for first, _, room in tiles])
            place = np.concatenate([tile.place for tile in tiles])
            is_new = ~self._has_seen(row, grid.cell, place) & (length(place - feet) < sight)
            underfoot = grid.regions_at(feet)
            is_known = np.isin(region, underfoot + [other for one in underfoot for other in grid.joined_to(one)])
            is_known[is_new] |= vicinity.sees(row, place[is_new] + (0.0, 0.0, _SEEN_HEIGHT_CELLS * grid.cell))
            place, region = place[is_new & is_known], region[is_new & is_known]
            is_bordered = [len(set(grid.joined_to(one))) < len(AROUND) for one in region.tolist()]
            self._seen[row].update(_names(place, grid.cell))
            side = BLOCK_CELLS * grid.cell
            place[:, :2] = (np.rint(place[:, :2] / grid.cell) // BLOCK_CELLS + 0.5) * side - grid.cell / 2
            found = np.column_stack([place, np.tile((side, now), (len(place), 1)), is_bordered])
            self.patches[row] = np.vstack([self.patches[row], found])

    def _has_seen(self, row: int, cell: float, hubs: Floats) -> Bools:
        seen = self._seen[row]
        return np.array([name in seen for name in _names(hubs, cell)], bool)

    def _grid(self, layout: Layout, gauge: Gauge, bare: float | None) -> Grid:
        if (layout, gauge, bare) not in self._made:
            if len(self._made) == _MOST_GRIDS:
                del self._made[next(iter(self._made))]
            self._made[layout, gauge, bare] = Grid(self._tiles, layout, gauge, bare)
        return self._made[layout, gauge, bare]

    def _gauge(self, row: int) -> Gauge:
        scale, stature = float(self._mechanics.build.scale[row]), float(self._mechanics.body.stature[row])
        radius = _rounded(float(self.half_width[row]), _HALF_WIDTH_METRES, _WIDTH_RATIO)
        cell = _rounded(max(_CELL_METRES * scale, radius / _WIDEST_RADIUS_CELLS), _CELL_METRES, _CELL_RATIO)
        step = max(_STEP_METRES * scale, min(_USUAL_RISER_METRES, _STRETCHED_STEP_METRES * scale))
        height = _rounded(max(stature, float(self._mechanics.figure.crown[row])), HUMAN_STATURE, _HEIGHT_RATIO)
        return Gauge(cell, _rounded(step, _STEP_METRES, _WIDTH_RATIO) / cell + 1e-3, height / cell, radius / cell)


def _has_floor(grid: Grid, home: Floats, scale: float) -> bool:
    """It was stood on a mesh that it fits on, or among furniture on one. Otherwise the set has no floor."""
    around = np.column_stack([unit(AROUND.astype(float)), np.zeros(len(AROUND))]) * scale
    if (grid.at(np.vstack([home, home + _UNDERFOOT_METRES * around])).region != NO_REGION).any():
        return True
    return bool(np.isfinite(grid.at(home + _ROUND_FURNITURE_METRES * around).place[:, 2]).mean() >= 0.5)


def _rounded(value: float, usual: float, ratio: float) -> float:
    return float(usual * ratio ** round(np.log(value / usual) / np.log(ratio)))


def _names(hubs: Floats, cell: float) -> list[tuple[int, ...]]:
    """A region is remembered by where its hub is, since its number changes when anything near it moves."""
    return list(map(tuple, np.rint(hubs / cell / (1.0, 1.0, _HEIGHT_BAND_CELLS)).astype(int).tolist()))
