"""The parts into which a body is shared out, between the user's own animation and our skills."""

from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools


class Part(IntEnum):
    LEGS = 0  # With the hips.
    SPINE = 1
    ARM_L = 2  # With the collarbone.
    ARM_R = 3


PARTS = len(Part)
ARMS = slice(Part.ARM_L, Part.ARM_R + 1)
# The part of each joint. The neck, head and eyes count as spine.
PART_OF_JOINT = np.array([Part.LEGS] + [Part.SPINE] * 6 + [Part.ARM_L] * 4 + [Part.ARM_R] * 4 + [Part.LEGS] * 6)
ENGAGE_TIME = 0.18  # In which a part is taken from the character's own animation.
RELAX_TIME = 0.8  # In which it is given back.


def mask_of(*parts: Part) -> Bools:
    return np.array([part in parts for part in Part])


WHOLE_BODY = mask_of(*Part)
UPPER_BODY = ~mask_of(Part.LEGS)
