"""The floor that agents who do not know the place have seen. It only grows, so a take keeps it once, with its times."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ..simulation import Simulation


@dataclass(frozen=True)
class SeenFloor:
    """Squares along the world's axes, in metres."""

    agent: Ints  # (n,)
    centre: Floats  # (n, 3)
    side: Floats  # (n,)
    time: Floats  # (n,) When it was first seen.
    is_bordered: Bools  # (n,) By a wall or a drop.

    @classmethod
    def of(cls, simulation: Simulation) -> "SeenFloor":
        (agents,) = (~simulation.setup.settings.general.knows_place).nonzero()
        seen = [simulation.acting.patches_seen_by(agent) for agent in agents.tolist()]
        rows = np.concatenate([np.zeros((0, 6)), *seen])
        centre, side = rows[:, :3].astype(np.float32), rows[:, 3].astype(np.float32)
        return cls(agents.repeat([len(own) for own in seen]), centre, side, rows[:, 4], rows[:, 5] > 0)
