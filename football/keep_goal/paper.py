"""The paper's keeper, whose gloves move in one horizontal plane while its legs move sideways."""

import numpy as np

from ...basics.arrays import Bools, columns
from ...basics.clock import DECISION
from ...basics.geometry import clamp
from ...basics.springs import Spring
from ...behaviours.policy import Group, Report
from ...motion.requests.kinds import Movement
from ...motion.requests.knowledge import Knowledge
from ...motion.requests.requests import (
    HoldOut,
    SideStep,
)
from .briefing import Cues
from .keeper import Keeper

# Of the gloves. Metres are an adult's.
_HEIGHT_METRES = 1.05
_RANGE_ARMS = 0.85  # To either side.
_AHEAD_TRUNKS = 0.55
_AHEAD_ARMS = 0.75
_FOLLOWING_HALF_LIFE = 0.0839  # Seconds.
_FOLLOW_THROUGH_SECONDS = 0.2
_WORTH_A_STEP_METRES = 0.2


class PaperKeeper(Keeper):
    """It takes side steps toward the ball whatever its height, and nothing else."""

    def __init__(self, group: Group) -> None:
        super().__init__(group, group.keeper.paper_predictor, heeds_height=False, is_plain=True)
        self._across = Spring(np.zeros(len(group.keys)), half_life=_FOLLOWING_HALF_LIFE)

    def decide(self, now: float, knowledge: Knowledge) -> None:
        super().decide(now, knowledge)
        self._hold_out_gloves(now)

    def report(self) -> Report:
        body = self._body
        doing = {"throw": body.is_doing(Movement.THROW), "walking back": self._between_shots.footwork.walking}
        return Report(doing | {"side step": ~body.is_settled}, committed=self._reading.threatens)

    def _go_for_ball(self, now: float, knowledge: Knowledge, cues: Cues) -> Bools:
        if self._reading.may_look(knowledge.focus.velocity):
            self._read_shot(now, knowledge)
        if np.count_nonzero(self._reading.threatens):
            cue = cues.last(now, self._play.ball)
            has_read, intercept = self._choices.judge(now, self._reading, cue, self._group.keys, knowledge.focus.radius)
            self._body.ask(has_read, SideStep(intercept, _WORTH_A_STEP_METRES))
        return self._reading.threatens

    def _hold_out_gloves(self, now: float) -> None:
        """In front, and toward the ball."""
        body, post, build, intercept = self._body, self._post, self._body.build, self._body.intercept
        (x, y, _), arm = post.local(body.pelvis).T, build.arm * build.scale
        wanted = clamp((post.local(intercept.point)[:, 0] - x) / arm, -_RANGE_ARMS, _RANGE_ARMS)
        across = self._across.follow(
            wanted * (intercept.time > 0) * (now < intercept.time + _FOLLOW_THROUGH_SECONDS), DECISION
        )
        ahead = (_AHEAD_TRUNKS * build.trunk + _AHEAD_ARMS * build.arm) * build.scale
        gloves = post.world(columns(x + across * arm, y + ahead, _HEIGHT_METRES * build.scale))
        body.ask(~body.has_hold & ~body.is_doing(Movement.THROW), HoldOut(gloves, post.facing[:, :, 1], across))
