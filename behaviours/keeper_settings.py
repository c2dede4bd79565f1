"""What a user chooses about a goalkeeper."""

from dataclasses import dataclass

from ..basics.arrays import Bools, Floats
from ..basics.settings import choice, number, switch

# From further than this many metres there is time to wait for the ball, and no keeper guesses unless it is told to.
GUESS_RANGE = 13.5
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
    holds_place: Bools = switch(False, "The keeper waits for the shot where it was put, and takes up no position")
    paper_predictor: Bools = switch(True, "The paper's keeper uses its predictor; off, it follows the ball", "paper")
