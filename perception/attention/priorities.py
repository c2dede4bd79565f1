"""The priority factor P_f: how much each group of objects matters to each agent, in each context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.settings import Setting

ANY_CONTEXT = 0
PRIORITY = Setting(5, "How much it matters, from 1 to 10", "paper", 1, 10)
CONTEXT = Setting(ANY_CONTEXT, "The context in which this holds; 0 for any", "paper", 0, 100)


@dataclass(frozen=True)
class PriorityRule:
    group: str
    priority: int
    context: int = ANY_CONTEXT


class Priorities:
    """A rule for the present context beats one for any context, which beats the stimulus's own priority."""

    def __init__(self, rules: Sequence[Sequence[PriorityRule]], group: Floats, own: Floats) -> None:
        self._rules, self._group, self._own = rules, group, own
        self._context: Ints = np.full(len(rules), -1)
        self._table = np.zeros((len(rules), len(group)))

    def at(self, context: Ints) -> Floats:
        """(A, S) The priorities, given each agent's context (A,)."""
        for agent in np.flatnonzero(context != self._context):
            self._table[agent] = self._own
            for rule in sorted(self._rules[agent], key=lambda rule: rule.context):
                if rule.context in (ANY_CONTEXT, context[agent]):
                    self._table[agent, self._group == rule.group] = rule.priority
        self._context = context
        return self._table
