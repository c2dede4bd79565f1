"""All that an agent is told, rather than perceives."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, Rows, select

# No keeper hops or guesses more than this many seconds before a kick.
CUE_LEAD = 2.0


@dataclass(frozen=True)
class Goals:
    """The goal that each keeper guards."""

    centre: Floats  # (A, 3) On the ground, in the middle of the goal line.
    facing: Floats  # (A, 3, 3) Its y axis points at the pitch.
    width: Floats  # (A,) Between the posts.
    height: Floats  # (A,) Under the bar.


@dataclass(frozen=True)
class Cues:
    """The kicks that each keeper can tell are coming. Arrays are (A, K), in order of time.

    A cue stands for the kicker's run-up: it times the hop and the early guess, and says nothing about the shot.
    """

    time: Floats  # Of the kick; padded with infinity.
    guess: Floats  # One of GUESSES, for this kick alone; "auto" leaves it to the keeper's own setting.
    timing: Floats  # Seconds added to `guess_timing`.
    seed: Ints  # Another gives this kick another guess, reaction time and aim.

    @classmethod
    def at(cls, time: Floats) -> "Cues":
        return cls(np.sort(time), np.full(time.shape, "auto"), np.zeros(time.shape), np.zeros(time.shape, int))

    def __getitem__(self, rows: Rows) -> "Cues":
        return select(self, rows)

    def first_change(self, earlier: "Cues") -> float:
        """The time before which keepers act just as on `earlier`. They pace themselves by the time of the next kick."""
        if self.time.shape != earlier.time.shape:
            return 0.0
        before = np.column_stack([np.zeros(len(self.time)), self.time])[:, :-1]
        replanned = (self.guess != earlier.guess) | (self.timing != earlier.timing) | (self.seed != earlier.seed)
        times = np.concatenate([before[self.time != earlier.time], self.time[replanned]])
        return float(times.min(initial=np.inf)) - CUE_LEAD


@dataclass(frozen=True)
class Briefing:
    """A counts the agents of one behaviour, and S the stimuli. It learns where a stimulus is only by its senses."""

    agent_names: Floats  # (A,)
    names: Floats  # (S,)
    groups: Floats  # (S,)
    is_agent: Bools  # (S,)
    loose: Bools  # (S,) It can be picked up.
    drag: float  # How the air slows what it throws: the deceleration over the square of the speed.
    goals: Goals | None
    cues: Cues | None
