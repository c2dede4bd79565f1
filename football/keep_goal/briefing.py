"""What a keeper is told, rather than perceives: its goal, and the referee's restarts."""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Floats, Ints, Rows, select
from ...basics.clock import TICKS_PER_SECOND
from ...basics.noise import combine

if not cython.compiled:
    from math import isfinite, isinf

    from ...basics.vectors import Index, float_at, int_at, put

# A keeper's attempt is in force from this long before the kick.
CUE_LEAD_SECONDS = 2.0
# A restart stays in force for this long after it.
_RESTART_LAG_SECONDS = 0.4
# With no kicker, a whistle is blown this many seconds before a kick. Keepers know the custom.
WHISTLE_LEAD = 0.8
OPEN_PLAY = "open"
PENALTY = "penalty"
FREE_KICK = "free_kick"
RESTARTS = (OPEN_PLAY, PENALTY, FREE_KICK)
# Open play, in which the animator has the keeper leave a ball, or go for one that is off target.
LEFT = "pass"
CHASED = "wide"
_NO_KICK = -1


@dataclass(frozen=True)
class Goals:
    """The goal that each keeper guards."""

    centre: Floats  # (A, 3) On the ground, in the middle of the goal line.
    facing: Floats  # (A, 3, 3) Its y axis points at the pitch.
    width: Floats  # (A,) Between the posts.
    height: Floats  # (A,) Under the bar.


@dataclass(frozen=True)
class Cues:
    """What each keeper is told of each kick: the referee's restart, and the animator's choice of attempt.

    Arrays are (A, K), in order of time. A time only picks the row. The keeper must perceive when a kick comes.
    """

    time: Floats  # Of the kick; -inf for a ball that the user has animated; padded with inf.
    guess: Floats  # One of GUESSES, for this kick alone; "auto" leaves it to the keeper's own setting.
    timing: Floats  # Seconds added to `guess_timing`.
    seed: Ints  # Another gives this kick another guess, reaction time and aim.
    ball: Ints  # A stimulus.
    restart: Floats  # One of RESTARTS, LEFT or CHASED.

    @classmethod
    def at(cls, time: Floats, restart: Floats | str = PENALTY) -> "Cues":
        auto, zero = np.full(time.shape, "auto"), np.zeros(time.shape, int)
        return cls(np.sort(time), auto, zero + 0.0, zero, zero, np.broadcast_to(restart, time.shape))

    def before(self, later: "Cues") -> "Cues":
        return Cues(*map(np.hstack, zip(vars(self).values(), vars(later).values(), strict=True)))

    def last(self, now: float, ball: Ints) -> "Cues":
        """(A,) The kick of each keeper's `ball` (A,) that was last made."""
        kicks = np.empty(len(ball), int)
        for row in range(len(ball)):
            put(_last_kick(self, row, now, int_at(ball, row)), kicks, row)
        return self._pick(kicks)

    def last_restart(self, now: float, ball: Ints) -> Floats:
        """(A,) Only the `restart` of that."""
        restarts = np.empty(len(ball), object)
        for row in range(len(ball)):
            kick = _last_kick(self, row, now, int_at(ball, row))
            restarts[row] = OPEN_PLAY if kick == _NO_KICK else self.restart.item(row, kick)
        return restarts

    def coming(self, now: float, ball: Ints) -> "Cues":
        """(A,) Likewise the one that is about to be."""
        times, balls, kicks = self.time, self.ball, np.full(len(ball), _NO_KICK)
        count: Index = times.shape[1]
        latest: float = now + CUE_LEAD_SECONDS
        for row in range(len(ball)):
            for kick in range(count):
                time = float_at(times, row, kick)
                is_soon = time < latest and (time > now - _RESTART_LAG_SECONDS or isinf(time))
                if is_soon and int_at(balls, row, kick) == int_at(ball, row):
                    put(kick, kicks, row)
                    break
        return self._pick(kicks)

    def restart_at(self, now: float, ball: Ints) -> Floats:
        """(A,) That of the next kick or, after the last, of that. `ball` is -1 where the keeper knows of none."""
        times, balls, restarts = self.time, self.ball, np.empty(len(ball), object)
        count: Index = times.shape[1]
        for row in range(len(ball)):
            own, found = int_at(ball, row), _NO_KICK
            for kick in range(count):
                time = float_at(times, row, kick)
                if isfinite(time) and (own < 0 or int_at(balls, row, kick) == own):
                    found = kick
                    if time > now - _RESTART_LAG_SECONDS:
                        break
            restart = OPEN_PLAY if found == _NO_KICK else self.restart.item(row, found)
            restarts[row] = restart if restart in RESTARTS else OPEN_PLAY
        return restarts

    def keys_for(self, keepers: Ints) -> Ints:
        """(A,) For one kick each: what addresses its noise, from the keepers' own keys."""
        tick = np.rint(np.nan_to_num(self.time, posinf=0.0, neginf=0.0) * TICKS_PER_SECOND).astype(int)
        return combine(combine(keepers, tick), self.seed)

    def _pick(self, kicks: Ints) -> "Cues":
        """For each keeper that column, or for `_NO_KICK` a plain attempt in open play."""
        rows = np.arange(len(kicks))
        if np.count_nonzero(kicks == _NO_KICK):
            return Cues.at(np.full((len(kicks), 1), np.inf), OPEN_PLAY).before(self)[rows, kicks + 1]
        return self[rows, kicks]

    def __getitem__(self, rows: Rows) -> "Cues":
        return select(self, rows)

    def first_change(self, earlier: "Cues") -> float:
        """The time before which keepers act just as on `earlier`."""
        if self.time.shape != earlier.time.shape:
            return 0.0
        before = np.column_stack([np.zeros(len(self.time)), self.time])[:, :-1]
        replanned = (self.guess != earlier.guess) | (self.timing != earlier.timing) | (self.seed != earlier.seed)
        moved = (self.time != earlier.time) | (self.ball != earlier.ball) | (self.restart != earlier.restart)
        times = np.concatenate([before[moved], self.time[replanned]])
        return float(times.min(initial=np.inf)) - CUE_LEAD_SECONDS


@cython.cfunc
def _last_kick(cues: Cues, row: Index, now: float, ball: Index) -> Index:
    times, balls = cues.time, cues.ball
    count: Index = times.shape[1]
    for kick in range(count - 1, -1, -1):
        if float_at(times, row, kick) <= now and int_at(balls, row, kick) == ball:
            return kick
    return _NO_KICK


@dataclass(frozen=True)
class KeeperBriefing:
    goals: Goals
    cues: Cues
