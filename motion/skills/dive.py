"""Diving for a place in any direction, landing and getting up."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import direction_of, length
from ..body.parts import WHOLE_BODY
from ..moves.push import lead_time
from ..navigation.destination import Destination
from ..requests.kinds import Movement
from ..requests.problems import Problem
from ..requests.requests import Intercept
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill, first_problem

_UNREADY_TIME = 0.2  # How much longer a dive takes from an easy stand than from a keeper's crouch.
_LONGEST_DIVE_METRES = 3.6  # For an adult.


class Dive(TaskSkill):
    offer = Offer("dive", "diving")

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        distance, height = self._measure(task.place)
        problem = first_problem(
            (~self._mechanics.can_walk, Problem.NO_LEGS),
            (np.maximum(distance, height) > _LONGEST_DIVE_METRES, Problem.OUT_OF_REACH),
        )
        seconds = (lead_time(distance, height) + _UNREADY_TIME) * self._build.tempo
        is_up = self._rig.claims.available(Movement.THROW, WHOLE_BODY)
        return Plan(task.place, problem, seconds=seconds, is_ready=is_up, looks=False), Destination()

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        interceptor, diving, rows = self._mechanics.interceptor, self._mechanics.diving, np.flatnonzero(who)
        heading, time = diving.heading_for(plan.point), situation.now + plan.seconds
        facing, radius = columns(*direction_of(heading).T, 0.0), task.half_size.max(axis=1)
        intercept = Intercept(plan.point, time, radius, 0 * time, heading, facing, plan.point[:, :2])
        interceptor.aim(situation.now, who, intercept)
        interceptor.dive(rows)
        diving.reach(rows)
        return Status(is_done=True)

    def _measure(self, place: Floats) -> tuple[Floats, Floats]:
        offset = (place - self._mechanics.position) / self._build.scale[:, None]
        return length(offset[:, :2]), offset[:, 2]
