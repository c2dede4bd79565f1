"""A pose from the character's own clips, from which the solver starts in place of the rest pose."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from .parts import PART_OF_JOINT


@dataclass(frozen=True)
class BasePose:
    """Its pelvis and feet are among the controls. Each weight is from 0 to 1."""

    legs: Floats  # (A,)
    back: Floats  # (A,) With the neck and head.
    arms: Floats  # (A, 2)
    fingers: Floats  # (A, 1) Of that. A clip that has none leaves the hands at ease.
    is_own: Floats  # (A, 1) It was made for this body.
    turn: Floats  # (A, 3) What it has added to `TURN`. Its own neck rights the head for that.
    local: Floats  # (A, 14, 3, 3) From the spine to the right hand, each joint in its parent's frame.
    bones: Floats  # (A, J, 3) As `bones_of` gives them.
    grip: Floats  # (A, 2)

    @property
    def weight(self) -> Floats:
        """(A, J)"""
        return np.column_stack([self.legs, self.back, self.arms])[:, PART_OF_JOINT]
