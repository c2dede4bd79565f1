"""Values that follow a goal smoothly. Each step is exact, so none can blow up however long it is."""

import numpy as np

from .arrays import Floats
from .geometry import smoothstep


def lag(value: Floats, goal: Floats | float, time: Floats | float, step: Floats | float) -> Floats:
    """`value` after `step`, closing on `goal` with the time constant `time`."""
    return goal + (value - goal) * np.exp(-step / time)


class Spring:
    """Critically damped. It trails a steadily moving goal by 2 / stiffness."""

    def __init__(self, value: Floats, stiffness: Floats | float) -> None:
        self.value, self.rate = value, np.zeros_like(value)
        self._stiffness = stiffness

    def follow(self, goal: Floats, step: Floats | float) -> Floats:
        offset = self.value - goal
        drift = (self.rate + self._stiffness * offset) * step
        decay = np.exp(-self._stiffness * step)
        self.value = goal + (offset + drift) * decay
        self.rate = (self.rate - self._stiffness * drift) * decay
        return self.value


def pulse(age: Floats, rise: float, fall: float) -> Floats:
    """From 0 smoothly up to 1 at the age `rise`, and back to 0 over `fall`."""
    return smoothstep(np.minimum(age / rise, 1 - (age - rise) / fall))
