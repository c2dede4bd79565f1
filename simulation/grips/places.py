"""Where a hand or a prop is and how it is turned, and a jump between two such places that fades."""

from dataclasses import dataclass
from typing import NamedTuple

import cython
import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK

if not cython.compiled:
    from ...basics.rotations import from_rotation_vector, slerp, to_rotation_vector
    from ...basics.scalars import clamp, smoothstep
    from ...basics.vectors import Mat, Vec, mat_at, put_mat, put_vec, vec_at


class Place(NamedTuple):
    position: Floats  # (3,)
    rotation: Floats  # (3, 3)

    def carrying(self, local: "Place") -> "Place":
        return Place(self.position + self.rotation @ local.position, self.rotation @ local.rotation)

    def inverted(self) -> "Place":
        return Place(-self.position @ self.rotation, self.rotation.T)

    def toward(self, other: "Place", share: float) -> "Place":
        if share == 0 or share == 1:
            return other if share else self
        start = vec_at(self.position)
        rotation = slerp(mat_at(self.rotation), mat_at(other.rotation), share)
        return place_at(start + (vec_at(other.position) - start) * share, rotation)

    def shifted(self, way: Floats) -> "Place":
        return Place(self.position + way, self.rotation)


def place_at(position: Vec, rotation: Mat) -> Place:
    place = Place(np.empty(3), np.empty((3, 3)))
    put_vec(position, place.position[None], 0)
    put_mat(rotation, place.rotation[None], 0)
    return place


@dataclass
class Fade:
    jump: Place  # The shift and the turn, both in the world.
    seconds: float
    share: float = 0.0  # Of those, that has passed.

    @classmethod
    def between(cls, shown: Place, wanted: Place, seconds: float) -> "Fade":
        return cls(Place(shown.position - wanted.position, shown.rotation @ wanted.rotation.T), seconds)

    def step(self, wanted: Place, waits: bool = False) -> Place:
        if not waits:
            self.share = min(self.share + TICK / self.seconds, 1.0)
        left = 1 - smoothstep(self.share)
        if not left:
            return wanted
        turn = from_rotation_vector(to_rotation_vector(mat_at(self.jump.rotation)) * left)
        return place_at(vec_at(wanted.position) + vec_at(self.jump.position) * left, turn * mat_at(wanted.rotation))


def eased(share: float) -> float:
    return smoothstep(share)


def moved_toward(value: float, goal: float, seconds: float) -> float:
    """By a tick's worth of a change of 1 in that time."""
    return clamp(goal, value - TICK / seconds, value + TICK / seconds)
