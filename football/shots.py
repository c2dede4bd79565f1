"""Kicks on a timeline, and when their balls are put in place."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats, Ints, differing_rows
from .launch import Launch

# A ball is put back this many seconds before its next kick, but is first given time to finish the shot before.
_SET_TIME, LEAST_SET_TIME, AFTERMATH = 1.1, 0.6, 0.6


@dataclass(frozen=True)
class Shots(Launch):
    """A row per shot, in any order. All must be possible."""

    time: Floats  # (n,) Of the kick.
    world: Ints  # (n,)
    stimulus: Ints  # (n,) The ball.
    goal: Ints  # (n,) The one that it is aimed at, or -1.

    @classmethod
    def of(
        cls, launch: Launch, time: Floats | float, world: Ints | int = 0, stimulus: Ints | int = 0, goal: Ints | int = 0
    ) -> "Shots":
        zero = np.zeros(len(launch.start), int)
        return cls(**vars(launch), time=zero + time, world=zero + world, stimulus=zero + stimulus, goal=zero + goal)

    @classmethod
    def none(cls) -> "Shots":
        points, numbers = np.zeros((0, 3)), np.zeros(0)
        return cls.of(Launch(points, points, points, points, numbers, numbers, np.zeros(0, bool)), 0.0)

    def previous(self) -> Ints:
        """(n,) The shot before each with the same ball, or -1."""
        order = np.lexsort((self.time, self.stimulus, self.world))
        same = (np.diff(self.world[order]) == 0) & (np.diff(self.stimulus[order]) == 0)
        previous = np.full(len(order), -1)
        previous[order[1:][same]] = order[:-1][same]
        return previous

    def earliest_times(self) -> Floats:
        """(n,) A kick before this overlaps the shot before."""
        previous = self.previous()
        return np.where(previous < 0, 0.0, (self.time + self.flight_time)[previous] + AFTERMATH + LEAST_SET_TIME)

    def first_change(self, earlier: "Shots") -> float:
        """The time before which the balls are placed and kicked just as by `earlier`."""
        if not (np.array_equal(self.stimulus, earlier.stimulus) and np.array_equal(self.world, earlier.world)):
            return 0.0
        placing = np.array([self.placing_times(), earlier.placing_times()])
        placed_apart = (placing[0] != placing[1]) | (self.ground != earlier.ground)
        placed_apart |= (self.start != earlier.start).any(axis=1)
        kicks = np.minimum(self.time, earlier.time)[differing_rows(self, earlier)]
        return float(min(placing[:, placed_apart].min(initial=np.inf), kicks.min(initial=np.inf)))

    def placing_times(self) -> Floats:
        """(n,) When the ball is put at each start."""
        put_back = np.maximum(self.time - _SET_TIME, self.earliest_times() - LEAST_SET_TIME)
        return np.where(self.previous() < 0, 0.0, np.minimum(put_back, self.time))
