"""The settings of walking."""

from dataclasses import dataclass

from ...basics.arrays import Floats
from ...basics.settings import number


@dataclass(frozen=True)
class WalkSettings:
    walk_speed: Floats = number(1.2, 0.1, 2, "m/s", "Its pace when nothing slows it, for an adult")
    roam_radius: Floats = number(10, 0, 10_000, "m", "How far from its starting place it heads, over level ground")
