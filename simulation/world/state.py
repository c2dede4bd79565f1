"""The state of every ball that the simulation may fly, a row for each ball of each world."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints


class Mode(IntEnum):
    SCRIPTED = 0
    PLACED = 1  # Waiting to be kicked.
    FREE = 2
    HELD = 3


@dataclass(frozen=True)
class BallState:
    world: Ints  # (N,)
    stimulus: Ints  # (N,)
    radius: Floats  # (N,)
    mode: Ints  # (N,)
    shot: Ints  # (N,) The one that it is on, or -1.
    position: Floats  # (N, 3)
    velocity: Floats  # (N, 3)
    spin: Floats  # (N, 3)
    ground: Floats  # (N,) The height of the ground under it.
    holder: Ints  # (N,) The agent that has it, or had it last; or -1.
    hands: Bools  # (N, 2) That hold it.
    unseated: Floats  # (N, 3) How far it still is from where it will sit in those hands.
    since: Floats  # (N,) When it was last put back, caught or let go.

    @classmethod
    def scripted(cls, world: Ints, stimulus: Ints, radius: Floats) -> "BallState":
        count = len(world)
        position, velocity, spin, unseated = np.zeros((4, count, 3))
        shot, holder = np.full((2, count), -1)
        return cls(
            world,
            stimulus,
            radius,
            np.full(count, Mode.SCRIPTED),
            shot,
            position,
            velocity,
            spin,
            np.zeros(count),
            holder,
            np.zeros((count, 2), bool),
            unseated,
            np.full(count, -np.inf),
        )
