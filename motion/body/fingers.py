"""The solver's fingers: from the controls to the grip and the angles that a pose adds."""

import cython
import numpy as np

from ...basics.arrays import Floats
from ...basics.digits import Digits
from .controls import FLAT_HAND, GRIP, LOOSE_HAND, POINTING
from .skeleton import FINGER_ANGLES, Body, Pose

if not cython.compiled:
    from ...basics.vectors import Index, float_at, int_at, put
    from .controls import limb_value

_DIGITS = int(FINGER_ANGLES[1])
_ANGLES = int(FINGER_ANGLES[2])
_SHAPE_CONTROLS = np.hstack([POINTING, FLAT_HAND, LOOSE_HAND])
_SHAPES = np.radians(
    [
        [(55, -30, 25, 35), (2, 8, 4, 2), (0, 68, 92, 48), (0, 76, 94, 48), (0, 82, 90, 48)],
        [(12, -42, 4, 0), (6, 2, 3, 2), (0, 2, 3, 2), (-6, 2, 3, 2), (-13, 2, 3, 2)],
        [(32, -40, 10, 10), (6, 8, 12, 6), (0, 15, 20, 10), (-4, 22, 27, 13), (-9, 28, 32, 16)],
    ]
)


class Fingers:
    def __init__(self, body: Body) -> None:
        self._at_rest = Digits.of(body.digits, body.digit_joints).at_rest

    def shape(self, pose: Pose, controls: Floats) -> None:
        pose.grip, pose.fingers = np.empty(pose.grip.shape), np.zeros(pose.fingers.shape)
        for row in range(len(controls)):
            for side in range(2):
                _shape_hand(pose, controls, self._at_rest, row, side)


@cython.cfunc
def _shape_hand(pose: Pose, controls: Floats, at_rest: Floats, row: Index, side: Index) -> None:
    shapes, fingers, total = _SHAPES, pose.fingers, 0.0
    for shape in range(len(shapes)):
        total += max(float_at(controls, row, int_at(_SHAPE_CONTROLS, side, shape)), 0.0)
    put(limb_value(controls, row, GRIP, side) * (1 - min(total, 1.0)), pose.grip, row, side)
    for shape in range(len(shapes) if total else 0):
        weight = float_at(controls, row, int_at(_SHAPE_CONTROLS, side, shape)) / max(total, 1.0)
        for digit in range(_DIGITS if weight > 0 else 0):
            for angle in range(_ANGLES):
                change = float_at(shapes, shape, digit, angle) - float_at(at_rest, row, side, digit, angle)
                put(float_at(fingers, row, side, digit, angle) + weight * change, fingers, row, side, digit, angle)
