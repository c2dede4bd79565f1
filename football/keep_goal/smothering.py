"""In a one-on-one, going down on a ball that the attacker has pushed too far."""

import numpy as np

from ...basics.arrays import Bools
from ...basics.geometry import length
from ...motion.actor import Actor
from ...motion.requests.kinds import Stance
from ...motion.requests.requests import Intercept, Smother
from .play import Play

# The one-on-one lasts this long after it was last spread.
_ONE_ON_ONE_SECONDS = 1.0
# In front of its feet, for an adult.
_MEETING_METRES = 1.0
# A slower ball is picked up.
_LEAST_SPEED = 2.0


class Smothering:
    def __init__(self, body: Actor) -> None:
        self._body, self.meeting_line = body, _MEETING_METRES * body.build.scale
        self._spread_at = np.full(len(self.meeting_line), -np.inf)
        self.going: Bools = np.zeros(len(self.meeting_line), bool)

    def update(self, now: float, play: Play) -> None:
        self._spread_at[self._body.stance == int(Stance.SPREAD)] = now
        if not (np.count_nonzero(play.dribbled) or np.count_nonzero(self.going)):
            return
        is_loose = play.dribbled & ~play.is_at_feet & (now < self._spread_at + _ONE_ON_ONE_SECONDS)
        is_loose &= length(play.velocity) > _LEAST_SPEED * self._body.build.tempo
        self.going = np.where(self._body.save > 0, self.going, is_loose)

    def pounce(self, who: Bools, intercept: Intercept) -> Bools:
        """Returns who of them does, or waits to. Once it is on its way down, it is a save like any other."""
        who = who & self.going & (self._body.save == 0)
        self._body.ask(who, Smother(intercept))
        return who
