"""What became of each shot."""

from dataclasses import dataclass
from enum import IntEnum
from math import inf

import cython
import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..perception.senses.truth import Touches
from ..simulation.physics.state import Mode, PropState
from .goal_frame import GoalFrames
from .shots import Shots

if not cython.compiled:
    from ..basics.vectors import Flag, Index, bool_at, float_at, int_at, mat_at, put, vec_at
    from .goal_frame import in_goal_frame

_SECURE_HOLD_SECONDS = 0.4
# Any shot is over this long after the ball's arrival.
LONGEST_AFTERMATH_SECONDS = 3.0
# A ball that is going away is cleared once it is this far out, past the keeper's back.
_CLEARED_METRES = 2.5
_AT_REST_SPEED = 0.1


class Outcome(IntEnum):
    WIDE = 0  # Also off the woodwork, or short.
    GOAL = 1
    PARRY = 2
    CATCH = 3


OUTCOMES = tuple(outcome.name.lower() for outcome in Outcome)
_WIDE, _GOAL, _PARRY, _CATCH = Outcome


@dataclass(frozen=True)
class Results:
    """A row per shot. Until a shot is settled, its outcome is how things stand."""

    outcome: Ints  # (n,) An `Outcome`.
    settled_at: Floats  # (n,) Or inf.
    contact_time: Floats  # (n,) Of the first touch by a body, or inf.
    contact_centre: Floats  # (n, 3) Of the ball at that time, or NaN.
    agent: Ints  # (n,) Who touched it first, or -1.
    part: Ints  # (n,) With which of `contact.PART_NAMES`, or -1.
    deflected: Bools  # (n,) That touch only turned it, so the next one takes its place.
    woodwork: Bools  # (n,) It hit a post or the bar.
    astray: Floats  # (n,) For a chained shot that was not played, how far the ball was from its start; otherwise 0.

    @property
    def settled(self) -> Bools:
        return np.isfinite(self.settled_at)


class Referee:
    def __init__(self, shots: Shots, goals: GoalFrames) -> None:
        self.shots, self._goals = shots, goals
        count = len(shots.time)
        never, nobody = np.full(count, np.inf), np.full(count, -1)
        self.results = Results(
            np.full(count, Outcome.WIDE),
            never,
            never.copy(),
            np.full((count, 3), np.nan),
            nobody,
            nobody.copy(),
            np.zeros(count, bool),
            np.zeros(count, bool),
            np.zeros(count),
        )

    def is_open(self, shot: Index) -> Flag:
        """It is yet to be settled. `shot` is -1 for a ball that was not shot, here and below."""
        return shot >= 0 and float_at(self.results.settled_at, shot) == inf

    def _is_touched(self, shot: Index) -> Flag:
        """By more than a deflection."""
        return int_at(self.results.agent, shot) >= 0 and not bool_at(self.results.deflected, shot)

    def note_touch(self, shot: Index, touches: Touches, row: Index) -> None:
        if self.is_open(shot) and not self._is_touched(shot):
            results = self.results
            results.contact_time[shot], results.contact_centre[shot] = touches.time[row], touches.centre[row]
            results.agent[shot], results.part[shot] = touches.agent[row], touches.part[row]
            results.deflected[shot] = False

    def note_woodwork(self, shot: Index) -> None:
        if self.is_open(shot):
            self.results.woodwork[shot] = True

    def close(self, now: float, shot: Ints | int) -> None:
        self.results.settled_at[shot] = np.minimum(self.results.settled_at[shot], now)

    def watch(self, now: float, shot: Index, props: PropState, ball: Index, is_netted: Flag) -> None:
        """Judge an open shot by its ball."""
        shots, goals, goal = self.shots, self._goals, int_at(self.shots.goal, shot)
        late = now - float_at(shots.time, shot) - float_at(shots.flight_time, shot)
        velocity, is_held = vec_at(props.velocity, ball), int_at(props.mode, ball) == Mode.HELD
        outcome = _CATCH if is_held else _PARRY if self._is_touched(shot) else _WIDE
        is_over: Flag = velocity.length() < _AT_REST_SPEED or late > LONGEST_AFTERMATH_SECONDS
        if goal >= 0:
            out = in_goal_frame(goals, goal, vec_at(props.position, ball)).y
            is_over_line = out < -float_at(props.radius, ball) - float_at(goals.post_radius, goal)
            is_leaving = out > _CLEARED_METRES and mat_at(goals.facing, goal).forward.dot(velocity) > 0
            is_over = is_over or (late > 0 and (is_over_line or is_leaving))
            if is_over_line and is_netted:
                outcome = _GOAL
        if is_held:
            is_over = now - float_at(props.since, ball) >= _SECURE_HOLD_SECONDS
        put(outcome, self.results.outcome, shot)
        if is_over or outcome == _GOAL:
            self.close(now, shot)
