"""The tasks of one priority, one for each body: when each must begin, and its way from there to its end."""

from enum import IntEnum

import cython
import numpy as np

from ..basics.arrays import Bools, Ints, assign_where, repeated
from ..basics.clock import DECISION
from .moves.mechanics import Mechanics
from .navigation.atlas import Atlas
from .navigation.navigator import Navigator, Outlook
from .navigation.steering import Steering
from .requests.kinds import Movement
from .requests.problems import Problem
from .requests.tasks import NO_TASK, Task
from .skills.skill import Plan, Progress, Situation, TaskSkill

if not cython.compiled:
    from math import isfinite, isnan

    from ..basics.rotations import direction_of, heading_of
    from ..basics.scalars import wrapped
    from ..basics.vectors import TINY, UP, Flag, Index, bool_at, float_at, int_at, put, put_vec, vec_at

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


_IDLE, _WAITING, _GOING, _ACTING = map(int, Phase)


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
    def has_task(self) -> Bools:
        return self.phase != _IDLE

    @property
    def has_begun(self) -> Bools:
        return self.phase > _WAITING

    def ask(self, who: Bools, task: Task) -> None:
        is_another = who & ((self.task.skill != task.skill) | (self.task.stimulus != task.stimulus))
        if np.count_nonzero(is_another):
            for skill, its in self._each_skill(is_another & (self.phase == _ACTING)):
                if skill.is_seen_through:
                    who, is_another = who & ~its, is_another & ~its
            self.cancel(is_another)
            self._navigator.forget(is_another)
            self.phase[is_another], self._is_new[is_another] = _WAITING, True
        assign_where(self.task, who, task)
        self.problem[who] = 0

    def cancel(self, who: Bools) -> None:
        if np.count_nonzero(who):
            self._halt(who & self.has_begun)
            for skill, its in self._each_skill(who & (self.phase == _ACTING)):
                skill.cancel(its)
            self._end(who)

    def plan(self, situation: Situation, who: Bools) -> Bools:
        """Returns those that begin now. It ends the tasks that are met already, or cannot be."""
        task, navigator, now = self.task, self._navigator, situation.now
        progress, self._is_new = Progress(self._is_new, self.has_begun, navigator.floor), self._is_new & ~who
        for skill, its in self._each_skill(who):
            planned, destination = skill.plan(its, task, situation, progress)
            assign_where(self._plan, its, planned)
            assign_where(navigator.destination, its, destination)
        goes = self._need_ways(now, who, progress.is_new)
        if np.count_nonzero(goes):
            navigator.plan(self._outlook(situation), goes, task.speed, self.has_begun)
        self._refuse(who, self._refusals(now, who, goes))
        return self._begin(now, who, goes)

    def _need_ways(self, now: float, who: Bools, is_new: Bools) -> Bools:
        """Ends the tasks that are met, and returns those for which it is time to plan a way."""
        plan, navigator, phases, goes = self._plan, self._navigator, self.phase, np.zeros(len(who), bool)
        places, tempo = self._mechanics.locomotion.place, self._mechanics.build.tempo
        for row in range(len(who)):
            if not bool_at(who, row):
                continue
            phase, starts_at = int_at(phases, row), _start_of(self.task, plan, row)
            if bool_at(plan.is_met, row) and (phase == _ACTING or now + DECISION / 2 >= starts_at):
                self._end(self._mechanics.only(row))
            elif phase != _IDLE and phase != _ACTING and not (bool_at(plan.stays, row) or int_at(plan.problem, row)):
                straight = (vec_at(navigator.destination.goal, row).level() - vec_at(places, row)).length()
                way = max(0.0 if isnan(straight) else straight, float_at(navigator.metres_left, row))
                speed = max(float_at(self.task.speed, row) * float_at(tempo, row), TINY)
                is_near = now >= starts_at - (_PLANNING_SECONDS + _DETOUR_FACTOR * way / speed)
                put(phase == _GOING or bool_at(is_new, row) or is_near, goes, row)
        return goes

    def _refusals(self, now: float, who: Bools, goes: Bools) -> Ints:
        """(A,) The `Problem` for which each task must be given up now."""
        navigator, refusals = self._navigator, np.zeros(len(who), int)
        is_blocked = navigator.is_blocked
        for row in range(len(who)):
            phase = int_at(self.phase, row)
            if phase == _IDLE or not bool_at(who, row):
                continue
            deadline, has_way = float_at(self.task.deadline, row), bool_at(goes, row)
            problem = 0 if phase == _ACTING else int_at(navigator.problem if has_way else self._plan.problem, row)
            # Things may yet change before it has to start.
            must_start = now + DECISION / 2 >= _start_of(self.task, self._plan, row)
            if must_start and problem:
                refusals[row] = problem
            elif must_start and has_way and phase == _GOING and bool_at(is_blocked, row):
                refusals[row] = Problem.IN_THE_WAY
            elif isfinite(deadline) and now > deadline + _PATIENCE_SECONDS:
                refusals[row] = Problem.OUT_OF_REACH if phase == _ACTING else Problem.NO_WAY
        return refusals

    def _begin(self, now: float, who: Bools, goes: Bools) -> Bools:
        """Those that must set off now, to be on time."""
        plan, navigator, begins = self._plan, self._navigator, who & (self.phase == _WAITING)
        if not np.count_nonzero(begins):
            return begins
        rising = np.zeros(len(who)) + sum([skill.time_to_leave() for skill in self._skills.values()])
        walking, is_needed = navigator.seconds(goes), navigator.is_needed
        for row in range(len(who)):
            if bool_at(begins, row):
                sets_off_at, problem = _start_of(self.task, plan, row), int_at(plan.problem, row)
                if bool_at(goes, row):
                    spare = float_at(plan.spare_seconds, row) if bool_at(is_needed, row) else 0.0
                    sets_off_at -= float_at(walking, row) + spare + float_at(rising, row)
                    problem = int_at(navigator.problem, row)
                put(not problem and now + DECISION / 2 >= sets_off_at, begins, row)
        if np.count_nonzero(begins):
            self.phase[begins] = _GOING
            self._steering.start_afresh(begins & self._has_legs)
        return begins

    def pursue(self, situation: Situation, who: Bools) -> None:
        """Take the tasks that have begun a decision further."""
        task, plan, who = self.task, self._plan, who & self.has_begun
        if not np.count_nonzero(who):
            return
        starts = going = who & (self.phase == _GOING)
        if np.count_nonzero(going):
            if np.count_nonzero(thwarted := going & (plan.problem != 0)):
                self._halt(thwarted)
                going &= ~thwarted
            is_there = self._go(situation, going & ~plan.stays) | plan.stays
            starts = going & is_there & plan.is_ready & (situation.now + DECISION / 2 >= task.deadline - plan.seconds)
            self.phase[starts] = _ACTING
        self._look(situation.now, who)
        for skill, its in self._each_skill(who & (self.phase == _ACTING)):
            status = skill.act(its, task, plan, situation, starts & its)
            if np.count_nonzero(again := its & status.starts_over):
                skill.cancel(again)
                self.phase[again] = _GOING
            self.has_landed |= its & status.has_landed
            self._refuse(its, status.problem)
            self._end(its & status.is_done)

    def _go(self, situation: Situation, who: Bools) -> Bools:
        """Returns those that stand at their destination."""
        if not np.count_nonzero(who):
            return who
        mechanics, navigator, task, plan = self._mechanics, self._navigator, self.task, self._plan
        seconds = np.where(task.is_timed, task.deadline - plan.seconds - plan.spare_seconds - situation.now, np.nan)
        if np.count_nonzero(seated := who & mechanics.rig.holds_posture):
            spare = np.nan_to_num(seconds - navigator.seconds(seated), nan=np.inf)
            for skill in self._skills.values():
                skill.leave(seated, spare, situation)
        who = who & ~mechanics.rig.claims.running(Movement.POSTURE)
        if np.count_nonzero(walks := who & navigator.is_needed):
            navigator.follow(situation.vicinity, walks, seconds, task.is_under_way & (situation.now == 0))
            for row in range(len(walks)):
                if bool_at(walks, row) and not isnan(float_at(navigator.destination.goal, row, 0)):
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
        mechanics, plan, rig, intent = self._mechanics, self._plan, self._mechanics.rig, self._mechanics.intent
        places, is_needed = mechanics.locomotion.place, self._navigator.is_needed
        for row in range(len(who)):
            if not bool_at(who, row):
                continue
            is_going, facing = int_at(self.phase, row) == _GOING, float_at(rig.root.heading, row)
            if is_going and bool_at(is_needed, row) and not bool_at(plan.stays, row):
                heading = float_at(mechanics.locomotion.trajectory.goal.heading, row)
                has_hold = bool_at(rig.holding, row, 0) or bool_at(rig.holding, row, 1)
                if has_hold or abs(wrapped(heading - facing)) > _LED_TURN_RADIANS:
                    ahead = direction_of(heading) * _LOOK_AHEAD_METRES + UP * _LOOK_HEIGHT_METRES
                    put_vec((vec_at(rig.root.origin, row) + ahead) * float_at(rig.build.scale, row), intent.look, row)
            point = vec_at(plan.point, row)
            looks: Flag = bool_at(plan.looks, row)
            if is_going and isfinite(float_at(self.task.deadline, row)):
                is_in_view = abs(wrapped(heading_of(point - vec_at(places, row)) - facing)) < _BESIDE_RADIANS
                looks = looks and is_in_view and now > _start_of(self.task, plan, row) - _EYES_AHEAD_SECONDS
            else:
                put(int_at(plan.attends, row), intent.attend, row)
            if looks:
                put_vec(point, intent.look, row)

    def _each_skill(self, who: Bools) -> list[tuple[TaskSkill, Bools]]:
        """In the order of their names."""
        names = self.task.skill
        found: dict[str, Bools] = {}
        for row in range(len(who)):
            if bool_at(who, row) and (name := names[row]) != NO_TASK:
                if name not in found:
                    found[name] = np.zeros(len(who), bool)
                put(True, found[name], row)
        return [(self._skills[one], found[one]) for one in sorted(found)]

    def _refuse(self, who: Bools, problem: Ints | Problem) -> None:
        if np.count_nonzero(problem):
            who = who & (problem != 0) & (self.phase != _IDLE)
            self.cancel(who)
            np.copyto(self.problem, problem, where=who)

    def _halt(self, who: Bools) -> None:
        locomotion = self._mechanics.locomotion
        locomotion.halt(who & ~locomotion.stays_home & self._has_legs)

    def _end(self, who: Bools) -> None:
        if np.count_nonzero(who):
            self.phase[who], self.task.skill[who], self.has_landed[who] = _IDLE, NO_TASK, False


@cython.cfunc
def _start_of(task: Task, plan: Plan, row: Index) -> float:
    """When its skill must start, to land on time."""
    return float_at(task.deadline, row) - float_at(plan.seconds, row)
