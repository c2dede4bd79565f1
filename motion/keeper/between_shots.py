"""Between shots: giving the ball back, going back to its place, standing easy, and getting set again."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import length
from . import footwork, walking
from .actions import Actions, Phase, act
from .controls import SPOT
from .stance import HALF_STANCE

# Seconds after a shot: until it steps back, until it throws the ball, and until it expects another that has no cue.
_STEP_PAUSE, _THROW_PAUSE, _BREATHER = 0.15, 0.5, 4.0
# It crouches this long before a kick.
_GETS_SET = 1.6
_HOME = 0.06
# From further than the first it turns and walks, as far as the second.
_WORTH_WALKING, _LAST_STEP = 1.3, 0.62


class BetweenShots:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions
        self._shot_at = np.full(len(actions.now), -np.inf)  # When there was last a shot to deal with.

    def step(self, now: float, threatened: Bools, in_play: Bools, cue: Floats) -> None:
        """`in_play` (A,): it knows of a ball out on the pitch. `cue` (A,): when the next kick is, or infinity."""
        actions = self._actions
        self._shot_at[threatened | ((actions.phase > Phase.FREE) & (actions.phase < Phase.RISING))] = now
        since, time_left = now - self._shot_at, (cue - now) / actions.build.tempo
        free = (actions.phase == Phase.FREE) & (actions.feet_busy <= actions.now)
        if not free.any():
            return
        act(actions.throw, free & actions.holding & (since > _THROW_PAUSE))
        idle = free & ~actions.holding & (since > _STEP_PAUSE)
        unwarned = np.isinf(cue) & in_play & (since > _BREATHER)
        easy = idle & (time_left > _GETS_SET) & ~unwarned & (since > _THROW_PAUSE)
        changing = free & ~actions.holding & (easy != actions.easy)
        actions.easy[changing] = easy[changing]
        act(actions.settle, changing & ~actions.walking)
        self._go_home(idle, time_left)

    def _go_home(self, idle: Bools, time_left: Floats) -> None:
        actions = self._actions
        away = length(actions.place)
        walk_time = (away / walking.STRIDE + 2) * walking.STRIDE_TIME
        strolling = idle & actions.easy & (away > np.where(actions.walking, _LAST_STEP, _WORTH_WALKING))
        strolling &= time_left > walk_time + 0.6
        act(actions.stride, strolling)
        feet = actions.curves.value[:, SPOT[:, :2]]
        astray = (away > _HOME) | (length(feet[:, 1] - feet[:, 0] - [2 * HALF_STANCE, 0.0]) > _HOME)
        hurried = (time_left < walk_time + 1.0) & (away > 0.5)
        pace = np.where(hurried, footwork.QUICK_STEP + 0.04, footwork.EASY_STEP)
        stepping = idle & ~strolling & (actions.walking | (astray & (time_left > pace + 0.3)))
        actions.step(stepping, np.zeros((len(idle), 2)), pace)
