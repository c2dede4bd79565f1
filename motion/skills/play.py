"""The user's own actions, each played once: at once where the body stands, or on a frame at a place."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import DECISION
from ..body.parts import Part, mask_of
from ..body.skeleton import Joint
from ..navigation.destination import Destination
from ..requests.requests import Play
from ..requests.tasks import Offer, Task
from .going import GoTo
from .skill import Plan, Progress, Situation, Status


class Playing(GoTo):
    offer = Offer(
        "play",
        "playing an action",
        "optional",
        takes_facing=True,
        beat="An action of your own starts, at the target if there is one",
        icon="ACTION",
        needs_action=True,
    )
    takes = (Play,)

    def start(self, who: Bools, request: Play) -> None:
        for row in np.flatnonzero(who).tolist():
            self._mechanics.sources.play(row, request.clip, request.start)

    def needs(self) -> Bools | bool:
        sources = self._mechanics.sources
        return sources.is_in_use and sources.holds_legs[:, None] & mask_of(Part.LEGS)

    def time_to_leave(self) -> Floats | float:
        return self._mechanics.sources.seconds_to_rise()

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        plan, destination = super().plan(who, task, situation, progress)
        is_sent = ~np.isnan(task.place[:, 0]) | ~np.isnan(task.facing[:, 0])
        has_legs = np.array([clip is not None and clip.moves[Joint.HIPS] for clip in task.clip])
        # It gets up from a seat of its own for an action that moves the legs.
        stays = ~is_sent & ~(has_legs & self._rig.holds_posture & self._rig.legs_keyed)
        return replace(plan, problem=plan.problem * ~stays, stays=stays), destination

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        for row in np.flatnonzero(starts).tolist():
            is_on_time = situation.now < task.deadline[row] + DECISION or situation.now == 0
            self._mechanics.sources.play(row, task.clip[row], task.deadline[row] if is_on_time else situation.now)
        return Status(is_done=True)
