"""What a keeper is told, rather than perceives: its goal, and the referee's restarts."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints, Rows, select
from ...basics.clock import TICKS_PER_SECOND
from ...basics.noise import combine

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
        return self._pick(((self.ball == ball[:, None]) & (self.time <= now)) * (1 + self._columns))

    def coming(self, now: float, ball: Ints) -> "Cues":
        """(A,) Likewise the one that is about to be."""
        soon = ((self.time > now - _RESTART_LAG_SECONDS) & (self.time < now + CUE_LEAD_SECONDS)) | np.isneginf(
            self.time
        )
        return self._pick((soon & (self.ball == ball[:, None])) / (1 + self._columns))

    def restart_at(self, now: float, ball: Ints) -> Floats:
        """(A,) That of the next kick or, after the last, of that. `ball` is -1 where the keeper knows of none."""
        counts = np.isfinite(self.time) & ((self.ball == ball[:, None]) | (ball[:, None] < 0))
        order = np.where(
            self.time > now - _RESTART_LAG_SECONDS, 2 * len(self._columns) - self._columns, 1 + self._columns
        )
        restart = self._pick(counts * order).restart
        return np.where(np.isin(restart, RESTARTS), restart, OPEN_PLAY)

    def keys_for(self, keepers: Ints) -> Ints:
        """(A,) For one kick each: what addresses its noise, from the keepers' own keys."""
        tick = np.rint(np.nan_to_num(self.time, posinf=0.0, neginf=0.0) * TICKS_PER_SECOND).astype(int)
        return combine(combine(keepers, tick), self.seed)

    @property
    def _columns(self) -> Ints:
        return np.arange(self.time.shape[1])

    def _pick(self, claim: Floats) -> "Cues":
        """For each keeper the column with the greatest claim, or a plain attempt in open play if none has any."""
        plain = Cues.at(np.full((len(claim), 1), np.inf), OPEN_PLAY)
        best = np.arange(len(claim)), np.column_stack([0 * plain.seed, claim]).argmax(axis=1)
        return Cues(*(column[best] for column in vars(plain.before(self)).values()))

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


@dataclass(frozen=True)
class KeeperBriefing:
    goals: Goals
    cues: Cues
