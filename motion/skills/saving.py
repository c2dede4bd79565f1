"""A keeper's ways of getting to a ball whose path it has read."""

import numpy as np

from ...basics.arrays import Bools, columns
from ...basics.clock import DECISION
from ...basics.geometry import dot
from ..body.controls import GRIP
from ..moves.spread import spread
from ..requests.requests import DiveFor, HoldOut, Meet, Parry, Recover, Request, SideStep, Smother, Spread
from .skill import Skill

_HOLDING_OUT_TIME = 0.12
_CLENCHING_TIME = 0.08


class Saving(Skill):
    takes = (Meet, DiveFor, Smother, Spread, SideStep, HoldOut, Parry, Recover)

    def start(self, who: Bools, request: Request) -> None:
        mechanics, interceptor = self._mechanics, self._mechanics.interceptor
        if isinstance(request, Meet | DiveFor | Smother | SideStep):
            interceptor.aim(mechanics.now, who, request.intercept)
        match request:
            case Meet(_, may_dive, is_rooted, corrects_dive):
                interceptor.two_handed[who] = True
                mechanics.diving.correct(who & corrects_dive)
                interceptor.choose(who, steps=who, dives=who & may_dive, rooted=is_rooted)
            case DiveFor():
                interceptor.dive(np.flatnonzero(who))
            case Smother():
                interceptor.smother(who)
            case Spread(side, rise):
                spread(self._rig, np.flatnonzero(who), side[who], rise[who])
            case SideStep(_, leeway):
                interceptor.step_toward(who & (np.abs(interceptor.offset[:, 0]) > leeway))
            case HoldOut():
                self._hold_out(who, request)
            case Parry(velocity):
                np.copyto(mechanics.intent.strike, velocity, where=who[:, None])
            case Recover(is_hurried):
                np.copyto(mechanics.diving.hurried, is_hurried, where=who)

    def advance(self) -> None:
        """Fingertips help a ball on its way, and fists send it back out."""
        strike, reach = self._mechanics.intent.strike, self._mechanics.reach
        if not np.count_nonzero(reach.hands):
            return
        if len(rows := np.flatnonzero(~np.isnan(strike[:, 0]) & reach.hands.any(axis=1))):
            rows = rows[dot(strike[rows], reach.aim.facing[rows]) > 0]
            self._rig.move(rows).key(GRIP, (_CLENCHING_TIME, 1.0))

    def cancel(self, who: Bools) -> None:
        self._mechanics.intent.strike[who] = np.nan

    def _hold_out(self, who: Bools, request: HoldOut) -> None:
        mechanics, reach, rows = self._mechanics, self._mechanics.reach, np.flatnonzero(who)
        drift = columns(*(mechanics.locomotion.trajectory.velocity * self._build.tempo[:, None]).T, 0.0)
        radius = mechanics.interceptor.intercept.radius
        reach.aim_at(mechanics.now, who, request.point, mechanics.now + DECISION, radius, request.facing, drift=drift)
        reach.extend(rows, np.ones((len(rows), 2), bool), 0.0, _HOLDING_OUT_TIME)
        if mechanics.now == 0:
            reach.arrive(rows)
        reach.twist(rows, request.across[rows], _HOLDING_OUT_TIME)
