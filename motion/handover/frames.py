"""The frame that a character's object gives it, and spots on the ground in that frame.

A spot is x and y in metres, and a heading.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import IDENTITY, from_quaternion, heading_of, rotate, turned_by, unrotate, wrapped
from ..requests.plays import Plays

PLACE = slice(0, 2)
HEADING = 2


@dataclass(frozen=True)
class Frame:
    origin: Floats  # (A, 3)
    rotation: Floats  # (A, 3, 3)

    @classmethod
    def of(cls, plays: Plays | None, agents: int) -> "Frame":
        """With no word of it, it is the world's."""
        if plays is None:
            return cls(np.zeros((agents, 3)), np.tile(IDENTITY, (agents, 1, 1)))
        return cls(plays.origin, from_quaternion(plays.turn))

    @property
    def heading(self) -> Floats:
        return heading_of(self.rotation[:, :, 1])

    def local(self, point: Floats) -> Floats:
        return unrotate(self.rotation, point - self.origin)

    def world(self, point: Floats) -> Floats:
        return self.origin + rotate(self.rotation, point)


def facing_of(hips: Floats) -> Floats:
    """The heading of hips (A, 3, 3), which their side still tells when they lie on their back."""
    return wrapped(heading_of(hips[:, :, 0]) + np.pi / 2)


def moved(motion: Floats, spot: Floats) -> Floats:
    """(A, 3) `spot`, turned about the origin by the heading of `motion` and then shifted by its place."""
    place = motion[:, PLACE] + turned_by(spot[:, PLACE], motion[:, HEADING])
    return np.column_stack([place, wrapped(motion[:, HEADING] + spot[:, HEADING])])


def motion_between(start: Floats, end: Floats) -> Floats:
    """(A, 3) That by which the one spot is `moved` to the other."""
    turn = wrapped(end[:, HEADING] - start[:, HEADING])
    return np.column_stack([end[:, PLACE] - turned_by(start[:, PLACE], turn), turn])
