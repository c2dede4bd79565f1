"""The balls that the simulation flies: placing and kicking them, taking them over, and telling the world."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, concatenate, select
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.geometry import dot, length
from ...football.pitch import Pitch
from ...football.referee import Referee
from ...motion.body.skeleton import FEET
from ...perception.senses.truth import Touches
from ..scene_source import SceneSample
from .contact import HAND_PARTS
from .dynamics import Impacts, Players, move_balls
from .obstacles import NET
from .state import BallState, Mode
from .trail import Trails

# Decibels at 1 m of a kick or an impact at 1 m/s, and how much quieter a net is. Slower than that, nothing sounds.
_KICK_LOUDNESS, _IMPACT_LOUDNESS, _NET_MUFFLING = 68.0, 60.0, 18.0
# A ball that is put back goes unseen for so long that it is found afresh, and its jump is not taken for a flight.
_UNSEEN_TIME = 0.3
# A scripted ball is taken over when it runs into a body this fast (m/s), and not when a kicker's foot runs into it.
_RUNNING_INTO = 0.2
_SMALLEST_RADIUS = 0.005


class Balls:
    def __init__(self, pitch: Pitch, worlds: int, first: SceneSample, recorded: bool) -> None:
        self._pitch, shots = pitch, pitch.shots
        flown = np.union1d(shots.stimulus, pitch.take_over).astype(int)
        world, stimulus = np.arange(worlds).repeat(len(flown)), np.tile(flown, worlds)
        radius = length(first.axes[world % len(first.axes), stimulus].swapaxes(-1, -2)).max(axis=-1)
        self.state = BallState.scripted(world, stimulus, np.maximum(radius, _SMALLEST_RADIUS))
        self._row = np.full((worlds, first.position.shape[1]), -1)
        self._row[world, stimulus] = np.arange(len(world))
        self.ball_of_shot: Ints = self._row[shots.world, shots.stimulus]
        self._placing, self._kicking = np.rint(np.stack([shots.placing_times(), shots.time]) * TICKS_PER_SECOND)
        self.referee = Referee(shots, pitch.goals)
        self.trails = Trails(self.state) if recorded else None
        self.loudness = np.full(len(world), -np.inf)  # (N,) During the last tick.
        self._place(0)

    def unseen(self, now: float) -> Bools:
        return (self.state.mode == Mode.PLACED) & (now < self.state.since + _UNSEEN_TIME)

    def take_over(self, tick: int, touches: Touches, start: Floats, sample: SceneSample, players: Players) -> None:
        """Take scripted balls that meet a body in this tick from where they were at its start, (W, S, 3)."""
        state, agent = self.state, touches.agent
        ball = self._row[agent % len(self._row), touches.stimulus]
        start, end = (points[agent % len(points), touches.stimulus] for points in (start, sample.position))
        velocity = (end - start) / TICK
        grasped = (touches.part < HAND_PARTS) & players.grasping[agent, touches.part % HAND_PARTS]
        met = grasped | (dot(velocity, touches.normal) < -_RUNNING_INTO)
        taken = (ball >= 0) & (state.mode[ball] == Mode.SCRIPTED) & met
        ball, agent = ball[taken], agent[taken]
        soles = (sample.base.position[agent, FEET, 2] - players.body.rest[agent, FEET, 2]).min(axis=1)
        state.mode[ball], state.position[ball], state.velocity[ball] = Mode.FREE, start[taken], velocity[taken]
        state.ground[ball] = np.minimum(soles, start[taken, 2] - state.radius[ball])
        if self.trails:
            self.trails.begin((tick - 1) * TICK, ball)

    def step(self, tick: int, players: Players) -> Touches | None:
        state, now = self.state, tick * TICK
        impacts = move_balls(now, state, players, self._pitch.goals)
        self.loudness = np.full(len(state.mode), -np.inf)
        for impact in impacts:
            loud = impact.speed > 1
            level = _IMPACT_LOUDNESS - _NET_MUFFLING * (impact.hits.part[loud] == NET)
            np.maximum.at(self.loudness, impact.hits.ball[loud], level + 20 * np.log10(impact.speed[loud]))
        touches = [self._touches(now, impact) for impact in impacts if (impact.hits.agent >= 0).any()]
        self._judge(now)
        if self.trails:
            self.trails.record(now, impacts, players)
        if tick:
            self._place(tick)
        self._kick(tick)
        if len(touches) < 2:
            return touches[0] if touches else None
        every = concatenate(touches)
        return select(every, np.unique(every.agent * self._row.shape[1] + every.stimulus, return_index=True)[1])

    def _touches(self, now: float, impact: Impacts) -> Touches:
        on_body = impact.hits.agent >= 0
        state, hits, centre = self.state, select(impact.hits, on_body), impact.centre[on_body]
        time, point = now - TICK + hits.elapsed, centre - hits.normal * state.radius[hits.ball, None]
        self.referee.note_touches(state.shot[hits.ball], time, centre, hits.agent, hits.part)
        return Touches(
            hits.agent, state.stimulus[hits.ball], hits.part, time, point, hits.normal, centre, hits.velocity
        )

    def _judge(self, now: float) -> None:
        state = self.state
        ball = np.flatnonzero(state.shot >= 0)
        ball = ball[~self.referee.results.settled[state.shot[ball]]]
        if len(ball):
            held = np.where(state.mode[ball] == Mode.HELD, now - state.since[ball], -np.inf)
            self.referee.watch(
                now, state.shot[ball], state.position[ball], state.velocity[ball], state.radius[ball], held
            )

    def _place(self, tick: int) -> None:
        shot = np.flatnonzero(self._placing == tick)
        if not len(shot):
            return
        state, shots, ball = self.state, self._pitch.shots, self.ball_of_shot[shot]
        self.referee.close(tick * TICK, state.shot[ball][state.shot[ball] >= 0])
        state.mode[ball], state.shot[ball], state.holder[ball] = Mode.PLACED, -1, -1
        state.position[ball], state.ground[ball] = shots.start[shot], shots.ground[shot]
        state.velocity[ball] = state.spin[ball] = 0.0
        if tick:
            state.since[ball] = tick * TICK
            if self.trails:
                self.trails.cut(tick * TICK, ball)

    def _kick(self, tick: int) -> None:
        shot = np.flatnonzero(self._kicking == tick)
        if not len(shot):
            return
        state, shots, ball = self.state, self._pitch.shots, self.ball_of_shot[shot]
        state.mode[ball], state.shot[ball] = Mode.FREE, shot
        state.velocity[ball], state.spin[ball] = shots.velocity[shot], shots.spin[shot]
        self.loudness[ball] = _KICK_LOUDNESS + 20 * np.log10(length(shots.velocity[shot]))
