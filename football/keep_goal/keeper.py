"""The goalkeeper as a behaviour: read the shot, and ask the body for a save."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.errors import AvaError
from ...basics.geometry import dot, length
from ...behaviours.policy import Group
from ...motion.body.parts import WHOLE_BODY
from ...motion.body.skeleton import UPPER_ARMS
from ...motion.control.claims import Rank
from ...motion.poses.stances import Stance
from ...motion.requests.knowledge import Knowledge
from .activities import ACTIVITIES, saves_made
from .anticipation import Anticipation
from .between_shots import BetweenShots
from .briefing import OPEN_PLAY, Cues
from .choices import Choices
from .claims import Claims
from .planar import LevelGloves
from .play import Play
from .post import Post
from .reading import Reading
from .warning import KickWarning

# The ball is met this many arm lengths in front of the shoulders: when it comes at the body, and at full stretch.
_MEETING_DEPTH, _STRETCHES = (0.78, 0.5), (0.8, 1.3)
# Seconds after a touch in which it cannot tell where the ball is going.
_CONFUSION = 0.25
# For an adult: how near a ball at someone's feet must come for it to go down on it; and any other, with so many
# seconds to get set.
_SMOTHERING, _SCOOPING, _SETTING_TIME = 1.8, 1.5, 0.7


class KeepGoal:
    activities: tuple[str, ...] = ACTIVITIES

    def __init__(self, group: Group) -> None:
        body, settings, briefing = group.body, group.keeper, group.briefing
        if briefing.game is None:
            raise AvaError("A goalkeeper has no goal to keep. Add one with Add Goal.")
        self._group, self._body = group, body
        self._post = post = Post(body, briefing.game.goals)
        self._paper = paper = settings.keeper == "paper"
        self._predicts = np.where(paper, settings.paper_predictor, settings.keeper != "reactive")
        self._play, self._warning = Play(body, post, briefing), KickWarning(body.build.scale)
        self._reading = Reading(post, body.build, self._predicts, paper)
        self._anticipation = Anticipation(body, post, settings, group.keys)
        self._choices, self._claims = Choices(body, post, paper), Claims(body, post, briefing.loose)
        self._between_shots = BetweenShots(body, post, paper)
        self._level_gloves = LevelGloves(body, post, paper)
        body.start(Stance.READY, post.heading)
        body.interceptor.two_handed[:] = True

    def decide(self, now: float, knowledge: Knowledge) -> None:
        body, play, cues = self._body, self._play, self._group.briefing.game.cues
        if now > 0:
            play.update(now, knowledge, cues)
            self._warning.update(now, play, knowledge.focus.heard_at)
            self._between_shots.face(play)
            self._post.follow(~self._reading.threatens & (body.interceptor.save == 0), self._between_shots.heading)
            if np.isfinite(kick_at := self._warning.kick_at).any():
                self._anticipation.prepare(now, kick_at, play, cues.coming(now, play.ball))
            busy = self._go_for_ball(now, knowledge, cues)
            self._between_shots.step(now, play, busy, kick_at, knowledge.focus.felt_at)
        if self._paper.any():
            self._level_gloves.hold(now)
        self._declare(now)

    def _go_for_ball(self, now: float, knowledge: Knowledge, cues: Cues) -> Bools:
        """Returns who does."""
        body, play, reading, claims, focus = self._body, self._play, self._reading, self._claims, knowledge.focus
        watching = play.known & (knowledge.held < 0) & (now > focus.felt_at + _CONFUSION)
        watching &= body.rig.claims.available(Rank.DIVE, WHOLE_BODY) & ~body.throw.committed
        # It goes on coming out for a slow ball, which is no shot until it is near.
        near = (
            np.where(play.is_at_feet, _SMOTHERING, _SCOOPING) * body.build.scale
            + length(focus.velocity) * _SETTING_TIME * ~play.is_at_feet
        )
        dribbled = play.dribbled & (length(focus.position - self._post.standing) > near)
        self._choices.await_shot(~reading.threatens)
        reading.look(now, knowledge, self._meeting_line(), watching & ~dribbled & ~claims.going, ~body.rig.legs_keyed)
        body.intent.strike[now > body.reach.time + _CONFUSION] = np.nan
        if reading.threatens.any():
            cue = cues.last(now, play.ball)
            body.errands.cancel(reading.threatens & claims.gathering)
            self._anticipation.catch_up(now, reading.since, cue)
            rooted = now < self._anticipation.rooted_until
            self._choices.respond(
                now, reading, self._anticipation.keys_for(cue), rooted, cue.restart == OPEN_PLAY, focus.radius
            )
        free = ~reading.threatens & ~self._paper & ~body.rig.has_hold
        upright = body.rig.claims.available(Rank.HANDLE, WHOLE_BODY)
        claims.cut_out(now, free & watching & self._predicts & (upright | claims.going), play, knowledge)
        claims.gather(free & upright & ~claims.going & ~body.throw.committed, play)
        return reading.threatens | claims.going | claims.gathering

    def _meeting_line(self) -> Floats:
        """(A,) How far in front of its post it would meet the ball."""
        body, post, build = self._body, self._post, self._body.build
        offset = post.local(body.interceptor.intercept.point) - post.local(body.rig.pelvis)
        stretch = length(offset[:, ::2]) / (build.reach * build.scale)
        shoulders = post.local(body.pose.position[:, UPPER_ARMS].mean(axis=1))[:, 1]
        return shoulders + np.interp(stretch, _STRETCHES, _MEETING_DEPTH) * build.arm * build.scale

    def _declare(self, now: float) -> None:
        body, claims, saves = self._body, self._body.rig.claims, saves_made(self._body)
        doing = {
            "getting up": claims.running(Rank.GET_UP),
            "throw": body.throw.committed,
            "gathering": self._claims.gathering,
            "coming for it": self._claims.going,
            "reacting": claims.running(Rank.GESTURE),
            "spreading": body.rig.stance == Stance.SPREAD,
            "hop": claims.running(Rank.HOP),
            "walking back": self._between_shots.walking,
            "side step": ~body.locomotion.footsteps.settled,
        }
        activity = np.select(list(doing.values()), [ACTIVITIES.index(name) for name in doing], 0)
        strikes = np.where(
            dot(body.intent.strike, self._post.goals.facing[:, :, 1]) > 0,
            ACTIVITIES.index("punch"),
            ACTIVITIES.index("tip over"),
        )
        saves = np.where((saves > 0) & ~np.isnan(body.intent.strike[:, 0]), strikes, saves)
        body.intent.activity = np.where(saves > 0, saves, activity)
        committed = (saves > 0) | (self._paper & self._reading.threatens)
        body.declare_meeting(now, committed, committed | self._reading.threatens | self._claims.going)
