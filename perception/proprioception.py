"""Proprioception: the agent's sense of its own attention and distance factors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.settings import number
from .attention import Attention
from .beliefs import Beliefs

# The viability zone, as (low, high). For attention it applies to the running mean.
VIABLE_ATTENTION = (2.0, 5.0)
VIABLE_DISTANCE = (3.0, 8.0)
TABLE_SHAPE = (4, 9)


@dataclass(frozen=True)
class ProprioceptionSettings:
    distance_factor: Floats = number(10, 1, 10, "", "D_f: the senses reach this many tenths of their range", "paper")


class Proprioception:
    def __init__(self, settings: ProprioceptionSettings, keys: Ints, q_tables: Sequence[Floats | None]) -> None:
        self.attention_factor = np.ones(len(keys))
        self.mean_attention = np.ones(len(keys))
        self.distance_factor = settings.distance_factor.astype(float)
        self.viable = np.ones(len(keys), bool)

    def update(self, thought: int, beliefs: Beliefs, attention: Attention) -> None:
        self.attention_factor = attention.factor[np.arange(len(attention.focus)), attention.focus]
        self.attention_factor[attention.focus < 0] = 1.0
        self.mean_attention = self.attention_factor
