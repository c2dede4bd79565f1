"""Pointing and waving. Each needs one arm, so a beat lays it over a walk or a seat. Times are the body's own."""

from typing import ClassVar

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns
from ...basics.clock import DECISION
from ...basics.geometry import clamp, heading_of, length, reject, smoothstep, turned_by, unit, unrotate, wrapped
from ..body.controls import BEND, ELBOW_OUT, FLAT_HAND, HAND, NEAR, POINTING, PROPPED
from ..body.ground import Solids
from ..body.parts import ARMS, PARTS, Part
from ..body.skeleton import CLAVICLES, SIDES, UPPER_ARMS, Joint
from ..moves.mechanics import Mechanics
from ..navigation.destination import Destination
from ..poses import signals
from ..requests.kinds import Movement
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill, first_problem

_HAND_LAG_TIME = 0.13  # By which the solver's hands trail their controls.
_TRACKING_LAG_TIME = 0.17  # Likewise behind a target that is known only as of the last pose.
_TRACKING_SHARE = 0.35  # Of the change in that target's rate, taken in at each decision.
_FASTEST_TRACKING_RADIANS = 2.0  # In a unit of its time.
_HURRIED_SHARE = 0.65
_CLAIM_TIME = 0.15
_SHAPING_TIME = 0.12
_STILL_SPEED = 0.15
# Standing, it turns for what is further round than the first, and leaves the second to its arm.
_EASY_RADIANS = np.radians(55)
_LEFT_TO_ARM_RADIANS = np.radians(20)
_TURNING_TIME = 0.35
_TURNING_TIME_PER_RADIAN = 0.36
# Degrees to its own side of the chest, between which an arm goes without a twist, and at most.
_EASY_ARM_DEGREES = (-15.0, 60.0)
_WIDEST_ARM_DEGREES = (-55.0, 120.0)
_MOST_TWIST_DEGREES = 60.0
_FURTHEST_ROUND_DEGREES = (-115.0, 190.0)  # With both.
_WAVING_ARM_DEGREES = (-20.0, 40.0)
# In arm lengths from the shoulder: the room that a wave needs to the side, and where ahead it looks for that.
_WAVING_ROOM = 0.85
_FELT_AHEAD = np.linspace(0.1, 1.9, 16)
_FINGERS_SHARE = 0.15
_MOST_TUCK = 0.5
_NEAREST_STRETCH = 0.55
_FINGER_ROOM_SHARE = 1.5  # Of the hand's length, between the wrist and what it points at.
_NO_BEARING_METRES = 0.1
_AHEAD_METRES = 100.0
_INDEX = 1  # Among the digits.


class _Signal(TaskSkill):
    fingers: ClassVar[Ints]
    lead_time: ClassVar[float] = 0.0  # For which the hand is up before it lands.
    hold_time: ClassVar[float]

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        agents = mechanics.agents
        self._side = np.ones(agents)
        self._rises_at, self._lands_at = np.zeros((2, agents))  # In its own time.
        self._heading = np.full(agents, np.nan)  # To which it turns.
        self._from = np.zeros((agents, HAND.shape[1]))
        self._way, self._way_rate = np.zeros((2, agents, 3))  # To the target, as a right hand has it.

    def cancel(self, who: Bools) -> None:
        self._rig.claims.end(np.flatnonzero(who), Movement.GESTURE)

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        point = self._target(task, situation)
        side, turn = self._side_and_turn(point, situation)
        problem = first_problem(
            (~self._mechanics.body.has_arms, Problem.NO_ARMS),
            ((side == 0) & self._rig.has_hold, Problem.HANDS_FULL),
            (side == 0, Problem.HANDS_BUSY),
        )
        time = signals.RAISING_TIME + self.lead_time + _HAND_LAG_TIME + _turning_time(turn)
        looks = ~np.isnan(task.place[:, 0])
        return Plan(point, problem, seconds=time * self._build.tempo, stays=True, looks=looks), Destination()

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        rig, tempo = self._rig, self._build.tempo
        if starts.any():
            self._begin(starts, task, plan, situation)
        turns = who & ~np.isnan(self._heading) & self._may_turn(situation)
        if turns.any():
            self._mechanics.locomotion.turn_to(turns, self._heading)
        arm = (np.arange(len(who)), (self._side > 0) * 1)
        is_taken = (rig.claims.owner[:, ARMS][arm] > Movement.GESTURE) | rig.holding[arm]
        has_landed = rig.now + DECISION / tempo / 2 >= self._lands_at
        is_over = has_landed & (is_taken | (rig.now > self._lands_at + self.hold_time + signals.LOWERING_TIME))
        is_due = has_landed & (rig.now < self._lands_at + DECISION / tempo)
        outward = _round_the_side(-np.degrees(self._bearing(plan.point)) * self._side)
        is_behind = (outward != clamp(outward, *_FURTHEST_ROUND_DEGREES)) & is_due
        if len(rows := np.flatnonzero(who & ~is_taken & ~is_over)):
            self._mind_walls(rows, starts[rows], situation.solids)
            self._key(rows, plan.point[rows], outward[rows], starts[rows], turns[rows])
        problem = first_problem((is_taken & (is_due | ~has_landed), Problem.HANDS_BUSY), (is_behind, Problem.BEHIND))
        return Status(is_over, problem, has_landed=has_landed & (problem == 0))

    def _shape(self, rows: Ints, way: Floats, distance: Floats, time: Floats) -> Floats:
        """(n, 9) A right hand that is up, so much `time` after it lands. `way` is in the chest's frame."""
        raise NotImplementedError

    def _mind_walls(self, rows: Ints, starts: Bools, solids: Solids | None) -> None:
        """Before each keying."""

    def _begin(self, who: Bools, task: Task, plan: Plan, situation: Situation) -> None:
        rig, tempo = self._rig, self._build.tempo
        side, turn = self._side_and_turn(plan.point, situation)
        usual = plan.seconds / tempo
        lands_at = np.where(
            task.is_timed, np.maximum(task.deadline / tempo, rig.now + _HURRIED_SHARE * usual), rig.now + usual
        )
        rises_at = np.maximum(lands_at - usual + _turning_time(turn), rig.now)
        self._side[who], self._lands_at[who], self._rises_at[who] = side[who], lands_at[who], rises_at[who]
        self._heading[who] = np.where(turn != 0, rig.root.heading + turn, np.nan)[who]
        if len(rows := np.flatnonzero(who & rig.has_hold_with_both)):
            self._mechanics.carry.take_in_one_hand(rows, -side[rows])

    def _key(self, rows: Ints, point: Floats, outward: Floats, starts: Bools, turns: Bools) -> None:
        rig, pose, side, now = self._rig, self._mechanics.pose, self._side[rows], self._rig.now[rows]
        move, step = rig.move(rows, side), DECISION / self._build.tempo[rows]
        offset = point - pose.position[rows][:, UPPER_ARMS][np.arange(len(rows)), (side > 0) * 1]
        way = unit(unrotate(pose.rotation[rows, Joint.CHEST], offset)) * columns(side, 1.0, 1.0)
        rate = clamp((way - self._way[rows]) / step[:, None], -_FASTEST_TRACKING_RADIANS, _FASTEST_TRACKING_RADIANS)
        self._way_rate[rows] = (self._way_rate[rows] + (rate - self._way_rate[rows]) * _TRACKING_SHARE) * ~starts[
            :, None
        ]
        self._way[rows] = way
        is_down = starts | (now <= self._rises_at[rows])
        self._from[rows[is_down]] = move.value(HAND[NEAR])[is_down]

        lands_at, up_at = self._lands_at[rows], self._lands_at[rows] - self.lead_time - _HAND_LAG_TIME
        twist = clamp(outward - clamp(outward, *_EASY_ARM_DEGREES), -_MOST_TWIST_DEGREES, _MOST_TWIST_DEGREES) * ~turns
        parts = np.zeros((len(rows), PARTS), bool)
        parts[:, ARMS] = side[:, None] == SIDES
        parts[:, Part.SPINE] = twists = (twist != 0) & (rig.claims.owner[rows, Part.SPINE] <= Movement.GESTURE)
        rig.claim(rows, Movement.GESTURE, parts, _CLAIM_TIME)
        left = np.maximum(up_at - now, _SHAPING_TIME)
        if twists.any():
            yaw = columns(-twist * side)[twists]
            rig.move(rows[twists]).key(BEND[:1], (np.maximum(left[twists] - _HAND_LAG_TIME, 2 * _SHAPING_TIME), yaw))

        def shape_after(delay: Floats) -> Floats:
            ahead = _within_reach(unit(way + self._way_rate[rows] * (delay + _TRACKING_LAG_TIME)[:, None]))
            up = self._shape(rows, ahead, length(offset), now + delay + _HAND_LAG_TIME - lands_at)
            risen = smoothstep((now + delay - self._rises_at[rows]) / (up_at - self._rises_at[rows]))[:, None]
            bent, start = signals.BENT_HAND, self._from[rows]
            arc = (1 - risen) ** 2 * start + 2 * risen * (1 - risen) * bent + risen**2 * up
            sunk = clamp((now + delay - lands_at - self.hold_time) / signals.LOWERING_TIME, 0.0, 1.0)[:, None] ** 2
            return arc + (bent - arc) * sunk * _HURRIED_SHARE

        move.key(HAND[NEAR], *((delay, shape_after(delay)) for delay in (step, 2 * step, 3 * step)))
        is_up = columns((now < lands_at + self.hold_time) * 1.0)
        move.key(self.fingers[NEAR], (np.where(is_up[:, 0], left, signals.LOWERING_TIME), is_up))
        move.key(ELBOW_OUT[NEAR], (left, 0.0))
        move.key(PROPPED[NEAR], (np.maximum(left - signals.RAISING_TIME / 2, _SHAPING_TIME), 0.0))

    def _target(self, task: Task, situation: Situation) -> Floats:
        """With none, it is straight ahead. A behaviour's follows its belief."""
        pose, place = self._mechanics.pose, task.place
        if situation.truths is None and task.stimulus.max() >= 0:
            things, pair = situation.knowledge.things(), (np.arange(len(place)), task.stimulus)
            place = np.where(((task.stimulus >= 0) & things.known[pair])[:, None], things.position[pair], place)
        ahead = turned_by(np.tile([0.0, _AHEAD_METRES, 0.0], (len(place), 1)), self._rig.root.heading)
        return np.where(np.isnan(place), pose.position[:, Joint.HEAD] + ahead, place)

    def _bearing(self, point: Floats) -> Floats:
        """Radians to the left."""
        offset = (point - self._mechanics.position)[:, :2]
        has_bearing = length(offset) > _NO_BEARING_METRES * self._build.scale
        return wrapped(heading_of(offset) - self._rig.root.heading) * has_bearing

    def _may_turn(self, situation: Situation) -> Bools:
        mechanics = self._mechanics
        is_still = length(mechanics.locomotion.trajectory.velocity) < _STILL_SPEED
        is_free = mechanics.stands_free & ~mechanics.locomotion.on_path & ~self._rig.legs_keyed
        return is_free & (is_still & ~mechanics.has_a_task if situation.truths else True)

    def _side_and_turn(self, point: Floats, situation: Situation) -> tuple[Floats, Floats]:
        """The side of the hand, or 0 if none is free; and the radians by which it turns first."""
        bearing, rig = self._bearing(point), self._rig
        across = -np.sign(bearing) * (np.abs(bearing) > _LEFT_TO_ARM_RADIANS) * self._build.arm_reach
        is_idle = rig.claims.owner[:, ARMS] <= Movement.GESTURE
        hands = self._mechanics.carry.hands_to_take(across, 0 * across)
        hands = np.where((hands & is_idle).any(axis=1, keepdims=True), hands, ~rig.holding) & is_idle
        side = np.where(hands[:, 1], 1.0, -1.0 * hands[:, 0])
        is_across = bearing * side > _LEFT_TO_ARM_RADIANS
        still_to_turn = wrapped(self._mechanics.locomotion.trajectory.goal.heading - rig.root.heading)
        must_turn = (np.maximum(np.abs(bearing), np.abs(bearing - still_to_turn)) > _EASY_RADIANS) | is_across
        return side, (bearing + side * _LEFT_TO_ARM_RADIANS * ~is_across) * (must_turn & self._may_turn(situation))


class Point(_Signal):
    offer = Offer(
        "point",
        "pointing",
        beat="Its arm is out, and its finger aims at the target",
        verb="point at",
        icon="RESTRICT_SELECT_OFF",
        is_an_aside=True,
    )
    fingers, hold_time = POINTING, signals.POINTED_TIME

    def _shape(self, rows: Ints, way: Floats, distance: Floats, time: Floats) -> Floats:
        build = self._build
        room = (distance / build.scale[rows] - _FINGER_ROOM_SHARE * build.hand[rows]) / build.arm[rows]
        stretch = clamp(room, _NEAREST_STRETCH, signals.POINTING_STRETCH)[:, None]
        palm = unit(reject(turned_by(np.tile(signals.POINTING_PALM, (len(rows), 1)), heading_of(way[:, :2])), way))
        has_index = self._mechanics.body.digit_joints[rows, (self._side[rows] > 0) * 1, _INDEX, None] > 0
        fingers = way - palm * np.tan(np.radians(signals.INDEX_DROOP_DEGREES)) * has_index
        return np.hstack([way * stretch + self._shrug(rows), fingers, palm])

    def _shrug(self, rows: Ints) -> Floats:
        """(n, 3) By how many arm lengths the collarbone has carried the shoulder after the hand."""
        pose, rest, build, side = self._mechanics.pose, self._mechanics.body.rest, self._build, self._side[rows]
        now, at_rest = ((one[:, UPPER_ARMS] - one[:, CLAVICLES])[rows, (side > 0) * 1] for one in (pose.position, rest))
        shift = unrotate(pose.rotation[rows, Joint.CHEST], now) - at_rest
        return shift * columns(side, 1.0, 1.0) / (build.arm * build.scale)[rows, None]


class Wave(_Signal):
    offer = Offer(
        "wave",
        "waving",
        "optional",
        beat="Its hand is up and waving, at the target or with none, ahead",
        verb="wave at",
        icon="VIEW_PAN",
        is_an_aside=True,
    )
    fingers, lead_time, hold_time = FLAT_HAND, signals.WAVING_BEFORE_TIME / 2, signals.WAVED_TIME

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._tuck = np.zeros(mechanics.agents)  # The arm lengths by which the hand keeps in, as in a doorway.

    def _mind_walls(self, rows: Ints, starts: Bools, solids: Solids | None) -> None:
        mechanics, side = self._mechanics, self._side[rows]
        tuck = np.zeros(len(rows))
        if solids is not None:
            arm, heading = (self._build.arm * self._build.scale)[rows, None, None], self._rig.root.heading[rows, None]
            shoulder = mechanics.pose.position[rows][:, UPPER_ARMS][np.arange(len(rows)), (side > 0) * 1, None]
            ahead = np.tile(columns(0.0, _FELT_AHEAD, signals.WAVING_HAND[2] + _FINGERS_SHARE), (len(rows), 1, 1))
            start = shoulder + turned_by(ahead, heading) * arm
            end = start + turned_by(columns(side * _WAVING_ROOM, 0.0, 0.0)[:, None], heading) * arm
            free = solids.cast(start.reshape(-1, 3), end.reshape(-1, 3))[0].reshape(len(rows), -1).min(axis=1)
            tuck = np.minimum(_WAVING_ROOM * (1 - np.minimum(free, 1.0)), _MOST_TUCK)
        self._tuck[rows] += (tuck - self._tuck[rows]) * np.where(starts, 1.0, _TRACKING_SHARE)

    def _shape(self, rows: Ints, way: Floats, distance: Floats, time: Floats) -> Floats:
        phase = 2 * np.pi * time / signals.WAVE_PERIOD
        swing, flop = np.sin(phase), np.sin(phase - np.radians(signals.WAVE_FLOP_LAG_DEGREES))
        size = smoothstep(time / signals.WAVING_BEFORE_TIME + 1) * smoothstep(
            (self.hold_time - time) / signals.WAVE_PERIOD + 1 / 2
        )
        shape = signals.WAVING_HAND + size[:, None] * (
            np.outer(swing, signals.WAVE_SWING) + np.outer(flop, signals.WAVE_FLOP)
        )
        shape[:, 0] -= self._tuck[rows]
        shape[:, 1] += self._tuck[rows] / 3
        yaw = -clamp(-heading_of(way[:, :2]), *np.radians(_WAVING_ARM_DEGREES)) * (1 - self._tuck[rows] / _MOST_TUCK)
        return turned_by(shape.reshape(len(rows), -1, 3), yaw[:, None]).reshape(len(rows), -1)


def _turning_time(turn: Floats) -> Floats:
    return (_TURNING_TIME + _TURNING_TIME_PER_RADIAN * np.abs(turn)) * (turn != 0)


def _round_the_side(outward: Floats) -> Floats:
    """Degrees to an arm's own side, by which it also goes for what is behind."""
    return np.where(outward + 360 < _FURTHEST_ROUND_DEGREES[1] + _MOST_TWIST_DEGREES / 2, outward + 360, outward)


def _within_reach(way: Floats) -> Floats:
    """As far round as a right arm goes."""
    outward = _round_the_side(np.degrees(-heading_of(way[:, :2])))
    beyond = (outward - clamp(outward, *_WIDEST_ARM_DEGREES)) * smoothstep(2 * length(way[:, :2]))
    return turned_by(way, np.radians(beyond))
