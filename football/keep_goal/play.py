"""The state of play as a keeper believes it: which thing is the ball, what it is doing, and who is near it.

Places are in the goal's frame, in metres. Distances and speeds are for an adult.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import TINY, dot, length, turned_by, unit
from ...behaviours.briefing import Briefing
from ...motion.actor import Actor
from ...motion.requests.knowledge import Knowledge, Things
from ...motion.requests.requests import (
    Attend,
    LookAt,
)
from .briefing import OPEN_PLAY, Cues
from .post import Post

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
_FAR_OUT_POSITION = np.array([0.0, 20.0, 0.0])
_WALL_SPACING_METRES = 1.3
_WALL_DISTANCE_METRES = 9.15


class Play:
    def __init__(self, body: Actor, post: Post, briefing: Briefing) -> None:
        agents = len(post.heading)
        self._body, self._post, self._is_character, self._kickable = body, post, briefing.is_character, briefing.loose
        self.ball: Ints = np.full(agents, -1)
        self.position, self.velocity = np.zeros((2, agents, 3))
        self.known, self.resting, self.is_loose, self.is_new = np.zeros((4, agents), bool)
        self.restart: Floats = np.full(agents, OPEN_PLAY)
        self.players, self.player_velocities = np.zeros((2, agents, 0, 2))  # NaN for those that it does not know of.
        self.nearest_player = np.full(agents, np.inf)  # From the ball.
        self._dribbled_at, self._found_at, self.rested_at = np.full((3, agents), -np.inf)
        self.dribbled: Bools = np.zeros(agents, bool)
        self._now = 0.0

    @property
    def in_play(self) -> Bools:
        return self.known & (self.position[:, 1] > 0)

    @property
    def is_at_feet(self) -> Bools:
        return self.nearest_player < _AT_FEET_METRES * self._body.build.scale

    @property
    def in_goal(self) -> Bools:
        (x, y, z), goals = self.position.T, self._post.goals
        return self.known & (y < 0) & (np.abs(x) < goals.width / 2) & (z < goals.height)

    def update(self, now: float, knowledge: Knowledge, cues: Cues) -> None:
        post, focus, build = self._post, knowledge.focus, self._body.build
        ball = np.where(focus.is_character, -1, focus.stimulus)
        position, velocity = post.in_goal_frame(focus.position), turned_by(focus.velocity, -post.pitchward)
        jump = length(position - self.position - self.velocity * (now - self._now))
        self.is_new = (ball >= 0) & ((ball != self.ball) | (jump > _PUT_BACK_METRES * build.scale))
        self.ball, self.known, self.position, self.velocity, self._now = ball, ball >= 0, position, velocity, now
        self._found_at[self.is_new] = now
        speed = length(velocity) / build.tempo * focus.moving
        on_the_move = self.known & (speed > _ON_THE_MOVE_SPEED) & (now > self._found_at + _SETTLING_SECONDS)
        self.resting, self.is_loose = (
            self.known & (speed < _ON_THE_MOVE_SPEED),
            (self.is_loose & ~self.is_new) | on_the_move,
        )
        self.restart = cues.restart_at(now, ball)
        # The next ball will come from the pitch, wherever the last was seen.
        given_up = focus.lost & (focus.age > _SEARCH_SECONDS) & ~self._body.has_hold
        pitch = post.from_goal(np.tile(_FAR_OUT_POSITION, (len(ball), 1)))
        self._body.ask(self._body.everyone, LookAt(np.where(given_up[:, None], pitch, np.nan)))
        if len(self._is_character) > 1:
            things = knowledge.things()
            self._body.ask(self._body.everyone, Attend(self._likeliest_ball(things)))
            self._find_players(things)
        goalward = dot(unit(velocity[:, :2]), -unit(position[:, :2])) > _GOALWARD_COSINE
        near = self.in_play & (length(position) < _DRIBBLE_RANGE_METRES * build.scale) & (speed < _STRUCK_SPEED)
        self.rested_at[~on_the_move] = now
        rolls = (now > self.rested_at + _JUDGING_SECONDS) & (position[:, 2] < _KNEE_HEIGHT_METRES * build.scale)
        self._dribbled_at[near & rolls & goalward] = now
        self.dribbled = near & (now < self._dribbled_at + _DRIBBLE_MEMORY_SECONDS)

    def supposed_place(self) -> Floats:
        """(A, 3) Of the ball. One that it knows nothing of is taken to lie behind the thickest knot of players."""
        knot = np.tile(_FAR_OUT_POSITION, (len(self.known), 1))
        if self.players.shape[1] and not self.known.all():
            company = (length(self.players[:, None] - self.players[:, :, None]) < _WALL_SPACING_METRES).sum(axis=2)
            thickest = self.players[np.arange(len(knot)), company.argmax(axis=1)]
            is_wall = (company.max(axis=1) > 1)[:, None]
            knot[:, :2] = np.where(is_wall, thickest + unit(thickest) * _WALL_DISTANCE_METRES, knot[:, :2])
        return np.where(self.known[:, None], self.position, knot)

    def _likeliest_ball(self, things: Things) -> Ints:
        post = self._post
        place = post.in_goal_frame(things.position)
        distance = length(place) + TINY
        closing = -dot(turned_by(things.velocity, -post.pitchward[:, None]), place) / distance * things.moving
        claim = _KICKABLE_SCORE * self._kickable + _MOVING_SCORE * things.moving + _IN_SIGHT_SCORE * things.in_sight
        claim = (
            claim
            + _CURRENT_BALL_SCORE * (self.ball[:, None] == np.arange(claim.shape[1]))
            - distance / _METRES_PER_LOST_POINT
        )
        claim += (place[..., 1] > 0) * (_IN_PLAY_SCORE + _THREAT_SCORE * np.clip(closing / distance, 0.0, 1.0))
        candidates = things.known & ~self._is_character
        return np.where(candidates.any(axis=1), np.where(candidates, claim, -np.inf).argmax(axis=1), -1)

    def _find_players(self, things: Things) -> None:
        post, which = self._post, self._is_character
        self.players = np.where(things.known[..., None], post.in_goal_frame(things.position), np.nan)[:, which, :2]
        velocity = things.velocity * (things.moving & things.in_sight)[..., None]
        self.player_velocities = turned_by(velocity, -post.pitchward[:, None])[:, which, :2]
        self.nearest_player = np.fmin.reduce(length(self.players - self.position[:, None, :2]), axis=1, initial=np.inf)
