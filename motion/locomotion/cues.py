"""What a body's own clips ask of its feet at one step. In the body's own units, and from the root."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats


@dataclass(frozen=True)
class Cues:
    """Pairs are left then right. Places are (A, 2, 3), with a yaw in radians."""

    leads: Bools  # (A,) A clip times its steps, and the next six count.
    is_down: Bools  # (A, 2)
    swing: Floats  # (A, 2) From 0 at lift-off to 1 on the ground.
    to_land: Floats  # (A, 2)
    lead: Floats  # (A, 2) From then until the body is over the print.
    target: Floats  # The print, from the root at that later time.
    reach: Floats  # (A, 2) How far from the hip it may land.
    stands: Bools  # (A,) A clip stands. It takes its own steps, to that clip's stance.
    stance: Floats
    tolerance: Floats  # (A,) How far a foot may be from that, as a multiple of the usual.

    @classmethod
    def none(cls, agents: int) -> "Cues":
        (leads, stands), (target, stance) = np.zeros((2, agents), bool), np.zeros((2, agents, 2, 3))
        is_down, (swing, to_land, lead, reach) = np.ones((agents, 2), bool), np.zeros((4, agents, 2))
        return cls(leads, is_down, swing, to_land, lead, target, reach, stands, stance, np.ones(agents))
