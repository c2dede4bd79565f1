"""The truth: where every stimulus is, what sounds, and what touches whom."""

import numpy as np

from ..basics.arrays import Bools, Floats
from ..motion.skeleton import Pose
from ..perception.senses.truth import Touches
from .cast import Cast
from .contact import find_touches
from .script import Moment


class World:
    def __init__(self, cast: Cast, first: Moment) -> None:
        self._cast = cast
        self._solid = cast.stimuli.owner != np.arange(cast.shape[0])[:, None]
        self.position: Floats = first.position  # (W, S, 3)
        self.loudness: Floats = first.loudness  # (W, S) During the last tick.
        self.touches: Touches | None = None  # During the last tick.

    def step(self, tick: int, moment: Moment, before: Pose, after: Pose, grasping: Bools) -> None:
        """Advance to `tick`, while the bodies move from `before` to `after`. Arrays are replaced, never changed."""
        shape = self._cast.shape
        start, end = (np.broadcast_to(position, (*shape, 3)) for position in (self.position, moment.position))
        axes = np.broadcast_to(moment.axes, (*shape, 3, 3))
        self.touches = find_touches(tick, self._cast.body, before, after, start, end, axes, self._solid)
        self.position, self.loudness = moment.position, moment.loudness
