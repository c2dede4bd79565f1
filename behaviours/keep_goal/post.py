"""The keeper's post: the frame on the ground where it began, which faces the way that its goal does. In metres."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import heading_of, rotate, unrotate, wrapped
from ...motion.body.controls import columns
from ...motion.controller import Controller
from ...motion.skills.meeting import Meeting

_FACING = np.radians(25)


class Post:
    def __init__(self, body: Controller, facing: Floats) -> None:
        self._body, self.facing = body, facing
        self.origin = body.home.place * body.build.scale[:, None]
        self.heading = heading_of(facing[:, :, 1])

    @property
    def place(self) -> Floats:
        """(A, 2) Where the keeper stands."""
        return self.local(columns(*self._body.locomotion.place.T, 0.0))[:, :2]

    @property
    def faces_pitch(self) -> Bools:
        return np.abs(wrapped(self._body.locomotion.course.heading - self.heading)) < _FACING

    def local(self, point: Floats) -> Floats:
        return unrotate(self.facing, point - self.origin)

    def world(self, point: Floats) -> Floats:
        return self.origin + rotate(self.facing, point)

    def meeting(self, point: Floats, time: Floats, radius: Floats, doubt: Floats) -> Meeting:
        """At `point` (A, 3) in this frame. The keeper moves along its line for it, and faces the pitch."""
        stand = self.world(columns(point[:, 0], self.place[:, 1], 0.0))[:, :2]
        return Meeting(self.world(point), time, radius, doubt, self.heading, self.facing[:, :, 1], stand)
