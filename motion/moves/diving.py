"""A dive, from the first step to standing again: starting it, aiming it again, and going on to each next stage.

Lengths and times are in the body's own units.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, columns, select
from ...basics.geometry import arctan2, clamp, heading_of, length, wrapped
from ..body.controls import FAR, NEAR, PELVIS, Move
from ..body.ground import Surfaces
from ..body.parts import WHOLE_BODY
from ..body.skeleton import SIDES
from ..control.control_rig import ControlRig, act
from ..requests.kinds import Movement
from . import flight, get_up, lie_of_land, push
from .reach import Reach

_HURRIED_PACE = 0.67  # The share of the usual time that it takes to get up.
_HANDS_IN_FRONT = 0.55  # Of where the dive started.
_REACH_LEAD = 0.45  # Before the ball comes.
_REACH_TIME_RANGE = (0.06, 0.25)
_WITHDRAWING_TIME = 0.2
_BRACES_AFTER_BALL = 0.05
_BRACING_TIME = 0.12
_WELL_BEYOND_REACH = 0.3
_TIPPED_BEFORE_TAKE_OFF = 0.24
# How far behind the pelvis the ball is.
_HANDS_GIVE_UP_BEHIND = 0.5
_LEG_TRIES_FROM_BEHIND = -0.2
_LEG_GIVES_UP_BEHIND = 1.2


class Diving:
    """It dives for the aim of the `Reach`."""

    def __init__(self, rig: ControlRig, reach: Reach) -> None:
        agents = len(rig.step)
        self._rig, self._reach = rig, reach
        self.side = np.ones(agents)
        self.push = push.Push(np.zeros(agents), np.zeros(agents, bool))
        self.height = np.zeros(agents)  # For which it went.
        self.pushing, self.flying, self.one_hand = np.zeros((3, agents), bool)
        self.hurried = np.zeros(agents, bool)  # It must be up again soon.
        self._until = np.full(agents, np.inf)
        self._is_new = np.zeros(agents, bool)
        self._slope, self._level = np.zeros((agents, 2)), np.zeros(agents)  # Of the ground that it lands on.

    def heading_for(self, point: Floats) -> Floats:
        """(A,) The nearest heading from which `point` (A, 3) lies to one side, and in front of the diving chest."""
        heading = self._rig.root.heading
        way = point - self._rig.pelvis
        bearing = wrapped(heading_of(way) - heading)
        aside = arctan2(length(way[:, :2]), _HANDS_IN_FRONT * self._rig.build.scale)
        return heading + bearing - np.copysign(aside, bearing)

    def begin(self, rows: Ints, heading: Floats, collapse: bool) -> None:
        """Turn to `heading` (n,), and dive to whichever side the aim is then on."""
        rig = self._rig
        rig.claim(rows, Movement.DIVE, WHOLE_BODY, np.inf, heading)
        move, target = rig.move_toward(rows, self._reach.aim.point[rows])
        self.side[rows], self.one_hand[rows], self._is_new[rows] = move.side, False, True
        build = select(rig.build, rows)
        assign(
            self.push, rows, push.sweep_into_collapse(move) if collapse else push.step_into_dive(move, build, target)
        )
        self._steer(rows)
        push.leave_ground(self._move(rows), build, select(self.push, rows), self._time_left(rows))

    def advance(self, now: Floats) -> None:
        """Begin each stage that is due by `now`, in the bodies' own time, at its very moment."""
        if np.count_nonzero(ended := now >= self._until):
            rig, landed = self._rig, ended & self.flying
            rig.curves.advance(clamp(self._until, rig.now, now))
            self._reach.aim.due = self._reach.time - rig.now * rig.build.tempo
            act(self._take_off, ended & self.pushing)
            act(self._get_up, landed)
        if np.count_nonzero(self.flying):
            is_past = (self._reach.due < -_BRACES_AFTER_BALL) & ~self._rig.has_hold
            act(self._break_fall, self.flying & is_past & (self.height > flight.FALLS_FROM_HEIGHT))

    def meet_ground(self, surfaces: Surfaces | None) -> None:
        """A step of keeping those who have gone to ground on its slope, until they stand again."""
        rig = self._rig
        if surfaces is not None and np.count_nonzero(self._is_new):
            rows = np.flatnonzero(self._is_new & ~self._slope.any(axis=1))
            if len(rows):
                self._slope[rows], self._level[rows] = lie_of_land.slope_beside(rig, rows, self.side[rows], surfaces)
        self._is_new[:] = False
        if np.count_nonzero(self._slope):
            self._slope[~rig.legs_keyed] = 0.0
            rows = np.flatnonzero(length(self._slope))
            if len(rows):
                lie_of_land.lean_root(rig, rows, self._slope[rows], self._level[rows])

    def correct(self, who: Bools) -> None:
        """Do what the body still can about an aim that has moved."""
        rows = np.arange(len(who))
        diving = who & (self.pushing | self.flying)
        if not diving.any():
            return
        act(self._steer, diving & self.pushing & (self._time_left(rows) > push.LAST_CORRECTION))
        behind = self._move(rows).value(PELVIS)[:, 0] - self._mirrored(rows)[:, 0]
        act(self.reach, diving & (behind < 0))
        act(self._reach.withdraw, diving & (behind > _HANDS_GIVE_UP_BEHIND))
        act(self._leave_a_leg, diving & (behind > _LEG_TRIES_FROM_BEHIND) & (behind < _LEG_GIVES_UP_BEHIND))

    def reach(self, rows: Ints) -> None:
        """Send the hands to the aim, in time for it, unless they are on their way."""
        rows = rows[~self._reach.hands[rows].any(axis=1)]
        if not len(rows):
            return
        due = self._reach.due[rows]
        # For a ball that is beyond them, the arms wait until the trunk has tipped toward it.
        beyond = (
            np.abs(self._mirrored(rows)[:, 0] - self._move(rows).value(PELVIS)[:, 0])
            > self._rig.build.reach[rows] + _WELL_BEYOND_REACH
        )
        tipped = np.where(beyond & self.pushing[rows], self._time_left(rows) - _TIPPED_BEFORE_TAKE_OFF, 0.0)
        start = np.maximum(np.maximum(due - _REACH_LEAD, tipped), 0.0)
        self._reach.extend(rows, np.ones((len(rows), 2), bool), start, clamp(due / 2, *_REACH_TIME_RANGE))

    def _steer(self, rows: Ints) -> None:
        move, target, build = self._move(rows), self._dive_target(rows), select(self._rig.build, rows)
        longest = np.where(self.pushing[rows], self._time_left(rows) + push.MOST_DELAY, push.LONGEST_PUSH)
        take_off = push.drive(move, build, select(self.push, rows), target, self._reach.due[rows], longest)
        push.roll_onto_toes(move, take_off)
        self.pushing[rows], self.height[rows], self._until[rows] = True, target[:, 2], self._rig.now[rows] + take_off

    def _leave_a_leg(self, rows: Ints) -> None:
        build, due = select(self._rig.build, rows), self._reach.due[rows]
        flight.leave_a_leg(self._move(rows), build, self._mirrored(rows), due, self._time_left(rows))

    def _take_off(self, rows: Ints) -> None:
        move, build, target = self._move(rows), select(self._rig.build, rows), self._dive_target(rows)
        pushed, due = select(self.push, rows), self._reach.due[rows]
        reaching = self._reach.hands[rows].any(axis=1) & (due > 0)
        spare = flight.spare_hands(move, build, pushed, target, due) & reaching[:, None]
        self._until[rows] = self._rig.now[rows] + flight.fly(
            move, build, pushed, target, due, spare, self.hurried[rows]
        )
        self._reach.withdraw(rows, np.where(move.side[:, None] > 0, spare, spare[:, [NEAR, FAR]]), _WITHDRAWING_TIME)
        self.pushing[rows], self.flying[rows], self.one_hand[rows] = False, True, spare.any(axis=1)

    def _break_fall(self, rows: Ints) -> None:
        self._reach.withdraw(rows, self.side[rows, None] == SIDES, _BRACING_TIME)

    def _get_up(self, rows: Ints) -> None:
        rig, pace = self._rig, np.where(self.hurried[rows], _HURRIED_PACE, 1.0)
        rig.claim(rows, Movement.GET_UP, WHOLE_BODY, pace * get_up.RECOVERY_TIME)
        get_up.get_up(rig.move(rows, self.side[rows], pace), select(rig.build, rows), ~rig.has_hold[rows])
        self.flying[rows], self.one_hand[rows], self._until[rows] = False, False, np.inf

    def _move(self, rows: Ints) -> Move:
        return self._rig.move(rows, self.side[rows])

    def _time_left(self, rows: Ints) -> Floats:
        return self._until[rows] - self._rig.now[rows]

    def _mirrored(self, rows: Ints) -> Floats:
        return self._rig.local(rows, self._reach.aim.point[rows]) * columns(self.side[rows], 1.0, 1.0)

    def _dive_target(self, rows: Ints) -> Floats:
        target = self._mirrored(rows)
        passed = push.is_behind(self._move(rows), target)[:, None]
        return np.where(passed, push.way_down(select(self.push, rows)), target)
