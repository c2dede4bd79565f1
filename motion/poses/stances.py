"""How a body stands when no skill has it."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ..body.build import STANDING_HEIGHT
from .hands import ALERT_HAND, AT_CHEST, AT_WAIST, EASY_HAND, HANGING_HAND, READY_HAND, SPREAD_HAND
from .key_pose import Angles

# A wide stance: half the distance between the ankles, and the degrees by which the toes turn out.
HALF_STANCE = 0.28
TOE_OUT = 14.0


@dataclass(frozen=True)
class StancePose:
    pelvis: Any
    turn: Any
    bend: Any
    hand: Floats
    carry: Any
    grip: Any
    elbow_out: Any
    spread: Any  # From 0, with the feet as they stand at rest, to 1, in a wide stance, and beyond.
    propped: Any = 0.0  # How far the free hands lie at their `PROP` controls.
    heel: Any = 0.0


AT_EASE = StancePose((0.0, 0.0, STANDING_HEIGHT), Angles(), Angles(), HANGING_HAND, AT_WAIST, 0.24, 0.25, 0.0)
ALERT = StancePose((0.0, -0.02, 0.9), Angles(pitch=7.0), Angles(pitch=4.0), ALERT_HAND, AT_WAIST, 0.1, -0.2, 0.0)
# The pelvis is behind the ankles, which puts the weight over the balls of the feet.
EASY = StancePose((0.0, -0.07, 0.885), Angles(pitch=7.0), Angles(pitch=6.0), EASY_HAND, AT_CHEST, 0.15, 0.0, 1.0)
READY = StancePose((0.0, -0.07, 0.77), Angles(pitch=20.0), Angles(pitch=21.0), READY_HAND, AT_CHEST, 0.0, 0.0, 1.0)
SPREAD = StancePose((0.0, -0.03, 0.62), Angles(pitch=20.0), Angles(), SPREAD_HAND, AT_CHEST, 0.0, 0.3, 1.6)

# A row for each `Stance`.
STANCES = StancePose(
    *(
        np.array([getattr(pose, field.name) for pose in (AT_EASE, ALERT, EASY, READY, SPREAD)])
        for field in fields(StancePose)
    )
)
READY_HEIGHT = READY.pelvis[2]
EASY_HEIGHT = EASY.pelvis[2]
