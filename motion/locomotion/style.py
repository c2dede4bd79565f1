"""How each body walks in a way of its own. Runs, hurried steps and wide stances are the same for all."""

from dataclasses import dataclass

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats, Ints

_STEP_TIME_SHARE_RANGE = (-0.04, 0.08)
_ARM_SWING_SHARE_RANGE = (-0.35, 0.4)
_ARM_BIAS_SHARE_RANGE = (-0.15, 0.15)
_ELBOW_DEGREES_RANGE = (-5.0, 12.0)
_STOOP_DEGREES_RANGE = (-4.0, 6.0)
_SWAY_SHARE_RANGE = (-0.25, 0.3)
_TOE_OUT_DEGREES_RANGE = (-4.0, 6.0)


@dataclass(frozen=True)
class Style:
    """(A,) What full liveliness adds to the usual walk."""

    step_time: Floats  # As a share. At a given speed, a slower step is a longer one.
    arm_swing: Floats  # As a share.
    arm_bias: Floats  # The share by which the right arm swings more, and the left less.
    elbow: Floats  # Degrees of bend.
    stoop: Floats  # Degrees by which the chest leans forward.
    sway: Floats  # As a share of the hips' sway and swivel.
    toe_out: Floats  # Degrees.

    @classmethod
    def drawn(cls, keys: Ints) -> "Style":
        ranges = (
            _STEP_TIME_SHARE_RANGE,
            _ARM_SWING_SHARE_RANGE,
            _ARM_BIAS_SHARE_RANGE,
            _ELBOW_DEGREES_RANGE,
            _STOOP_DEGREES_RANGE,
            _SWAY_SHARE_RANGE,
            _TOE_OUT_DEGREES_RANGE,
        )
        draws = noise.uniform(keys, "gait", 0, len(ranges)).T
        return cls(*(np.interp(draw, (0, 1), ends) for draw, ends in zip(draws, ranges, strict=True)))
