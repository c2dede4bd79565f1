"""The objects at which direction points, and where they truly are while agents move them."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import rotate
from ...behaviours.routes import Waypoints
from ...motion.body.skeleton import Pose
from ..scene.riders import ridden
from ..scene.source import Marks
from .beats import NO_MARK, Beat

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
    is_stimulus, stimulus = marks.stimulus[:, None] >= 0, marks.stimulus
    position = np.where(is_stimulus, marks.position + shift[stimulus], ridden(marks.position, marks.rides, base, pose))
    offset = marks.origin - marks.position
    return replace(
        marks, position=position, origin=position + np.where(is_stimulus, rotate(turn[stimulus], offset), offset)
    )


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


def _at(row: int, place: tuple[float, ...] | None, marks: Marks | None) -> Target | None:
    if row == NO_MARK or marks is None:
        return None if place is None else Target(np.array(place), np.zeros(3))
    return Target(marks.position[row], marks.half_size[row], float(marks.face[row]), int(marks.stimulus[row]))
