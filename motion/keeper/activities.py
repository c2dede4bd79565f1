"""The names of what a keeper does, and the phases that decide what it may do next."""

from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints

# Left and right are the keeper's own.
ACTIVITIES = (
    *("ready", "hop", "side step", "getting up", "throw", "walking back"),
    *("low scoop", "standing catch", "high catch", "foot block"),
    *(
        f"{save} {side}{hands}"
        for save in ("collapse", "low dive", "middle dive", "high dive")
        for side in ("left", "right")
        for hands in ("", ", one hand")
    ),
)
# The heights of the ball that part low, middle and high dives; and scoops, standing catches and high catches.
_DIVE_HEIGHTS = (0.7, 1.6)
_CATCH_HEIGHTS = (0.65, 1.6)


class Phase(IntEnum):
    FREE = 0  # On its feet, and able to begin a save.
    STANDING = 1  # In a save that can still become another.
    BOUND = 2  # In a save on its feet that must run its course.
    PUSHING = 3
    FLYING = 4
    RISING = 5
    THROWING = 6


def catch_activity(height: Floats) -> Ints:
    return ACTIVITIES.index("low scoop") + np.digitize(height, _CATCH_HEIGHTS)


def dive_activity(height: Floats, side: Floats, collapse: Bools) -> Ints:
    """With two hands. The same with one is the next."""
    kind = np.where(collapse, 0, 1 + np.digitize(height, _DIVE_HEIGHTS))
    return ACTIVITIES.index("collapse left") + 4 * kind + 2 * (side > 0)
