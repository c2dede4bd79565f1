"""Football as a game of the world: it places and kicks the balls, has goals for them to hit, and judges the shots."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, select
from ..basics.clock import TICK, TICKS_PER_SECOND
from ..basics.geometry import UP, length, turned_by, unit
from ..perception.senses.truth import Touches
from ..simulation.physics.contact import PART_NAMES
from ..simulation.physics.obstacles import HARD, Hits, Paths
from ..simulation.physics.props import Props
from ..simulation.physics.state import Mode, PropState
from .goal_frame import GoalFrames, sweep_goal
from .launch import Kicks, solve_launch
from .net import Nets
from .referee import Referee
from .shots import NOBODY, RECEIVING_METRES, Shots

# At 1 m. It is blown over the ball.
_WHISTLE_DECIBELS = 88.0
_WHISTLE_TICKS = 24
# After its shot is over, or it has been let go, a ball lies this long before it is put back.
_LEFT_LYING_SECONDS = 0.8
# Ticks before a kick from which the ball passes through its kicker.
_RECEIVING_TICKS = 60
# A blocked ball comes back with this share of its speed, turned this far, and rising at this speed.
_BLOCKED_SPEED_SHARE = 0.3
_BLOCKED_TURN_RADIANS = np.radians(40)
_BLOCKED_RISE_SPEED = 2.5
_BLOCKED_TICKS = 48  # After which a blocked shot is over.
_BLOCKING_PARTS = np.array([PART_NAMES.index(name) for name in ("right shin", "right thigh", "trunk", "head")])
_BLOCKING_HEIGHTS_METRES = (0.55, 0.95, 1.7)  # Between those.


class Match:
    def __init__(self, shots: Shots, goals: GoalFrames, props: Props, keeps_goal: Bools) -> None:
        self._goals, self._keeps_goal = goals, keeps_goal
        self.ball_of_shot: Ints = props.row[shots.world, shots.stimulus]
        self._shot_of_ball = np.full(len(props.state.mode), -1)  # The one that each prop is on, or -1.
        self._placed, self._has_ball = np.zeros((2, len(shots.time)), bool)
        self.referee, self.nets = Referee(shots, goals), Nets(goals, len(props.state.mode))
        self._schedule(shots)
        self._place(0, props)

    def follow(self, setup: Any) -> None:
        self._schedule(setup.shots)
        # Worlds that are copies of one another have copied its numbers too.
        self._shot_of_ball[self.ball_of_shot[self._has_ball]] = np.flatnonzero(self._has_ball)

    def _schedule(self, shots: Shots) -> None:
        self._shots = self.referee.shots = shots
        times = np.vstack([shots.placing_times(), shots.whistle_times(), shots.stopping_times(), shots.time])
        self._blocking = np.rint((shots.time + shots.block_delay) * TICKS_PER_SECOND)
        self._may_place, self._must_place, self._whistling, self._stopping, self._kicking = np.rint(
            times * TICKS_PER_SECOND
        )

    def sweep(self, paths: Paths) -> list[Hits]:
        netted = self.nets.goal_of >= 0
        return [hits for goal in range(len(self._goals.width)) for hits in sweep_goal(paths, self._goals, goal, netted)]

    def lets_by(self, prop: Ints, agent: Ints) -> Bools:
        shot, shots = self._shot_of_ball[prop], self._shots
        if not len(shots.time):
            return np.zeros(len(prop), bool)
        is_clear = shots.is_left[shot] | (shots.gets_through[shot] & ~self._keeps_goal[agent])
        is_clear |= (
            (shots.rebound_speed[shot] == 0)
            & (shots.blocker[shot] >= 0)
            & (self.referee.results.agent[shot] == shots.blocker[shot])
        )
        return (shot >= 0) & ~self.referee.results.settled[shot] & (is_clear | (shots.blocker[shot] == agent))

    def step(self, tick: int, props: Props, touches: list[Touches]) -> None:
        for touch in touches:
            shot = self._shot_of_ball[props.rows_met(touch.agent, touch.stimulus)]
            self._turn_aside(tick, props, shot, touch.agent)
            self.referee.note_touches(shot, touch.time, touch.centre, touch.agent, touch.part)
        touches += self._block(tick, props)
        for impact in props.impacts:
            self.referee.note_woodwork(self._shot_of_ball[impact.hits.prop[impact.hits.part == HARD]])
        self.nets.hold(tick * TICK, props.state)
        self._judge(tick * TICK, props.state)
        # Whatever becomes of the loose ball, the shot was blocked.
        (blocked,) = ((self._blocking + _BLOCKED_TICKS == tick) & (self._shots.rebound_speed == 0)).nonzero()
        self.referee.close(
            tick * TICK, blocked[self.referee.results.agent[blocked] == np.maximum(self._shots.blocker[blocked], -1)]
        )
        if tick:
            self._place(tick, props)
        whistled = (self._whistling >= 0) & (self._whistling <= tick) & (tick < self._whistling + _WHISTLE_TICKS)
        props.loudness[self.ball_of_shot[whistled]] = _WHISTLE_DECIBELS
        if self._shots.chained.any():
            self._receive(tick, props)
        self._kick(tick, props)

    def _turn_aside(self, tick: int, props: Props, shot: Ints, agent: Ints) -> None:
        """A keeper's first touch sends a ball to its rebound, if that is no blocker's."""
        shots, results = self._shots, self.referee.results
        shot, agent = shot[shot >= 0], agent[shot >= 0]
        turned = (shots.rebound_speed[shot] > 0) & (shots.blocker[shot] == NOBODY) & self._keeps_goal[agent]
        if (turned := turned & (results.agent[shot] < 0) & ~results.settled[shot]).any():
            ball = self.ball_of_shot[shot[turned]]
            velocity = self._rebound(shot[turned], props.state.position[ball])
            props.launch(tick, ball, velocity, 0 * velocity)
            props.state.spare(tick * TICK, ball, agent[turned])

    def _block(self, tick: int, props: Props) -> list[Touches]:
        """As a kick does, a block happens on time, and the body is asked to be there."""
        (shot,) = (self._blocking == tick).nonzero()
        if not len(shot):
            return []
        state, results, ball = props.state, self.referee.results, self.ball_of_shot[shot]
        is_due = (self._shot_of_ball[ball] == shot) & (results.agent[shot] < 0) & (state.mode[ball] == Mode.FREE)
        shot, ball, shots = shot[is_due], ball[is_due], select(self._shots, shot[is_due])
        centre, coming, deflects = state.position[ball], state.velocity[ball], shots.rebound_speed > 0
        back = turned_by(-_BLOCKED_SPEED_SHARE * coming * (1 - UP), _BLOCKED_TURN_RADIANS + 0 * shots.time)
        velocity = back + _BLOCKED_RISE_SPEED * UP
        velocity[deflects] = self._rebound(shot[deflects], centre[deflects])
        props.launch(tick, ball, velocity, 0 * velocity)
        if not (is_body := shots.blocker >= 0).any():
            return []
        part = _BLOCKING_PARTS[np.digitize(centre[:, 2] - shots.ground, _BLOCKING_HEIGHTS_METRES)]
        normal, time = unit(velocity - coming), np.full(len(shot), tick * TICK)
        point = centre - normal * shots.radius[:, None]
        touch = select(Touches(shots.blocker, shots.stimulus, part, time, point, normal, centre, 0 * normal), is_body)
        self.referee.note_touches(shot[is_body], touch.time, touch.centre, touch.agent, touch.part)
        results.deflected[shot] = deflects
        return [touch]

    def _rebound(self, shot: Ints, centre: Floats) -> Floats:
        """(n, 3) One that is too slow to get to its aim goes straight at it."""
        shots = select(self._shots, shot)
        kicks = Kicks.plain(centre, shots.rebound, shots.rebound_speed)
        launch = solve_launch(replace(kicks, radius=shots.radius, ground=shots.ground))
        return np.where(launch.possible[:, None], launch.velocity, unit(kicks.aim - centre) * kicks.speed[:, None])

    def _judge(self, now: float, state: PropState) -> None:
        ball = np.flatnonzero(self._shot_of_ball >= 0)
        ball = ball[~self.referee.results.settled[self._shot_of_ball[ball]]]
        if len(ball):
            held = np.where(state.mode[ball] == Mode.HELD, now - state.since[ball], -np.inf)
            moving = state.position[ball], state.velocity[ball], state.radius[ball]
            self.referee.watch(now, self._shot_of_ball[ball], *moving, held, self.nets.goal_of[ball] >= 0)

    def _place(self, tick: int, props: Props) -> None:
        (shot,) = (~self._placed & (self._may_place <= tick)).nonzero()
        if not len(shot):
            return
        state, ball = props.state, self.ball_of_shot[shot]
        busy_until = np.maximum(self.referee.results.settled_at[self._shot_of_ball[ball]], state.since[ball])
        is_idle = (state.mode[ball] != Mode.HELD) & (tick * TICK > busy_until + _LEFT_LYING_SECONDS)
        shot = shot[is_idle | (self._must_place[shot] <= tick)]
        ball, self._placed[shot] = self.ball_of_shot[shot], True
        self._hand_over(tick, ball, -1)
        props.put(tick, ball, self._shots.start[shot], self._shots.ground[shot])

    def _receive(self, tick: int, props: Props) -> None:
        """Whoever is about to play a ball on is no obstacle to it, and stops it if it comes early."""
        state, shots, ball = props.state, self._shots, self.ball_of_shot
        loose = shots.chained & (state.mode[ball] == Mode.FREE) & (tick <= self._kicking)
        awaited = loose & (shots.kicker >= 0) & (tick >= np.minimum(self._kicking, self._stopping) - _RECEIVING_TICKS)
        awaited &= length((state.position[ball] - shots.start)[:, :2]) < 2 * RECEIVING_METRES
        state.spare(tick * TICK, ball[awaited], shots.kicker[awaited])
        is_over_start = length((state.position[ball] - shots.start)[:, :2]) < RECEIVING_METRES
        stopped = ball[loose & (self._stopping == tick) & is_over_start]
        state.velocity[stopped] = state.spin[stopped] = 0.0

    def _kick(self, tick: int, props: Props) -> None:
        (shot,) = (self._kicking == tick).nonzero()
        if not len(shot):
            return
        state, ball, shots = props.state, self.ball_of_shot[shot], select(self._shots, shot)
        velocity, spin, gap = shots.velocity, shots.spin, length(state.position[ball] - shots.start)
        in_play = (state.mode[ball] == Mode.FREE) & (self.nets.goal_of[ball] < 0)
        # Nobody's foot is needed for a deflection, which happens wherever the ball is.
        played = ~shots.chained | (in_play & ((shots.kicker == NOBODY) | (gap < RECEIVING_METRES)))
        if shots.chained.any():
            again = solve_launch(replace(shots, start=state.position[ball]))
            aimed = (shots.chained & again.possible)[:, None]
            velocity, spin = np.where(aimed, again.velocity, velocity), np.where(aimed, again.spin, spin)
            self.referee.results.astray[shot[~played]] = np.maximum(gap[~played], TICK)
            self.referee.close(tick * TICK, shot[~played])
        self._hand_over(tick, ball[played], shot[played])
        struck = played & ~shots.scripted
        props.launch(tick, ball[struck], velocity[struck], spin[struck])
        kicked = struck & (shots.kicker >= 0)
        state.spare(tick * TICK, ball[kicked], shots.kicker[kicked])

    def _hand_over(self, tick: int, ball: Ints, shot: Ints | int) -> None:
        ended = self._shot_of_ball[ball]
        self.referee.close(tick * TICK, ended[ended >= 0])
        self._shot_of_ball[ball] = shot
        self._has_ball[:] = self._shot_of_ball[self.ball_of_shot] == np.arange(len(self._has_ball))
