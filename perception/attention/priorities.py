"""The priority factor P_f: how much each group of objects matters to each agent, in each context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.settings import Setting

ANY_CONTEXT = 0
_NO_RULE = -1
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
        self._table: Floats = np.zeros((len(rules), len(group)))
        self._rule = np.full(self._table.shape, _NO_RULE, np.int16)  # The one that holds for each pair.

    def at(self, context: Ints, keyed_own: Floats | None = None, keyed_rules: Floats | None = None) -> Floats:
        """(A, S) Given each agent's context (A,), and the keyed priorities of stimuli (S,) and rules (A, R), or NaN."""
        for agent in (context != self._context).nonzero()[0]:
            self._table[agent], self._rule[agent] = self._own, _NO_RULE
            for place, rule in sorted(enumerate(self._rules[agent]), key=lambda listed: listed[1].context):
                if rule.context in (ANY_CONTEXT, context[agent]):
                    members = agent, self._group == rule.group
                    self._table[members], self._rule[members] = rule.priority, place
        self._context = context
        table = self._table
        if keyed_own is not None:
            table = np.where((self._rule == _NO_RULE) & ~np.isnan(keyed_own), keyed_own, table)
        if keyed_rules is not None:
            keyed = np.take_along_axis(keyed_rules, np.minimum(self._rule, keyed_rules.shape[1] - 1), axis=1)
            table = np.where((self._rule == _NO_RULE) | np.isnan(keyed), table, keyed)
        return table
