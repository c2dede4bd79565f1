"""How far a face lets its eyes turn each way, which may be less than a person's do."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import clamp, from_spherical, rotate, stacked, to_spherical, unrotate

_FREE = np.pi / 2


class EyeLimits:
    """Turns are azimuth and elevation in the head's frame."""

    def __init__(self, reach: Floats) -> None:
        """`reach` is as in `Body.eye_reach`."""
        inward, outward, up, down = reach.T
        self._rows = np.flatnonzero((reach < _FREE).any(axis=1))
        # (A, 2, 2) For the left eye and the right. Azimuth grows to the left.
        self._least = -np.stack([stacked(inward, down), stacked(outward, down)], axis=1)
        self._most = np.stack([stacked(outward, up), stacked(inward, up)], axis=1)

    @property
    def shared(self) -> tuple[Floats, Floats]:
        """(A, 2) twice: the least and the greatest turn that both eyes can make."""
        return self._least.max(axis=1), self._most.min(axis=1)

    def hold_line(self, line: Floats, head: Floats) -> None:
        """In place: a line of sight (A, 3) in the world goes as far in the head (A, 3, 3) as either eye does."""
        if len(rows := self._rows):
            least, most = self._least[rows].min(axis=1), self._most[rows].max(axis=1)
            line[rows] = rotate(head[rows], _held(unrotate(head[rows], line[rows]), least, most))

    def hold_eyes(self, lines: Floats) -> None:
        """In place, for the lines (A, 2, 3) of both eyes in the head."""
        if len(rows := self._rows):
            lines[rows] = _held(lines[rows], self._least[rows], self._most[rows])


def _held(line: Floats, least: Floats, most: Floats) -> Floats:
    turn = clamp(stacked(*to_spherical(line)[:2]), least, most)
    return from_spherical(turn[..., 0], turn[..., 1])
