"""The tasks of one priority, one for each body: when each must begin, and its way from there to its end."""

from enum import IntEnum

import numpy as np

from ..basics.arrays import Bools, Ints, assign_where, columns, repeated
from ..basics.clock import DECISION
from ..basics.geometry import direction_of, heading_of, length, wrapped
from .moves.mechanics import Mechanics
from .navigation.atlas import Atlas
from .navigation.navigator import Navigator, Outlook
from .navigation.steering import Steering
from .requests.kinds import Movement
from .requests.problems import Problem
from .requests.tasks import NO_TASK, Task
from .skills.skill import Plan, Progress, Situation, TaskSkill

_PATIENCE_SECONDS = 30.0  # For which a task may be late before it is given up.
# A way is planned once, and not again until its task is within these seconds and so many times what it should take.
_PLANNING_SECONDS = 12.0
_DETOUR_FACTOR = 3.0
# On its way, it looks at the point for the last seconds, unless that lies far to the side.
_EYES_AHEAD_SECONDS = 1.3
_BESIDE_RADIANS = np.radians(95)
# Otherwise its eyes lead a turn, and keep off what its hands carry. Lengths are an adult's.
_LED_TURN_RADIANS = np.radians(30)
_LOOK_AHEAD_METRES = 4.0
_LOOK_HEIGHT_METRES = 1.3


class Phase(IntEnum):
    IDLE = 0
    WAITING = 1  # For the time at which it must begin.
    GOING = 2  # Getting up, and making for its destination.
    ACTING = 3


class Lane:
    def __init__(
        self,
        mechanics: Mechanics,
        skills: dict[str, TaskSkill],
        atlas: Atlas,
        steering: Steering,
        has_legs: bool = True,
    ) -> None:
        """One that never `has_legs` leaves a walk as it is."""
        self._has_legs = has_legs
        self._mechanics, self._skills, self._steering = mechanics, skills, steering
        self._navigator = Navigator(mechanics, atlas, steering)
        self._plan = repeated(Plan(), mechanics.agents)
        self._is_new = np.zeros(mechanics.agents, bool)
        self.task = repeated(Task(np.array([NO_TASK], object)), mechanics.agents)
        self.phase, self.problem = np.zeros((2, mechanics.agents), int)
        self.has_landed = np.zeros(mechanics.agents, bool)  # See `Status`.

    @property
    def has_begun(self) -> Bools:
        return self.phase > int(Phase.WAITING)

    def ask(self, who: Bools, task: Task) -> None:
        is_another = who & ((self.task.skill != task.skill) | (self.task.stimulus != task.stimulus))
        for skill, its in self._each_skill(is_another & (self.phase == int(Phase.ACTING))):
            if skill.is_seen_through:
                who, is_another = who & ~its, is_another & ~its
        if is_another.any():
            self.cancel(is_another)
            self._navigator.forget(is_another)
            self.phase[is_another], self._is_new[is_another] = Phase.WAITING, True
        assign_where(self.task, who, task)
        self.problem[who] = Problem.NONE

    def cancel(self, who: Bools) -> None:
        self._halt(who & self.has_begun)
        for skill, its in self._each_skill(who & (self.phase == int(Phase.ACTING))):
            skill.cancel(its)
        self._end(who)

    def plan(self, situation: Situation, who: Bools) -> Bools:
        """Returns those that begin now. It ends the tasks that are met already, or cannot be."""
        task, plan, navigator, now = self.task, self._plan, self._navigator, situation.now
        progress, self._is_new = Progress(self._is_new, self.has_begun, navigator.floor), self._is_new & ~who
        for skill, its in self._each_skill(who):
            planned, destination = skill.plan(its, task, situation, progress)
            assign_where(plan, its, planned)
            assign_where(navigator.destination, its, destination)
        is_acting, starts_at = self.phase == int(Phase.ACTING), task.deadline - plan.seconds
        must_start = now + DECISION / 2 >= starts_at
        self._end(who & plan.is_met & (is_acting | must_start))
        who = who & (self.phase != int(Phase.IDLE))

        goes = who & ~is_acting & ~plan.stays & (plan.problem == 0)
        way = np.nan_to_num(length(navigator.destination.goal[:, :2] - self._mechanics.locomotion.place))
        way = np.maximum(way, navigator.metres_left)
        at_worst = _PLANNING_SECONDS + _DETOUR_FACTOR * way / (task.speed * self._mechanics.build.tempo)
        goes &= self.has_begun | progress.is_new | (now >= starts_at - at_worst)
        if goes.any():
            navigator.plan(self._outlook(situation), goes, task.speed, self.has_begun)
        problem = np.where(goes, navigator.problem, plan.problem * ~is_acting)
        # Things may yet change before it has to start.
        self._refuse(who & must_start, problem)
        is_blocked = goes & self.has_begun & navigator.is_blocked & (must_start | ~task.is_timed)
        self._refuse(is_blocked, np.full(len(who), Problem.IN_THE_WAY))
        is_overdue = task.is_timed & (now > task.deadline + _PATIENCE_SECONDS)
        self._refuse(who & is_overdue, np.where(is_acting, Problem.OUT_OF_REACH, Problem.NO_WAY))

        begins = who & (self.phase == int(Phase.WAITING)) & (problem == 0)
        if begins.any():
            rising = sum(skill.time_to_leave() for skill in self._skills.values())
            going = navigator.seconds() + plan.spare_seconds * navigator.is_needed + rising
            begins &= now + DECISION / 2 >= starts_at - np.where(goes, going, 0.0)
            self.phase[begins] = Phase.GOING
            self._steering.start_afresh(begins & self._has_legs)
        return begins

    def pursue(self, situation: Situation, who: Bools) -> None:
        """Take the tasks that have begun a decision further."""
        task, plan, who = self.task, self._plan, who & self.has_begun
        going = who & (self.phase == int(Phase.GOING))
        if (thwarted := going & (plan.problem != 0)).any():
            self._halt(thwarted)
            going &= ~thwarted
        is_there = self._go(situation, going & ~plan.stays) | plan.stays
        starts = going & is_there & plan.is_ready & (situation.now + DECISION / 2 >= task.deadline - plan.seconds)
        self.phase[starts] = Phase.ACTING
        self._look(situation.now, who)
        for skill, its in self._each_skill(who & (self.phase == int(Phase.ACTING))):
            status = skill.act(its, task, plan, situation, starts & its)
            if (again := its & status.starts_over).any():
                skill.cancel(again)
                self.phase[again] = Phase.GOING
            self.has_landed |= its & status.has_landed
            self._refuse(its, np.broadcast_to(status.problem, its.shape))
            self._end(its & status.is_done)

    def _go(self, situation: Situation, who: Bools) -> Bools:
        """Returns those that stand at their destination."""
        if not who.any():
            return who
        mechanics, navigator, task, plan = self._mechanics, self._navigator, self.task, self._plan
        seconds = np.where(task.is_timed, task.deadline - plan.seconds - plan.spare_seconds - situation.now, np.nan)
        if (seated := who & mechanics.rig.holds_posture).any():
            for skill in self._skills.values():
                skill.leave(seated, np.nan_to_num(seconds - navigator.seconds(), nan=np.inf), situation)
        who = who & ~mechanics.rig.claims.running(Movement.POSTURE)
        if (walks := who & navigator.is_needed).any():
            navigator.follow(situation.vicinity, walks, seconds, task.is_under_way & (situation.now == 0))
            for row in np.flatnonzero(walks & ~np.isnan(navigator.destination.goal[:, 0])).tolist():
                corners = navigator.way_ahead(row)
                mechanics.intent.way[row, : len(corners)] = corners
        return who & navigator.is_there

    def _outlook(self, situation: Situation) -> Outlook:
        now, task, is_told = situation.now, self.task, situation.truths is not None
        ignored = np.column_stack(
            [np.where(self._navigator.destination.is_exact, -1, task.stimulus), situation.in_hands]
        )
        return Outlook(now, situation.knowledge, situation.vicinity, situation.solids, is_told, ignored, task.deadline)

    def _look(self, now: float, who: Bools) -> None:
        mechanics, task, plan = self._mechanics, self.task, self._plan
        rig, locomotion, intent = mechanics.rig, mechanics.locomotion, mechanics.intent
        heading, is_going = locomotion.trajectory.goal.heading, self.phase == int(Phase.GOING)
        is_turning = np.abs(wrapped(heading - rig.root.heading)) > _LED_TURN_RADIANS
        if (ahead := who & is_going & ~plan.stays & self._navigator.is_needed & (rig.has_hold | is_turning)).any():
            offset = columns(*(_LOOK_AHEAD_METRES * direction_of(heading)).T, _LOOK_HEIGHT_METRES)
            intent.look[ahead] = ((rig.root.origin + offset) * rig.build.scale[:, None])[ahead]
        is_in_view = (
            np.abs(wrapped(heading_of(plan.point[:, :2] - locomotion.place) - rig.root.heading)) < _BESIDE_RADIANS
        )
        is_on_its_way = is_going & task.is_timed
        is_soon = now > task.deadline - plan.seconds - _EYES_AHEAD_SECONDS
        looks = who & plan.looks & (~is_on_its_way | (is_soon & is_in_view))
        intent.look[looks] = plan.point[looks]
        intent.attend[who & ~is_on_its_way] = plan.attends[who & ~is_on_its_way]

    def _each_skill(self, who: Bools) -> list[tuple[TaskSkill, Bools]]:
        names = self.task.skill
        return [(self._skills[name], who & (names == name)) for name in sorted(set(names[who].tolist()) - {NO_TASK})]

    def _refuse(self, who: Bools, problem: Ints) -> None:
        who = who & (problem != 0) & (self.phase != int(Phase.IDLE))
        if who.any():
            self.cancel(who)
            self.problem[who] = problem[who]

    def _halt(self, who: Bools) -> None:
        locomotion = self._mechanics.locomotion
        locomotion.halt(who & ~locomotion.stays_home & self._has_legs)

    def _end(self, who: Bools) -> None:
        self.phase[who], self.task.skill[who], self.has_landed[who] = Phase.IDLE, NO_TASK, False
