"""Football as a game of the world: it places and kicks the balls, has goals for them to hit, and judges the shots."""

from dataclasses import replace
from typing import Any

import cython
import numpy as np

from ..basics import geometry
from ..basics.arrays import Bools, Floats, Ints, select
from ..basics.clock import TICK, TICKS_PER_SECOND
from ..basics.geometry import length, turned_by, unit
from ..perception.senses.truth import Touches
from ..simulation.physics.contact import PART_NAMES
from ..simulation.physics.props import Props
from ..simulation.physics.state import Mode, PropState
from .goal_frame import GoalFrames
from .launch import Kicks, solve_launch
from .net import Nets
from .referee import Referee
from .shots import NOBODY, RECEIVING_METRES, Shots

if not cython.compiled:
    from ..basics.vectors import Index, bool_at, float_at, int_at, put, vec_at
    from ..simulation.physics.obstacles import Path
    from .goal_frame import sweep_goal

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

    def sweep(self, path: Path) -> None:
        for goal in range(len(self._goals.width)):
            sweep_goal(path, self._goals, goal, int_at(self.nets.goal_of, path.prop) >= 0)

    def lets_by(self, prop: Index, agent: Index) -> bool:
        shot, shots = int_at(self._shot_of_ball, prop), self._shots
        if not self.referee.is_open(shot):
            return False
        if bool_at(shots.is_left, shot) or (bool_at(shots.gets_through, shot) and not bool_at(self._keeps_goal, agent)):
            return True
        return int_at(shots.blocker, shot) == agent or (int_at(shots.blocker, shot) >= 0 and self._is_stopped(shot))

    def step(self, tick: int, props: Props, touches: list[Touches]) -> None:
        for some in touches:
            self._note_touches(tick, props, some)
        if blocked := _due(self._blocking, tick):
            touches += self._block(tick, props, np.array(blocked))
        for ball in range(len(props.hit_hard)):
            if bool_at(props.hit_hard, ball):
                self.referee.note_woodwork(int_at(self._shot_of_ball, ball))
        self.nets.hold(tick * TICK, props.state)
        self._judge(tick, props.state)
        if tick:
            self._place(tick, props)
        self._whistle(tick, props)
        self._receive(tick, props.state)
        if kicked := _due(self._kicking, tick):
            self._kick(tick, props, np.array(kicked))

    def _is_stopped(self, shot: Index) -> bool:
        """Its blocker, whether that has a body or not, has been the only one to touch it, and gave it no new aim."""
        blocker = max(int_at(self._shots.blocker, shot), -1)
        return float_at(self._shots.rebound_speed, shot) == 0 and int_at(self.referee.results.agent, shot) == blocker

    def _note_touches(self, tick: int, props: Props, touches: Touches) -> None:
        balls = props.rows_met(touches.agent, touches.stimulus)
        for row in range(len(balls)):
            shot = int_at(self._shot_of_ball, int_at(balls, row))
            if self.referee.is_open(shot):
                self._turn_aside(tick, props, shot, int_at(touches.agent, row))
                self.referee.note_touch(shot, touches, row)

    def _turn_aside(self, tick: int, props: Props, shot: Index, agent: Index) -> None:
        """A keeper's first touch sends a ball to its rebound, if that is no blocker's."""
        has_rebound = float_at(self._shots.rebound_speed, shot) > 0 and int_at(self._shots.blocker, shot) == NOBODY
        if has_rebound and bool_at(self._keeps_goal, agent) and int_at(self.referee.results.agent, shot) < 0:
            ball = self.ball_of_shot[[shot]]
            velocity = self._rebound(np.array([shot]), props.state.position[ball])
            props.launch(tick, ball, velocity, 0 * velocity)
            props.state.spare(tick * TICK, ball, agent)

    def _block(self, tick: int, props: Props, shot: Ints) -> list[Touches]:
        """As a kick does, a block happens on time, and the body is asked to be there."""
        state, results, ball = props.state, self.referee.results, self.ball_of_shot[shot]
        is_due = (self._shot_of_ball[ball] == shot) & (results.agent[shot] < 0) & (state.mode[ball] == Mode.FREE)
        shot, ball, shots = shot[is_due], ball[is_due], select(self._shots, shot[is_due])
        centre, coming, deflects = state.position[ball], state.velocity[ball], shots.rebound_speed > 0
        back = turned_by(-_BLOCKED_SPEED_SHARE * coming * (1 - geometry.UP), _BLOCKED_TURN_RADIANS + 0 * shots.time)
        velocity = back + _BLOCKED_RISE_SPEED * geometry.UP
        velocity[deflects] = self._rebound(shot[deflects], centre[deflects])
        props.launch(tick, ball, velocity, 0 * velocity)
        if not (is_body := shots.blocker >= 0).any():
            return []
        part = _BLOCKING_PARTS[np.digitize(centre[:, 2] - shots.ground, _BLOCKING_HEIGHTS_METRES)]
        normal, time = unit(velocity - coming), np.full(len(shot), tick * TICK)
        point = centre - normal * shots.radius[:, None]
        touch = select(Touches(shots.blocker, shots.stimulus, part, time, point, normal, centre, 0 * normal), is_body)
        for row, its_shot in enumerate(shot[is_body]):
            self.referee.note_touch(its_shot, touch, row)
        results.deflected[shot] = deflects
        return [touch]

    def _rebound(self, shot: Ints, centre: Floats) -> Floats:
        """(n, 3) One that is too slow to get to its aim goes straight at it."""
        shots = select(self._shots, shot)
        kicks = Kicks.plain(centre, shots.rebound, shots.rebound_speed)
        launch = solve_launch(replace(kicks, radius=shots.radius, ground=shots.ground))
        return np.where(launch.possible[:, None], launch.velocity, unit(kicks.aim - centre) * kicks.speed[:, None])

    def _judge(self, tick: int, state: PropState) -> None:
        referee, now = self.referee, tick * TICK
        for ball in range(len(self._shot_of_ball)):
            shot = int_at(self._shot_of_ball, ball)
            if referee.is_open(shot):
                referee.watch(now, shot, state, ball, int_at(self.nets.goal_of, ball) >= 0)
        # Whatever becomes of the loose ball, the shot was blocked.
        for shot in _due(self._blocking, tick - _BLOCKED_TICKS):
            if self._is_stopped(shot):
                referee.close(now, shot)

    def _place(self, tick: Index, props: Props) -> None:
        state, placed, due = props.state, self._placed, []
        for shot in range(len(placed)):
            if bool_at(placed, shot) or not float_at(self._may_place, shot) <= tick:
                continue
            ball = int_at(self.ball_of_shot, shot)
            settled_at = float_at(self.referee.results.settled_at, int_at(self._shot_of_ball, ball))
            has_lain = tick * TICK > max(settled_at, float_at(state.since, ball)) + _LEFT_LYING_SECONDS
            if (has_lain and int_at(state.mode, ball) != Mode.HELD) or float_at(self._must_place, shot) <= tick:
                due.append(shot)
        if due:
            balls, placed[due] = self.ball_of_shot[due], True
            self._hand_over(tick, balls, -1)
            props.put(tick, balls, self._shots.start[due], self._shots.ground[due])

    def _whistle(self, tick: Index, props: Props) -> None:
        starts = self._whistling
        for shot in range(len(starts)):
            if 0 <= float_at(starts, shot) <= tick < float_at(starts, shot) + _WHISTLE_TICKS:
                put(_WHISTLE_DECIBELS, props.loudness, int_at(self.ball_of_shot, shot))

    def _receive(self, tick: Index, state: PropState) -> None:
        """Whoever is about to play a ball on is no obstacle to it, and stops it if it comes early."""
        shots, chained = self._shots, self._shots.chained
        for shot in range(len(chained)):
            if not bool_at(chained, shot):
                continue
            ball, kicker = int_at(self.ball_of_shot, shot), int_at(shots.kicker, shot)
            kicking, stopping = float_at(self._kicking, shot), float_at(self._stopping, shot)
            if tick > kicking or int_at(state.mode, ball) != Mode.FREE:
                continue
            distance = (vec_at(state.position, ball) - vec_at(shots.start, shot)).level().length()
            if kicker >= 0 and tick >= min(kicking, stopping) - _RECEIVING_TICKS and distance < 2 * RECEIVING_METRES:
                state.spare(tick * TICK, ball, kicker)
            if tick == stopping and distance < RECEIVING_METRES:
                state.velocity[ball] = state.spin[ball] = 0.0

    def _kick(self, tick: int, props: Props, shot: Ints) -> None:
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


@cython.cfunc
def _due(ticks: Floats, tick: Index) -> list[int]:
    """The shots that have that tick."""
    return [shot for shot in range(len(ticks)) if float_at(ticks, shot) == tick]
