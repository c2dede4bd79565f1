"""Getting in the way of a ball: with a leg if it is low, and otherwise with the body. In metres and seconds."""

import numpy as np

from ...basics.arrays import Floats, select
from ...basics.clock import DECISION
from ...basics.geometry import direction_of, heading_of, length
from ..body.parts import WHOLE_BODY
from ..poses.jump import BLOCK_FOOT_AHEAD, BLOCK_STEP_TIME
from ..requests.kinds import URGENT, Movement
from ..requests.problems import Problem
from . import jump, kick
from .mechanics import Mechanics

# For an adult.
_HIGHEST_FOR_A_LEG_METRES = 0.55
_LEG_REACH_METRES = 0.85
_BODY_REACH_METRES = 0.2
_CHEST_HEIGHT_METRES = 1.2
_RISES_METRES = (0.12, 0.45)
_MISSED_METRES = 0.6
_RUNNING_SPEED = 4.0
_SETTLING_SECONDS = 0.6
_EARLY_SECONDS = 0.04


class Block:
    def __init__(self, mechanics: Mechanics, row: int, ball: Floats, velocity: Floats) -> None:
        self._mechanics, self._row, self.ball, self._heading = mechanics, row, ball.copy(), heading_of(-velocity)
        self._scale, self._tempo = float(mechanics.build.scale[row]), float(mechanics.build.tempo[row])
        height = ball[2] / self._scale - mechanics.rig.root.origin[row, 2]
        self._with_leg = height < _HIGHEST_FOR_A_LEG_METRES
        self._rise = np.array([np.clip(height - _CHEST_HEIGHT_METRES, *_RISES_METRES)])
        lead = BLOCK_STEP_TIME + _EARLY_SECONDS if self._with_leg else float(kick.leap_lead(self._rise)[0])
        self._lead, self.has_struck = lead * self._tempo, False
        across, here = direction_of(self._heading + np.pi / 2), mechanics.locomotion.place[row]
        reach = (_LEG_REACH_METRES if self._with_leg else _BODY_REACH_METRES) * self._scale
        behind = ball[:2] - direction_of(self._heading) * BLOCK_FOOT_AHEAD * self._scale
        self._place = behind + across * np.clip(float((here - behind) @ across), -reach, reach)

    def seconds(self) -> float:
        return self._lead + (self._distance() / _RUNNING_SPEED + _SETTLING_SECONDS) * self._tempo

    def adjust(self, ball: Floats) -> None:
        """It is told where the ball will be."""

    def pursue(self, now: float, time: float) -> Problem:
        mechanics, rows = self._mechanics, np.array([self._row])
        rig, me, heading = mechanics.rig, mechanics.only(self._row), np.array([self._heading])
        if self.has_struck:
            return Problem.NONE
        if time - now > self._lead + DECISION:
            mechanics.locomotion.go(me, self._place[None], heading, _RUNNING_SPEED, URGENT)
            return Problem.NONE
        if self._distance() > _MISSED_METRES:
            return Problem.TOO_LATE
        rig.claim(rows, Movement.KICK, WHOLE_BODY, np.inf, heading)
        (move, target), build = rig.move_toward(rows, self.ball[None]), select(mechanics.build, rows)
        if self._with_leg:
            lasts = jump.block_with_foot(move, build, target)
        else:
            lasts = kick.leap(move, build, self._rise, np.maximum(time - now, [self._lead]) / self._tempo, heads=False)
        rig.claim(rows, Movement.KICK, WHOLE_BODY, lasts)
        mechanics.locomotion.halt(me)
        self.has_struck = True
        return Problem.NONE

    def _distance(self) -> float:
        return float(length(self._place - self._mechanics.locomotion.place[self._row])) / self._scale
