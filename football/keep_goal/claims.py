"""Balls that are no shots: a cross or a pass that can be cut out, and one that has come to rest. For an adult."""

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import clamp, direction_of, heading_of, length, smoothstep, unit, wrapped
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

if not cython.compiled:
    from ...basics.vectors import bool_at, float_at, int_at, put, vec_at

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

    def passing_balls(self, play: Play) -> Bools:
        """Whose ball is a cross or a pass that is coming nearer."""
        passing, tempo = np.zeros_like(self.going), self._body.build.tempo
        for row in range(len(passing)):
            if bool_at(play.in_play, row) and not (bool_at(play.resting, row) or bool_at(play.dribbled, row)):
                velocity, way = (
                    vec_at(play.velocity, row),
                    vec_at(self._post.position, row) - vec_at(play.position, row),
                )
                speed = velocity.length() / float_at(tempo, row)
                is_shot = speed >= _LEAST_SHOT_SPEED and -velocity.y >= _SHOT_GOALWARD_SHARE * velocity.length()
                put(speed > _LEAST_CROSS_SPEED and not is_shot and velocity.level().dot(way) > 0, passing, row)
        return passing

    def cut_out(self, now: float, who: Bools, play: Play, knowledge: Knowledge) -> None:
        """Go for the first point of the passing ball's path that it can get to."""
        body, post, build = self._body, self._post, self._body.build
        was_going, self.going = self.going, who
        if who.any():
            point, time, self.going = self._choose(now, who, was_going, knowledge)
        body.ask(was_going & ~self.going, Halt())
        if not self.going.any():
            return
        speed = length(play.velocity) / build.tempo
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
        away = (
            _PUNCH_SPEED * unit(post.goals.facing[:, :, 1] + columns(*ahead.T, 0.0) / 2)
            + _PUNCH_RISE_SPEED * geometry.UP
        )
        body.ask(punching, Parry(away * build.tempo[:, None]))

    def gather(self, free: Bools, play: Play) -> None:
        """Those that are `free` have nothing else to do with their hands, and are not told to leave the ball."""
        body, build, was_gathering = self._body, self._body.build, self.gathering
        problems, holding = body.problem, body.has_hold
        is_handling, goes, stops = body.is_doing(Movement.HANDLE), np.empty_like(free), np.empty_like(free)
        for row in range(len(free)):
            has_failed, is_gathering = int_at(problems, row) != 0, bool_at(was_gathering, row)
            lies = bool_at(play.resting, row) and not bool_at(play.is_new, row)
            put(lies and (has_failed or bool_at(self._given_up, row)), self._given_up, row)
            ball, scale = vec_at(play.position, row), float_at(build.scale, row)
            distance = (ball - vec_at(self._post.position, row)).level().length() / scale
            is_its_own = distance < _AT_ITS_FEET_METRES or (
                bool_at(play.is_loose, row)
                and ball.length() < _GATHERING_RANGE_METRES * scale
                and float_at(play.nearest_player, row) / scale > distance + _HEAD_START_METRES
            )
            fastest = _TRICKLING_SPEED * float_at(build.tempo, row) * (2 if is_gathering else 1)
            gathers = (
                is_its_own
                and bool_at(free, row)
                and bool_at(play.in_play, row)
                and bool_at(self._kickable, int_at(play.ball, row))
                and not (bool_at(self.going, row) or bool_at(self._given_up, row))
                and vec_at(play.velocity, row).length() < fastest
            )
            is_on_its_way = is_gathering and not (bool_at(is_handling, row) or bool_at(holding, row))
            put(gathers, goes, row)
            put(not gathers and (is_on_its_way or has_failed), stops, row)
        body.ask(stops, Stop())
        if np.count_nonzero(goes):
            body.ask(goes, Task("pick_up", stimulus=play.ball, speed=_GATHERING_SPEED))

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
        passing = cross_plane(forecast, planned.point, knowledge.focus.velocity * (1 - geometry.UP) + 1e-6)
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
