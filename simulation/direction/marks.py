"""The objects at which direction points, and where they truly are while agents move them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cython
import numpy as np

from ...basics.arrays import Floats
from ...behaviours.routes import Waypoints
from ...motion.body.skeleton import Pose
from ..scene.riders import ridden
from ..scene.source import Marks
from .beats import NO_MARK, Beat

if not cython.compiled:
    from ...basics.vectors import Index, int_at, mat_at, put_vec, vec_at

# A route goes onto a stop that is no thicker, such as a mat, and up to any other.
_FLAT_METRES = 0.15


@dataclass(frozen=True)
class Target:
    position: Floats
    half_size: Floats
    face: float = 0.0
    stimulus: int = -1


def moved_marks(marks: Marks, base: Pose, pose: Pose, shift: Floats, turn: Floats) -> Marks:
    """`shift` (S, 3) and `turn` (S, 3, 3) are what the simulation has done to each stimulus."""
    riding = ridden(marks.position, marks.rides, base, pose)
    positions, origins = np.empty((len(riding), 3)), np.empty((len(riding), 3))
    for row in range(len(riding)):
        stimulus, animated = int_at(marks.stimulus, row), vec_at(marks.position, row)
        position, offset = vec_at(riding, row), vec_at(marks.origin, row) - animated
        if stimulus >= 0:
            position, offset = animated + vec_at(shift, stimulus), mat_at(turn, stimulus) * offset
        put_vec(position, positions, row)
        put_vec(position + offset, origins, row)
    return replace(marks, position=positions, origin=origins)


def waypoints_of(marks: Marks | None) -> Waypoints:
    """The marks, and after them the points of those that are curves."""
    if marks is None:
        return Waypoints(np.zeros((1, 3)), np.zeros((1, 3)), np.zeros(1, bool))
    points = marks.origin[marks.curves.mark] + marks.curves.offset if marks.curves else np.zeros((0, 3))
    is_person = marks.face > 0
    half_size = marks.half_size * (is_person | (2 * marks.half_size[:, 2] > _FLAT_METRES))[:, None]
    return Waypoints(
        np.vstack([marks.position, points]), np.vstack([half_size, 0 * points]), np.pad(is_person, (0, len(points)))
    )


def target_of(beat: Beat, marks: Marks | None) -> Target | None:
    return _at(beat.mark, beat.place, marks)


def facing_of(beat: Beat, marks: Marks | None) -> Target | None:
    return _at(beat.facing_mark, beat.facing_place, marks)


def _at(row: Index, place: Sequence[float] | None, marks: Marks | None) -> Target | None:
    if row == NO_MARK or marks is None:
        return None if place is None else Target(np.array(place), np.zeros(3))
    return Target(marks.position[row], marks.half_size[row], float(marks.face[row]), int(marks.stimulus[row]))
