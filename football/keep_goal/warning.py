"""When a keeper expects a kick: from a run-up that it sees, a whistle that it hears, or a player who is at the ball."""

from math import inf

import cython
import numpy as np

from ...basics.arrays import Floats
from .briefing import OPEN_PLAY, WHISTLE_LEAD
from .play import Play

if not cython.compiled:
    from math import isfinite, isnan, sqrt

    from ...basics.vectors import TINY, Flag, Index, bool_at, float_at, put, vec_at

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
        for row in range(len(heard_at)):
            kick_at, heard = float_at(self.kick_at, row), float_at(heard_at, row)
            is_waiting = bool_at(play.resting, row) and bool_at(play.in_play, row)
            if not is_waiting or now > kick_at + _DEAF_SECONDS:
                kick_at = inf
            is_news = heard > max(float_at(self._heard_at, row), float_at(self._deaf_until, row))
            if is_waiting and is_news and now < heard + _SETTLED_SECONDS:
                kick_at = heard - _HEARING_DELAY_SECONDS + WHISTLE_LEAD
                put(kick_at + _DEAF_SECONDS, self._deaf_until, row)
            if is_waiting and kick_at > now + _SETTLED_SECONDS:
                left = _run_up_left(play, row, float_at(self._scale, row))
                kick_at = now + left if isfinite(left) else kick_at
            put(kick_at, self.kick_at, row)
            put(heard, self._heard_at, row)
        if play.players.shape[1]:
            self._watch_players(now, play)

    def _watch_players(self, now: float, play: Play) -> None:
        players, velocities = play.players, play.player_velocities
        count: Index = players.shape[1]
        for row in range(len(players)):
            scale, ball = float_at(self._scale, row), vec_at(play.position, row).level()
            is_met: Flag = False  # By one who is yet to get to it.
            is_at_feet: Flag = False
            for player in range(count if bool_at(play.in_play, row) else 0):
                place = vec_at(players, row, player)
                if isnan(place.x) or place.length() >= _SHOOTING_RANGE_METRES * scale:
                    continue
                way, closing = place - ball, vec_at(play.velocity, row).level() - vec_at(velocities, row, player)
                soon = way.dot(closing) / (closing.dot(closing) + TINY)
                if way.length() < _PLAYABLE_METRES * scale:
                    is_at_feet = True
                elif (
                    0 < soon < _TOUCH_WARNING_SECONDS * sqrt(scale)
                    and (way - closing * soon).length() < _PLAYABLE_METRES * scale
                    and closing.length() > _LEAST_CLOSING_SPEED * sqrt(scale)
                ):
                    is_met = True
            if is_met and now > float_at(play.rested_at, row) + _LEAVING_SECONDS:
                put(now, self._touch_seen_at, row)
            is_awaited = now < float_at(self._touch_seen_at, row) + _TOUCH_SECONDS * sqrt(scale)
            put(is_awaited and (is_met or is_at_feet), self.is_touch_coming, row)
            put(is_at_feet and play.restart[row] == OPEN_PLAY, self.is_playable, row)


@cython.cfunc
def _run_up_left(play: Play, row: Index, scale: float) -> float:
    """The seconds until the first of those who are running up would strike, or inf."""
    ball, tempo, soonest = vec_at(play.position, row).level(), sqrt(scale), inf
    count: Index = play.players.shape[1]
    for player in range(count):
        way, velocity = ball - vec_at(play.players, row, player), vec_at(play.player_velocities, row, player)
        distance = way.length() + TINY
        if distance < _RUN_UP_RANGE_METRES * scale:
            closing = velocity.dot(way) / distance
            slowest = _LEAST_LAST_STEPS_SPEED if distance < _LAST_STEPS_METRES * scale else _LEAST_RUN_UP_SPEED
            if closing > max(slowest * tempo, _STRAIGHT_RUN_COSINE * velocity.length()):
                soonest = min(
                    soonest, (distance - _SHORT_OF_BALL_METRES * scale) * 2 / (closing + _USUAL_SPEED * tempo)
                )
    return soonest
