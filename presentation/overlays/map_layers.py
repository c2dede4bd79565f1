"""The cognitive map: the blocks that an agent believes to be filled, and the floor that it has seen."""

import numpy as np

from ...basics.arrays import Floats, Ints, select
from ...basics.geometry import FORWARD, IDENTITY, RIGHT, UP
from ...simulation.take.seen_floor import SeenFloor
from .shapes import Sketch
from .snapshot import Snapshot
from .styles import Ink
from .templates import Form

# A block of the map with more voxels than this along a side is drawn with fewer lines.
_MOST_PLANES = 12
# Shares are of a square's side.
_ABOVE_FLOOR_SHARE = 0.03
_FLOOR_LIFT_SHARE = 0.06
_LEVEL_SHARE = 0.05  # Squares that differ less in height are drawn as one strip.


def draw_map(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    _draw_voxels(sketch, now, agents)
    floor = now.take.seen_floor
    rows = np.flatnonzero(np.isin(floor.agent, agents) & (floor.time <= now.time))
    if len(rows):
        _draw_floor(sketch, select(floor, rows))


def _draw_voxels(sketch: Sketch, now: Snapshot, agents: Ints) -> None:
    """Each block of voxels as the outlines of its slices along all three axes."""
    row, stimulus = np.nonzero(now.record.mapped[agents])
    agent = agents[row]
    voxel = now.facts.voxel_size[agent]
    low, high = now.record.map_corners[agent, stimulus].swapaxes(0, 1)
    counts = high - low
    slices = np.minimum(counts, _MOST_PLANES)
    block, axis, plane = np.nonzero(np.arange(_MOST_PLANES + 1) <= slices[..., None])
    along = np.rint(plane * counts[block, axis] / slices[block, axis])
    scale = voxel[block, None]
    corner = (low[block] + IDENTITY[axis] * along[:, None]) * scale
    first, second = (IDENTITY[(axis + turn) % 3] * counts[block] * scale for turn in (1, 2))
    size = 0, 0.4 * sketch.line
    sketch.add(Form.PARALLELOGRAM, Ink.MAP, agent[block], corner, first, second, size=size, lift=voxel[block])


def _draw_floor(sketch: Sketch, floor: SeenFloor) -> None:
    """A wash over all of it, and an outline round each square that a wall or a drop borders."""
    side = floor.side[:, None]
    corner = floor.centre + side * (_ABOVE_FLOOR_SHARE * UP - (RIGHT + FORWARD) / 2)
    # A bake holds every frame's shapes, so the wash is drawn in strips.
    first, count = _strips(floor)
    along, across = RIGHT * side[first] * count[:, None], FORWARD * side[first]
    lift = _FLOOR_LIFT_SHARE * floor.side
    for origin, way in ((corner[first], 1), (corner[first] + along + across, -1)):
        sketch.add(
            Form.WEDGE, Ink.FAINT_MEMORY, floor.agent[first], origin, way * along, way * across, lift=lift[first]
        )
    edge = floor.is_bordered
    sides, size = (RIGHT * side[edge], FORWARD * side[edge]), (0, 0.4 * sketch.line)
    sketch.add(Form.PARALLELOGRAM, Ink.MEMORY, floor.agent[edge], corner[edge], *sides, size=size, lift=lift[edge])


def _strips(floor: SeenFloor) -> tuple[Ints, Floats]:
    """The first square of each level run along x, and how many squares long the run is."""
    x, y, z = (floor.centre / floor.side[:, None]).T
    cells = np.column_stack([floor.agent, np.rint(z / _LEVEL_SHARE), np.floor(y), np.floor(x)])
    # A square that a wall divides is seen once from each side.
    cells, rows = np.unique(cells, axis=0, return_index=True)
    starts = np.flatnonzero(np.append(True, (np.diff(cells, axis=0) != (0, 0, 0, 1)).any(axis=1)))
    return rows[starts], np.diff(starts, append=len(rows)).astype(float)
