"""Football as a game of the world: it places and kicks the balls, has goals for them to hit, and judges the shots."""

from typing import Any

import numpy as np

from ..basics.arrays import Ints
from ..basics.clock import TICK, TICKS_PER_SECOND
from ..perception.senses.truth import Touches
from ..simulation.world.obstacles import Hits, Paths
from ..simulation.world.props import Props
from ..simulation.world.state import Mode, PropState
from .goal_frame import GoalFrames, sweep_goal
from .referee import Referee
from .shots import Shots


class Match:
    def __init__(self, shots: Shots, goals: GoalFrames, props: Props) -> None:
        self._goals = goals
        self.ball_of_shot: Ints = props.row[shots.world, shots.stimulus]
        self._shot_of_ball = np.full(len(props.state.mode), -1)  # The one that each prop is on, or -1.
        self.referee = Referee(shots, goals)
        self._schedule(shots)
        self._place(0, props)

    def follow(self, setup: Any) -> None:
        self._schedule(setup.shots)

    def _schedule(self, shots: Shots) -> None:
        self._shots = self.referee.shots = shots
        self._placing, self._kicking = np.rint(np.stack([shots.placing_times(), shots.time]) * TICKS_PER_SECOND)

    def sweep(self, paths: Paths) -> list[Hits]:
        return [hits for goal in range(len(self._goals.width)) for hits in sweep_goal(paths, self._goals, goal)]

    def step(self, tick: int, props: Props, touches: list[Touches]) -> None:
        for touch in touches:
            shot = self._shot_of_ball[props.rows_met(touch.agent, touch.stimulus)]
            self.referee.note_touches(shot, touch.time, touch.centre, touch.agent, touch.part)
        self._judge(tick * TICK, props.state)
        if tick:
            self._place(tick, props)
        self._kick(tick, props)

    def _judge(self, now: float, state: PropState) -> None:
        ball = np.flatnonzero(self._shot_of_ball >= 0)
        ball = ball[~self.referee.results.settled[self._shot_of_ball[ball]]]
        if len(ball):
            held = np.where(state.mode[ball] == Mode.HELD, now - state.since[ball], -np.inf)
            shot = self._shot_of_ball[ball]
            self.referee.watch(now, shot, state.position[ball], state.velocity[ball], state.radius[ball], held)

    def _place(self, tick: int, props: Props) -> None:
        shot = np.flatnonzero(self._placing == tick)
        if not len(shot):
            return
        ball = self.ball_of_shot[shot]
        ended = self._shot_of_ball[ball]
        self.referee.close(tick * TICK, ended[ended >= 0])
        self._shot_of_ball[ball] = -1
        props.put(tick, ball, self._shots.start[shot], self._shots.ground[shot])

    def _kick(self, tick: int, props: Props) -> None:
        shot = np.flatnonzero(self._kicking == tick)
        if len(shot):
            self._shot_of_ball[self.ball_of_shot[shot]] = shot
            props.launch(tick, self.ball_of_shot[shot], self._shots.velocity[shot], self._shots.spin[shot])
