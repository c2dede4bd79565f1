"""Equation 1 of Conde & Thalmann (2006): Q-learning (Watkins 1989), for many learners that share one table."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from .homeostasis import ACTIONS

LEARNING_RATE = 0.8
DISCOUNT = 0.9
# Each push must promise this much more than holding, or near ties would keep the factors twitching.
_RELUCTANCE = 0.03 * np.abs(ACTIONS).sum(axis=1)


def best_action(table: Floats) -> Ints:
    """The policy of a table (..., actions), with the states flattened."""
    return (table - _RELUCTANCE).argmax(axis=-1).ravel()


def learn(table: Floats, state: Ints, action: Ints, viable: Bools, next_state: Ints) -> None:
    """Q(s, a) <- (1 - alpha) Q(s, a) + alpha (r + gamma max Q(s', .)), in place, with r = +1 if viable and else -1.

    `table` is (states, actions). Learners (n,) that took the same action in the same state make one update, with the
    mean of their targets: at so high a rate, one after another would leave little but the last one's luck.
    """
    target = np.where(viable, 1.0, -1.0) + DISCOUNT * table.max(axis=1)[next_state]
    cell = np.ravel_multi_index((state, action), table.shape)
    count = np.bincount(cell, minlength=table.size).reshape(table.shape)
    total = np.bincount(cell, target, minlength=table.size).reshape(table.shape)
    tried = count > 0
    table[tried] = (1 - LEARNING_RATE) * table[tried] + LEARNING_RATE * total[tried] / count[tried]
