"""Where a hand or a prop is and how it is turned, and a jump between two such places that fades."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.geometry import from_rotation_vector, slerp, smoothstep, to_rotation_vector


class Place(NamedTuple):
    position: Floats  # (3,)
    rotation: Floats  # (3, 3)

    def carrying(self, local: "Place") -> "Place":
        return Place(self.position + self.rotation @ local.position, self.rotation @ local.rotation)

    def inverted(self) -> "Place":
        return Place(-self.position @ self.rotation, self.rotation.T)

    def toward(self, other: "Place", share: float) -> "Place":
        if share in (0, 1):
            return other if share else self
        position = self.position + (other.position - self.position) * share
        return Place(position, slerp(self.rotation, other.rotation, np.array(share)))

    def shifted(self, way: Floats) -> "Place":
        return Place(self.position + way, self.rotation)


@dataclass
class Fade:
    shift: Floats
    turn: Floats  # A rotation vector.
    seconds: float
    share: float = 0.0  # Of those, that has passed.

    @classmethod
    def between(cls, shown: Place, wanted: Place, seconds: float) -> "Fade":
        return cls(shown.position - wanted.position, to_rotation_vector(shown.rotation @ wanted.rotation.T), seconds)

    def step(self, wanted: Place, waits: bool = False) -> Place:
        self.share = min(self.share + (not waits) * TICK / self.seconds, 1.0)
        if not (left := 1 - eased(self.share)):
            return wanted
        return Place(wanted.position + self.shift * left, from_rotation_vector(self.turn * left) @ wanted.rotation)


def eased(share: float) -> float:
    return float(smoothstep(np.array(share)))


def moved_toward(value: float, goal: float, seconds: float) -> float:
    """By a tick's worth of a change of 1 in that time."""
    return min(max(goal, value - TICK / seconds), value + TICK / seconds)
