"""Percepts: what the senses report, and the delay with which it reaches the mind."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, concatenate, select
from ...basics.clock import THOUGHT


class Sense(IntEnum):
    VISION = 0
    HEARING = 1
    TOUCH = 2


@dataclass(frozen=True)
class Percepts:
    """One row per report, in world space: the sensor's own pose at that moment has been taken out."""

    agent: Ints  # (n,)
    stimulus: Ints  # (n,)
    sense: Ints  # (n,)
    time: Floats  # (n,) When the agent reckons that it happened.
    position: Floats  # (n, 3)
    covariance: Floats  # (n, 3, 3)
    half_size: Floats  # (n, 3) Along the world's axes; zero for a sound.
    loudness: Floats  # (n,) Decibels at the ear; -inf for what is not heard.
    look: Floats  # (n, 3) The way in which a character is seen to stare at something; otherwise zero.
    held: Bools  # (n, 2) The hands in which its weight is felt.

    @classmethod
    def blank(cls, sense: Sense, agent: Ints, stimulus: Ints, time: Floats | float) -> Percepts:
        """For the sense to fill in what it can tell."""
        count = len(agent)
        return cls(
            agent=agent,
            stimulus=stimulus,
            sense=np.full(count, int(sense)),
            time=np.full(count, time),
            position=np.zeros((count, 3)),
            covariance=np.zeros((count, 3, 3)),
            half_size=np.zeros((count, 3)),
            loudness=np.full(count, -np.inf),
            look=np.zeros((count, 3)),
            held=np.zeros((count, 2), bool),
        )


def thoughts_in(delay: Floats) -> Ints:
    """A delay as a whole number of thoughts, at least one."""
    return np.maximum(np.rint(delay / THOUGHT), 1).astype(int)


class DelayLine:
    """Holds percepts until the thought at which they are due."""

    def __init__(self) -> None:
        self._due: defaultdict[int, list[Percepts]] = defaultdict(list)

    def send(self, percepts: Percepts, due: Ints) -> None:
        thoughts = set(due.tolist())
        for thought in thoughts:
            self._due[thought].append(percepts if len(thoughts) == 1 else select(percepts, due == thought))

    def changed(self, change: Callable[[Percepts], Percepts]) -> DelayLine:
        """Another, which holds what `change` makes of each of these percepts."""
        line = DelayLine()
        for thought, waiting in self._due.items():
            if kept := [one for one in map(change, waiting) if len(one.agent)]:
                line._due[thought] = kept
        return line

    def receive(self, thought: int) -> Percepts | None:
        arrived = self._due.pop(thought, None)
        if arrived is None:
            return None
        return arrived[0] if len(arrived) == 1 else concatenate(arrived)
