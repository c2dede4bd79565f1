"""The goalkeeper as a behaviour: read the shot, and ask the body for a save."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.errors import AvaError
from ...basics.geometry import length
from ...behaviours.policy import Group, Report
from ...motion.requests.kinds import Movement, Save, Stance
from ...motion.requests.knowledge import Knowledge
from ...motion.requests.requests import (
    Begin,
    Parry,
    Stop,
)
from .activities import ACTIVITIES, saves_made
from .anticipation import Anticipation
from .between_shots import BetweenShots
from .briefing import CHASED, LEFT, Cues
from .choices import Choices
from .claims import Claims
from .play import Play
from .post import Post
from .reading import Reading
from .smothering import Smothering
from .warning import KickWarning

# How far in front of the shoulders the ball is met, at each of `_STRETCHES`.
_MEETING_DEPTHS_IN_ARMS = (0.78, 0.5)
# From a ball that comes at the body to one at full stretch.
_STRETCHES = (0.8, 1.3)
# The most, by the ball's height as a share of its standing reach: arms that are out in front cannot also be high.
_OVERHEAD_DEPTHS_IN_ARMS = ((0.85, 1.1, 1.3), (0.78, 0.3, -0.15))
# Likewise for a ball that comes at its legs: it would have to fold over to scoop that far out.
_SCOOPING_DEPTHS_IN_ARMS = ((0.2, 0.5), (0.35, 0.78))
# After a touch it cannot tell where the ball is going.
_CONFUSION_SECONDS = 0.25
# For a ball at someone's feet. Lengths are for an adult.
_SMOTHERING_RANGE_METRES = 1.8
# For any other ball, besides the way that it rolls while the keeper gets set.
_SCOOPING_RANGE_METRES = 1.5
_SETTING_SECONDS = 0.7


class Keeper:
    """What all kinds of keeper share: following the play, and reading a shot."""

    activities: tuple[str, ...] = ACTIVITIES

    def __init__(self, group: Group, predicts: Bools, heeds_height: bool, is_plain: bool) -> None:
        body, briefing = group.body, group.briefing
        if briefing.game is None:
            raise AvaError("A goalkeeper has no goal to keep. Add one with Add Goal.")
        self._group, self._body = group, body
        self._post = post = Post(body, briefing.game.goals)
        self._play, self._warning = Play(body, post, briefing), KickWarning(body.build.scale)
        self._reading = Reading(body, post, predicts, post.goals.height if heeds_height else np.inf)
        self._choices = Choices(body, post)
        self._between_shots = BetweenShots(body, post, group.keeper.holds_place, is_plain)
        body.ask(body.everyone, Begin(Stance.READY, post.heading))

    def decide(self, now: float, knowledge: Knowledge) -> None:
        if now == 0:
            return
        play, cues, footwork = self._play, self._group.briefing.game.cues, self._between_shots.footwork
        self._post.find_keeper()
        play.update(now, knowledge, cues)
        self._warning.update(now, play, knowledge.focus.heard_at)
        footwork.face(play, self._between_shots.shot_at)
        self._post.follow(~self._reading.threatens & (self._body.save == 0), footwork.heading)
        busy = self._go_for_ball(now, knowledge, cues)
        self._between_shots.step(now, play, busy, self._warning, knowledge.focus.felt_at)

    def _go_for_ball(self, now: float, knowledge: Knowledge, cues: Cues) -> Bools:
        """Returns who does."""
        raise NotImplementedError

    def _is_watching(self, now: float, knowledge: Knowledge) -> Bools:
        """It has the ball in view, and its hands free for it."""
        watching = self._play.known & (knowledge.held < 0) & (now > knowledge.focus.felt_at + _CONFUSION_SECONDS)
        return watching & self._body.is_free_for(Movement.DIVE) & ~self._body.is_doing(Movement.THROW)

    def _read_shot(
        self, now: float, knowledge: Knowledge, is_elsewhere: Bools | bool = False, chases: Bools | bool = False
    ) -> None:
        body, play, focus = self._body, self._play, knowledge.focus
        # It goes on coming out for a slow ball, which is no shot until it is near.
        near = np.where(play.is_at_feet, _SMOTHERING_RANGE_METRES, _SCOOPING_RANGE_METRES) * body.build.scale
        near += length(focus.velocity) * _SETTING_SECONDS * ~play.is_at_feet
        dribbled = play.dribbled & (length(focus.position - self._post.standing) > near)
        self._choices.await_shot(~self._reading.threatens)
        looking = self._is_watching(now, knowledge) & ~(dribbled | is_elsewhere)
        self._reading.look(now, knowledge, self._meeting_line(), looking, ~body.is_off_its_feet, chases)

    def _meeting_line(self) -> Floats:
        """(A,) How far in front of its post it would meet the ball."""
        body, post, build = self._body, self._post, self._body.build
        point = post.local(body.intercept.point)
        stretch = length((point - post.local(body.pelvis))[:, ::2]) / (build.reach * build.scale)
        height = point[:, 2] / (body.standing_reach * build.scale)
        depth = np.minimum(
            np.interp(stretch, _STRETCHES, _MEETING_DEPTHS_IN_ARMS), np.interp(height, *_OVERHEAD_DEPTHS_IN_ARMS)
        )
        depth = np.where(
            body.save == int(Save.CATCH), np.minimum(depth, np.interp(height, *_SCOOPING_DEPTHS_IN_ARMS)), depth
        )
        return post.local(body.shoulders)[:, 1] + depth * build.arm * build.scale


class KeepGoal(Keeper):
    def __init__(self, group: Group) -> None:
        self._predicts = group.keeper.keeper != "reactive"
        super().__init__(group, self._predicts, heeds_height=True, is_plain=False)
        self._anticipation = Anticipation(self._body, self._post, group.keeper, group.keys)
        self._claims = Claims(self._body, self._post, group.briefing.loose)
        self._smothering = Smothering(self._body)

    def report(self) -> Report:
        body = self._body
        doing = {
            "smother": self._smothering.going & (body.save > 0),
            **saves_made(body, self._post.goals.facing[:, :, 1]),
            "getting up": body.is_doing(Movement.GET_UP),
            "throw": body.is_doing(Movement.THROW),
            "gathering": self._claims.gathering,
            "coming for it": self._claims.going,
            "reacting": body.is_doing(Movement.GESTURE),
            "spreading": (body.stance == int(Stance.SPREAD)) | body.is_doing(Movement.SPREAD),
            "hop": body.is_doing(Movement.HOP),
            "walking back": self._between_shots.footwork.walking,
            "side step": ~body.is_settled,
        }
        return Report(doing, committed=body.save > 0, expects=self._reading.threatens | self._claims.going)

    def _meeting_line(self) -> Floats:
        return np.where(self._smothering.going, self._smothering.meeting_line, super()._meeting_line())

    def _go_for_ball(self, now: float, knowledge: Knowledge, cues: Cues) -> Bools:
        body, play, reading, claims = self._body, self._play, self._reading, self._claims
        if np.count_nonzero(np.isfinite(kick_at := self._warning.kick_at)):
            self._anticipation.prepare(now, kick_at, play, cues.coming(now, play.ball))
        self._smothering.update(now, play)
        restart, passing = cues.last_restart(now, play.ball), claims.passing_balls(play)
        leaves = restart == LEFT
        may_claim = bool(np.count_nonzero(passing) or np.count_nonzero(claims.going))
        if may_claim:
            passing &= self._is_watching(now, knowledge) & self._predicts
        if reading.may_look(knowledge.focus.velocity):
            self._read_shot(now, knowledge, claims.going | leaves, restart == CHASED)
        if np.count_nonzero(parries := np.isfinite(body.parry[:, 0])):
            body.ask(parries & (now > body.aim_time + _CONFUSION_SECONDS), Parry(np.full((1, 3), np.nan)))
        if np.count_nonzero(reading.threatens):
            cue = cues.last(now, play.ball)
            body.ask(reading.threatens & claims.gathering, Stop())
            self._anticipation.catch_up(now, reading.since, cue)
            has_read, intercept = self._choices.judge(now, reading, cue, self._group.keys, knowledge.focus.radius)
            has_read &= ~self._smothering.pounce(has_read, intercept)
            self._choices.save(now, has_read, intercept, reading.since, rooted=now < self._anticipation.rooted_until)
        free, upright = ~(reading.threatens | body.has_hold | leaves), body.is_free_for(Movement.HANDLE)
        if may_claim:
            claims.cut_out(now, passing & free & (upright | claims.going), play, knowledge)
        claims.gather(free & upright, play)
        return reading.threatens | claims.going | claims.gathering
