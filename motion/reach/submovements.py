"""A movement as a sum of overlapping minimum-jerk pieces, each correcting the goal of those before it."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import minimum_jerk


class Submovements:
    """Arrays are (A, 2, ...), one per hand. A piece must be over by the time that `slots` more have been planned."""

    def __init__(self, agents: int, width: int, slots: int) -> None:
        self.goal = np.zeros((agents, 2, width))
        self._change = np.zeros((agents, 2, slots, width))
        self._began = np.zeros(slots)
        self._duration = np.ones((agents, 2, slots))
        self._next = 0

    def restart(self, which: Bools, value: Floats) -> None:
        """Put the hands in `which` at rest at `value`."""
        self.goal[which] = value[which]
        self._change[which] = 0.0

    def plan(self, now: float, which: Bools, goal: Floats, duration: Floats) -> None:
        """Add a piece, such that the hands are at `goal` after `duration` (A, 2) whatever older pieces still do."""
        slot, self._next = self._next, (self._next + 1) % len(self._began)
        to_go = 1 - minimum_jerk((now + duration[..., None] - self._began) / self._duration)
        change = (goal - self.goal + (to_go[..., None, :] @ self._change)[..., 0, :]) * which[..., None]
        self._change[:, :, slot], self._began[slot], self._duration[:, :, slot] = change, now, duration
        self.goal += change

    def at(self, times: Floats) -> Floats:
        """(T, A, 2, width) The hands at the times (T,)."""
        to_go = 1 - minimum_jerk((times[:, None, None, None] - self._began) / self._duration)
        return self.goal - (to_go[..., None, :] @ self._change)[..., 0, :]
