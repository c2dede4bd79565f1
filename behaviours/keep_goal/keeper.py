"""The goalkeeper as a behaviour: read the shot, and ask the body for a save."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ...basics.geometry import length
from ...motion.body.controls import columns
from ...motion.body.parts import WHOLE_BODY
from ...motion.body.scheduler import Skill
from ...motion.body.skeleton import UPPER_ARMS
from ...motion.knowledge import Knowledge
from ...motion.poses.stances import Stance
from ..policy import Group
from .activities import ACTIVITIES, saves_made
from .anticipation import Anticipation
from .between_shots import BetweenShots
from .choices import Choices
from .planar import LevelGloves
from .post import Post
from .reading import Reading

# The ball is met this many arm lengths in front of the shoulders: when it comes at the body, and at full stretch.
_MEETING_DEPTH, _STRETCHES = (0.78, 0.5), (0.8, 1.3)
# Seconds after a touch in which it cannot tell where the ball is going.
_CONFUSION = 0.25


class KeepGoal:
    activities: tuple[str, ...] = ACTIVITIES

    def __init__(self, group: Group) -> None:
        body, settings, goals, cues = group.body, group.keeper, group.briefing.goals, group.briefing.cues
        if goals is None or cues is None:
            raise AvaError("A goalkeeper has no goal to keep. Add one with Add Goal.")
        self._group, self._body, self._post = group, body, Post(body, goals.facing)
        self._paper = paper = settings.keeper == "paper"
        predicts = np.where(paper, settings.paper_predictor, settings.keeper != "reactive")
        self._reading = Reading(self._post, goals, predicts, paper)
        self._anticipation = Anticipation(
            body, self._post, settings, group.keys, cues, columns(goals.width, goals.height)
        )
        self._choices = Choices(body, self._post, paper)
        self._between_shots = BetweenShots(body, self._post, paper)
        self._level_gloves = LevelGloves(body, self._post, paper)
        body.start(Stance.READY, self._post.heading)
        body.interceptor.two_handed[:] = True

    def decide(self, now: float, knowledge: Knowledge) -> None:
        body, post, reading, focus = self._body, self._post, self._reading, knowledge.focus
        if (cues := self._group.briefing.cues) and cues is not self._anticipation.cues:
            self._anticipation.expect(cues)
        if now > 0:
            watching = (knowledge.held < 0) & (now > focus.felt_at + _CONFUSION)
            watching &= body.rig.scheduler.available(Skill.DIVE, WHOLE_BODY) & ~body.throw.committed
            reading.look(now, knowledge, self._meeting_line(), watching)
            known, ball = focus.stimulus >= 0, post.local(focus.position)
            self._anticipation.step(now, np.where(known, length(ball), np.inf))
            # With no ball known yet, one may come at any moment.
            self._between_shots.step(now, reading, ~known | (ball[:, 1] > 0), self._anticipation)
            self._choices.respond(now, reading, self._anticipation, focus.radius)
        if self._paper.any():
            self._level_gloves.hold(now)
        self._declare(now)

    def _meeting_line(self) -> Floats:
        """(A,) How far in front of its post it would meet the ball."""
        body, post, build = self._body, self._post, self._body.build
        offset = post.local(body.interceptor.meeting.point) - post.local(body.rig.pelvis)
        stretch = length(offset[:, ::2]) / (build.reach * build.scale)
        shoulders = post.local(body.pose.position[:, UPPER_ARMS].mean(axis=1))[:, 1]
        return shoulders + np.interp(stretch, _STRETCHES, _MEETING_DEPTH) * build.arm * build.scale

    def _declare(self, now: float) -> None:
        body, scheduler, saves = self._body, self._body.rig.scheduler, saves_made(self._body)
        doing = {
            "getting up": scheduler.running(Skill.GET_UP),
            "throw": body.throw.committed,
            "hop": scheduler.running(Skill.HOP),
            "walking back": self._between_shots.walking,
            "side step": ~body.locomotion.footsteps.settled,
        }
        activity = np.select(list(doing.values()), [ACTIVITIES.index(name) for name in doing], 0)
        body.intent.activity = np.where(saves > 0, saves, activity)
        committed = (saves > 0) | (self._paper & self._reading.threatens)
        body.declare_meeting(now, committed, committed | self._reading.threatens)
