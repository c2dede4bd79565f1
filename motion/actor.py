"""Some bodies of a batch, as all that is outside `motion` has them: it can ask things of them, and read their state."""

from typing import Any

import numpy as np

from ..basics.arrays import Bools, Ints
from .moves.mechanics import Mechanics
from .requests.kinds import Priority
from .requests.requests import Attend, Catch, Ignore, Intercept, LookAt, Request
from .requests.tasks import Task
from .scheduler import Scheduler
from .state import BodyState

_WHILE_LED = (Attend, Catch, Ignore, LookAt)
_WITH_ROWS = (Request, Intercept)


class Actor(BodyState):
    def __init__(self, mechanics: Mechanics, scheduler: Scheduler, rows: Ints, priority: Priority) -> None:
        super().__init__(mechanics, scheduler, rows, priority)
        self.everyone = np.ones(len(rows), bool)
        # For each body of the batch: whether it is one of these, and which. The rest are given the first's values.
        self._is_ours, self._index = np.isin(np.arange(mechanics.agents), rows), np.zeros(mechanics.agents, int)
        self._index[rows] = np.arange(len(rows))
        self._is_led = np.zeros(mechanics.agents, bool)

    @property
    def is_led(self) -> Bools:
        """Another asker of the same priority has its legs, so this one may only look and catch."""
        return self._is_led[self._rows]

    def cede(self, is_led: Bools) -> None:
        self._is_led[self._rows] = is_led

    def ask(self, who: Bools, request: Request) -> None:
        """It is settled at once, so the state shows what came of it."""
        if np.count_nonzero(self._is_led) and not isinstance(request, _WHILE_LED):
            who = who & ~self.is_led
        if not np.count_nonzero(who):
            return
        if len(self._rows) == len(self._index):
            self._scheduler.ask(self._priority, who[self._index], request)
        else:
            # A task's fields may have one row for all.
            whole = request if len(self._rows) == 1 and isinstance(request, Task) else self._for_batch(request)
            self._scheduler.ask(self._priority, who[self._index] & self._is_ours, whole)

    def only(self, rows: Ints) -> "Actor":
        some = Actor(self._mechanics, self._scheduler, self._rows[rows], self._priority)
        some._is_led = self._is_led
        return some

    def _for_batch(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return value[self._index] if value.shape[:1] == self._rows.shape else value
        if isinstance(value, _WITH_ROWS):
            return type(value)(*map(self._for_batch, vars(value).values()))
        return value
