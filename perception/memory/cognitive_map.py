"""The cognitive map: which voxels an agent believes to be filled, and by what.

It is fed by percepts alone and outlives the belief about an object. Each object's voxels are one block, stored by its
two corners, so empty space costs nothing and a wall costs no more than a cup.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, Rows

# A corner must be off by this many voxels to be redrawn, or noise would make the map shimmer.
_STICKINESS = 0.75
_NARROWEST_SURFACE = 0.5


@dataclass(frozen=True)
class MappedBoxes:
    """Each agent's map in world space. S counts stimuli."""

    mapped: Bools  # (A, S)
    low: Floats  # (A, S, 3)
    high: Floats  # (A, S, 3)


class CognitiveMap:
    def __init__(self, voxel_size: Floats, stimuli: int) -> None:
        shape = (len(voxel_size), stimuli)
        self.voxel_size = voxel_size
        self.mapped = np.zeros(shape, bool)
        self.corners = np.zeros((*shape, 2, 3), np.int32)
        self.tops = np.zeros(shape)  # A bounce needs a finer height than a voxel's.

    def insert(self, agents: Ints, stimuli: Ints, centre: Floats, half_size: Floats) -> None:
        """Fill the voxels of each perceived object (n,), and empty those that it filled before."""
        size = self.voxel_size[agents, None, None]
        exact = np.stack([centre - half_size, centre + half_size], axis=1) / size
        old = self.corners[agents, stimuli]
        keep = self.mapped[agents, stimuli, None, None] & (np.abs(exact - old) < _STICKINESS)
        corners = np.where(keep, old, np.rint(np.clip(exact, -1e9, 1e9)))
        corners[:, 1] = np.maximum(corners[:, 1], corners[:, 0] + 1)
        self.corners[agents, stimuli] = corners
        self.tops[agents, stimuli] = centre[:, 2] + half_size[:, 2]
        self.mapped[agents, stimuli] = True

    def boxes(self, agents: Rows) -> MappedBoxes:
        corners = self.corners[agents] * self.voxel_size[agents, None, None, None]
        return MappedBoxes(self.mapped[agents], corners[:, :, 0], corners[:, :, 1])

    def surface_under(self, agents: Ints, stimuli: Ints, point: Floats, ground: Floats) -> Floats:
        """(n,) The height of the top of the highest other object mapped under each point, or else `ground`."""
        surface = ground.copy()
        # Only broad things bear a bounce. Most maps have none, which keeps this from costing stimuli squared.
        width = (self.corners[:, :, 1, :2] - self.corners[:, :, 0, :2]).min(axis=-1) * self.voxel_size[:, None]
        broad = self.mapped & (width >= _NARROWEST_SURFACE)
        for other in np.flatnonzero(broad.any(axis=0)):
            low, high = (self.corners[agents, other] * self.voxel_size[agents, None, None]).swapaxes(0, 1)
            inside = ((low <= point) & (point <= high))[:, :2].all(axis=1) & (point[:, 2] > self.tops[agents, other])
            under = inside & broad[agents, other] & (stimuli != other)
            surface[under] = np.maximum(surface, self.tops[agents, other])[under]
        return surface
