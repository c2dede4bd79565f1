"""The paper's keeper, whose gloves move in one horizontal plane while its legs move sideways."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import TICK
from ...basics.geometry import clamp
from .actions import Actions
from .arms import Aim
from .controls import BEND, PELVIS, REACH, columns

# The gloves' height, and how far they go to either side in arm lengths.
_HEIGHT, _RANGE = 1.05, 0.85
# They follow the ball as a critically damped spring of this many radians a second, and the chest turns after them.
_STIFFNESS, _DEGREES_PER_ARM = 20.0, 35.0
_FOLLOW_THROUGH = 0.2


class LevelGloves:
    def __init__(self, actions: Actions, planar: Bools) -> None:
        self._actions, self._planar = actions, planar
        self._across, self._rate = np.zeros((2, len(planar)))

    def hold(self, controls: Floats, aim: Aim) -> None:
        """Overrule the hands of the planar keepers, for one tick."""
        actions, build, planar = self._actions, self._actions.build, self._planar
        x, y, _ = controls[:, PELVIS].T
        wanted = np.where(aim.due > -_FOLLOW_THROUGH, clamp((actions.target[:, 0] - x) / build.arm, -_RANGE, _RANGE), 0)
        self._rate += _STIFFNESS * (_STIFFNESS * (wanted - self._across) - 2 * self._rate) * TICK
        self._across += self._rate * TICK
        gloves = columns(x + self._across * build.arm, y + 0.55 * build.trunk + 0.75 * build.arm, _HEIGHT)
        aim.due[planar] = 0.0
        aim.point[planar] = (gloves * build.scale[:, None])[planar]
        controls[:, REACH.ravel()] = np.where(planar[:, None], 1.0, controls[:, REACH.ravel()])
        controls[planar, BEND[0]] -= _DEGREES_PER_ARM * self._across[planar]
