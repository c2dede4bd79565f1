"""Between shots: where a keeper goes, how fast, and which way it faces. Lengths and speeds are for an adult."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from ...motion.actor import Actor
from ...motion.requests.kinds import CALM, URGENT
from ...motion.requests.requests import Steer
from .briefing import OPEN_PLAY
from .play import Play
from .post import MOST_TURN_RADIANS, Post

if not cython.compiled:
    from math import isfinite

    from ...basics.rotations import heading_of
    from ...basics.scalars import clamp, wrapped
    from ...basics.table import Table
    from ...basics.vectors import Index, Vec, bool_at, float_at, put, put_vec, vec_at
    from .play import supposed_place
    from .positioning import best_place
    from .post import from_goal_frame, to_goal_frame

_WORTH_A_STEP_METRES = 0.2
_STARTS_WALKING_METRES = 1.3
_STOPS_WALKING_METRES = 0.6
_PASS_LEAD_SECONDS = 0.4
_WORTH_TURNING_RADIANS = np.radians(4)
# It keeps an eye on a dead ball, and its body toward the pitch.
_MOST_DEAD_BALL_TURN_RADIANS = np.radians(25)
_MOVED_METRES = 4.0  # A ball that is found this far from where it just was has been put somewhere else.
_PLAYED_BACK_SPEED = 3.0  # One that comes toward the goal this fast has been played again.
# By how many metres it has to go: it jogs back from far out, and walks the rest.
_RETURNING_SPEEDS = Table({3.0: 1.45, 4.5: 2.8})
_SHUFFLING_SPEED = 0.9
_HURRYING_SPEED = 2.4
_RUSHING_SPEED = 3.8
# While a shot could come at any moment it keeps its feet under it, unless it has this many metres to go.
_CREEPING_SPEEDS = Table({0.7: 0.35, 1.5: _RUSHING_SPEED})


class Footwork:
    def __init__(self, body: Actor, post: Post, holds_place: Bools) -> None:
        agents = len(post.heading)
        self._body, self._holds_place, self.post, self.scale = body, holds_place, post, body.build.scale
        self.place, self.heading = post.home[:, :2].copy(), post.heading.copy()
        # The ball has run dead since it last went for it, and nobody has come for that.
        self.walking, self._is_dead, self._was_last_on_it = np.zeros((3, agents), bool)
        self._ball: Floats = np.zeros((agents, 3))  # Where it last knew that to be.

    def face(self, play: Play, shot_at: Floats) -> None:
        """Choose the way to face: toward a ball in play, and otherwise the pitch."""
        post, holding, headings = self.post, self._body.has_hold, self.heading
        for row in range(len(headings)):
            heading = float_at(post.pitchward, row)
            if bool_at(play.in_play, row) and not bool_at(holding, row):
                most = _MOST_DEAD_BALL_TURN_RADIANS if bool_at(self._is_dead, row) else MOST_TURN_RADIANS
                heading += clamp(heading_of(vec_at(play.position, row) - vec_at(post.position, row)), -most, most)
            # A keeper that knows of nothing stays as it was stood.
            cares = bool_at(play.known, row) or isfinite(float_at(shot_at, row))
            is_worth_it = abs(wrapped(heading - float_at(headings, row))) > _WORTH_TURNING_RADIANS
            if bool_at(play.is_new, row) or (cares and is_worth_it):
                put(heading, headings, row)

    def note_dead_balls(self, play: Play, going_for_it: Bools, kick_at: Floats) -> None:
        for row in range(len(kick_at)):
            ball, is_known, was_dead = vec_at(play.position, row), bool_at(play.known, row), bool_at(self._is_dead, row)
            is_wanted = (
                bool_at(play.is_at_feet, row)
                or isfinite(float_at(kick_at, row))
                or (is_known and (ball - vec_at(self._ball, row)).length() > _MOVED_METRES * float_at(self.scale, row))
                or (was_dead and -vec_at(play.velocity, row).dot(ball.unit()) > _PLAYED_BACK_SPEED)
            )
            goes, is_left = bool_at(going_for_it, row), bool_at(self._was_last_on_it, row) and not is_wanted
            put(is_left or goes, self._was_last_on_it, row)
            put(is_left and not goes and (was_dead or bool_at(play.resting, row)), self._is_dead, row)
            if is_known:
                put_vec(ball, self._ball, row)

    def choose_places(self, play: Play, is_done: Bools) -> None:
        """One that `is_done` has dealt with this ball."""
        post = self.post
        for row in range(len(is_done)):
            best, restart, is_dribbled = vec_at(post.home, row), play.restart[row], bool_at(play.dribbled, row)
            is_in_play, moves = bool_at(play.in_play, row), bool_at(play.known, row) and not bool_at(play.resting, row)
            if is_in_play and moves and bool_at(play.is_loose, row) and not bool_at(is_done, row):
                restart = OPEN_PLAY
            if (is_in_play or restart != OPEN_PLAY) and not bool_at(self._holds_place, row):
                ball = supposed_place(play, row)
                if moves and not is_dribbled:
                    # It moves for where a pass will be.
                    ball += vec_at(play.velocity, row) * _PASS_LEAD_SECONDS
                best = best_place(ball, float_at(post.goals.width, row), restart, is_dribbled, play.players, row)
                best = from_goal_frame(post, row, best)
            if (best.level() - vec_at(self.place, row)).length() > _WORTH_A_STEP_METRES * float_at(self.scale, row):
                put_vec(best, self.place, row)

    def go(self, who: Bools, stays: Bools, easy: Bools, play: Play, is_playable: Bools) -> None:
        """Send them to their places, but for those that must keep still."""
        post, walking = self.post, self.walking
        places, headings = self._body.place, self.heading.copy()
        speeds, urgencies = np.zeros(len(who)), np.zeros(len(who))
        for row in range(len(who)):
            speed, urgency, was_walking = _SHUFFLING_SPEED, URGENT, bool_at(walking, row)
            put(False, walking, row)
            if bool_at(who, row) and not bool_at(stays, row):
                way = _way_to_place(self, row)
                away = way.level().length() / float_at(self.scale, row)
                if not bool_at(easy, row):
                    speed = _RUSHING_SPEED if bool_at(play.dribbled, row) else _HURRYING_SPEED
                elif away > (_STOPS_WALKING_METRES if was_walking else _STARTS_WALKING_METRES):
                    speed, urgency = _RETURNING_SPEEDS.at(away), CALM
                    # It never turns its back on the pitch.
                    turn = clamp(heading_of(Vec(way.x, abs(way.y), 0.0)), -MOST_TURN_RADIANS, MOST_TURN_RADIANS)
                    put(float_at(post.pitchward, row) + turn, headings, row)
                    put(True, walking, row)
                else:
                    urgency = URGENT / 3
                if bool_at(is_playable, row):
                    speed = min(speed, _CREEPING_SPEEDS.at(away))
                put_vec(vec_at(self.place, row), places, row)
            put(speed, speeds, row)
            put(urgency, urgencies, row)
        self._body.ask(who, Steer(places, headings, speeds, urgencies))


def off_line(footwork: Footwork, play: Play, row: Index) -> float:
    """How far it stands to the side of its place, as the ball sees them."""
    return abs(_way_to_place(footwork, row).cross(vec_at(play.position, row).unit()).z) / float_at(footwork.scale, row)


@cython.cfunc
def _way_to_place(footwork: Footwork, row: Index) -> Vec:
    """In the goal's frame."""
    return to_goal_frame(footwork.post, row, vec_at(footwork.place, row)) - vec_at(footwork.post.position, row)
