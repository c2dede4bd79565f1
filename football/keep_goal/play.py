"""The state of play as a keeper believes it: which thing is the ball, what it is doing, and who is near it.

Places are in the goal's frame, in metres. Distances and speeds are for an adult.
"""

from math import inf, nan

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...behaviours.briefing import Briefing
from ...motion.actor import Actor
from ...motion.requests.knowledge import Knowledge, Things
from ...motion.requests.requests import Attend, LookAt
from ...perception.attention.focus import Focus
from .briefing import OPEN_PLAY, Cues
from .post import Post

if not cython.compiled:
    from ...basics.rotations import turned_by
    from ...basics.scalars import clamp
    from ...basics.vectors import TINY, ZERO, Index, Vec, bool_at, float_at, int_at, put, put_vec, vec_at
    from .post import from_goal_frame, to_goal_frame

_ON_THE_MOVE_SPEED = 1.2
_STRUCK_SPEED = 9.0
# A ball that is found this far from where it should be has been put there.
_PUT_BACK_METRES = 1.5
# For which its speed then means nothing.
_SETTLING_SECONDS = 0.3
_AT_FEET_METRES = 2.4
_DRIBBLE_RANGE_METRES = 16.0
_DRIBBLE_MEMORY_SECONDS = 1.2
# A ball that has only just left may be a shot whose speed it has yet to see.
_JUDGING_SECONDS = 0.12
_GOALWARD_COSINE = 0.7
_KNEE_HEIGHT_METRES = 0.5
# The thing with the highest score is taken for the ball.
_KICKABLE_SCORE = 6.0
_MOVING_SCORE = 3.0
_IN_SIGHT_SCORE = 2.0
_CURRENT_BALL_SCORE = 0.5
_METRES_PER_LOST_POINT = 15.0
# For which it looks for a ball where that should be.
_SEARCH_SECONDS = 1.0
_IN_PLAY_SCORE = 20.0
_THREAT_SCORE = 30.0
_FAR_OUT_POSITION = Vec(0.0, 20.0, 0.0)
_WALL_SPACING_METRES = 1.3
_WALL_DISTANCE_METRES = 9.15


class Play:
    def __init__(self, body: Actor, post: Post, briefing: Briefing) -> None:
        agents = len(post.heading)
        self._body, self._post, self._is_character, self._kickable = body, post, briefing.is_character, briefing.loose
        self._has_choice = len(self._is_character) > 1
        self._characters = np.flatnonzero(self._is_character & self._has_choice)
        self.ball: Ints = np.full(agents, -1)
        self.position, self.velocity = np.zeros((2, agents, 3))
        self.known, self.in_play, self.resting, self.is_loose, self.is_new = np.zeros((5, agents), bool)
        self.restart: Floats = np.full(agents, OPEN_PLAY, object)
        self.players = np.full((agents, len(self._characters), 2), np.nan)  # NaN for those that it does not know of.
        self.player_velocities = np.zeros(self.players.shape)
        self.nearest_player = np.full(agents, np.inf)  # From the ball.
        self._dribbled_at, self._found_at, self.rested_at = np.full((3, agents), -np.inf)
        self.dribbled, self.is_at_feet = np.zeros((2, agents), bool)
        self._now = 0.0

    @property
    def in_goal(self) -> Bools:
        (x, y, z), goals = self.position.T, self._post.goals
        return self.known & (y < 0) & (np.abs(x) < goals.width / 2) & (z < goals.height)

    def update(self, now: float, knowledge: Knowledge, cues: Cues) -> None:
        body = self._body
        self._follow_ball(now, knowledge.focus)
        self.restart, self._now = cues.restart_at(now, self.ball), now
        body.ask(body.everyone, LookAt(self._where_to_look(knowledge.focus)))
        if self._has_choice:
            things = knowledge.things()
            body.ask(body.everyone, Attend(self._likeliest_balls(things)))
            self._find_players(things)

    def _follow_ball(self, now: float, focus: Focus) -> None:
        post, build, positions, velocities = self._post, self._body.build, self.position, self.velocity
        elapsed: float = now - self._now
        for row in range(len(positions)):
            scale = float_at(build.scale, row)
            ball = -1 if bool_at(focus.is_character, row) else int_at(focus.stimulus, row)
            position = to_goal_frame(post, row, vec_at(focus.position, row))
            velocity = turned_by(vec_at(focus.velocity, row), -float_at(post.pitchward, row))
            jump = (position - vec_at(positions, row) - vec_at(velocities, row) * elapsed).length()
            is_known, is_in_play = ball >= 0, ball >= 0 and position.y > 0
            is_new = is_known and (ball != int_at(self.ball, row) or jump > _PUT_BACK_METRES * scale)
            if is_new:
                put(now, self._found_at, row)
            speed = velocity.length() / float_at(build.tempo, row) if bool_at(focus.moving, row) else 0.0
            moves = is_known and speed > _ON_THE_MOVE_SPEED and now > float_at(self._found_at, row) + _SETTLING_SECONDS
            if not moves:
                put(now, self.rested_at, row)
            is_near = is_in_play and position.length() < _DRIBBLE_RANGE_METRES * scale and speed < _STRUCK_SPEED
            rolls = now > float_at(self.rested_at, row) + _JUDGING_SECONDS and position.z < _KNEE_HEIGHT_METRES * scale
            if is_near and rolls and -velocity.level().unit().dot(position.level().unit()) > _GOALWARD_COSINE:
                put(now, self._dribbled_at, row)
            put(ball, self.ball, row)
            put_vec(position, positions, row)
            put_vec(velocity, velocities, row)
            put(is_known, self.known, row)
            put(is_in_play, self.in_play, row)
            put(is_new, self.is_new, row)
            put(is_known and speed < _ON_THE_MOVE_SPEED, self.resting, row)
            put(moves or (bool_at(self.is_loose, row) and not is_new), self.is_loose, row)
            put(is_near and now < float_at(self._dribbled_at, row) + _DRIBBLE_MEMORY_SECONDS, self.dribbled, row)

    def _where_to_look(self, focus: Focus) -> Floats:
        """Once it has given up a ball for lost: the next will come from the pitch."""
        places, is_lost, holding = np.empty(self.position.shape), focus.lost, self._body.has_hold
        for row in range(len(places)):
            place = Vec(nan, nan, nan)
            if bool_at(is_lost, row) and float_at(focus.age, row) > _SEARCH_SECONDS and not bool_at(holding, row):
                place = from_goal_frame(self._post, row, _FAR_OUT_POSITION)
            put_vec(place, places, row)
        return places

    def _likeliest_balls(self, things: Things) -> Ints:
        post, known, is_character, balls = self._post, things.known, self._is_character, np.empty_like(self.ball)
        for row in range(len(balls)):
            likeliest: Index = -1
            best = -inf
            for thing in range(len(is_character)):
                if bool_at(is_character, thing) or not bool_at(known, row, thing):
                    continue
                place = to_goal_frame(post, row, vec_at(things.position, row, thing))
                distance, moves = place.length() + TINY, bool_at(things.moving, row, thing)
                score = (
                    _KICKABLE_SCORE * bool_at(self._kickable, thing)
                    + _MOVING_SCORE * moves
                    + _IN_SIGHT_SCORE * bool_at(things.in_sight, row, thing)
                    + _CURRENT_BALL_SCORE * (thing == int_at(self.ball, row))
                    - distance / _METRES_PER_LOST_POINT
                )
                if place.y > 0:
                    velocity = turned_by(vec_at(things.velocity, row, thing), -float_at(post.pitchward, row))
                    closing = -velocity.dot(place) / distance if moves else 0.0
                    score += _IN_PLAY_SCORE + _THREAT_SCORE * clamp(closing / distance, 0.0, 1.0)
                if score > best:
                    likeliest, best = thing, score
            put(likeliest, balls, row)
        return balls

    def _find_players(self, things: Things) -> None:
        post, characters, players, velocities = self._post, self._characters, self.players, self.player_velocities
        for row in range(len(players)):
            ball, nearest = vec_at(self.position, row), inf
            for player in range(len(characters)):
                thing, place, velocity = int_at(characters, player), Vec(nan, nan, nan), ZERO
                if bool_at(things.known, row, thing):
                    place = to_goal_frame(post, row, vec_at(things.position, row, thing))
                    nearest = min(nearest, (place - ball).level().length())
                    if bool_at(things.moving, row, thing) and bool_at(things.in_sight, row, thing):
                        velocity = turned_by(vec_at(things.velocity, row, thing), -float_at(post.pitchward, row))
                put_vec(place, players, row, player)
                put_vec(velocity, velocities, row, player)
            put(nearest, self.nearest_player, row)
            put(nearest < _AT_FEET_METRES * float_at(self._body.build.scale, row), self.is_at_feet, row)


def supposed_place(play: Play, row: Index) -> Vec:
    """Of the ball. One that it knows nothing of is taken to lie behind the thickest knot of players."""
    if bool_at(play.known, row):
        return vec_at(play.position, row)
    players, place = play.players, _FAR_OUT_POSITION
    count: Index = players.shape[1]
    thickest: Index = 1
    for player in range(count):
        middle = vec_at(players, row, player)
        company: Index = 0
        for other in range(count):
            company += (vec_at(players, row, other) - middle).length() < _WALL_SPACING_METRES
        if company > thickest:
            place, thickest = middle + middle.unit() * _WALL_DISTANCE_METRES, company
    return place
