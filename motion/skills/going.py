"""Tasks that ask only for the body to be somewhere, on its feet, or facing some way. Lengths are an adult's."""

import numpy as np

from ...basics.arrays import Bools, Floats, select
from ...basics.clock import DECISION
from ...basics.geometry import UP, clamp, heading_of, length, wrapped
from ..body.controls import BEND
from ..navigation.destination import Destination
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task, stopping_distance
from .skill import Plan, Progress, Situation, Status, TaskSkill, first_problem

_FROM_A_BELIEF_METRES = 0.8  # Further, since a belief may be wrong.
_NO_BEARING_METRES = 0.05
# Seated, it twists its chest so far, and leaves the rest to its head. For a wider turn it must get up.
_SEATED_TWIST_DEGREES = 40.0
_SEATED_TURN_RADIANS = np.radians(100)
_TWISTING_TIME = 0.6


class GoTo(TaskSkill):
    offer = Offer("go_to", "walking", takes_facing=True, beat="It arrives at the target", icon="TRACKING")

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        scale, radius = self._build.scale, task.half_size[:, :2].max(axis=1)
        distance = (task.half_size.max(axis=1) + _FROM_A_BELIEF_METRES * scale) * (task.stimulus >= 0)
        if situation.truths is not None:
            stops_short = task.is_person | ((task.stimulus >= 0) & (radius > 0))
            distance = stopping_distance(radius, task.is_person, scale) * stops_short
        distance = np.where(np.isnan(task.distance), distance, task.distance)
        foot, extent = task.place - UP * task.half_size, length(task.half_size[:, :2])
        destination = Destination(foot, distance, 0.0, extent, task.facing, passes=task.passes, is_rough=task.is_rough)
        problem = Problem.NO_LEGS * ~self._mechanics.can_walk
        return Plan(task.place, problem, looks=task.is_person & task.is_timed), destination


class Stand(TaskSkill):
    offer = Offer("stand", "standing up", "none", True, beat="It is on its feet again", icon="USER")

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        return Plan(problem=Problem.NO_LEGS * ~self._mechanics.can_walk, looks=False), Destination(facing=task.facing)


class Face(TaskSkill):
    offer = Offer("face", "turning", beat="It has turned to the target", icon="ORIENTATION_GIMBAL")

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        mechanics, is_near = self._mechanics, np.abs(self._turn(task.place)) < _SEATED_TURN_RADIANS
        twists = self._rig.holds_posture & is_near
        problem = first_problem(
            (mechanics.is_seated_by_user & ~is_near, Problem.SEATED), (~mechanics.can_walk & ~twists, Problem.NO_LEGS)
        )
        seconds = _TWISTING_TIME * self._build.tempo * twists
        plan = Plan(task.place, problem, seconds=seconds, stays=twists, looks=task.is_person | twists)
        return plan, Destination(facing=task.place)

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        rig, rows = self._rig, np.flatnonzero(starts & plan.stays)
        if len(rows):
            posture = select(rig.rest, rows)
            posture.bend[:, 0] = clamp(
                np.degrees(self._turn(plan.point)[rows]), -_SEATED_TWIST_DEGREES, _SEATED_TWIST_DEGREES
            )
            rig.hold_posture(rows, posture)
            rig.move(rows).key(BEND, (_TWISTING_TIME, posture.bend))
        return Status(is_done=situation.now + DECISION / 2 >= task.deadline)

    def _turn(self, place: Floats) -> Floats:
        offset = (place - self._mechanics.position)[:, :2]
        has_bearing = length(offset) > _NO_BEARING_METRES * self._build.scale
        return wrapped(heading_of(offset) - self._rig.root.heading) * has_bearing
