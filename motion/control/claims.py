"""Gives each part of each body to one movement at a time, by their rank."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ..body.parts import PARTS, Part
from ..requests.kinds import Movement

if not cython.compiled:
    from ...basics.vectors import Index, bool_at, float_at, int_at, put


class Claims:
    def __init__(self, agents: int) -> None:
        self.owner = np.zeros((agents, PARTS), int)
        self.until = np.full((agents, PARTS), np.inf)  # In each body's own time.
        self.has_legs: Bools = np.zeros(agents, bool)  # Some movement does.

    def available(self, movement: Movement, parts: Bools) -> Bools:
        """(A,) Whether no movement of higher rank owns any of `parts` (PARTS,)."""
        rank: Index = movement
        owner, is_available = self.owner, np.empty(len(self.owner), bool)
        for row in range(len(owner)):
            put(True, is_available, row)
            for part in range(PARTS):
                if int_at(owner, row, part) > rank and bool_at(parts, part):
                    put(False, is_available, row)
        return is_available

    def running(self, movement: Movement) -> Bools:
        rank: Index = movement
        owner, is_running = self.owner, np.zeros(len(self.owner), bool)
        for row in range(len(owner)):
            for part in range(PARTS):
                if int_at(owner, row, part) == rank:
                    put(True, is_running, row)
        return is_running

    def claim(self, rows: Ints, movement: Movement, parts: Bools, until: Floats) -> Bools:
        """Give `movement` those of `parts` (n, PARTS) that it may have, until the times (n,). Returns them."""
        granted = parts & (self.owner[rows] <= int(movement))
        self.owner[rows] = np.where(granted, int(movement), self.owner[rows])
        self.until[rows] = np.where(granted, until[:, None], self.until[rows])
        self.has_legs = self.owner[:, Part.LEGS] > 0
        return granted

    def end(self, rows: Ints, movement: Movement, parts: Bools | bool = True) -> None:
        """Let its claims lapse at the next tick."""
        self.until[rows] = np.where((self.owner[rows] == int(movement)) & parts, -np.inf, self.until[rows])

    def has_lapsed(self, now: Floats) -> bool:
        """Whether any claim has run out."""
        until = self.until
        for row in range(len(until)):
            for part in range(PARTS):
                if float_at(until, row, part) <= float_at(now, row):
                    return True
        return False

    def free_lapsed(self, now: Floats) -> Bools:
        """(A, PARTS) The parts whose claims have just run out."""
        lapsed = self.until <= now[:, None]
        self.owner[lapsed], self.until[lapsed] = Movement.NONE, np.inf
        self.has_legs = self.owner[:, Part.LEGS] > 0
        return lapsed
