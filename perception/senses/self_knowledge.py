"""What an agent knows without looking: the state of its own body, its mood and its task."""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from .sensor import Sensor

if not cython.compiled:
    from ...basics.scalars import decay
    from ...basics.vectors import float_at, put, put_vec, vec_at

# A foot that stays lifted, as on stairs, raises the known ground this fast (m/s); a hop or a dive hardly does.
_GROUND_RISE = 0.1
_VELOCITY_HALF_LIFE_SECONDS = 0.173
_FASTEST = 10.0  # m/s. Anything faster is a cut.


@dataclass(frozen=True)
class SelfKnowledge:
    eye: Sensor
    ground: Floats  # (A,) The height on which it stands.
    velocity: Floats  # (A, 3) Of its body, over the ground.
    facing: Floats  # (A, 3) Of its hips.
    liveliness: Floats  # (A,)
    alertness: Floats  # (A,)
    speaking: Bools  # (A,)
    task: Ints  # (A,) A stimulus that its task needs it to attend to, or -1.
    intercepting: Bools  # (A,) It is going for a thing, and so expects to be hit by it.


class FeltMotion:
    """The `ground` and the `velocity` of `SelfKnowledge`."""

    def __init__(self, hips: Floats, ankle_heights: Floats) -> None:
        self._hips, self._ankle_heights = hips.copy(), ankle_heights
        self.ground, self.velocity = np.full(len(hips), np.inf), np.zeros((len(hips), 3))

    def feel(self, hips: Floats, ankles: Floats) -> None:
        """Once a thought, from where the hips (A, 3) and the ankles (A, 2, 3) are."""
        ground, velocity, heights = self.ground.copy(), self.velocity.copy(), self._ankle_heights
        for row in range(len(hips)):
            left, right = (
                vec_at(ankles, row, 0).z - float_at(heights, row, 0),
                vec_at(ankles, row, 1).z - float_at(heights, row, 1),
            )
            put(min(left, right, float_at(ground, row) + _GROUND_RISE * THOUGHT), ground, row)
            now = ((vec_at(hips, row) - vec_at(self._hips, row)).level() / THOUGHT).limited(_FASTEST)
            put_vec(now + (vec_at(velocity, row) - now) * decay(THOUGHT, _VELOCITY_HALF_LIFE_SECONDS), velocity, row)
        self._hips, self.ground, self.velocity = hips.copy(), ground, velocity
