"""Goals and shots: all that the animator, or a batch of trials, lays down about balls."""

from dataclasses import dataclass, field

import numpy as np

from ..basics.arrays import Floats, Ints, select
from ..basics.equality import Equality
from ..behaviours.registry import Policies
from ..simulation.physics.props import Props
from .goal_frame import GoalFrames
from .keep_goal.briefing import Cues, Goals, KeeperBriefing
from .keep_goal.keeper import KeepGoal
from .keep_goal.paper import PaperKeeper
from .launch import Kicks, solve_launch
from .match import Match
from .shots import Shots

PENALTY_DISTANCE = 11.0


@dataclass(frozen=True)
class Pitch:
    kept: Goals  # A row per agent: the goal that it keeps. Other agents' rows are ignored.
    cues: Cues
    goals: GoalFrames = field(default_factory=lambda: GoalFrames.regulation(0))  # The same in every world.
    shots: Shots = field(default_factory=Shots.none)
    records: tuple[str, ...] = ()  # For each of a scene's shots, the text of its `ShotRecord`, or none.

    @property
    def balls(self) -> Ints:
        return self.shots.stimulus

    @property
    def policies(self) -> Policies:
        return {"keep": KeepGoal, ("keep", "paper"): PaperKeeper}

    def briefing_for(self, agents: Ints) -> KeeperBriefing:
        return KeeperBriefing(select(self.kept, agents), self.cues[agents])

    def start(self, props: Props) -> Match:
        return Match(self.shots, self.goals, props, np.asarray(np.isfinite(self.cues.time).any(axis=1)))

    def first_change(self, earlier: "Pitch") -> float:
        if not Equality().alike((self.kept, self.goals), (earlier.kept, earlier.goals)):
            return 0.0
        return min(self.shots.first_change(earlier.shots), self.cues.first_change(earlier.cues))

    @classmethod
    def one_shot_each(cls, kicks: Kicks, time: float, restart: Floats) -> "Pitch":
        """For a batch of trials: each world has a regulation goal, a keeper, and one shot with the first stimulus."""
        worlds = len(kicks.start)
        shots = Shots.of(kicks, solve_launch(kicks), time, np.arange(worlds))
        return cls(
            GoalFrames.regulation(worlds),
            Cues.at(shots.time[:, None], restart[:, None]),
            GoalFrames.regulation(),
            shots,
        )
