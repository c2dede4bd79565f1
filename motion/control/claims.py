"""Gives each part of each body one owner, by priority."""

from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ..body.parts import PARTS


class Rank(IntEnum):
    """In rising order of priority. A part that none owns is left to idling and locomotion."""

    NONE = 0
    GESTURE = 1
    HOP = 2
    REACH = 3
    HANDLE = 4  # Picking up or putting down.
    THROW = 5
    JUMP = 6  # Or blocking with a foot.
    KICK = 7  # Or heading.
    DIVE = 8
    GET_UP = 9


class Claims:
    def __init__(self, agents: int) -> None:
        self.owner = np.zeros((agents, PARTS), int)
        self.until = np.full((agents, PARTS), np.inf)  # In each body's own time.

    def available(self, skill: Rank, parts: Bools) -> Bools:
        """(A,) Whether no skill of higher priority owns any of `parts` (PARTS,)."""
        return (self.owner * parts <= int(skill)).all(axis=1)

    def running(self, skill: Rank) -> Bools:
        # NumPy compares a plain number several times as fast as a member of an enumeration.
        return (self.owner == int(skill)).any(axis=1)

    def claim(self, rows: Ints, skill: Rank, parts: Bools, until: Floats) -> Bools:
        """Give `skill` those of `parts` (n, PARTS) that it may have, until the times (n,). Returns them."""
        granted = parts & (self.owner[rows] <= skill)
        self.owner[rows] = np.where(granted, skill, self.owner[rows])
        self.until[rows] = np.where(granted, until[:, None], self.until[rows])
        return granted

    def end(self, rows: Ints, skill: Rank, parts: Bools | bool = True) -> None:
        """Let its claims lapse at the next tick."""
        self.until[rows] = np.where((self.owner[rows] == skill) & parts, -np.inf, self.until[rows])

    def free_lapsed(self, now: Floats) -> Bools:
        """(A, PARTS) The parts whose claims have just run out."""
        lapsed = self.until <= now[:, None]
        self.owner[lapsed], self.until[lapsed] = Rank.NONE, np.inf
        return lapsed
