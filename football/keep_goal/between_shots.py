"""Between shots: taking its stance, giving the ball back, and showing what it feels."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns
from ...basics.geometry import length
from ...motion.actor import Actor
from ...motion.body.parts import Part, mask_of
from ...motion.requests.kinds import Manner, Movement, Stance
from ...motion.requests.requests import Gesture, Recover, Spread, TakeStance
from ...motion.requests.tasks import Task
from .briefing import OPEN_PLAY
from .footwork import Footwork
from .play import Play
from .post import Post
from .warning import KickWarning

if not cython.compiled:
    from math import isinf

    from ...basics.table import Table
    from ...basics.vectors import Flag, bool_at, float_at, int_at, put, vec_at
    from .footwork import off_line

_STEP_AFTER_SHOT_SECONDS = 0.15
_THROW_AFTER_SHOT_SECONDS = 0.6
# For which a shot stays on its mind.
_REACTION_SECONDS = 4.0
_SET_BEFORE_KICK_SECONDS = 1.6
# By how many metres it is off the ball's line: one who has left the goal open runs for as long as he dares.
_STILL_BEFORE_KICK_SECONDS = Table({1.0: 0.75, 1.6: 0.45})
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
_TRUNK_AND_LEGS = mask_of(Part.LEGS, Part.SPINE)
_EASY = int(Stance.EASY)
_READY = int(Stance.READY)
_SPREAD = int(Stance.SPREAD)


class BetweenShots:
    def __init__(self, body: Actor, post: Post, holds_place: Bools, is_plain: bool) -> None:
        """One that `is_plain` stays crouched where it was stood, and shows nothing."""
        agents = len(post.heading)
        self._body, self._post, self._is_plain = body, post, is_plain
        self.footwork = Footwork(body, post, holds_place | is_plain)
        self.shot_at = np.full(agents, -np.inf)  # When there was last a ball to deal with.
        self._kick_due_at = np.full(agents, -np.inf)  # When it last expected a kick.
        # It has dealt with this ball; has yet to show how that went; and has touched it.
        self._is_done, self._has_feelings, self._touched = np.zeros((3, agents), bool)
        # At this decision: a ball may be shot at it; it is on its guard; and it must keep still for a kick.
        self._in_danger, self._is_wary, self._is_due = np.zeros((3, agents), bool)

    def step(self, now: float, play: Play, busy: Bools, warning: KickWarning, felt_at: Floats) -> None:
        """`busy` (A,): it is going for the ball."""
        body, footwork, kick_at = self._body, self.footwork, warning.kick_at
        holding, saving = body.has_hold, body.save > 0
        going = busy | saving
        self._remember(now, play, going, saving, holding, kick_at, felt_at)
        footwork.note_dead_balls(play, going, kick_at)
        body.ask(body.everyone, Recover(is_hurried=self._judge_danger(now, play, going, holding, kick_at)))
        free = body.is_free_for(Movement.NONE, _TRUNK_AND_LEGS) & ~busy
        if np.count_nonzero(holding):
            self._distribute(free & holding & (now - self.shot_at > _THROW_AFTER_SHOT_SECONDS))
        if np.count_nonzero(self._has_feelings) and not self._is_plain:
            self._show_feelings(free & (self._is_done | ~self._in_danger), play)
        stance = self._choose_stance(now, play, holding, kick_at)
        body.ask(body.everyone, TakeStance(stance))
        if np.count_nonzero(is_spread := stance == _SPREAD):
            time_left = (kick_at - now) / body.build.tempo
            self._block(is_spread & (time_left > 0) & (time_left < _BLOCK_BEFORE_KICK_SECONDS) & ~busy, play)
        footwork.choose_places(play, self._is_done)
        self._take_up_position(now, play, free, busy, stance, warning)

    def _remember(
        self, now: float, play: Play, going: Bools, saving: Bools, holding: Bools, kick_at: Floats, felt_at: Floats
    ) -> None:
        for row in range(len(going)):
            if bool_at(going, row):
                put(now, self.shot_at, row)
            saves, holds = bool_at(saving, row), bool_at(holding, row)
            is_recent = now - float_at(self.shot_at, row) < _REACTION_SECONDS
            touches = saves and now - float_at(felt_at, row) < _STEP_AFTER_SHOT_SECONDS
            put(touches or (is_recent and bool_at(self._touched, row)), self._touched, row)
            put((saves or bool_at(self._has_feelings, row)) and is_recent and not holds, self._has_feelings, row)
            is_another = bool_at(play.is_at_feet, row) or (bool_at(play.is_new, row) and bool_at(play.resting, row))
            is_done: Flag = (
                (holds or saves or bool_at(self._is_done, row))
                and not is_another
                and isinf(float_at(kick_at, row))
                and (is_recent or holds or play.restart[row] != OPEN_PLAY)
            )
            put(is_done, self._is_done, row)

    def _judge_danger(self, now: float, play: Play, going: Bools, holding: Bools, kick_at: Floats) -> Bools:
        """Returns who would hurry to get up."""
        build, hurries = self._body.build, np.empty_like(going)
        for row in range(len(going)):
            scale, distance = float_at(build.scale, row), vec_at(play.position, row).length()
            is_done, near = bool_at(self._is_done, row), _WAITING_KICKER_METRES * scale
            in_danger = bool_at(play.in_play, row) and distance < _DANGER_RANGE_METRES * scale
            in_danger = in_danger and not bool_at(holding, row)
            awaits_kicker: Flag = float_at(play.nearest_player, row) < near and play.restart[row] != OPEN_PLAY
            may_be_shot = not is_done and (not bool_at(play.known, row) or (in_danger and not awaits_kicker))
            is_soon = (float_at(kick_at, row) - now) / float_at(build.tempo, row) < _SET_BEFORE_KICK_SECONDS
            put(in_danger, self._in_danger, row)
            put(may_be_shot or is_soon or bool_at(going, row), self._is_wary, row)
            put(in_danger and (not is_done or distance < near), hurries, row)
        return hurries

    def _choose_stance(self, now: float, play: Play, holding: Bools, kicks_at: Floats) -> Ints:
        build, stances = self._body.build, self._body.stance
        is_plain: Flag = self._is_plain
        for row in range(len(stances)):
            kick_at = float_at(kicks_at, row)
            is_due = not isinf(kick_at) and (
                abs(kick_at - float_at(self._kick_due_at, row)) < _SAME_KICK_SECONDS
                or (kick_at - now) / float_at(build.tempo, row)
                < _STILL_BEFORE_KICK_SECONDS.at(off_line(self.footwork, play, row))
            )
            put(is_due, self._is_due, row)
            if is_due:
                put(kick_at, self._kick_due_at, row)
            is_just_after = now < float_at(self._kick_due_at, row) + _STAYS_SPREAD_SECONDS
            stays_spread = is_just_after and int_at(stances, row) == _SPREAD
            is_kicked = is_due or stays_spread or (bool_at(play.dribbled, row) and bool_at(play.is_at_feet, row))
            gap = (vec_at(play.position, row) - vec_at(self._post.position, row)).level().length()
            if bool_at(holding, row):
                stance = _EASY
            elif is_plain:
                stance = _READY
            elif is_kicked and gap / float_at(build.scale, row) < _SPREADING_RANGE_METRES:
                stance = _SPREAD
            elif bool_at(self._is_wary, row) or now - float_at(self.shot_at, row) <= _THROW_AFTER_SHOT_SECONDS:
                stance = _READY
            else:
                stance = _EASY
            put(stance, stances, row)
        return stances

    def _take_up_position(
        self, now: float, play: Play, free: Bools, busy: Bools, stances: Ints, warning: KickWarning
    ) -> None:
        holding, throwing = self._body.has_hold, self._body.is_doing(Movement.THROW)
        idle, stays, easy = np.empty_like(free), np.empty_like(free), np.empty_like(free)
        for row in range(len(free)):
            # With a kick coming, it does not stand and watch its throw.
            breaks_off = bool_at(throwing, row) and bool_at(self._is_wary, row) and not bool_at(busy, row)
            is_over = now - float_at(self.shot_at, row) > _STEP_AFTER_SHOT_SECONDS and not bool_at(holding, row)
            put(is_over and (breaks_off or bool_at(free, row)), idle, row)
            # To be still as the ball is struck matters more than to be in the right place.
            stance = int_at(stances, row)
            put(stance == _SPREAD or bool_at(self._is_due, row) or bool_at(warning.is_touch_coming, row), stays, row)
            put(stance == _EASY and isinf(float_at(warning.kick_at, row)), easy, row)
        self.footwork.go(idle, stays, easy, play, warning.is_playable)

    def _block(self, who: Bools, play: Play) -> None:
        """The shin that it lays down bars the side on which more of the goal is open."""
        body = self._body
        gap = length((play.position - self._post.position)[:, :2]) / body.build.scale
        block = Spread(np.where(play.position[:, 0] > 0, -1.0, 1.0), np.interp(gap, _ARMS_RISE_METRES, (0.0, 1.0)))
        body.ask(who & (gap < _BLOCKING_RANGE_METRES) & body.is_free_for(Movement.HOP), block)

    def _distribute(self, who: Bools) -> None:
        if not np.count_nonzero(who):
            return
        body, post, scale = self._body, self._post, self._body.build.scale
        rolls = body.aim_point[:, 2] - post.origin[:, 2] < _ROLL_OUT_BELOW_METRES * scale
        x, y, _ = post.position.T
        ahead = y + np.where(rolls, _ROLL_OUT_METRES, _THROW_METRES) * scale
        place, manner = (
            post.from_goal(columns(x, ahead, body.held_radius)),
            np.where(rolls, Manner.ROLLED, Manner.SLUNG),
        )
        body.ask(who, Task("throw", place, manner=manner))

    def _show_feelings(self, who: Bools, play: Play) -> None:
        if not np.count_nonzero(who := who & self._has_feelings):
            return
        self._has_feelings &= ~who
        self._body.ask(who & play.in_goal, Gesture("dejection"))
        self._body.ask(who & ~play.in_goal & self._touched, Gesture("triumph"))
