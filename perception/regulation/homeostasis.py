"""The endogenous variables A_f and D_f: how the world pushes them, and how the agent's actions push back."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.geometry import clamp


class Perceiving(IntEnum):
    """The perception state P_e."""

    NOTHING = 0
    TRACKING = 1
    IDENTIFIED = 2
    LOST = 3


# The viability zone, as (low, high). For attention it applies to the running mean.
VIABLE_ATTENTION = (2.0, 5.0)
VIABLE_DISTANCE = (3.0, 8.0)

# A state tells five levels of each factor: under the zone, low, middling, high and over it.
_ATTENTION_LEVELS = np.array([VIABLE_ATTENTION[0], 2.8, 4.0, VIABLE_ATTENTION[1]])
_DISTANCE_LEVELS = np.array([VIABLE_DISTANCE[0], 4.2, 7.0, VIABLE_DISTANCE[1]])
STATES = (len(_ATTENTION_LEVELS) + 1, len(_DISTANCE_LEVELS) + 1, len(Perceiving))
# Each action lowers, holds or raises the effort of attention, and the distance factor.
ACTIONS = np.array([(effort, distance) for effort in (-1, 0, 1) for distance in (-1, 0, 1)])
HOLD = 4
TABLE_SHAPE = (*STATES, len(ACTIONS))
THOUGHTS_PER_DECISION = 15

# Effort multiplies or divides the demand by up to this.
_GREATEST_EFFORT_GAIN = 4.0
_EFFORT_LAG_SECONDS = 0.6
_RUNNING_MEAN_SECONDS = 1.5
# By perception state. Searching takes some attention, and so does the dullest object until it is identified.
_LEAST_DEMAND = np.array([0.7, 0.5, 0.0, 0.7])
# What each other unidentified object adds to the demand, as a share of it, for each unit of the distance factor.
_CLUTTER_DEMAND = 0.06
# Time spent on an identified object is rest, in which both variables recover toward these.
_RESTED_ATTENTION = 3.4
_RESTED_DISTANCE = 6.0
# By perception state, where the distance factor drifts: outward in a search, and inward while the agent analyses.
_DRIFTS_TO = np.array([10.0, 1.0, _RESTED_DISTANCE, 10.0])
_DRIFT_SECONDS = 5.0
_WIDENING_PER_SECOND = 1.8


@dataclass(frozen=True)
class Load:
    """What the world asks of each agent at one thought."""

    perceiving: Ints  # (A,)
    demand: Floats  # (A,) What priority and surprise add to the attention factor; 0 with no unidentified focus.
    clutter: Ints  # (A,) Other objects in sight that are not yet identified.


class Homeostasis:
    def __init__(self, distance_factor: Floats) -> None:
        self._effort = np.zeros(len(distance_factor))
        self.attention_factor = np.ones(len(distance_factor))
        self.mean_attention = np.full(len(distance_factor), _RESTED_ATTENTION)
        self.distance_factor = distance_factor.astype(float)

    def step(self, load: Load, action: Ints) -> None:
        """Pass one thought under `load`, while each agent keeps up its `action` (A,)."""
        effort, widening = ACTIONS[action].T
        self._effort += (effort - self._effort) * THOUGHT / _EFFORT_LAG_SECONDS
        demand = np.maximum(load.demand, _LEAST_DEMAND[load.perceiving])
        demand = np.minimum(demand * (1 + _CLUTTER_DEMAND * load.clutter * self.distance_factor), 9.0)
        self.attention_factor = np.minimum(1 + demand * _GREATEST_EFFORT_GAIN**self._effort, 10.0)

        felt = np.where(load.perceiving == Perceiving.IDENTIFIED, _RESTED_ATTENTION, self.attention_factor)
        self.mean_attention = self.mean_attention + (felt - self.mean_attention) * THOUGHT / _RUNNING_MEAN_SECONDS
        # The harder it analyses, the faster its perimeter closes in.
        urge = np.where(load.perceiving == Perceiving.TRACKING, self.attention_factor / _RESTED_ATTENTION, 1.0)
        drift = (_DRIFTS_TO[load.perceiving] - self.distance_factor) * urge / _DRIFT_SECONDS
        self.distance_factor = clamp(
            self.distance_factor + (drift + _WIDENING_PER_SECOND * widening) * THOUGHT, 1.0, 10.0
        )

    @property
    def viable(self) -> Bools:
        return _within(self.mean_attention, VIABLE_ATTENTION) & _within(self.distance_factor, VIABLE_DISTANCE)

    def state(self, perceiving: Ints) -> Ints:
        """(A,) Each agent's (A_f, D_f, P_e), as a flat index into `STATES`."""
        attention = np.searchsorted(_ATTENTION_LEVELS, self.mean_attention)
        distance = np.searchsorted(_DISTANCE_LEVELS, self.distance_factor)
        return np.ravel_multi_index((attention, distance, perceiving), STATES)


def _within(value: Floats, zone: tuple[float, float]) -> Bools:
    return (zone[0] < value) & (value <= zone[1])
