"""Puts eyes, head and lids together on a pose."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICKS_PER_THOUGHT
from ...basics.geometry import dot, frame_from, from_quaternion, length, stacked, unit
from ...perception.attention.focus import Focus
from ...perception.senses.sensor import Sensor
from ..body.skeleton import EYES, Body, Joint, Pose
from .aim import Aimer, Direction
from .eyes import Eyes
from .head import Head
from .lids import Lids
from .settings import GazeSettings

# Eyes converge on nothing nearer than this many times their own separation.
_NEAREST_VERGENCE = 2.5
_INTENT_ATTENTION = 3.0


@dataclass(frozen=True)
class Roles:
    spine_is_free: Bools  # (A,) No behaviour uses it, so it can share the turn.
    moves_on: Bools  # (A,) It looks where it is going again once it has identified a thing.
    looks_round: Bools  # (A,) With nothing to attend to, it now and then turns its head.


def eye_of(pose: Pose) -> Sensor:
    """The paper's one eye, midway between the two."""
    line = pose.rotation[:, Joint.EYE_L, :, 1] + pose.rotation[:, Joint.EYE_R, :, 1]
    return Sensor(_between_eyes(pose), frame_from(line, pose.rotation[:, Joint.HEAD, :, 2]))


def _between_eyes(pose: Pose) -> Floats:
    return (pose.position[:, Joint.EYE_L] + pose.position[:, Joint.EYE_R]) / 2


class Gaze:
    def __init__(
        self, settings: GazeSettings, sight_lag: Floats, body: Body, first: Pose, keys: Ints, roles: Roles
    ) -> None:
        """`sight_lag` (A,) is the part of the reaction time that seeing has already taken."""
        decision_time = np.maximum(settings.reaction_time - sight_lag, 0.0)
        self._aimer = Aimer(settings, decision_time, body.size, keys, roles.moves_on, roles.looks_round)
        self._head = Head(settings, body, first, roles.spine_is_free)
        self._lids = Lids(settings, keys)
        self._nearest = _NEAREST_VERGENCE * length(body.rest[:, Joint.EYE_L] - body.rest[:, Joint.EYE_R]) + 1e-6
        self._eye_shift: Floats = np.zeros((len(keys), 3))
        self._last_head = first.rotation[:, Joint.HEAD]
        self.eyes = Eyes(settings, decision_time, body.size, keys, self._last_head[:, :, 1])
        self.focal_distance: Floats = np.ones(len(keys))
        self.point: Floats = np.zeros((len(keys), 3))

    def step(self, tick: int, own: Pose, focus: Focus, expected: Floats, directed: Direction) -> Pose:
        """`own`, turned to look. `expected` (A, 3) is where a hidden focus should reappear, or NaN."""
        own_head, own_eye = own.rotation[:, Joint.HEAD], _between_eyes(own)
        eye = own_eye + self._eye_shift
        self.eyes.carry(eye, own_head)
        if tick % TICKS_PER_THOUGHT == 0:
            aim = self._aimer.aim(tick, eye, own_head, focus, expected, directed)
            self.eyes.track(tick, eye, own_head, self._last_head, aim, focus.attention)
            self._lids.decide(tick, self.eyes, focus.moving & (focus.attention > _INTENT_ATTENTION))
        pose = self._head.follow(tick, own, eye, self.eyes, focus.attention)

        eye, head = _between_eyes(pose), pose.rotation[:, Joint.HEAD].copy()
        self._eye_shift, self._last_head = eye - own_eye, head
        line = self.eyes.direction(tick, eye, head)
        self.focal_distance = np.maximum(length(self.eyes.fixation - eye), self._nearest)
        self.point = eye + line * self.focal_distance[:, None]
        pose.rotation[:, EYES] = head[:, None] @ _from_ahead(unit(self.point[:, None] - pose.position[:, EYES]) @ head)
        pose.lids = self._lids.closure(tick, dot(line, head[:, :, 2]))
        return pose


def _from_ahead(line: Floats) -> Floats:
    """The shortest rotations from straight ahead to unit vectors, as Listing's law has it."""
    return from_quaternion(stacked(1 + 1e-9 + line[..., 1], line[..., 2], 0 * line[..., 1], -line[..., 0]))
