"""What became of each shot."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import length, unrotate
from .goal_frame import GoalFrames
from .shots import Shots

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

    def note_touches(self, shot: Ints, time: Floats, centre: Floats, agent: Ints, part: Ints) -> None:
        """`shot` is -1 for a ball that was not shot."""
        results = self.results
        first = shot >= 0
        first[first] = ~results.settled[shot[first]] & ~self.is_touched(shot[first])
        shot = shot[first]
        results.contact_time[shot], results.contact_centre[shot] = time[first], centre[first]
        results.agent[shot], results.part[shot] = agent[first], part[first]
        results.deflected[shot] = False

    def is_touched(self, shot: Ints) -> Bools:
        """By more than a deflection."""
        return (self.results.agent[shot] >= 0) & ~self.results.deflected[shot]

    def note_woodwork(self, shot: Ints) -> None:
        shot = shot[shot >= 0]
        self.results.woodwork[shot] |= ~self.results.settled[shot]

    def close(self, now: float, shot: Ints) -> None:
        self.results.settled_at[shot] = np.minimum(self.results.settled_at[shot], now)

    def watch(
        self, now: float, shot: Ints, position: Floats, velocity: Floats, radius: Floats, held: Floats, netted: Bools
    ) -> None:
        """Judge unsettled shots by their balls, which have been in the hands for `held` seconds, or -inf."""
        shots, results = self.shots, self.results
        touched, holding = self.is_touched(shot), held >= 0
        late = now - shots.time[shot] - shots.flight_time[shot]
        outcome = np.where(holding, Outcome.CATCH, np.where(touched, Outcome.PARRY, Outcome.WIDE))
        dead = length(velocity) < _AT_REST_SPEED
        rows = np.flatnonzero(shots.goal[shot] >= 0)
        if len(rows):
            goals, goal = self._goals, shots.goal[shot[rows]]
            y = unrotate(goals.facing[goal], position[rows] - goals.centre[goal])[:, 1]
            over_line = y < -radius[rows] - goals.post_radius[goal]
            scored = over_line & netted[rows]
            leaving = (y > _CLEARED_METRES) & (unrotate(goals.facing[goal], velocity[rows])[:, 1] > 0)
            outcome[rows[scored]] = Outcome.GOAL
            dead[rows] |= (over_line | leaving) & (late[rows] > 0)
        results.outcome[shot] = outcome
        over = np.where(holding, held >= _SECURE_HOLD_SECONDS, dead | (late > LONGEST_AFTERMATH_SECONDS))
        self.close(now, shot[over | (outcome == Outcome.GOAL)])
