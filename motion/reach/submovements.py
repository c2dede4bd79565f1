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
        slot, self._next = self._next, (self._next + 1) % len(self._began)
        change = (goal - self.goal) * which[..., None]
        self._change[:, :, slot], self._began[slot], self._duration[:, :, slot] = change, now, duration
        self.goal += change

    def at(self, now: float) -> Floats:
        to_go = 1 - minimum_jerk((now - self._began) / self._duration)
        return self.goal - np.einsum("ahk,ahkw->ahw", to_go, self._change)
