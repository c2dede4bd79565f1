"""Balls that are no shots: a cross or a pass that can be cut out, and one that has come to rest. For an adult."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import UP, clamp, direction_of, dot, heading_of, length, smoothstep, unit, wrapped
from ...motion.actor import Actor
from ...motion.requests.kinds import Movement
from ...motion.requests.knowledge import Knowledge
from ...motion.requests.requests import (
    Halt,
    Intercept,
    Meet,
    Parry,
    Stop,
)
from ...motion.requests.tasks import Task
from ...perception.prediction.crossing import cross_plane
from .play import Play
from .post import MOST_TURN_RADIANS, Post

# It comes for a ball between these distances from the line. Lengths are for an adult.
_CLAIM_DEPTHS_METRES = (0.5, 7.5)
_CLAIM_BEYOND_POST_METRES = 2.0
_LEAST_CROSS_SPEED = 2.5
# A fast ball is a shot if enough of its speed is toward the line.
_LEAST_SHOT_SPEED = 9.0
_SHOT_GOALWARD_SHARE = 0.6
# Above its standing reach.
_LEAP_METRES = 0.33
_BEHIND_THE_BALL_METRES = 0.2
_ARMS_REACH_METRES = 0.6
_JUMPING_SECONDS = 0.35
_TRIES_LATE_SECONDS = 0.12
_GIVES_UP_LATE_SECONDS = 0.45
# This near to the meeting, it keeps to the place that it chose.
_COMMITTED_SECONDS = 0.6
# It punches a high ball if it is challenged or the cross is hard.
_CHALLENGED_WITHIN_METRES = 1.6
_HARD_CROSS_SPEED = 19.0
_PUNCH_SPEED = 9.0
_PUNCH_RISE_SPEED = 5.0
_PUNCHING_HEIGHT_METRES = 1.7
_HALF_TURNED_RADIANS = 1.0
# From its goal, for a loose ball. It gathers any that lies at its feet.
_GATHERING_RANGE_METRES = 9.0
_AT_ITS_FEET_METRES = 2.2
_GATHERING_SPEED = 2.6
_TRICKLING_SPEED = 2.0
# It must be this much nearer to the ball than any player, unless the ball is at its feet.
_HEAD_START_METRES = 1.0


class Claims:
    def __init__(self, body: Actor, post: Post, kickable: Bools) -> None:
        self._body, self._post, self._kickable = body, post, kickable
        self.going, self._given_up = np.zeros((2, len(post.heading)), bool)

    @property
    def gathering(self) -> Bools:
        return self._body.task == "pick_up"

    def cut_out(self, now: float, who: Bools, play: Play, knowledge: Knowledge) -> None:
        """Go for the first point of the ball's path that it can get to."""
        body, post, build = self._body, self._post, self._body.build
        speed, place = length(play.velocity) / build.tempo, post.in_goal_frame(post.standing)
        who = who & play.in_play & ~play.resting & ~play.dribbled & (speed > _LEAST_CROSS_SPEED)
        who &= (speed < _LEAST_SHOT_SPEED) | (-play.velocity[:, 1] < _SHOT_GOALWARD_SHARE * length(play.velocity))
        who &= dot(play.velocity[:, :2], (place - play.position)[:, :2]) > 0
        was_going, self.going = self.going, who
        if who.any():
            point, time, self.going = self._choose(now, who, was_going, knowledge)
        body.ask(was_going & ~self.going, Halt())
        if not self.going.any():
            return
        turn = wrapped(heading_of(-knowledge.focus.velocity) - post.pitchward)
        way = point[:, :2] - post.standing[:, :2]
        # It runs with its hips toward where it is going, and only half turns to the ball.
        toward = wrapped(heading_of(way) - post.pitchward - turn)
        turn += (
            clamp(toward, -_HALF_TURNED_RADIANS, _HALF_TURNED_RADIANS)
            * (np.abs(toward) < np.pi - _HALF_TURNED_RADIANS)
            * smoothstep(length(way) / build.scale - _ARMS_REACH_METRES)
        )
        heading = post.pitchward + clamp(turn, -MOST_TURN_RADIANS, MOST_TURN_RADIANS)
        ahead = direction_of(heading)
        stand = point[:, :2] - ahead * _BEHIND_THE_BALL_METRES * build.scale[:, None]
        facing = unit(columns(*ahead.T, 0.0) - unit(knowledge.focus.velocity))
        intercept = Intercept(point, time, knowledge.focus.radius, 0 * time, heading, facing, stand)
        body.ask(self.going, Meet(intercept, may_dive=False))
        met = post.in_goal_frame(point)
        crowded = (length(play.players - met[:, None, :2]) < _CHALLENGED_WITHIN_METRES * build.scale[:, None]).any(
            axis=1
        )
        punching = (
            self.going & (met[:, 2] > _PUNCHING_HEIGHT_METRES * build.scale) & (crowded | (speed > _HARD_CROSS_SPEED))
        )
        away = _PUNCH_SPEED * unit(post.goals.facing[:, :, 1] + columns(*ahead.T, 0.0) / 2) + _PUNCH_RISE_SPEED * UP
        body.ask(punching, Parry(away * build.tempo[:, None]))

    def gather(self, who: Bools, play: Play) -> None:
        body, scale = self._body, self._body.build.scale
        self._given_up = (self._given_up | (body.problem != 0)) & play.resting & ~play.is_new
        distance = length((play.position - self._post.in_goal_frame(self._post.standing))[:, :2]) / scale
        its_own = play.is_loose & (length(play.position) < _GATHERING_RANGE_METRES * scale)
        its_own &= play.nearest_player / scale > distance + _HEAD_START_METRES
        who = (
            who
            & play.in_play
            & self._kickable[play.ball]
            & ~self._given_up
            & (its_own | (distance < _AT_ITS_FEET_METRES))
        )
        who &= length(play.velocity) < _TRICKLING_SPEED * body.build.tempo * (1 + self.gathering)
        is_on_its_way = self.gathering & ~body.is_doing(Movement.HANDLE) & ~body.has_hold
        body.ask(~who & (is_on_its_way | (body.problem != 0)), Stop())
        body.ask(who, Task("pick_up", stimulus=play.ball, speed=_GATHERING_SPEED))

    def _choose(self, now: float, who: Bools, going: Bools, knowledge: Knowledge) -> tuple[Floats, Floats, Bools]:
        body, post, build, planned = self._body, self._post, self._body.build, self._body.intercept
        forecast = knowledge.forecast(now + body.times_ahead * build.tempo[:, None])
        x, y, z = (post.in_goal_frame(forecast.position) / build.scale[:, None, None]).transpose(2, 0, 1)
        way = length((forecast.position - post.standing[:, None])[..., :2]) / build.scale[:, None]
        reach = body.standing_reach[:, None]
        needed = body.running_time(np.maximum(way - _ARMS_REACH_METRES, 0.0)) + _JUMPING_SECONDS * (z > reach)
        open_to_it = (
            (y > _CLAIM_DEPTHS_METRES[0]) & (y < _CLAIM_DEPTHS_METRES[1]) & (z < reach + _LEAP_METRES) & (z > 0)
        )
        open_to_it &= np.abs(x) < (post.goals.width / 2 / build.scale)[:, None] + _CLAIM_BEYOND_POST_METRES
        late = np.where(open_to_it, np.maximum(needed - body.times_ahead, 0.0), np.inf)
        first = np.arange(len(who)), late.argmin(axis=1)
        settled = going & (planned.time < now + _COMMITTED_SECONDS * build.tempo)
        passing = cross_plane(forecast, planned.point, knowledge.focus.velocity * (1 - UP) + 1e-6)
        point = np.where(settled[:, None], passing.position, forecast.position[first])
        time = np.where(settled, np.where(passing.found, passing.time, planned.time), forecast.time[first])
        point = np.where((settled & ~passing.found)[:, None], planned.point, point)
        return (
            point,
            time,
            who
            & np.where(
                settled, time > now, late[first] <= np.where(going, _GIVES_UP_LATE_SECONDS, _TRIES_LATE_SECONDS)
            ),
        )
