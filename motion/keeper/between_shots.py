"""Between shots: giving the ball back, going back to its place, standing easy, and getting set again."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import length
from . import footwork, walking
from .actions import Actions, act
from .activities import Phase
from .anticipation import Anticipation
from .controls import SPOT
from .reading import Reading
from .stance import HALF_STANCE

# Seconds after a shot: until it steps back, until it throws the ball, and until it expects another that has no cue.
_STEP_PAUSE, _THROW_PAUSE, _BREATHER = 0.15, 0.5, 4.0
# It crouches this long before a kick, and for at least this long after it.
_GETS_SET, _STAYS_SET = 1.6, 1.0
_SOON = 5.5
_HOME = 0.06
# From further than the first it turns and walks, as far as the second.
_WORTH_WALKING, _LAST_STEP = 1.3, 0.62


class BetweenShots:
    def __init__(self, actions: Actions, planar: Bools) -> None:
        self._actions, self._planar = actions, planar
        self._shot_at = np.full(len(actions.now), -np.inf)  # When there was last a shot to deal with.

    def step(self, now: float, reading: Reading, in_play: Bools, anticipation: Anticipation) -> None:
        """`in_play` (A,): it knows of a ball out on the pitch."""
        actions, cue = self._actions, anticipation.cue
        self._shot_at[reading.threatens | ((actions.phase > Phase.FREE) & (actions.phase < Phase.RISING))] = now
        since, time_left = now - self._shot_at, (cue - now) / actions.build.tempo
        actions.hurried = time_left < _SOON
        free = (actions.phase == Phase.FREE) & (actions.feet_busy <= actions.now)
        if not free.any():
            return
        act(actions.throw, free & actions.holding & (since > _THROW_PAUSE))
        idle = free & ~actions.holding & (since > _STEP_PAUSE)
        unwarned = np.isinf(cue) & in_play & (since > _BREATHER)
        wary = unwarned | reading.approaching | (time_left < _GETS_SET) | (now < anticipation.last_cue + _STAYS_SET)
        easy = idle & ~wary & ~self._planar & (since > _THROW_PAUSE)
        changing = free & ~actions.holding & (easy != actions.easy)
        actions.easy[changing] = easy[changing]
        act(actions.settle, changing & ~actions.walking)
        self._go_home(idle, time_left)

    def _go_home(self, idle: Bools, time_left: Floats) -> None:
        actions = self._actions
        away = length(actions.place)
        walk_time = (away / walking.STRIDE + 2) * walking.STRIDE_TIME
        strolling = (
            idle & (actions.easy | actions.walking) & (away > np.where(actions.walking, _LAST_STEP, _WORTH_WALKING))
        )
        strolling &= time_left > walk_time + 0.6
        act(actions.stride, strolling)
        feet = actions.curves.value[:, SPOT[:, :2]]
        astray = (away > _HOME) | (length(feet[:, 1] - feet[:, 0] - [2 * HALF_STANCE, 0.0]) > _HOME)
        hurried = (time_left < walk_time + 1.0) & (away > 0.5)
        pace = np.where(hurried, footwork.QUICK_STEP, footwork.EASY_STEP)
        stepping = idle & ~strolling & (actions.walking | (astray & (time_left > pace + 0.3)))
        actions.step(stepping, np.zeros((len(idle), 2)), pace)
