"""Gives each part of each body to one movement at a time, by their rank."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ..body.parts import PARTS
from ..requests.kinds import Movement


class Claims:
    def __init__(self, agents: int) -> None:
        self.owner = np.zeros((agents, PARTS), int)
        self.until = np.full((agents, PARTS), np.inf)  # In each body's own time.

    def available(self, movement: Movement, parts: Bools) -> Bools:
        """(A,) Whether no movement of higher rank owns any of `parts` (PARTS,)."""
        return (self.owner * parts <= int(movement)).all(axis=1)

    def running(self, movement: Movement) -> Bools:
        # NumPy compares a plain number several times as fast as a member of an enumeration.
        return (self.owner == int(movement)).any(axis=1)

    def claim(self, rows: Ints, movement: Movement, parts: Bools, until: Floats) -> Bools:
        """Give `movement` those of `parts` (n, PARTS) that it may have, until the times (n,). Returns them."""
        granted = parts & (self.owner[rows] <= movement)
        self.owner[rows] = np.where(granted, movement, self.owner[rows])
        self.until[rows] = np.where(granted, until[:, None], self.until[rows])
        return granted

    def end(self, rows: Ints, movement: Movement, parts: Bools | bool = True) -> None:
        """Let its claims lapse at the next tick."""
        self.until[rows] = np.where((self.owner[rows] == movement) & parts, -np.inf, self.until[rows])

    def free_lapsed(self, now: Floats) -> Bools:
        """(A, PARTS) The parts whose claims have just run out."""
        lapsed = self.until <= now[:, None]
        self.owner[lapsed], self.until[lapsed] = Movement.NONE, np.inf
        return lapsed
