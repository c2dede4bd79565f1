"""The outcomes that an animator can ask for, how a take is known to have one, and what would help if none has."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..simulation.physics.contact import HAND_PARTS
from .referee import Outcome

WANTED_OUTCOMES = {
    "catch": "The keeper holds the ball",
    "parry": "The keeper turns the ball away",
    "near_miss": "The keeper goes for the ball, and it goes in just past a glove",
    "wrong_way": "The keeper dives to the other side, and the ball goes in",
    "goal": "The ball goes in, whatever the keeper does",
    "save": "The keeper holds the ball or turns it away",
}
# Lengths are for an adult.
_WIDEST_NEAR_MISS_METRES = 0.3
_BEST_NEAR_MISS_METRES = 0.08
# How far the hips move.
_LEAST_DIVE_METRES = 0.4
# How far beyond the head the ball is met.
_FULL_STRETCH_METRES = 0.45


@dataclass(frozen=True)
class Endings:
    """How one shot ended in each of several takes. Lengths are as on an adult."""

    outcome: Ints  # (n,)
    part: Ints  # (n,) With which the keeper first touched the ball, or -1.
    counts: Bools  # (n,) It was played to its end, and nobody else touched the ball first.
    gap: Floats  # (n,) The least between the ball and a glove.
    lean: Floats  # (n,) How far the hips had gone toward the ball's side when it arrived.
    lead: Floats  # (n,) How far to that side the ball then still was from the head.
    joints: Floats  # (n, J, 3) At that time.


def shortfall(wanted: str, endings: Endings) -> Floats:
    """(n,) Infinite where it does not end as wanted. Otherwise, the lower the more plainly it is; under 1 is good."""
    scored, by_hand = endings.outcome == Outcome.GOAL, (endings.part >= 0) & (endings.part < HAND_PARTS)
    # A dive that is early carries the head past the ball, and the hands must reach back for it.
    cramped = (endings.lean > _LEAST_DIVE_METRES) * np.maximum(1 - endings.lead / _FULL_STRETCH_METRES, 0.0)
    met, flaw = {
        "catch": (endings.outcome == Outcome.CATCH, 1.0 - by_hand),
        "parry": (endings.outcome == Outcome.PARRY, 1.0 - by_hand),
        "near_miss": (
            scored & (endings.gap < _WIDEST_NEAR_MISS_METRES) & (endings.lean > -_LEAST_DIVE_METRES / 2),
            np.abs(endings.gap - _BEST_NEAR_MISS_METRES) + (endings.part >= 0),
        ),
        "wrong_way": (scored & (endings.lean < -_LEAST_DIVE_METRES), 1.0 * (endings.part >= 0)),
        "goal": (scored, 0.5 * (endings.part >= 0)),
        "save": (endings.outcome >= Outcome.PARRY, 1.0 - by_hand),
    }[wanted]
    return np.where(met & endings.counts, flaw + cramped, np.inf)


def advice(wanted: str, endings: Endings, guesses: bool) -> str:
    """Why none of these takes ended as wanted, and what to change. `guesses` is whether the keeper is one that does."""
    scored, touched = endings.outcome == Outcome.GOAL, endings.part >= 0
    if wanted == "wrong_way" and not guesses:
        return "Only the human keeper guesses a side. Set the agent's Keeper to Human."
    if not scored.any() and not touched.all():
        return "The shot is off target. Move its aim inside the goal."
    if not scored.any() and wanted in ("near_miss", "wrong_way", "goal"):
        return "The keeper always saves it. Aim further from the keeper, or raise the speed."
    if wanted == "wrong_way":
        return "The keeper never got away from the ball. Aim to one side, and leave more time before the kick."
    if wanted == "parry" and (endings.outcome == Outcome.CATCH).any():
        return "The keeper holds whatever it reaches. Raise the speed, or aim further from the keeper."
    if wanted == "near_miss" and (touched & ~scored).any():
        return "The keeper either saves it or is nowhere near. Aim further from the keeper, or raise the speed."
    easier = "Aim nearer the keeper, lower the speed, or start further out."
    if touched.any():
        return f"The keeper reaches the ball but cannot {'hold' if wanted == 'catch' else 'stop'} it. {easier}"
    return f"The ball passed {endings.gap.min():.2f} m from a glove at best. {easier}"
