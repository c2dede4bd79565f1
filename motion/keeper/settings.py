"""What a user chooses about a goalkeeper, and the goal that it guards."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, Rows, select
from ...basics.settings import choice, number, switch

KEEPERS = {
    "human": "Predicts the ball, and guesses the side of a penalty early, as professionals do",
    "predictive": "Moves toward where it expects the ball",
    "reactive": "Moves toward where it perceives the ball now",
    "paper": "The paper's keeper: side steps, with the gloves in one horizontal plane",
}
GUESSES = {
    "auto": "Choose at random, as often as professionals choose each",
    "left": "Go early to the keeper's own left",
    "right": "Go early to the keeper's own right",
    "centre": "Stay in the middle",
    "none": "Wait for the ball",
}


@dataclass(frozen=True)
class KeeperSettings:
    keeper: Floats = choice("human", KEEPERS, "How the goalkeeper decides where to go")
    guess: Floats = choice("auto", GUESSES, "The side that the human keeper picks before the ball is struck")
    guess_timing: Floats = number(0.0, -0.4, 0.4, "s", "How much later than usual the human keeper acts on its guess")
    paper_predictor: Bools = switch(True, "The paper's keeper uses its predictor; off, it follows the ball", "paper")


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
