"""Puts eyes, head and lids together on a pose."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK, TICKS_PER_THOUGHT
from ...basics.geometry import (
    clamp,
    dot,
    frame_from,
    from_quaternion,
    length,
    limit_length,
    rotate,
    stacked,
    unit,
    unrotate,
)
from ...perception.senses.sensor import Sensor
from ..body.skeleton import EYES, Body, Joint, Pose
from .aim import Aimer, Direction
from .eye_limits import EyeLimits
from .eyes import Eyes
from .gestures import Gestures
from .head import Head
from .lids import Lids
from .prompts import Prompts
from .scanning import Scanning
from .settings import GazeSettings

_NEAREST_VERGENCE_SEPARATIONS = 2.5  # Of the eyes.
_FASTEST_EYES_PER_TICK = np.radians(780) * TICK
_FASTEST_VERGENCE_SHARE_PER_TICK = 0.1


@dataclass(frozen=True)
class Roles:
    spine_is_free: Bools  # (A,) No behaviour uses it, so it can share the turn.
    moves_on: Bools  # (A,) It looks where it is going again once it has identified a thing.
    looks_round: Bools  # (A,) With nothing to attend to, it now and then turns its head.
    expressive: Bools  # (A,) Its eyes wander over what they hold, and its head joins in talk.
    shyness: Floats  # (A,)
    dives: Bools  # (A,)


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
        self._limits = EyeLimits(body.eye_reach)
        decision_time = np.maximum(settings.reaction_time - sight_lag, 0.0)
        self._aimer = Aimer(settings, decision_time, body.size, keys, roles.moves_on, roles.looks_round)
        self._head = Head(settings, self._limits, body, first, roles.spine_is_free)
        self._lids = Lids(settings, keys)
        self._scanning = Scanning(keys, roles.shyness, roles.expressive, self._head.eyeless)
        self._gestures = Gestures(keys, body, roles.expressive)
        self._is_expressive = bool(roles.expressive.any())
        self._nearest = (
            _NEAREST_VERGENCE_SEPARATIONS * length(body.rest[:, Joint.EYE_L] - body.rest[:, Joint.EYE_R]) + 1e-6
        )
        self._tumbling = np.flatnonzero(roles.dives)
        self._in_head: Floats | None = None  # Their line of sight at the last tick.
        self._eye_shift: Floats = np.zeros((len(keys), 3))
        self._last_head = first.rotation[:, Joint.HEAD]
        self.eyes = Eyes(settings, self._limits, decision_time, body.size, keys, self._last_head[:, :, 1])
        self.focal_distance: Floats = np.ones(len(keys))
        self.point: Floats = np.zeros((len(keys), 3))

    def step(self, tick: int, own: Pose, prompts: Prompts, directed: Direction, freedom: Floats | None) -> Pose:
        """`own`, turned to look. With `freedom` (A,), the head makes only that share of its turn."""
        own_head, own_eye = own.rotation[:, Joint.HEAD], _between_eyes(own)
        eye = own_eye + self._eye_shift
        self.eyes.carry(eye, own_head)
        if tick % TICKS_PER_THOUGHT == 0:
            self._decide(tick, eye, own_head, prompts, directed)
        pose = self._head.follow(tick, own, eye, self.eyes, self._attention, freedom)
        self._gestures.add_to(pose)

        eye, head = _between_eyes(pose), pose.rotation[:, Joint.HEAD].copy()
        self._eye_shift, self._last_head = eye - own_eye, head
        line = self.eyes.direction(tick, eye, head)
        distance = np.maximum(length(self.eyes.fixation - eye), self._nearest)
        if len(self._tumbling):
            self._slow_the_eyes(line, distance, head)
        self.focal_distance = distance
        self.point = eye + line * self.focal_distance[:, None]
        in_head = unit(self.point[:, None] - pose.position[:, EYES]) @ head
        self._limits.hold_eyes(in_head)
        pose.rotation[:, EYES] = head[:, None] @ _from_ahead(in_head)
        pose.face = self._gestures.face(prompts)
        self._lids.add_to(pose.face, tick, dot(line, head[:, :, 2]))
        return pose

    def _slow_the_eyes(self, line: Floats, distance: Floats, head: Floats) -> None:
        """In place. A saccade in a tumbling head, to a ball at its nose, would outrun any eye's muscles."""
        rows, before = self._tumbling, self._in_head
        way = unrotate(head[rows], line[rows])
        self._in_head = way if before is None else unit(before + limit_length(way - before, _FASTEST_EYES_PER_TICK))
        line[rows] = rotate(head[rows], self._in_head)
        if before is not None:
            nearness, most = 1 / self.focal_distance[rows], _FASTEST_VERGENCE_SHARE_PER_TICK / self._nearest[rows]
            distance[rows] = 1 / clamp(1 / distance[rows], nearness - most, nearness + most)

    def _decide(self, tick: int, eye: Floats, own_head: Floats, prompts: Prompts, directed: Direction) -> None:
        aim = self._aimer.aim(tick, eye, own_head, prompts, directed)
        # A look that must land on its frame is paced alike, whatever is on the mind, and tightly if the head makes it.
        self._attention = np.where(directed.step > 0, np.where(self._head.eyeless, 10.0, 1.0), prompts.focus.attention)
        if self._is_expressive:
            aim = self._scanning.vary(tick, eye, aim, prompts, directed)
            self._gestures.decide(tick, prompts)
        self.eyes.track(tick, eye, own_head, self._last_head, aim, self._attention)
        self._lids.decide(tick, self.eyes, prompts)


def _from_ahead(line: Floats) -> Floats:
    """The shortest rotations from straight ahead to unit vectors, as Listing's law has it."""
    return from_quaternion(stacked(1 + 1e-9 + line[..., 1], line[..., 2], 0 * line[..., 1], -line[..., 0]))
