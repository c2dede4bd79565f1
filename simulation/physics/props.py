"""The props that the simulation moves: taking them from their script, and what they touch and sound."""

from functools import partial

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import TICK
from ...basics.geometry import dot, length, rotate
from ...motion.body.skeleton import FEET, Joint
from ...perception.senses.truth import Touches
from ..scene.source import SceneSample
from . import holding
from .bodies import LIMBS, Bodies
from .contact import HAND_PARTS
from .dynamics import move_props
from .nearby import Scout
from .obstacles import SOFT, Impacts, Sweep
from .state import Mode, PropState
from .trail import Trails

# At 1 m, for a speed of 1 m/s. Slower, nothing sounds.
_LAUNCH_DECIBELS = 68.0
_IMPACT_DECIBELS = 60.0
_MUFFLING_DECIBELS = 18.0
# A prop that is put back goes unseen for so long that it is found afresh, and its jump is not taken for a flight.
_UNSEEN_SECONDS = 0.3
# A scripted prop is taken over when it runs into a body, and not when a kicker's foot runs into it.
_RUNNING_INTO_SPEED = 0.2
# A launch is aimed over level ground, so meshes this near to that ground count as it.
_FLUSH_METRES = 0.02
# A launched ball passes through meshes for this far, since the boot or bat that strikes it is one.
_STRIKER_REACH_METRES = 0.5
_STRIKING_METRES = 0.1  # For an adult: from a toe, or the base of the skull, to a ball that it sends off.
_KICKED_SECONDS = 0.3  # A ball is kicked only once in this time.


class Props:
    def __init__(
        self, stimuli: Ints, rounded: Bools, worlds: int, first: SceneSample, recorded: bool, balls: Ints
    ) -> None:
        """Each world has its own of all `stimuli`. Those `rounded` (S,) have no corners. `balls` are a game's."""
        world, stimulus = np.arange(worlds).repeat(len(stimuli)), np.tile(stimuli, worlds)
        self.state = PropState.scripted(world, stimulus)
        self.row = np.full((worlds, first.position.shape[1]), -1)  # (W, S) Each stimulus's row in the state, or -1.
        self.row[world, stimulus] = np.arange(len(world))
        self._rounded = rounded[stimulus]
        self._shape(np.arange(len(world)), first)
        self._scout = Scout(np.isin(stimuli, balls), worlds)
        self.impacts: list[Impacts] = []  # During the last tick.
        self.trails = Trails(self.state) if recorded else None
        self.loudness = np.full(len(world), -np.inf)  # (N,) During the last tick.

    def rows_met(self, agent: Ints, stimulus: Ints) -> Ints:
        """The row of each stimulus in that agent's world, or -1."""
        return self.row[agent % len(self.row), stimulus]

    def unseen(self, now: float) -> Bools:
        return (self.state.mode == Mode.PLACED) & (now < self.state.since + _UNSEEN_SECONDS)

    def put(self, tick: int, rows: Ints, position: Floats, ground: Floats) -> None:
        """Have props wait, as balls, at `position` over level ground at the heights `ground`."""
        state = self.state
        state.make_balls(rows)
        state.mode[rows], state.holder[rows], state.with_holder[rows], state.still_ticks[rows] = (
            Mode.PLACED,
            -1,
            False,
            0,
        )
        state.position[rows], state.ground[rows], state.flush[rows] = position, ground, _FLUSH_METRES
        state.velocity[rows] = state.spin[rows] = 0.0
        if tick:
            state.since[rows] = tick * TICK
        if self.trails:
            (self.trails.cut if tick else self.trails.add)(tick * TICK, rows)

    def launch(self, tick: int, rows: Ints, velocity: Floats, spin: Floats) -> None:
        state, speed = self.state, length(velocity)
        state.mode[rows], state.velocity[rows], state.spin[rows] = Mode.FREE, velocity, spin
        state.still_ticks[rows] = 0
        if self.trails:
            self.trails.turn(tick * TICK, rows)
        state.meets_meshes_from[rows] = tick * TICK + _STRIKER_REACH_METRES / speed
        self.loudness[rows] = _LAUNCH_DECIBELS + 20 * np.log10(speed)

    def follow_script(self, start: Floats, end: Floats) -> None:
        """Note how the scripted props have moved in this tick, (W, S, 3), for a game to judge."""
        state = self.state
        (rows,) = (state.mode == Mode.SCRIPTED).nonzero()
        if len(rows):
            before, after = (places[state.world[rows] % len(places), state.stimulus[rows]] for places in (start, end))
            state.position[rows], state.velocity[rows] = after, (after - before) / TICK

    def take_over(self, tick: int, touches: Touches, start: Floats, sample: SceneSample, bodies: Bodies) -> None:
        """Take scripted props that meet a body in this tick from where they were at its start, (W, S, 3)."""
        state, agent = self.state, touches.agent
        prop = self.rows_met(agent, touches.stimulus)
        start, end = (points[agent % len(points), touches.stimulus] for points in (start, sample.position))
        velocity = (end - start) / TICK
        grasped = (touches.part < HAND_PARTS) & bodies.intent.grasping[agent, touches.part % HAND_PARTS]
        # A hand that has one thing, or is closing on one, does not take up those beside it.
        is_empty = holding.in_hands(state, len(bodies.intent.taking))[agent, touches.part % HAND_PARTS] < 0
        grasped &= is_empty & ((bodies.intent.taking[agent] < 0) | (bodies.intent.taking[agent] == touches.stimulus))
        met = grasped | (dot(velocity, touches.normal) < -_RUNNING_INTO_SPEED)
        spared = bodies.are_taking(agent, touches.stimulus, velocity) & LIMBS[touches.part]
        taken = (prop >= 0) & (state.mode[prop] == Mode.SCRIPTED) & met & ~spared
        if taken.any():
            self._leave_script((tick - 1) * TICK, prop[taken], agent[taken], start[taken], sample, bodies)
            state.velocity[prop[taken]] = velocity[taken]

    def step(
        self, tick: int, start: Floats, end: Floats, sample: SceneSample, bodies: Bodies, equipment: Sweep | None
    ) -> list[Touches]:
        """Move what is loose or held. Gives its touches on bodies, in order.

        The script takes the stimuli from `start` to `end` (W, S, 3).
        """
        now = tick * TICK
        take = partial(self._take_unmet, now - TICK, sample, bodies)
        nearby = self._scout.look(now, self.state, self._rounded, start, end, sample, take) if tick else None
        moved, impacts = move_props(now, self.state, bodies, sample.surfaces, equipment, nearby)
        self.loudness, self.impacts = np.full(len(self.state.mode), -np.inf), impacts
        for impact in impacts:
            loud = impact.speed > 1
            level = _IMPACT_DECIBELS - _MUFFLING_DECIBELS * (impact.hits.part[loud] == SOFT)
            np.maximum.at(self.loudness, impact.hits.prop[loud], level + 20 * np.log10(impact.speed[loud]))
        if self.trails:
            self.trails.record(now, moved, impacts)
        return [self._touches(now, impact) for impact in impacts if (impact.hits.agent >= 0).any()]

    def pick_up(self, tick: int, start: Floats, sample: SceneSample, bodies: Bodies) -> None:
        """Close the empty hands that are at what they are taking, which was at `start` (W, S, 3) a tick ago."""
        state, intent = self.state, bodies.intent
        agent = np.flatnonzero((intent.taking >= 0) & intent.grasping.any(axis=1))
        if not len(agent):
            return
        prop = self.rows_met(agent, intent.taking[agent])
        available = (prop >= 0) & ((state.mode[prop] == Mode.SCRIPTED) | (state.mode[prop] == Mode.FREE))
        available |= (prop >= 0) & holding.are_handed_over(tick * TICK, state, prop, agent, bodies)
        agent, prop = agent[available], prop[available]
        if not len(agent):
            return
        stimulus, scripted = state.stimulus[prop], state.mode[prop] == Mode.SCRIPTED
        start, end = (points[agent % len(points), stimulus] for points in (start, sample.position))
        end = np.where(scripted[:, None], end, state.position[prop])
        self._shape(prop[scripted], sample)
        hands = holding.hands_at(state, prop, agent, start, end, bodies)
        closed = np.flatnonzero(hands.any(axis=1) & bodies.are_taking(agent, stimulus, (end - start) / TICK))
        if not len(closed):
            return
        # Of two who close on one prop at once, the first gets it.
        closed = closed[np.unique(prop[closed], return_index=True)[1]]
        fresh = closed[scripted[closed]]
        self._leave_script(tick * TICK, prop[fresh], agent[fresh], end[fresh], sample, bodies)
        holding.hold(tick * TICK, state, prop[closed], agent[closed], hands[closed], bodies)

    def kick(self, tick: int, sample: SceneSample, bodies: Bodies) -> None:
        """Send off each prop that the foot or head of whoever is kicking it has come to."""
        state, intent, pose = self.state, bodies.intent, bodies.after
        agent = np.flatnonzero(intent.kicking >= 0)
        if not len(agent):
            return
        prop, stimulus = self.rows_met(agent, intent.kicking[agent]), intent.kicking[agent]
        is_scripted = state.mode[prop] == Mode.SCRIPTED
        self._shape(prop[is_scripted], sample)
        centre = np.where(
            is_scripted[:, None], sample.position[agent % len(sample.position), stimulus], state.position[prop]
        )
        toes = pose.position[agent][:, FEET] + rotate(pose.rotation[agent][:, FEET], bodies.body.toe[agent])
        strikers = np.concatenate([toes, pose.position[agent, Joint.HEAD, None]], axis=1)
        gap = length(strikers - centre[:, None]).min(axis=1) - state.radius[prop]
        is_free = (
            (state.mode[prop] != Mode.HELD)
            & ~state.with_holder[prop]
            & (state.since[prop] < tick * TICK - _KICKED_SECONDS)
        )
        struck = is_free & (gap < _STRIKING_METRES * bodies.body.size[agent])
        if (fresh := struck & is_scripted).any():
            self._leave_script(tick * TICK, prop[fresh], agent[fresh], centre[fresh], sample, bodies)
        self.launch(tick, prop[struck], intent.kick[agent[struck]], np.zeros((struck.sum(), 3)))
        state.spare(tick * TICK, prop[struck], agent[struck])

    def _shape(self, rows: Ints, sample: SceneSample) -> None:
        state = self.state
        state.shape(rows, sample.axes[state.world[rows] % len(sample.axes), state.stimulus[rows]], self._rounded[rows])

    def _take_unmet(self, time: float, sample: SceneSample, bodies: Bodies, rows: Ints) -> None:
        """For what a mesh or a prop takes from its script. Its level ground is at the feet of the nearest agent."""
        position, hips = self.state.position[rows], bodies.after.position[:, Joint.HIPS]
        agent = self.state.world[rows] if bodies.apart else length(hips - position[:, None]).argmin(axis=1)
        self._leave_script(time, rows, agent, position, sample, bodies)

    def _leave_script(
        self, time: float, rows: Ints, agent: Ints, position: Floats, sample: SceneSample, bodies: Bodies
    ) -> None:
        state = self.state
        self._shape(rows, sample)
        state.mode[rows], state.position[rows] = Mode.FREE, position
        soles = (sample.base.position[agent, FEET, 2] - bodies.body.rest[agent, FEET, 2]).min(axis=1)
        state.ground[rows] = np.minimum(soles, state.bottom(rows))
        if self.trails:
            self.trails.add(time, rows)

    def _touches(self, now: float, impact: Impacts) -> Touches:
        on_body = impact.hits.agent >= 0
        state, hits, centre = self.state, select(impact.hits, on_body), impact.centre[on_body]
        time, point = now - TICK + hits.elapsed, centre - hits.normal * state.inner_radius[hits.prop, None]
        return Touches(
            hits.agent, state.stimulus[hits.prop], hits.part, time, point, hits.normal, centre, hits.velocity
        )
