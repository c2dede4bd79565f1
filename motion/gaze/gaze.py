"""Puts eyes, head and lids together on a pose."""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK, TICKS_PER_THOUGHT
from ...perception.senses.sensor import Sensor
from ..body.skeleton import Body, Joint, Pose
from ..requests.knowledge import Intent
from .aim import DIRECTED, FOLLOWED, Aimer, Direction
from .eye_limits import are_limited
from .eyes import Eyes
from .gestures import Gestures
from .head import Head
from .lids import Lids
from .prompts import Prompts
from .scanning import Scanning
from .settings import GazeSettings

if not cython.compiled:
    from ...basics.rotations import frame_from, rotation_between
    from ...basics.scalars import clamp, radians
    from ...basics.vectors import (
        FORWARD,
        ZERO,
        Flag,
        Index,
        Mat,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_vec,
        vec_at,
    )
    from ..body.skeleton import HEAD
    from .eye_limits import held_eye

_EYE_L = Joint.EYE_L
_EYE_R = Joint.EYE_R
_NEAREST_VERGENCE_SEPARATIONS = 2.5  # Of the eyes.
_FASTEST_EYES_PER_TICK = radians(780) * TICK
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
    rotation, frame = pose.rotation, np.empty((len(pose.rotation), 3, 3))
    for row in range(len(frame)):
        line = mat_at(rotation, row, _EYE_L).forward + mat_at(rotation, row, _EYE_R).forward
        put_mat(frame_from(line, mat_at(rotation, row, HEAD).up), frame, row)
    return Sensor(_between_eyes(pose), frame)


@cython.cfunc
def _between_eyes(pose: Pose) -> Floats:
    position, middle = pose.position, np.empty((len(pose.position), 3))
    for row in range(len(middle)):
        put_vec((vec_at(position, row, _EYE_L) + vec_at(position, row, _EYE_R)) / 2, middle, row)
    return middle


class Gaze:
    def __init__(
        self, settings: GazeSettings, sight_lag: Floats, body: Body, first: Pose, keys: Ints, roles: Roles
    ) -> None:
        """`sight_lag` (A,) is the part of the reaction time that seeing has already taken."""
        agents, decision_time = len(keys), np.maximum(settings.reaction_time - sight_lag, 0.0)
        self._head = Head(settings, body, first, roles.spine_is_free)
        eyeless = self._head.eyeless
        self._aimer = Aimer(settings, decision_time, body.size, keys, roles.moves_on, roles.looks_round, eyeless)
        self._lids = Lids(settings, keys)
        self._scanning = Scanning(keys, roles.shyness, roles.expressive, eyeless)
        self._gestures = Gestures(keys, body, roles.expressive)
        self._is_expressive, self._dives = bool(roles.expressive.any()), roles.dives
        self._reach, self._is_limited = body.eye_reach, are_limited(body.eye_reach)
        separation = np.linalg.norm(body.rest[:, _EYE_L] - body.rest[:, _EYE_R], axis=1)
        self._nearest = _NEAREST_VERGENCE_SEPARATIONS * separation + 1e-6
        # At the last tick: how far we moved the eyes, the head's rotation, and a diver's line of sight in it.
        self._eye_shift, self._in_head = np.zeros((2, agents, 3))
        self._last_head = first.rotation[:, HEAD].copy()
        self.eyes = Eyes(settings, body.eye_reach, decision_time, body.size, keys, self._last_head[:, :, 1])
        self.focal_distance, self.point = np.ones(agents), np.zeros((agents, 3))

    def step(self, tick: Index, own: Pose, prompts: Prompts, directed: Direction, intent: Intent) -> Pose:
        """`own`, turned to look."""
        eyes, aim, own_head, own_eye = self.eyes, self._aimer.aim, own.rotation[:, HEAD], _between_eyes(own)
        eye = own_eye + self._eye_shift
        eyes.carry(eye, own_head)
        if tick % TICKS_PER_THOUGHT == 0:
            self._aimer.decide(tick, eye, own_head, prompts, directed, intent.look)
            if self._is_expressive:
                self._scanning.vary(tick, eye, aim, prompts)
                self._gestures.decide(tick, prompts)
            eyes.track(tick, eye, own_head, self._last_head, aim)
            self._lids.decide(tick, eyes, prompts)

        pose = own.copy()
        pose.face.fill(0.0)
        self._head.follow(tick, pose, eye, eyes, aim.attention, intent.head_freedom)
        self._gestures.add_to(pose, prompts)
        eye, head = _between_eyes(pose), pose.rotation[:, HEAD].copy()
        self._eye_shift, self._last_head = eye - own_eye, head
        eyes.look(tick, eye, head)
        for row in range(len(eye)):
            self._converge(row, tick, pose, vec_at(eye, row), mat_at(head, row))
        self._lids.add_to(pose.face, tick, eyes.line, head)
        return pose

    def show_stares(self, looks: Floats, owner: Ints, is_character: Bools, eye: Sensor, directed: Direction) -> None:
        """Write into `looks` (S, 3), for the face of each agent, the way in which it stares, or zero.

        Looking at a face, or idly about, is nothing to make anyone turn.
        """
        for stimulus in range(len(owner)):
            row = int_at(owner, stimulus)
            if row < 0:
                continue
            subject = int_at(self.eyes.subject, row)
            stares: Flag = subject == FOLLOWED or (subject >= 0 and not bool_at(is_character, subject))
            if subject == DIRECTED:
                stares = float_at(directed.weight, row) > 0 and float_at(self._aimer.aim.face, row) == 0
            put_vec(
                mat_at(eye.rotation, row).forward if stares and bool_at(is_character, stimulus) else ZERO,
                looks,
                stimulus,
            )

    def _converge(self, row: Index, tick: Index, pose: Pose, eye: Vec, head: Mat) -> None:
        """Turn both eyes to one point on the line of sight."""
        eyes, position, rotation = self.eyes, pose.position, pose.rotation
        distance = max((vec_at(eyes.fixation, row) - eye).length(), float_at(self._nearest, row))
        if bool_at(self._dives, row):
            distance = self._slow_the_eyes(row, tick, distance, head)
        point, is_limited = eye + vec_at(eyes.line, row) * distance, bool_at(self._is_limited, row)
        put(distance, self.focal_distance, row)
        put_vec(point, self.point, row)
        for side in range(2):
            line = head.unrotate((point - vec_at(position, row, _EYE_L + side)).unit())
            if is_limited:
                line = held_eye(line, self._reach, row, side)
            # The shortest way from straight ahead, as Listing's law has it.
            put_mat(head * rotation_between(FORWARD, line), rotation, row, _EYE_L + side)

    def _slow_the_eyes(self, row: Index, tick: Index, distance: float, head: Mat) -> float:
        """A saccade in a tumbling head, to a ball at its nose, would outrun any eye's muscles.

        It holds back the line of sight, and gives the distance at which the eyes can converge.
        """
        line = head.unrotate(vec_at(self.eyes.line, row))
        if tick:
            before, nearness = vec_at(self._in_head, row), 1 / float_at(self.focal_distance, row)
            line = (before + (line - before).limited(_FASTEST_EYES_PER_TICK)).unit()
            most = _FASTEST_VERGENCE_SHARE_PER_TICK / float_at(self._nearest, row)
            distance = 1 / clamp(1 / distance, nearness - most, nearness + most)
        put_vec(line, self._in_head, row)
        put_vec(head * line, self.eyes.line, row)
        return distance
