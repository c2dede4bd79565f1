"""Jumping on the spot: as a wall does or, given a target, to challenge for it with the head."""

import numpy as np

from ...basics.arrays import Bools, select
from ...basics.geometry import heading_of
from ..body.parts import WHOLE_BODY
from ..moves import kick
from ..navigation.destination import Destination
from ..requests.kinds import Movement
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill

_RISE = 0.32


class Jump(TaskSkill):
    offer = Offer("jump", "jumping", "optional", beat="It is at the top of a jump", icon="EMPTY_SINGLE_ARROW")

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        seconds, problem = kick.leap_lead(_RISE) * self._build.tempo, Problem.NO_LEGS * ~self._mechanics.can_walk
        stays, is_ready = ~self._rig.holds_posture, ~self._rig.legs_keyed
        return Plan(task.place, problem, False, seconds, stays, is_ready, looks=False), Destination()

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        rig, locomotion = self._rig, self._mechanics.locomotion
        toward = heading_of(task.place[:, :2] - locomotion.place)
        for heads in (False, True):
            if len(rows := np.flatnonzero(starts & (np.isfinite(toward) == heads))):
                rig.claim(rows, Movement.JUMP, WHOLE_BODY, np.inf, toward[rows] if heads else None)
                due = np.full(len(rows), kick.leap_lead(_RISE))
                lasts = kick.leap(rig.move(rows), select(self._build, rows), _RISE + 0 * due, due, heads)
                rig.claim(rows, Movement.JUMP, WHOLE_BODY, lasts)
        locomotion.halt(starts)
        return Status(is_done=np.where(task.is_timed, situation.now >= task.deadline, ~rig.legs_keyed))
