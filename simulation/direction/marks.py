"""The objects at which direction points, and where they truly are while agents move them."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import UP, rotate
from ...motion.body.skeleton import Pose
from ..scene.riders import ridden
from ..scene.source import Marks
from .beats import NO_MARK, Beat


@dataclass(frozen=True)
class Target:
    position: Floats
    half_size: Floats
    face: float = 0.0
    stimulus: int = -1

    @property
    def top(self) -> Floats:
        return self.position + UP * self.half_size[2]


def moved_marks(marks: Marks, base: Pose, pose: Pose, shift: Floats, turn: Floats) -> Marks:
    """`shift` (S, 3) and `turn` (S, 3, 3) are what the simulation has done to each stimulus."""
    is_stimulus, stimulus = marks.stimulus[:, None] >= 0, marks.stimulus
    position = np.where(is_stimulus, marks.position + shift[stimulus], ridden(marks.position, marks.rides, base, pose))
    offset = marks.origin - marks.position
    return replace(
        marks, position=position, origin=position + np.where(is_stimulus, rotate(turn[stimulus], offset), offset)
    )


def target_of(beat: Beat, marks: Marks | None) -> Target | None:
    if beat.mark == NO_MARK or marks is None:
        return None if beat.place is None else Target(np.array(beat.place), np.zeros(3))
    row = beat.mark
    return Target(marks.position[row], marks.half_size[row], float(marks.face[row]), int(marks.stimulus[row]))
