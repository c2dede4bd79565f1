"""What each keeper is doing: starting a move, correcting it, and going on to the next when it ends.

Methods take the rows (n,) that are to act. Places and times are in each keeper's own units.
"""

from collections.abc import Callable

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, select
from ...basics.geometry import clamp
from . import dive, flight, footwork, recovery, standing, walking
from .activities import ACTIVITIES, Phase, catch_activity, dive_activity
from .controls import CARRY, FAR, HOLD, NEAR, PELVIS, REACH, SPOT, Build, Move, columns
from .curves import Curves
from .stance import AT_CHEST, BEFORE_FACE, ready_controls, settle, standing_height

_REACH_LEAD = 0.45
_FOLLOW_THROUGH = 0.16
_HURRIED_PACE = 0.72


def act(action: Callable[[Ints], None], who: Bools) -> None:
    if who.any():
        action(np.flatnonzero(who))


class Actions:
    def __init__(self, build: Build) -> None:
        agents = len(build.scale)
        self.build = build
        self.curves = Curves(ready_controls(agents))
        self.phase = np.full(agents, Phase.FREE.value)
        self.activity = np.zeros(agents, int)
        self.side = np.ones(agents)
        self.until = np.zeros(agents)  # When the move ends.
        self.feet_busy = np.zeros(agents)  # Until when.
        self.target = np.zeros((agents, 3))  # Where the ball is to be met.
        self.arrival = np.zeros(agents)  # And when.
        self.reaching = np.zeros(agents, bool)
        self.one_hand = np.zeros(agents, bool)
        self.holding = np.zeros(agents, bool)
        self.easy = np.zeros(agents, bool)  # Standing tall, since no shot is expected.
        self.hurried = np.zeros(agents, bool)  # Another kick is coming soon.
        self.walking = np.zeros(agents, bool)  # Turned away from the pitch.
        self._push = dive.Push(np.zeros(agents), np.zeros(agents, bool))

    @property
    def now(self) -> Floats:
        return self.curves.now

    @property
    def place(self) -> Floats:
        """(A, 2) The point between the feet."""
        return self.curves.value[:, SPOT[:, :2]].mean(axis=1)

    def advance(self, now: Floats) -> None:
        self.curves.advance(now)
        if (passed := self.reaching & (now > self.arrival + _FOLLOW_THROUGH)).any():
            self.withdraw(np.flatnonzero(passed))
        ended = now >= self.until
        if ended.any():
            phase = np.where(ended, self.phase, -1)
            self.until[ended] = np.inf
            self.activity[phase == Phase.FREE] = 0
            for follow, finished in (
                (self._take_off, phase == Phase.PUSHING),
                (self._get_up, phase == Phase.FLYING),
                (self._finish, (phase > Phase.FREE) & (phase != Phase.PUSHING) & (phase != Phase.FLYING)),
            ):
                if finished.any():
                    follow(np.flatnonzero(finished))

    def hop(self, rows: Ints) -> None:
        footwork.hop(self._move(rows))
        self._begin(rows, Phase.FREE, "hop", footwork.HOP_TIME + 0.1)
        self.feet_busy[rows] = self.now[rows] + footwork.HOP_TIME

    def step(self, who: Bools, toward: Floats, pace: Floats | float) -> None:
        """A side step toward the places `toward` (A, 2), by those of `who` (A,) whose feet are free."""
        rows = np.flatnonzero(who & (self.phase == Phase.FREE) & (self.feet_busy <= self.now))
        if rows.size:
            duration = np.broadcast_to(pace, who.shape)[rows]
            self.settle(rows)
            footwork.bob(self._step(rows, toward[rows], duration), duration, standing_height(self.easy[rows]) - 0.02)
            self._begin(rows, Phase.FREE, "side step", duration + 0.05)

    def stride(self, rows: Ints) -> None:
        self.side[rows] = np.where(self.walking[rows], -self.side[rows], np.where(self.place[rows, 0] > 0, -1.0, 1.0))
        walking.stride(self._move(rows), select(self.build, rows))
        self.walking[rows] = True
        # The next stride is keyed just before this one ends, so that the walk does not falter.
        self.feet_busy[rows] = self.now[rows] + walking.STRIDE_TIME - 0.01
        self._begin(rows, Phase.FREE, "walking back", walking.STRIDE_TIME + 0.1)

    def settle(self, rows: Ints) -> None:
        settle(self._move(rows), self.easy[rows])

    def catch(self, rows: Ints) -> None:
        """Begin or correct a save on the feet, with a step if there is time for one."""
        target, due = self.target[rows], self._due(rows)
        place = self.place[rows]
        astray = (np.abs(target[:, 0] - place[:, 0]) > 0.22) | self.walking[rows]
        stepping = astray & (self.feet_busy[rows] <= self.now[rows]) & (due > 0.1)
        if stepping.any():
            toward = place + columns(clamp(0.8 * (target[:, 0] - place[:, 0]), -0.5, 0.5), 0.0)
            self._step(rows[stepping], toward[stepping], clamp(due[stepping], footwork.QUICK_STEP, footwork.EASY_STEP))
        pelvis = self.curves.value[rows, PELVIS[0]]
        left_to_go = clamp((target[:, 0] - pelvis) * 0.8, -due, due) * (self.feet_busy[rows] > self.now[rows])
        standing.get_behind(
            Move(self.curves, rows, np.ones(len(rows))), select(self.build, rows), target, due, pelvis + left_to_go
        )
        self._begin(rows, Phase.STANDING, catch_activity(target[:, 2]), due + 0.28)
        self.reach(rows)

    def jump(self, rows: Ints) -> None:
        self._face_target(rows)
        self._bind(rows, "high catch", standing.jump(self._move(rows), select(self.build, rows), self._mirrored(rows)))
        self.reach(rows)

    def block(self, rows: Ints) -> None:
        self._face_target(rows)
        self.withdraw(rows)
        duration = standing.block_with_foot(self._move(rows), select(self.build, rows), self._mirrored(rows))
        self._bind(rows, "foot block", duration)

    def dive(self, rows: Ints) -> None:
        self._face_target(rows)
        assign(self._push, rows, dive.step_into_dive(self._move(rows), select(self.build, rows), self._mirrored(rows)))
        self._start_push(rows)

    def collapse(self, rows: Ints) -> None:
        self._face_target(rows)
        assign(self._push, rows, dive.sweep_into_collapse(self._move(rows)))
        self._start_push(rows)

    def steer(self, rows: Ints) -> None:
        """Aim a push at the target as it now is."""
        move, push, target = self._move(rows), select(self._push, rows), self._dive_target(rows)
        pushing = self.phase[rows] == Phase.PUSHING
        longest = np.where(pushing, self.until[rows] - self.now[rows] + dive.MOST_DELAY, dive.LONGEST_PUSH)
        take_off = dive.drive(move, select(self.build, rows), push, target, self._due(rows), longest)
        dive.roll_onto_toes(move, take_off)
        self._begin(rows, Phase.PUSHING, dive_activity(target[:, 2], self.side[rows], push.collapse), take_off)

    def leave_a_leg(self, rows: Ints) -> None:
        lying = self.until[rows] - self.now[rows]
        flight.leave_a_leg(self._move(rows), select(self.build, rows), self._mirrored(rows), self._due(rows), lying)

    def reach(self, rows: Ints) -> None:
        """Send the hands to the target, in time for it, unless they are on their way."""
        rows = rows[~self.reaching[rows]]
        if rows.size:
            move, due = self._move(rows), self._due(rows)
            # For a ball that is beyond them, the arms wait until the trunk has tipped toward it.
            beyond = np.abs(self.target[rows, 0] - self.curves.value[rows, PELVIS[0]]) > self.build.reach[rows] + 0.3
            tipped = np.where(beyond & (self.phase[rows] == Phase.PUSHING), self.until[rows] - self.now[rows] - 0.24, 0)
            start = np.maximum(np.maximum(due - _REACH_LEAD, tipped), 0.0)
            move.key(REACH, (start, move.value(REACH.ravel())), (start + clamp(due / 2, 0.06, 0.25), 1.0))
            self.reaching[rows] = True

    def withdraw(self, rows: Ints) -> None:
        self._move(rows).key(REACH, (0.35, 0.0))
        self.reaching[rows] = False

    def gather(self, rows: Ints) -> None:
        """Bring a caught ball to the chest. In a dive that waits for the landing, or the lower elbow would take it."""
        move = self._move(rows)
        move.key(HOLD, (0.4, 1.0))
        diving = (self.phase[rows] == Phase.PUSHING) | (self.phase[rows] == Phase.FLYING)
        first = np.where(diving[:, None], BEFORE_FACE, AT_CHEST)
        landed = np.where(self.phase[rows] == Phase.FLYING, self.until[rows] - self.now[rows] - 0.35, 0.4)
        move.key(CARRY, (0.01, first), (landed, first), (landed + 0.4, AT_CHEST))
        self.holding[rows] = True

    def lose(self, rows: Ints) -> None:
        self._move(rows).key(HOLD, (0.3, 0.0))
        self.holding[rows] = False

    def throw(self, rows: Ints) -> None:
        standing.throw(self._move(rows))
        self._begin(rows, Phase.THROWING, "throw", standing.THROW_TIME)

    def _start_push(self, rows: Ints) -> None:
        self.one_hand[rows] = False
        self.steer(rows)
        dive.leave_ground(self._move(rows), select(self._push, rows), self.until[rows] - self.now[rows])

    def _take_off(self, rows: Ints) -> None:
        move, build, target, due = self._move(rows), select(self.build, rows), self._dive_target(rows), self._due(rows)
        push = select(self._push, rows)
        spare = flight.spare_hands(move, build, push, target, due) & (self.reaching[rows] & (due > 0))[:, None]
        self.one_hand[rows] = one_hand = spare.any(axis=1)
        down = flight.fly(move, build, push, target, due, spare)
        for hand in (FAR, NEAR):
            if spare[:, hand].any():
                self._move(rows[spare[:, hand]]).key(REACH[hand], (0.2, 0.0))
        self._begin(rows, Phase.FLYING, self.activity[rows] + one_hand, down)

    def _get_up(self, rows: Ints) -> None:
        pace = np.where(self.hurried[rows], _HURRIED_PACE, 1.0)
        recovery.get_up(Move(self.curves, rows, self.side[rows], pace), select(self.build, rows), ~self.holding[rows])
        self._begin(rows, Phase.RISING, "getting up", pace * recovery.RECOVERY_TIME)
        self.one_hand[rows] = False

    def _finish(self, rows: Ints) -> None:
        self.settle(rows)
        self.reaching[rows] = False
        self._begin(rows, Phase.FREE, "ready", np.inf)

    def _step(self, rows: Ints, toward: Floats, duration: Floats) -> Move:
        side = np.where(toward[:, 0] < self.place[rows, 0], -1.0, 1.0)
        move = Move(self.curves, rows, side)
        footwork.side_step(move, toward * columns(side, 1.0), duration)
        self.feet_busy[rows] = self.now[rows] + duration
        self.walking[rows] = False
        return move

    def _bind(self, rows: Ints, activity: str, duration: Floats) -> None:
        self._begin(rows, Phase.BOUND, activity, duration)
        self.feet_busy[rows] = self.until[rows]

    def _begin(self, rows: Ints, phase: Phase, activity: str | Ints, duration: Floats | float) -> None:
        self.phase[rows] = phase
        if phase != Phase.FREE:
            self.easy[rows] = phase >= Phase.RISING
            self.walking[rows] = False
        self.activity[rows] = ACTIVITIES.index(activity) if isinstance(activity, str) else activity
        self.until[rows] = self.now[rows] + duration

    def _face_target(self, rows: Ints) -> None:
        self.side[rows] = np.where(self.target[rows, 0] < self.place[rows, 0], -1.0, 1.0)

    def _move(self, rows: Ints) -> Move:
        return Move(self.curves, rows, self.side[rows])

    def _mirrored(self, rows: Ints) -> Floats:
        return self.target[rows] * columns(self.side[rows], 1.0, 1.0)

    def _dive_target(self, rows: Ints) -> Floats:
        target = self._mirrored(rows)
        return np.where(
            dive.is_behind(self._move(rows), target)[:, None], dive.way_down(select(self._push, rows)), target
        )

    def _due(self, rows: Ints) -> Floats:
        return self.arrival[rows] - self.now[rows]
