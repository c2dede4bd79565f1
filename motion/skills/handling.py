"""Picking up and putting down. Points are in the world, in metres; named lengths and times are in the body's units."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns
from ...basics.clock import DECISION
from ...basics.geometry import UP, clamp, direction_of, length, turned_by, unit
from ...basics.table import Table
from ..body.controls import HAND, HOLD
from ..body.ground import surface_at
from ..body.parts import UPPER_BODY
from ..body.skeleton import SIDES
from ..moves.mechanics import Mechanics
from ..navigation.destination import Destination
from ..navigation.lean_room import LeanRoom
from ..poses.hands import RAISED_HAND
from ..poses.key_pose import both
from ..requests.kinds import Movement, Priority
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill, first_problem
from .spots import Standing, on_top, step_aside

# By the height of the thing.
_BEST_DISTANCE = Table({0.15: 0.45, 0.8: 0.52, 1.4: 0.45, 2.0: 0.25})
_EASY_LEAN = Table({0.3: 0.0, 0.6: 0.3, 1.1: 0.3, 1.6: 0.0})  # How much further off it can easily take it.
_REACHING_TIME = Table({0.15: 1.1, 0.8: 0.8, 1.4: 0.7, 2.0: 0.85})
_SIDE_GRIP = Table({0.25: 0.0, 0.55: 1.0})  # One hand comes down on a low thing, and takes a higher from the side.
_LEAST_ROOM = 0.27  # Between the body and the thing.
_HIGHEST_STATURE_SHARE = 1.35
_SHORTFALL = 0.04  # By which the hands may seem to fall short, and still try.
_SPARE_SECONDS = 0.12
_HURRIED_SHARE = 0.65  # The least of its usual time that it takes.
_LEAST_DUE_TIME = 0.04
_CLAIM_TIME = 0.5
_WITHDRAWING_TIME = 0.7
_REGRIPPING_TIME = 0.3
_LAGGING_SHARE = 0.9
_RAISING_SHARE = 0.5
_INWARD_RADIANS = np.radians(68)
_DEEPEST_LEAN_DEGREES = 72.0  # Over a table.
_SEATED_LEAN_DEGREES = 55.0
_USER_SEATED_LEAN_DEGREES = 39.0
# Hands that have not got there on time are short of it, so the body leans until they are at this share of their reach.
_STRAIGHT_ARM_SHARE = 0.98
_BENT_ARM_SHARE = 0.6
_GRIPPING_ARM_SHARE = 0.88  # A hand that must lie a certain way on a prop needs slack in the arm.
_TRUNK_LEAD_TIME = 0.15  # Fingers close only once the hand is still, so for a beat the trunk is there first.
_GROPING_TIME = 0.35
_PATIENCE_TIME = 0.9

_CLOSING_TIME = 0.15  # Before they arrive, the hands are ready to close.
_TIMED_CLOSING_TIME = 0.02
_ROLLING_SPEED = 0.45  # It does not stoop for what is faster, but heads for where that will be.
_ROLLING_LEAD_SECONDS = 0.5
_ROLLING_ROOM = 0.3  # It keeps so much further from that, or its feet would kick the thing on.

_STILLING_TIME = 0.15  # For which it holds a thing still before it lets go.
_PLACING_TIME = 0.3  # The same, to set it on a beat's mark.
_CLEARANCE_METRES = 0.01
_SET_DOWN = 0.04  # A thing that is this near its place needs no further reach.
_CORRECTING_SHARE = 0.25  # Of what a thing is off its mark, made good at each decision once the hands are down.
_SURFACE_ABOVE_METRES = 0.05
_SURFACE_BELOW_METRES = 0.4
# With no place given, it sets the thing so far ahead, on whatever is there up to the height of a counter.
_OVER_AN_EDGE = 0.53
_COUNTER_HEIGHT = 1.3
_OTHER_FLOOR = 0.1


class Handling(TaskSkill):
    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._reach = mechanics.reach
        self._arrives = np.full(mechanics.agents, np.inf)  # In the body's own time.
        self._groped = np.zeros(mechanics.agents)
        self._squats = np.zeros(mechanics.agents)
        self._is_timed = np.zeros(mechanics.agents, bool)
        self._last_point = np.full((len(Priority), mechanics.agents, 3), np.nan)
        self._may_come = np.zeros((len(Priority), mechanics.agents), bool)

    def cancel(self, who: Bools) -> None:
        rig, rows = self._rig, np.flatnonzero(who & self._rig.claims.running(Movement.HANDLE))
        self._arrives[who] = np.inf
        if len(rows):
            self._reach.withdraw(rows, duration=_WITHDRAWING_TIME)
            rig.claims.end(rows, Movement.HANDLE)
            rig.move(rows).key(HOLD, (_REGRIPPING_TIME, rig.has_hold_with_both[rows, None]))

    @property
    def _is_closing(self) -> Bools:
        return self._rig.now > self._arrives - np.where(self._is_timed, _TIMED_CLOSING_TIME, _CLOSING_TIME)

    @property
    def _has_given_up(self) -> Bools:
        return self._rig.now > self._arrives + _PATIENCE_TIME

    @property
    def _crouches(self) -> Bools:
        return self._mechanics.can_step & ~self._mechanics.locomotion.stays_home

    @property
    def _most_lean(self) -> Floats:
        """Degrees. On the user's own hips it is no more than its setting."""
        mechanics = self._mechanics
        seated = np.where(mechanics.is_seated_by_user, _USER_SEATED_LEAN_DEGREES, _SEATED_LEAN_DEGREES)
        return np.where(self._rig.holds_posture, seated, _DEEPEST_LEAN_DEGREES * mechanics.stands_free)

    def _plan_for(
        self, who: Bools, task: Task, situation: Situation, floor: Floats, point: Floats, radius: Floats, problem: Ints
    ) -> tuple[Ints, Bools, Floats, Destination]:
        """Its problem, whether it stays as it is, the seconds until the hands are there, and where it would stand."""
        mechanics, scale, lane = self._mechanics, self._build.scale, situation.priority
        on_path, level = mechanics.locomotion.on_path, self._rig.root.origin[:, 2]
        height = point[:, 2] / scale - np.where(np.abs(floor / scale - level) > _OTHER_FLOOR, floor / scale, level)
        # Keys may yet bring it within reach.
        is_moving = length(point - self._last_point[lane]) > 1e-3
        self._last_point[lane, who], self._may_come[lane, who] = (
            point[who],
            (task.is_timed & (on_path | is_moving))[who],
        )
        # A character that the animator has seated, or keeps walking, acts from where it is if it can.
        stays = ~mechanics.can_walk | mechanics.is_seated_by_user | (on_path & task.is_timed)
        is_short = np.zeros_like(stays)
        if (is_bound := who & (~mechanics.stands_free | on_path)).any():
            is_near = self._can_reach(point, np.zeros_like(stays))
            stays, is_short = stays | (is_bound & is_near), stays & ~is_near & ~self._may_come[lane]
        # Until it has found a way, it cannot tell a high shelf from a table upstairs.
        is_too_high = (height * scale > _HIGHEST_STATURE_SHARE * mechanics.body.stature) & (stays | ~np.isnan(floor))
        own = first_problem(
            (~mechanics.body.has_arms, Problem.NO_ARMS),
            (is_short & mechanics.is_seated_by_user, Problem.SEATED),
            (is_short | is_too_high, Problem.OUT_OF_REACH),
        )
        distance = np.maximum(_BEST_DISTANCE(height) * scale, radius + _LEAST_ROOM * scale)
        destination = Destination(point, distance, _EASY_LEAN(height) * scale, is_for_hands=True)
        problem = np.where((problem == 0) | (own == Problem.NO_ARMS), own, problem)
        return problem, stays, _REACHING_TIME(height) * self._build.tempo, destination

    def _girth(self, stimulus: Ints, otherwise: Floats | float) -> Floats:
        """(A,) The radius by which it handles each thing: a book or a stick is a handful, however long."""
        girths = self._mechanics.setup.girths
        known = np.full(len(stimulus), np.nan) if girths is None else girths[np.arange(len(stimulus)), stimulus]
        return np.where(np.isnan(known) | (stimulus < 0), otherwise, known)

    def _can_reach(self, point: Floats, crouches: Bools) -> Bools:
        rows, rig = np.arange(len(point)), self._rig
        target = rig.local(rows, np.nan_to_num(point))
        short = self._reach.posture(rows, target, np.ones((len(rows), 2), bool), crouches, lean=self._most_lean)[2]
        return (short < _SHORTFALL) & (
            target[:, 1] > rig.rest.pelvis[:, 1] * rig.holds_posture - _LEAST_ROOM * rig.holds_posture
        )

    def _is_beyond_reach(self, task: Task, point: Floats, situation: Situation) -> Bools:
        may_come = self._may_come[situation.priority] & (situation.now < task.deadline)
        return ~(self._can_reach(point, self._crouches) | may_come)

    def _mind_head(self, who: Bools, point: Floats, situation: Situation) -> None:
        """Where a stoop would bring its head into a shelf, it squats."""
        self._squats[who], feet = 0.0, self._mechanics.position
        if (solids := situation.solids) is None:
            return
        for row in np.flatnonzero(who & self._crouches).tolist():
            self._squats[row] = LeanRoom(self._mechanics, row, point[row], feet[row, 2]).must_squat(feet[row], solids)

    def _bring_hands(
        self,
        who: Bools,
        point: Floats,
        radius: Floats,
        hands: Bools,
        deadline: Floats,
        is_short: Bools | bool,
        wrap: float = 1.0,
    ) -> Bools:
        """Returns those whose hands set out now. They are there at the `deadline`, if they have one and can."""
        rig, reach, build, now = self._rig, self._reach, self._build, self._mechanics.now
        who = who & rig.claims.available(Movement.HANDLE, UPPER_BODY)
        rows, target = np.flatnonzero(who), rig.local(np.arange(len(who)), point)
        starting = who & np.isinf(self._arrives)
        if not len(rows):
            return starting
        locomotion = self._mechanics.locomotion
        locomotion.halt(starting & ~locomotion.stays_home & ~np.isfinite(deadline))
        usual = _REACHING_TIME(target[:, 2])
        timed = np.maximum(deadline / build.tempo, rig.now + _HURRIED_SHARE * usual)
        self._arrives[starting] = np.where(np.isfinite(deadline), timed, rig.now + usual)[starting]
        self._is_timed[starting], self._groped[starting] = np.isfinite(deadline)[starting], 0.0
        due = np.where(who, np.maximum(self._arrives - rig.now, _LEAST_DUE_TIME), 0.0)
        reach.aim_at(now, who, point, now + due * build.tempo, radius, self._palms_for(target, hands), wrap=wrap)
        rig.claim(rows, Movement.HANDLE, UPPER_BODY, _CLAIM_TIME)
        # A hand that went straight from the hip would go through the table's edge.
        for side, shape in enumerate(both(RAISED_HAND).reshape(2, -1)):
            (rising,) = (starting & hands[:, side] & (_SIDE_GRIP(target[:, 2]) >= 1)).nonzero()
            if len(rising):
                rig.move(rising).key(HAND[side], (_RAISING_SHARE * due[rising], shape))
        intent = self._mechanics.intent
        taking = np.maximum(intent.taking, intent.passing)
        is_ball = np.isnan(self._girth(np.where(taking < 0, self._mechanics.carry.thing, taking), np.nan))
        # A hand that touch guides to a prop does not lag, and would be early.
        reach.extend(rows, hands[rows], 0.0, (np.where(is_ball | (intent.taking < 0), _LAGGING_SHARE, 1.0) * due)[rows])
        self._groped += (
            (who & is_short & (rig.now > self._arrives) & ~self._mechanics.is_hemmed_in) * DECISION / build.tempo
        )
        groping = clamp(self._groped[rows] / _GROPING_TIME, 0.0, 1.0)
        share = np.where(is_ball[rows], _STRAIGHT_ARM_SHARE, _GRIPPING_ARM_SHARE)
        share += groping * (_BENT_ARM_SHARE - share)
        leaned_in = (due - _TRUNK_LEAD_TIME * self._is_timed)[rows]
        reach.lean(
            rows,
            target[rows],
            hands[rows],
            self._crouches[rows],
            leaned_in,
            share,
            self._most_lean[rows],
            self._squats[rows],
        )
        return starting

    def _radius_of(self, stimulus: Ints, half_size: Floats) -> Floats:
        return self._girth(stimulus, half_size.max(axis=1))

    def _free_hands(self, who: Bools, point: Floats, radius: Floats) -> Bools:
        """(A, 2) Those with which to take a thing. One that shares a small thing leaves it to the other."""
        rig, carry = self._rig, self._mechanics.carry
        hands = carry.hands_to_take(rig.local(np.arange(len(who)), point)[:, 0], radius)
        if len(rows := np.flatnonzero(who & rig.has_hold_with_both & hands.any(axis=1))):
            carry.take_in_one_hand(rows, -(hands[rows] @ SIDES))
        return hands

    def _palms_for(self, target: Floats, hands: Bools) -> Floats:
        """Two hands take a thing by its sides, with the fingers pointing at it."""
        ahead = columns(*direction_of(self._rig.root.heading).T, 0.0)
        toward = unit(ahead * length(target[:, :2])[:, None] + UP * (target[:, 2:] - 1.1))
        inward = turned_by(ahead, _INWARD_RADIANS * (hands @ SIDES))
        from_above = unit(toward - UP * np.maximum(1.6 - target[:, 2:], 0))
        alone = unit(from_above + (inward - from_above) * _SIDE_GRIP(target[:, 2:]))
        return np.where(hands.all(axis=1, keepdims=True), toward, alone)


class PickUp(Handling):
    offer = Offer("pick_up", "picking up", "object", beat="The hand closes on the target", icon="TRIA_UP_BAR")

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        point, radius, is_known, is_rolling = self._find(task, situation)
        carry, is_held = self._mechanics.carry, (situation.in_hands == task.stimulus[:, None]).any(axis=1)
        carry.choose(who & is_held, task.stimulus)
        # Until its frame, the other may yet put it down.
        is_withheld = (situation.now > task.deadline) & who & ~is_held & (situation.truths is not None)
        if np.count_nonzero(is_withheld):
            is_withheld &= np.isin(task.stimulus, situation.in_hands)
        problem = first_problem(
            (~carry.hands_to_take(0 * radius, radius).any(axis=1) & ~is_held, Problem.HANDS_FULL),
            (~self._mechanics.setup.loose[task.stimulus], Problem.FIXED),
            (~is_known, Problem.UNKNOWN),
            (is_withheld, Problem.HELD_BY_ANOTHER),
        )
        problem, stays, seconds, destination = self._plan_for(
            who, task, situation, progress.floor, point, radius, problem
        )
        destination = replace(
            destination, distance=destination.distance + _ROLLING_ROOM * self._build.scale * is_rolling
        )
        self._arrives[who & is_held], seconds = np.inf, seconds * ~is_held
        plan = Plan(point, problem, is_held, seconds, stays, ~is_rolling, _SPARE_SECONDS, attends=task.stimulus)
        return plan, destination

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        is_beyond = self._is_beyond_reach(task, plan.point, situation) | ~plan.is_ready
        starts_over = is_beyond & ~starts & ~task.is_timed
        problem = first_problem(
            (plan.problem == Problem.HELD_BY_ANOTHER, Problem.HELD_BY_ANOTHER),
            ((is_beyond & ~starts_over) | self._has_given_up, Problem.OUT_OF_REACH),
            (plan.problem == Problem.UNKNOWN, Problem.UNKNOWN),
        )
        who, radius = who & ~is_beyond & (problem == 0), self._find(task, situation)[1]
        self._mind_head(who & starts, plan.point, situation)
        hands = self._free_hands(who, plan.point, radius)
        self._mechanics.intent.taking[who] = task.stimulus[who]
        self._bring_hands(who, plan.point, radius, hands, task.deadline, is_short=True)
        return Status(problem=problem, starts_over=starts_over)

    def _find(self, task: Task, situation: Situation) -> tuple[Floats, Floats, Bools, Bools]:
        """Where to go for it, its radius, whether it knows those, and whether the thing is still rolling."""
        if situation.truths is not None:
            everyone = np.ones(len(task.place), bool)
            return task.place, self._radius_of(task.stimulus, task.half_size), everyone, ~everyone
        things, pair = situation.knowledge.things(), (np.arange(len(task.place)), task.stimulus)
        velocity = things.velocity[pair] * things.moving[pair][:, None]
        is_rolling = length(velocity) > _ROLLING_SPEED * self._build.tempo
        point = things.position[pair] + velocity * (1 - UP) * _ROLLING_LEAD_SECONDS * is_rolling[:, None]
        return point, self._radius_of(task.stimulus, things.half_size[pair]), things.known[pair], is_rolling


class PutDown(Handling):
    offer = Offer(
        "put_down",
        "putting down",
        "optional",
        beat="What it holds is set on the target, or with none, before it",
        verb="put down on",
        icon="TRIA_DOWN_BAR",
    )

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._before_it = np.full((len(Priority), mechanics.agents, 3), np.nan)
        self._correction = np.zeros((mechanics.agents, 3))
        self._shift = np.zeros((mechanics.agents, 3))  # From its place, for the props that are there.

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        mechanics, scale, before_it = self._mechanics, self._build.scale, self._before_it[situation.priority]
        if (choosing := who & np.isnan(task.place[:, 0]) & ~progress.has_begun).any():
            ahead = (
                mechanics.position
                + columns(*direction_of(self._rig.root.heading).T, 0.0) * _OVER_AN_EDGE * scale[:, None]
            )
            above = _COUNTER_HEIGHT * scale[choosing]
            before_it[choosing] = surface_at(situation.solids, ahead[choosing], above, _SURFACE_BELOW_METRES)
        point = np.where(np.isnan(task.place), before_it, task.place + UP * task.half_size)
        asked = point[:, 2].copy()
        if situation.truths is not None:
            point[who] = surface_at(situation.solids, point[who], _SURFACE_ABOVE_METRES, _SURFACE_BELOW_METRES)
        for row in np.flatnonzero(who & (situation.held >= 0)).tolist() if mechanics.setup.loose.sum() > 1 else ():
            point[row] = self._among_props(row, point[row], asked[row], task, situation)
        problem = Problem.HANDS_EMPTY * (~self._rig.has_hold & (situation.held < 0))
        problem, stays, seconds, destination = self._plan_for(
            who, task, situation, progress.floor, point, mechanics.carry.radius, problem
        )
        seconds = seconds + _PLACING_TIME * self._build.tempo
        # It still feels, for a moment, what it has just let go.
        is_met = ~self._rig.has_hold & (situation.held >= 0) & ~task.is_timed
        return Plan(point, problem, is_met, seconds, stays, self._rig.has_hold, _SPARE_SECONDS), destination

    def _among_props(self, row: int, point: Floats, asked: float, task: Task, situation: Situation) -> Floats:
        """It keeps to its choice once the hands have set out."""
        setup, truths = self._mechanics.setup, situation.truths
        if np.isfinite(self._arrives[row]):
            return point + self._shift[row]
        if truths is None:
            things = situation.knowledge.things()
            centre, axes = things.position[row], things.half_size[row, :, None] * np.eye(3)
            counts = setup.loose & things.known[row]
        else:
            centre, axes, counts = truths.centre, truths.axes, setup.loose
        rows = np.setdiff1d(np.flatnonzero(counts & axes.any(axis=(1, 2))), situation.in_hands[row])
        load = axes[situation.in_hands[row, self._mechanics.carry.hands[row].argmax()]]
        others = Standing(centre[rows], axes[rows], setup.is_rounded[rows], rows == task.stimulus[row])
        spot = on_top(point, asked, load, others)
        spot += step_aside(spot, load, others, self._mechanics.position[row], situation.solids)
        self._shift[row] = spot - point
        return spot

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        rig, carry, tempo = self._rig, self._mechanics.carry, self._build.tempo
        is_beyond = self._is_beyond_reach(task, plan.point, situation)
        problem = first_problem((~rig.has_hold, Problem.HANDS_EMPTY), (is_beyond, Problem.OUT_OF_REACH))
        self._correction[starts] = 0.0
        self._mind_head(starts & (problem == 0), plan.point, situation)
        who, felt = who & (problem == 0), np.zeros((len(who), 3))
        felt[who] = carry.held_at(np.flatnonzero(who), self._mechanics.pose, carry.hands[who])
        # Hands feel only roughly how a thing sits in them. Told where its foot is, they put that on the mark.
        is_told = (who & ~np.isnan(task.load[:, 0]))[:, None]
        self._correction += (
            np.where(is_told & self._is_closing[:, None], plan.point - task.load, 0.0) * (1 - UP) * _CORRECTING_SHARE
        )
        point = plan.point + np.where(is_told, felt - task.load + self._correction, UP * carry.radius[:, None])
        # Only a ball is dropped the last of the way. The arm stops where anything else touches.
        point = point + UP * _CLEARANCE_METRES * np.where(np.isnan(self._girth(carry.thing, np.nan)), 1, -1)[:, None]
        deadline, is_short = (
            task.deadline - _PLACING_TIME * tempo - DECISION / 2,
            length(felt - point) > _SET_DOWN * self._build.scale,
        )
        if len(rows := np.flatnonzero(self._bring_hands(who, point, carry.radius, carry.hands, deadline, is_short))):
            rig.move(rows).key(HOLD, (self._arrives[rows] - rig.now[rows], 0.0))
        lets_go = who & (rig.now > self._arrives + np.where(self._is_timed, _PLACING_TIME, _STILLING_TIME))
        if len(rows := np.flatnonzero(lets_go)):
            carry.let_go(rows, np.zeros((len(rows), 3)))
            self.cancel(lets_go)
        return Status(lets_go, problem)
