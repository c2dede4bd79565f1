"""The settings of attention, and of the temperament that colours it."""

from dataclasses import dataclass

from ...basics.arrays import Floats
from ...basics.settings import number


@dataclass(frozen=True)
class AttentionSettings:
    alertness: Floats = number(0.5, 0, 1, "", "From drowsy to keyed up: scales attention, and so speed and precision")
    identification_time: Floats = number(1.5, 0.05, 60, "s", "Roughly how long it must look at a thing to identify it")
    shortest_dwell: Floats = number(0.8, 0, 10, "s", "How long it stays with an object before a mild rival can win")
    motion_interest: Floats = number(1, 0, 10, "", "How much more interesting a moving object is")
    novelty_interest: Floats = number(1, 0, 10, "", "How much more interesting an unidentified object is")


@dataclass(frozen=True)
class TemperamentSettings:
    restlessness: Floats = number(1, 0, 4, "", "How soon it tires of a thing. At 0 it holds on to what it watches")
    shyness: Floats = number(0.25, 0, 1, "", "How often and how long it looks away from a face")
    jumpiness: Floats = number(1, 0, 2, "", "How easily and how hard it starts and flinches. At 0 it never does")
