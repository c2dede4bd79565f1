"""The cognitive map: which voxels an agent believes to be filled, and by what.

It is fed by percepts alone and outlives the belief about an object. Each object's voxels are one block, stored by its
two corners, so empty space costs nothing and a wall costs no more than a cup.
"""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Rows

if not cython.compiled:
    from math import floor

    from ...basics.scalars import clamp
    from ...basics.vectors import (
        Index,
        Vec,
        bool_at,
        float_at,
        put,
        put_vec,
        vec_at,
    )

# A corner must be off by this many voxels to be redrawn, or noise would make the map shimmer.
_STICKINESS = 0.75
_NARROWEST_SURFACE = 0.5
_FURTHEST = 1e9  # Voxels, which 32 bits must hold.


@dataclass(frozen=True)
class MappedBoxes:
    """Each agent's map in world space. S counts stimuli."""

    mapped: Bools  # (A, S)
    low: Floats  # (A, S, 3)
    high: Floats  # (A, S, 3)


class CognitiveMap:
    def __init__(self, voxel_size: Floats, stimuli: Index) -> None:
        shape: tuple[int, ...] = (len(voxel_size), stimuli)
        self.voxel_size = voxel_size
        self.mapped = np.zeros(shape, bool)
        self.corners = np.zeros((*shape, 2, 3), np.int32)
        self.tops = np.zeros(shape)  # A bounce needs a finer height than a voxel's.
        self.broad = np.zeros(shape, bool)  # Only such things bear a bounce.

    def boxes(self, agents: Rows) -> MappedBoxes:
        corners = self.corners[agents] * self.voxel_size[agents, None, None, None]
        return MappedBoxes(self.mapped[agents], corners[:, :, 0], corners[:, :, 1])


def insert(voxels: CognitiveMap, agent: Index, stimulus: Index, centre: Vec, half_size: Vec) -> None:
    """Fill the voxels of a perceived object, and empty those that it filled before."""
    size, corners = float_at(voxels.voxel_size, agent), voxels.corners
    stickiness = _STICKINESS if bool_at(voxels.mapped, agent, stimulus) else 0.0
    low = _snapped((centre - half_size) / size, vec_at(corners, agent, stimulus, 0), stickiness)
    high = _snapped((centre + half_size) / size, vec_at(corners, agent, stimulus, 1), stickiness)
    high = Vec(max(high.x, low.x + 1), max(high.y, low.y + 1), max(high.z, low.z + 1))
    put_vec(low, corners, agent, stimulus, 0)
    put_vec(high, corners, agent, stimulus, 1)
    put(centre.z + half_size.z, voxels.tops, agent, stimulus)
    put(min(high.x - low.x, high.y - low.y) * size >= _NARROWEST_SURFACE, voxels.broad, agent, stimulus)
    put(True, voxels.mapped, agent, stimulus)


def surface_under(voxels: CognitiveMap, agent: Index, stimulus: Index, point: Vec, ground: float) -> float:
    """The height of the top of the highest other object that is mapped under the point, or else `ground`."""
    surface, broad, size = ground, voxels.broad, float_at(voxels.voxel_size, agent)
    stimuli: Index = broad.shape[1]
    for other in range(stimuli):
        if (
            bool_at(broad, agent, other)
            and other != stimulus
            and surface < float_at(voxels.tops, agent, other) < point.z
        ):
            low, high = vec_at(voxels.corners, agent, other, 0) * size, vec_at(voxels.corners, agent, other, 1) * size
            if low.x <= point.x <= high.x and low.y <= point.y <= high.y:
                surface = float_at(voxels.tops, agent, other)
    return surface


@cython.cfunc
def _snapped(exact: Vec, old: Vec, stickiness: float) -> Vec:
    return Vec(
        _whole(exact.x, old.x, stickiness), _whole(exact.y, old.y, stickiness), _whole(exact.z, old.z, stickiness)
    )


@cython.cfunc
def _whole(exact: float, old: float, stickiness: float) -> float:
    return old if abs(exact - old) < stickiness else floor(clamp(exact, -_FURTHEST, _FURTHEST) + 0.5)
