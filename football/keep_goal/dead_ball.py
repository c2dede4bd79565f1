"""Whether the ball has run dead since the keeper last went for it, and nobody has come for it."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import dot, length, unit
from .play import Play

# For an adult, in metres: a ball that is found this far from where it just was has been put somewhere else.
_MOVED = 4.0
# In metres a second: one that comes toward the goal this fast has been played again.
_PLAYED_BACK = 3.0


class DeadBall:
    def __init__(self, scale: Floats) -> None:
        self._scale = scale
        self.is_dead, self._was_last_on_it = np.zeros((2, len(scale)), bool)
        self._position: Floats = np.zeros((len(scale), 3))

    def update(self, play: Play, going_for_it: Bools, kick_at: Floats) -> None:
        is_moved = play.known & (length(play.position - self._position) > _MOVED * self._scale)
        is_played_back = self.is_dead & (-dot(play.velocity, unit(play.position)) > _PLAYED_BACK)
        is_wanted = is_moved | is_played_back | play.is_at_feet | np.isfinite(kick_at)
        self._was_last_on_it = (self._was_last_on_it & ~is_wanted) | going_for_it
        self.is_dead = self._was_last_on_it & (self.is_dead | play.resting) & ~going_for_it
        self._position = np.where(play.known[:, None], play.position, self._position)
