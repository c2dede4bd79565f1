"""Jumping on the spot: as a wall does or, given a target, to challenge for it with the head."""

import numpy as np

from ...basics.arrays import Bools, Floats, select
from ...basics.geometry import UP, clamp, heading_of
from ..body.parts import WHOLE_BODY
from ..moves import kick
from ..navigation.destination import Destination
from ..requests.kinds import Movement
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill

_RISE = 0.32
_LEAST_RISE = 0.02
_HEADROOM = 0.1  # That it leaves, besides what it gains on tiptoe.
_OVER_THE_HEAD = np.array([(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]) * 1.5  # In the head's radius.


class Jump(TaskSkill):
    offer = Offer("jump", "jumping", "optional", beat="It is at the top of a jump", icon="EMPTY_SINGLE_ARROW")

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        seconds = kick.leap_lead(self._rise(who, situation)) * self._build.tempo
        problem = Problem.NO_LEGS * ~self._mechanics.can_walk
        stays, is_ready = ~self._rig.holds_posture, ~self._rig.legs_keyed
        return Plan(task.place, problem, False, seconds, stays, is_ready, looks=False), Destination()

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        rig, locomotion = self._rig, self._mechanics.locomotion
        toward = heading_of(task.place[:, :2] - locomotion.place)
        for heads in (False, True):
            if len(rows := np.flatnonzero(starts & (np.isfinite(toward) == heads))):
                rig.claim(rows, Movement.JUMP, WHOLE_BODY, np.inf, toward[rows] if heads else None)
                rise = self._rise(starts, situation)[rows]
                lasts = kick.leap(rig.move(rows), select(self._build, rows), rise, kick.leap_lead(rise), heads)
                rig.claim(rows, Movement.JUMP, WHOLE_BODY, lasts)
        locomotion.halt(starts)
        return Status(is_done=np.where(task.is_timed, situation.now >= task.deadline, ~rig.legs_keyed))

    def _rise(self, who: Bools, situation: Situation) -> Floats:
        """(A,) For a beat, no higher than a lamp or a ceiling lets it."""
        rise, figure = np.full(len(who), _RISE), self._mechanics.figure
        if situation.truths and situation.solids and len(rows := np.flatnonzero(who)):
            crown = self._mechanics.position[rows] + UP * figure.crown[rows, None]
            start = crown[:, None] + _OVER_THE_HEAD * figure.head_radius[rows, None, None]
            end = start + UP * (_RISE + _HEADROOM) * self._build.scale[rows, None, None]
            share = situation.solids.cast(start.reshape(-1, 3), end.reshape(-1, 3))[0].reshape(len(rows), -1)
            rise[rows] = clamp(share.min(axis=1) * (_RISE + _HEADROOM) - _HEADROOM, _LEAST_RISE, _RISE)
        return rise
