"""When a keeper expects a kick: from a run-up that it sees, a whistle that it hears, or a player who is at the ball."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import TINY, dot, length
from .briefing import OPEN_PLAY, WHISTLE_LEAD
from .play import Play

_HEARING_DELAY_SECONDS = 0.07
# It ignores whistles just after a kick was due.
_DEAF_SECONDS = 0.6
# Speeds and lengths are for an adult.
_LEAST_RUN_UP_SPEED = 1.8
_RUN_UP_RANGE_METRES = 7.0
_STRAIGHT_RUN_COSINE = 0.8
# This near to the ball, even a walk is a run-up.
_LAST_STEPS_METRES = 1.8
_LEAST_LAST_STEPS_SPEED = 0.8
# Where a kicker's head is at the strike.
_SHORT_OF_BALL_METRES = 0.25
# The speed of one who runs straight at the eye is hard to judge, so it is averaged with this.
_USUAL_SPEED = 3.5
# This near to the kick it trusts the time that it has, as the kicker's stride breaks up.
_SETTLED_SECONDS = 0.3
# A ball that is this near to a player who is within shooting range may be struck.
_PLAYABLE_METRES = 1.4
_TOUCH_WARNING_SECONDS = 0.7
# A ball that has only just been played is leaving those who are near it.
_LEAVING_SECONDS = 0.3
# For which it then waits for the kick, once the player is that near.
_TOUCH_SECONDS = 0.95
# Between a player and a moving ball. Any less, and he is only keeping up with it.
_LEAST_CLOSING_SPEED = 1.0
_SHOOTING_RANGE_METRES = 28.0


class KickWarning:
    def __init__(self, scale: Floats) -> None:
        self._scale = scale
        self.kick_at = np.full(len(scale), np.inf)
        # A player is about to reach a moving ball, as a pass arrives or a dribbler catches up; and one is at the ball.
        self.is_touch_coming, self.is_playable = np.zeros((2, len(scale)), bool)
        self._heard_at, self._deaf_until, self._touch_seen_at = np.full((3, len(scale)), -np.inf)

    def update(self, now: float, play: Play, heard_at: Floats) -> None:
        """`heard_at` (A,) is when a sound from the ball last began."""
        waiting = play.resting & play.in_play
        self.kick_at[~waiting | (now > self.kick_at + _DEAF_SECONDS)] = np.inf
        whistled = (
            waiting & (heard_at > self._heard_at) & (heard_at > self._deaf_until) & (now < heard_at + _SETTLED_SECONDS)
        )
        self._heard_at = heard_at
        self.kick_at[whistled] = heard_at[whistled] - _HEARING_DELAY_SECONDS + WHISTLE_LEAD
        self._deaf_until[whistled] = self.kick_at[whistled] + _DEAF_SECONDS
        if play.players.shape[1]:
            seen = now + self._run_up_left(play)
            timed = waiting & np.isfinite(seen) & (self.kick_at > now + _SETTLED_SECONDS)
            self.kick_at[timed] = seen[timed]
            self._watch_players(now, play)

    def _watch_players(self, now: float, play: Play) -> None:
        scale = self._scale[:, None]
        in_range = play.in_play[:, None] & (length(play.players) < _SHOOTING_RANGE_METRES * scale)
        way, closing = play.players - play.position[:, None, :2], play.velocity[:, None, :2] - play.player_velocities
        soon = dot(way, closing) / (dot(closing, closing) + TINY)
        meets = in_range & (soon > 0) & (soon < _TOUCH_WARNING_SECONDS * np.sqrt(scale))
        meets &= length(way - closing * soon[..., None]) < _PLAYABLE_METRES * scale
        meets &= length(closing) > _LEAST_CLOSING_SPEED * np.sqrt(scale)
        is_at_ball = in_range & (length(way) < _PLAYABLE_METRES * scale)
        self._touch_seen_at[(meets & ~is_at_ball).any(axis=1) & (now > play.rested_at + _LEAVING_SECONDS)] = now
        self.is_touch_coming = now < self._touch_seen_at + _TOUCH_SECONDS * np.sqrt(self._scale)
        self.is_touch_coming &= (meets | is_at_ball).any(axis=1)
        self.is_playable = is_at_ball.any(axis=1) & (play.restart == OPEN_PLAY)

    def _run_up_left(self, play: Play) -> Floats:
        way, scale = play.position[:, None, :2] - play.players, self._scale[:, None]
        distance = length(way) + TINY
        closing = dot(play.player_velocities, way) / distance
        slowest = np.where(
            distance < _LAST_STEPS_METRES * scale, _LEAST_LAST_STEPS_SPEED, _LEAST_RUN_UP_SPEED
        ) * np.sqrt(scale)
        running = (closing > slowest) & (closing > _STRAIGHT_RUN_COSINE * length(play.player_velocities))
        time = (distance - _SHORT_OF_BALL_METRES * scale) / ((np.abs(closing) + _USUAL_SPEED * np.sqrt(scale)) / 2)
        return np.where(running & (distance < _RUN_UP_RANGE_METRES * scale), time, np.inf).min(axis=1)
