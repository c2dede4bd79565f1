"""Proprioception: the agent senses its own attention and distance factors, and may act to keep them viable."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.settings import number, switch
from ..attention.attention import Attention
from ..memory.beliefs import Beliefs
from .homeostasis import (
    HOLD,
    TABLE_SHAPE,
    THOUGHTS_PER_DECISION,
    VIABLE_ATTENTION,
    VIABLE_DISTANCE,
    Homeostasis,
    Load,
    Perceiving,
)
from .q_learning import best_action

__all__ = ["VIABLE_ATTENTION", "VIABLE_DISTANCE", "Proprioception", "ProprioceptionSettings"]


@dataclass(frozen=True)
class ProprioceptionSettings:
    distance_factor: Floats = number(
        10, 1, 10, "", "D_f: the senses reach this many tenths of their range. Regulation starts from it", "paper"
    )
    regulation: Floats = switch(
        False, "Keep the attention and distance factors viable, by its own Q-table or else the shipped one", "paper"
    )


class Proprioception:
    """Without regulation, A_f is what attention asks for, D_f is its setting, and no zone applies."""

    def __init__(self, settings: ProprioceptionSettings, keys: Ints, q_tables: Sequence[Floats | None]) -> None:
        self._settings = settings
        agents = np.arange(len(keys))
        self._homeostasis = Homeostasis(settings.distance_factor)
        self._action: Ints = np.full(len(keys), HOLD)
        policies = np.array([best_action(np.zeros(TABLE_SHAPE) if table is None else table) for table in q_tables])
        # From each agent's state to its action.
        self.policy: Callable[[Ints], Ints] = lambda state: policies[agents, state]
        self.attention_factor: Floats = np.ones(len(keys))
        self.mean_attention: Floats = np.ones(len(keys))
        self.distance_factor = settings.distance_factor.astype(float)
        self.viable: Bools = np.ones(len(keys), bool)

    def update(self, thought: int, beliefs: Beliefs, attention: Attention) -> None:
        asked = attention.asked()
        regulated, inner = self._settings.regulation, self._homeostasis
        if not np.count_nonzero(regulated):
            self.attention_factor = self.mean_attention = asked
            return
        load = load_on(thought, beliefs, attention)
        if thought % THOUGHTS_PER_DECISION == 0:
            self._action = self.policy(inner.state(load.perceiving))
        inner.step(load, self._action)
        self.attention_factor = np.where(regulated, inner.attention_factor, asked)
        self.mean_attention = np.where(regulated, inner.mean_attention, asked)
        self.distance_factor = np.where(regulated, inner.distance_factor, self._settings.distance_factor)
        self.viable = inner.viable | ~regulated


def load_on(thought: int, beliefs: Beliefs, attention: Attention) -> Load:
    focus = np.arange(len(attention.focus)), attention.focus
    in_sight = beliefs.in_sight(thought * THOUGHT)
    pending = in_sight & ~attention.identified
    perceiving = np.where(in_sight[focus], Perceiving.TRACKING, Perceiving.LOST)
    perceiving[attention.identified[focus]] = Perceiving.IDENTIFIED
    perceiving[attention.focus < 0] = Perceiving.NOTHING
    return Load(perceiving, attention.asked() - 1, pending.sum(axis=1) - pending[focus])
