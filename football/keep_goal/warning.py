"""When a keeper expects a resting ball to be struck: from a run-up that it sees, or else a whistle that it hears."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import TINY, dot, length
from .briefing import WHISTLE_LEAD
from .play import Play

# It allows this for the time that it takes to hear, and ignores whistles for that long after a kick was due.
_HEARING_TIME, _DEAF_TIME = 0.07, 0.6
# For an adult: a run-up closes on the ball faster than this, within that distance, and as straight as that cosine.
_RUNNING_UP, _RUN_UP_RANGE, _STRAIGHT = 1.8, 7.0, 0.8
# Within this distance even that pace will do.
_LAST_STEPS, _WALKING_UP = 1.8, 0.8
# At the strike a kicker's head is about this far short of the ball. The speed of one who runs straight at the eye is
# hard to judge, so it is averaged with the usual.
_SHORT_OF_BALL, _USUAL_SPEED = 0.25, 3.5
# From this many seconds before the kick it trusts the time that it has, as the kicker's stride breaks up.
_SETTLED = 0.3


class KickWarning:
    def __init__(self, scale: Floats) -> None:
        self._scale = scale
        self.kick_at = np.full(len(scale), np.inf)
        self._heard_at, self._deaf_until = np.full((2, len(scale)), -np.inf)

    def update(self, now: float, play: Play, heard_at: Floats) -> None:
        """`heard_at` (A,) is when a sound from the ball last began."""
        waiting = play.resting & play.in_play
        self.kick_at[~waiting | (now > self.kick_at + _DEAF_TIME)] = np.inf
        whistled = waiting & (heard_at > self._heard_at) & (heard_at > self._deaf_until) & (now < heard_at + _SETTLED)
        self._heard_at = heard_at
        self.kick_at[whistled] = heard_at[whistled] - _HEARING_TIME + WHISTLE_LEAD
        self._deaf_until[whistled] = self.kick_at[whistled] + _DEAF_TIME
        if play.players.shape[1]:
            seen = now + self._run_up_left(play)
            timed = waiting & np.isfinite(seen) & (self.kick_at > now + _SETTLED)
            self.kick_at[timed] = seen[timed]

    def _run_up_left(self, play: Play) -> Floats:
        way, scale = play.position[:, None, :2] - play.players, self._scale[:, None]
        distance = length(way) + TINY
        closing = dot(play.player_velocities, way) / distance
        slowest = np.where(distance < _LAST_STEPS * scale, _WALKING_UP, _RUNNING_UP) * np.sqrt(scale)
        running = (closing > slowest) & (closing > _STRAIGHT * length(play.player_velocities))
        time = (distance - _SHORT_OF_BALL * scale) / ((np.abs(closing) + _USUAL_SPEED * np.sqrt(scale)) / 2)
        return np.where(running & (distance < _RUN_UP_RANGE * scale), time, np.inf).min(axis=1)
