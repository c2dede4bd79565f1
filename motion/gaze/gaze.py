"""Puts eyes, head and lids together on a pose."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import FORWARD, dot, frame_from, length, rotation_between, unit
from ...perception.focus import Focus
from ...perception.senses.sensor import Sensor
from ..skeleton import EYES, Body, Joint, Pose
from .aim import Aimer, Direction
from .eyes import Eyes
from .head import Head
from .lids import Lids
from .settings import GazeSettings

# Eyes converge on nothing nearer than this many times their own separation.
_NEAREST_VERGENCE = 2.5
_INTENT_ATTENTION = 3.0


def eye_of(pose: Pose) -> Sensor:
    """The paper's one eye, midway between the two."""
    line = pose.rotation[:, Joint.EYE_L, :, 1] + pose.rotation[:, Joint.EYE_R, :, 1]
    return Sensor(_between_eyes(pose), frame_from(line, pose.rotation[:, Joint.HEAD, :, 2]))


def _between_eyes(pose: Pose) -> Floats:
    return (pose.position[:, Joint.EYE_L] + pose.position[:, Joint.EYE_R]) / 2


class Gaze:
    def __init__(
        self, settings: GazeSettings, vision_delay: Floats, body: Body, keys: Ints, spine_is_free: Bools
    ) -> None:
        self._aimer = Aimer(settings, body.size, keys)
        self._head = Head(settings, body, spine_is_free)
        self._lids = Lids(settings, keys)
        self._nearest = _NEAREST_VERGENCE * length(body.rest[:, Joint.EYE_L] - body.rest[:, Joint.EYE_R]) + 1e-6
        self._last: tuple[Floats, Floats] | None = None
        self.eyes = Eyes(settings, vision_delay, body.size, keys)
        self.focal_distance = np.ones(len(keys))
        self.point = np.zeros((len(keys), 3))

    def step(self, tick: int, pose: Pose, focus: Focus, expected: Floats, directed: Direction) -> None:
        """Turn `pose` to look. `expected` (A, 3) is where a hidden focus should reappear, or NaN."""
        own_head, own_eye = pose.rotation[:, Joint.HEAD].copy(), _between_eyes(pose)
        carried, last_head = self._last or (np.zeros_like(own_eye), own_head)
        eye = own_eye + carried
        aim = self._aimer.aim(tick, eye, own_head, focus, expected, directed)
        self.eyes.track(tick, eye, own_head, last_head, aim, focus.attention)
        self._head.follow(tick, pose, eye, self.eyes, focus.attention)

        eye, head = _between_eyes(pose), pose.rotation[:, Joint.HEAD].copy()
        self._last = eye - own_eye, head
        line = self.eyes.direction(tick, eye, head)
        self.focal_distance = np.maximum(length(self.eyes.fixation - eye), self._nearest)
        self.point = eye + line * self.focal_distance[:, None]
        each_line = unit(self.point[:, None] - pose.position[:, EYES]) @ head
        pose.rotation[:, EYES] = head[:, None] @ rotation_between(FORWARD, each_line)
        intent = focus.moving & (focus.attention > _INTENT_ATTENTION)
        pose.lids = self._lids.closure(tick, self.eyes, dot(line, head[:, :, 2]), intent)
