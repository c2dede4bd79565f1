"""Values that each follow a goal on a critically damped spring."""

import cython
import numpy as np

if not cython.compiled:
    from ...basics.scalars import spring
    from ...basics.vectors import RIGHT, Index, float_at, put


class Smoothed:
    """`value` and `rate` have a row for each agent, and so many `columns`."""

    def __init__(self, agents: int, columns: int, half_life: float) -> None:
        self.value, self.rate = np.zeros((2, agents, columns))
        self._half_life = half_life

    def follow(self, goal: float, row: Index, column: Index, step: float) -> float:
        values, rates = self.value, self.rate
        value, rate = RIGHT * float_at(values, row, column), RIGHT * float_at(rates, row, column)
        value, rate = spring(value, rate, RIGHT * goal, step, self._half_life)
        put(value.x, values, row, column)
        put(rate.x, rates, row, column)
        return value.x

    def stop_at(self, value: float, row: Index, column: Index) -> None:
        put(value, self.value, row, column)
        put(0.0, self.rate, row, column)

    def reset(self, row: Index) -> None:
        columns: Index = self.value.shape[1]
        for column in range(columns):
            self.stop_at(0.0, row, column)
