"""Between shots: taking up its position and its stance, giving the ball back, and showing what it feels."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns
from ...basics.geometry import clamp, heading_of, length, unit, wrapped
from ...motion.actor import Actor
from ...motion.body.parts import Part, mask_of
from ...motion.requests.kinds import CALM, URGENT, Manner, Movement, Stance
from ...motion.requests.requests import (
    Gesture,
    Recover,
    Spread,
    Steer,
    TakeStance,
)
from ...motion.requests.tasks import Task
from .briefing import OPEN_PLAY
from .dead_ball import DeadBall
from .play import Play
from .positioning import place_for
from .post import MOST_TURN_RADIANS, Post
from .warning import KickWarning

_STEP_AFTER_SHOT_SECONDS = 0.15
_THROW_AFTER_SHOT_SECONDS = 0.6
# For which a shot stays on its mind.
_REACTION_SECONDS = 4.0
_SET_BEFORE_KICK_SECONDS = 1.6
# By how many metres it is off the ball's line: one who has left the goal open runs for as long as he dares.
_STILL_BEFORE_KICK_SECONDS = ((1.0, 1.6), (0.75, 0.45))
_SAME_KICK_SECONDS = 0.1
# After a kick from close in.
_STAYS_SPREAD_SECONDS = 0.6
# Lengths are for an adult.
_THROW_METRES = 17.0
# To where the ball first meets the ground.
_ROLL_OUT_METRES = 3.5
# The ball of a lower save is rolled, not thrown.
_ROLL_OUT_BELOW_METRES = 0.9
_DANGER_RANGE_METRES = 32.0
_SPREADING_RANGE_METRES = 4.6
# Nearer than this there is no time to see a shot, so it goes down on one knee just before the kick.
_BLOCKING_RANGE_METRES = 3.2
_BLOCK_BEFORE_KICK_SECONDS = 0.38  # Sooner than it would hop.
# The further off the ball is, the higher it can have risen, and the higher it holds its arms.
_ARMS_RISE_METRES = (2.2, 3.4)
_WAITING_KICKER_METRES = 8.0
_WORTH_A_STEP_METRES = 0.2
_STARTS_WALKING_METRES = 1.3
_STOPS_WALKING_METRES = 0.6
_PASS_LEAD_SECONDS = 0.4
_WORTH_TURNING_RADIANS = np.radians(4)
# It keeps an eye on a dead ball, and its body toward the pitch.
_MOST_DEAD_BALL_TURN_RADIANS = np.radians(25)
# By how many metres it has to go: it jogs back from far out, and walks the rest.
_RETURNING_SPEEDS = ((3.0, 4.5), (1.45, 2.8))
_SHUFFLING_SPEED = 0.9
_HURRYING_SPEED = 2.4
_RUSHING_SPEED = 3.8
# While a shot could come at any moment it keeps its feet under it, unless it has this many metres to go.
_CREEPING_SPEEDS = ((0.7, 1.5), (0.35, _RUSHING_SPEED))


class BetweenShots:
    def __init__(self, body: Actor, post: Post, holds_place: Bools) -> None:
        agents = len(post.heading)
        self._body, self._post, self._holds_place = body, post, holds_place
        self._shot_at = np.full(agents, -np.inf)  # When there was last a ball to deal with.
        self._kick_due_at = np.full(agents, -np.inf)  # When it last expected a kick.
        self._place, self.heading = post.home[:, :2].copy(), post.heading.copy()
        # It has dealt with this ball; has yet to show how that went; and has touched it.
        self.walking, self._is_done, self._has_feelings, self._touched = np.zeros((4, agents), bool)
        self._dead_ball = DeadBall(body.build.scale)

    def face(self, play: Play) -> None:
        """Choose the way to face: toward a ball in play, and otherwise the pitch."""
        post = self._post
        turn = heading_of(play.position - post.in_goal_frame(post.standing))
        most = np.where(self._dead_ball.is_dead, _MOST_DEAD_BALL_TURN_RADIANS, MOST_TURN_RADIANS)
        heading = post.pitchward + clamp(turn, -most, most) * (play.in_play & ~self._body.has_hold)
        # A keeper that knows of nothing stays as it was stood.
        turning = (np.abs(wrapped(heading - self.heading)) > _WORTH_TURNING_RADIANS) & (
            play.known | np.isfinite(self._shot_at)
        )
        self.heading = np.where(turning | play.is_new, heading, self.heading)

    def step(self, now: float, play: Play, busy: Bools, warning: KickWarning, felt_at: Floats) -> None:
        """`busy` (A,): it is going for the ball."""
        body, build, holding = self._body, self._body.build, self._body.has_hold
        saving, kick_at = body.save > 0, warning.kick_at
        self._shot_at[busy | saving] = now
        since, time_left = now - self._shot_at, (kick_at - now) / build.tempo
        self._touched = (self._touched & (since < _REACTION_SECONDS)) | (
            saving & (now - felt_at < _STEP_AFTER_SHOT_SECONDS)
        )
        self._has_feelings = (self._has_feelings | saving) & (since < _REACTION_SECONDS) & ~holding
        self._is_done = (self._is_done | holding | saving) & ~(play.is_new & play.resting) & ~play.is_at_feet
        self._is_done &= np.isinf(kick_at) & ((since < _REACTION_SECONDS) | (play.restart != OPEN_PLAY) | holding)
        self._dead_ball.update(play, busy | saving, kick_at)
        danger = play.in_play & (length(play.position) < _DANGER_RANGE_METRES * build.scale) & ~holding
        is_near = length(play.position) < _WAITING_KICKER_METRES * build.scale
        body.ask(body.everyone, Recover(is_hurried=danger & (~self._is_done | is_near)))
        free = body.is_free_for(Movement.NONE, mask_of(Part.LEGS, Part.SPINE)) & ~busy
        self._distribute(free & holding & (since > _THROW_AFTER_SHOT_SECONDS))
        self._show_feelings(free & (self._is_done | ~danger), play)

        awaits_kicker = (play.restart != OPEN_PLAY) & (play.nearest_player < _WAITING_KICKER_METRES * build.scale)
        wary = (
            ((~play.known | (danger & ~awaits_kicker)) & ~self._is_done)
            | (time_left < _SET_BEFORE_KICK_SECONDS)
            | busy
            | saving
        )
        may_relax = ~wary & (since > _THROW_AFTER_SHOT_SECONDS)
        is_due = time_left < np.interp(self._off_line(play), *_STILL_BEFORE_KICK_SECONDS)
        is_due |= np.abs(kick_at - self._kick_due_at) < _SAME_KICK_SECONDS
        self._kick_due_at[is_due] = kick_at[is_due]
        is_kicked = is_due | ((body.stance == Stance.SPREAD) & (now < self._kick_due_at + _STAYS_SPREAD_SECONDS))
        stance = np.where(holding, Stance.EASY, self._stance_for(play, may_relax, is_kicked))
        body.ask(body.everyone, TakeStance(stance))
        is_imminent = (time_left > 0) & (time_left < _BLOCK_BEFORE_KICK_SECONDS)
        self._block((stance == Stance.SPREAD) & is_imminent & ~busy, play)
        # With a kick coming, it does not stand and watch its throw.
        free |= body.is_doing(Movement.THROW) & wary & ~busy
        idle = free & ~holding & (since > _STEP_AFTER_SHOT_SECONDS)
        # To be still as the ball is struck matters more than to be in the right place.
        stays = (stance == Stance.SPREAD) | is_due | warning.is_touch_coming
        body.ask(idle & stays, Steer(body.place, self.heading, _SHUFFLING_SPEED, URGENT))
        self._take_up_position(idle & ~stays, (stance == Stance.EASY) & np.isinf(kick_at), play, warning)

    def _off_line(self, play: Play) -> Floats:
        """(A,) How far it stands to the side of its place, as the ball sees them, for an adult."""
        way = self._post.in_goal_frame(columns(*self._place.T, 0.0)) - self._post.in_goal_frame(self._post.standing)
        return np.abs(np.cross(way, unit(play.position))[:, 2]) / self._body.build.scale

    def _stance_for(self, play: Play, may_relax: Bools, is_kicked: Bools) -> Ints:
        """With its hands empty. `is_kicked` (A,): the ball is about to be, or just has been."""
        gap = length((play.position - self._post.in_goal_frame(self._post.standing))[:, :2]) / self._body.build.scale
        spreads = (is_kicked | (play.dribbled & play.is_at_feet)) & (gap < _SPREADING_RANGE_METRES)
        return np.select([spreads, may_relax], [Stance.SPREAD, Stance.EASY], Stance.READY)

    def _block(self, who: Bools, play: Play) -> None:
        """The shin that it lays down bars the side on which more of the goal is open."""
        body, place = self._body, self._post.in_goal_frame(self._post.standing)
        gap = length((play.position - place)[:, :2]) / body.build.scale
        block = Spread(np.where(play.position[:, 0] > 0, -1.0, 1.0), np.interp(gap, _ARMS_RISE_METRES, (0.0, 1.0)))
        body.ask(who & (gap < _BLOCKING_RANGE_METRES) & body.is_free_for(Movement.HOP), block)

    def _distribute(self, who: Bools) -> None:
        if not who.any():
            return
        body, post, scale = self._body, self._post, self._body.build.scale
        rolls = body.aim_point[:, 2] - post.origin[:, 2] < _ROLL_OUT_BELOW_METRES * scale
        x, y, _ = post.in_goal_frame(post.standing).T
        ahead = y + np.where(rolls, _ROLL_OUT_METRES, _THROW_METRES) * scale
        place, manner = (
            post.from_goal(columns(x, ahead, body.held_radius)),
            np.where(rolls, Manner.ROLLED, Manner.SLUNG),
        )
        body.ask(who, Task("throw", place, manner=manner))

    def _show_feelings(self, who: Bools, play: Play) -> None:
        who = who & self._has_feelings
        self._has_feelings &= ~who
        self._body.ask(who & play.in_goal, Gesture("dejection"))
        self._body.ask(who & ~play.in_goal & self._touched, Gesture("triumph"))

    def _best_place(self, play: Play) -> Floats:
        """(A, 2) In the world."""
        post = self._post
        restart = np.where(play.in_play & play.is_loose & ~play.resting & ~self._is_done, OPEN_PLAY, play.restart)
        # It moves for where a pass will be.
        ball = (
            play.supposed_place()
            + play.velocity * (_PASS_LEAD_SECONDS * (play.known & ~play.resting & ~play.dribbled))[:, None]
        )
        best = place_for(ball, post.goals.width, restart, play.dribbled, play.players)
        placed = (play.in_play | (restart != OPEN_PLAY)) & ~self._holds_place
        return np.where(placed[:, None], post.from_goal(columns(*best.T, 0.0)), post.home)[:, :2]

    def _take_up_position(self, idle: Bools, easy: Bools, play: Play, warning: KickWarning) -> None:
        body, post, scale, best = self._body, self._post, self._body.build.scale, self._best_place(play)
        self._place = np.where((length(best - self._place) > _WORTH_A_STEP_METRES * scale)[:, None], best, self._place)
        way = post.in_goal_frame(columns(*self._place.T, 0.0)) - post.in_goal_frame(post.standing)
        away = length(way[:, :2]) / scale
        self.walking = idle & easy & (away > np.where(self.walking, _STOPS_WALKING_METRES, _STARTS_WALKING_METRES))
        # It never turns its back on the pitch.
        along = post.pitchward + clamp(
            heading_of(columns(way[:, 0], np.abs(way[:, 1]))), -MOST_TURN_RADIANS, MOST_TURN_RADIANS
        )
        gaits = [self.walking, easy, play.dribbled]
        speed = np.select(
            gaits, [np.interp(away, *_RETURNING_SPEEDS), _SHUFFLING_SPEED, _RUSHING_SPEED], _HURRYING_SPEED
        )
        speed = np.where(warning.is_playable, np.minimum(speed, np.interp(away, *_CREEPING_SPEEDS)), speed)
        urgency = np.select(gaits[:2], [CALM, URGENT / 3], URGENT)
        body.ask(idle, Steer(self._place, np.where(self.walking, along, self.heading), speed, urgency))
