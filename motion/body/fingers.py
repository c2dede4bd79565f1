"""The solver's fingers: from the controls to the grip and the angles that a pose adds."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.digits import Digits
from .controls import FLAT_HAND, GRIP, LOOSE_HAND, POINTING
from .skeleton import Body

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

    def shaped(self, controls: Floats) -> tuple[Floats, Floats]:
        grip, weights = controls[:, GRIP[:, 0]], controls[:, _SHAPE_CONTROLS]
        if not np.count_nonzero(weights):
            return grip, np.zeros(self._at_rest.shape)
        weights = np.maximum(weights, 0.0)
        weights /= np.maximum(weights.sum(axis=-1, keepdims=True), 1.0)
        total = weights.sum(axis=-1)
        return grip * (1 - total), np.tensordot(weights, _SHAPES, 1) - self._at_rest * total[..., None, None]
