"""The walker: it goes toward what it attends to, round what it has mapped, on legs that step."""

import numpy as np

from ...basics.arrays import Ints
from ...basics.clock import TICKS_PER_SECOND
from ..behaviour import Intent, Knowledge
from ..body.skeleton import FEET, THIGHS, Body, Joint, Pose
from .carriage import Carriage
from .course import Course, heading_of
from .gait import Gait, tempo_of
from .settings import WalkSettings
from .steering import ACTIVITIES, Steering

_TICKS_PER_PLAN = TICKS_PER_SECOND // 8
# It looks before it sets off.
_FIRST_PLAN = 3 * _TICKS_PER_PLAN


class Walk:
    """It starts where the character's own animation does, and walks level with that place."""

    activities: tuple[str, ...] = ACTIVITIES

    def __init__(self, body: Body, settings: WalkSettings, keys: Ints) -> None:
        self._body, self._settings, self._keys = body, settings, keys
        self._carriage = Carriage(body)
        self.intent = Intent.idle(len(keys))

    def step(self, tick: int, base: Pose, knowledge: Knowledge) -> Pose:
        if tick == 0:
            self._start(base)
        elif tick >= _FIRST_PLAN and tick % _TICKS_PER_PLAN == 0:
            self._wanted = self._steering.decide(tick, knowledge)
            self.intent.activity = self._steering.activity
        self._course.advance(*self._wanted)
        self._gait.advance()
        return self._carriage.pose(base, self._course, self._gait)

    def _start(self, base: Pose) -> None:
        body, leg = self._body, self._carriage.leg
        ground = (base.position[:, FEET, 2] + body.toe[..., 2]).min(axis=1)
        heading = heading_of(base.rotation[:, Joint.HIPS, :, 1])
        self._course = Course(base.position[:, THIGHS, :2].mean(axis=1), heading, tempo_of(leg))
        self._gait = Gait(body, leg, self._course, ground)
        self._steering = Steering(body, self._settings, self._keys, self._course, ground)
        self._wanted = heading, np.zeros(len(heading))
