"""Showing joy or dismay."""

from typing import ClassVar

import numpy as np

from ...basics.arrays import Bools
from ..body.parts import UPPER_BODY
from ..navigation.destination import Destination
from ..poses.feelings import CHEER, DESPAIR
from ..poses.key_pose import KeyPose
from ..requests.kinds import Movement
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill


class _Feeling(TaskSkill):
    poses: ClassVar[tuple[KeyPose, ...]]

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        problem = Problem.NO_ARMS * ~self._mechanics.body.has_arms
        is_free = self._rig.claims.available(Movement.GESTURE, UPPER_BODY)
        return Plan(problem=problem, stays=True, is_ready=is_free, looks=False), Destination()

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        if len(rows := np.flatnonzero(starts)):
            self._rig.play(rows, Movement.GESTURE, self.poses)
        return Status(is_done=task.is_timed | ~self._rig.claims.running(Movement.GESTURE))


class Cheer(_Feeling):
    offer = Offer("cheer", "cheering", "none", beat="It throws up its arms", icon="SOLO_ON")
    poses = CHEER


class Despair(_Feeling):
    offer = Offer("despair", "despairing", "none", beat="It puts its hands to its head", icon="SOLO_OFF")
    poses = DESPAIR
