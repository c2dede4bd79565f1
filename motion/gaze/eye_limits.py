"""How far a face lets its eyes turn each way, which may be less than a person's do. See `Body.eye_reach`."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats

if not cython.compiled:
    from ...basics.rotations import elevation_of, from_spherical, heading_of
    from ...basics.scalars import clamp
    from ...basics.vectors import Index, Vec, float_at

_INWARD, _OUTWARD, _UPWARD, _DOWNWARD = range(4)


def are_limited(reach: Floats) -> Bools:
    return reach.min(axis=1) < np.pi / 2


def shared_range(reach: Floats) -> tuple[Floats, Floats]:
    """(A, 2) twice: the least and the greatest azimuth and elevation that both eyes can make."""
    aside = np.minimum(reach[:, _INWARD], reach[:, _OUTWARD])
    return -np.column_stack([aside, reach[:, _DOWNWARD]]), np.column_stack([aside, reach[:, _UPWARD]])


def held_line(line: Vec, reach: Floats, row: Index) -> Vec:
    """A line of sight in the head goes as far as either eye does."""
    aside = max(float_at(reach, row, _INWARD), float_at(reach, row, _OUTWARD))
    return _held(line, reach, row, aside, aside)


def held_eye(line: Vec, reach: Floats, row: Index, side: Index) -> Vec:
    """For the line of one eye in the head. The left side is 0."""
    inward, outward = float_at(reach, row, _INWARD), float_at(reach, row, _OUTWARD)
    return _held(line, reach, row, inward, outward) if side else _held(line, reach, row, outward, inward)


@cython.cfunc
def _held(line: Vec, reach: Floats, row: Index, left: float, right: float) -> Vec:
    elevation = clamp(elevation_of(line), -float_at(reach, row, _DOWNWARD), float_at(reach, row, _UPWARD))
    return from_spherical(clamp(heading_of(line), -right, left), elevation)
