"""All that an agent is told, rather than perceives."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, Rows, select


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
