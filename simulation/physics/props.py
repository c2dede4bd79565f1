"""The props that the simulation moves: taking them from their script, and what they touch and sound."""

from functools import partial
from math import inf, log10

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import length
from ...motion.body.skeleton import FEET, Joint
from ...perception.senses.truth import Touches
from ..scene.source import SceneSample
from .bodies import Bodies
from .contact import HAND_PARTS, blank_touches
from .dynamics import move_props
from .holding import in_hands
from .nearby import Scout
from .obstacles import HARD, SOFT, Impacts, Sweep
from .state import Mode, PropState
from .trail import Trails

if not cython.compiled:
    from ...basics.vectors import Index, Vec, bool_at, float_at, int_at, mat_at, put, put_vec, vec_at
    from .bodies import is_taking, spares
    from .contact import size_of
    from .grasp import has
    from .holding import empty_hands, hands_at, hold, is_handed_over, spare_hands

_SCRIPTED = Mode.SCRIPTED
_PLACED = Mode.PLACED
_FREE = Mode.FREE
_HELD = Mode.HELD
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
        self.hit_hard = np.zeros(len(world), bool)  # (N,) It met `HARD` equipment during the last tick.
        self.trails = Trails(self.state) if recorded else None
        self.loudness = np.full(len(world), -np.inf)  # (N,) During the last tick.

    def rows_met(self, agent: Ints, stimulus: Ints) -> Ints:
        """The row of each stimulus in that agent's world, or -1."""
        return self.row[agent % len(self.row), stimulus]

    def put(self, tick: int, rows: Ints, position: Floats, ground: Floats) -> None:
        """Have props wait, as balls, at `position` over level ground at the heights `ground`."""
        state = self.state
        state.make_balls(rows)
        state.mode[rows], state.holder[rows], state.with_holder[rows], state.still_ticks[rows] = (
            _PLACED,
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
        state.mode[rows], state.velocity[rows], state.spin[rows] = _FREE, velocity, spin
        state.still_ticks[rows] = 0
        if self.trails:
            self.trails.turn(tick * TICK, rows)
        state.meets_meshes_from[rows] = tick * TICK + _STRIKER_REACH_METRES / speed
        self.loudness[rows] = _LAUNCH_DECIBELS + 20 * np.log10(speed)

    def follow_script(self, start: Floats, end: Floats) -> None:
        """Note how the scripted props have moved in this tick, (W, S, 3), for a game to judge."""
        state = self.state
        for row in range(len(state.mode)):
            if int_at(state.mode, row) == _SCRIPTED:
                centre = _of_prop(end, state, row)
                put_vec(centre, state.position, row)
                put_vec((centre - _of_prop(start, state, row)) / TICK, state.velocity, row)

    def take_over(self, tick: int, touches: Touches, start: Floats, sample: SceneSample, bodies: Bodies) -> None:
        """Take scripted props that meet a body in this tick from where they were at its start, (W, S, 3)."""
        state = self.state
        for touch in range(len(touches.agent)):
            agent, stimulus = int_at(touches.agent, touch), int_at(touches.stimulus, touch)
            row, part = _row_met(self.row, agent, stimulus), int_at(touches.part, touch)
            if row < 0 or int_at(state.mode, row) != _SCRIPTED:
                continue
            centre = _of_prop(start, state, row)
            velocity = (_of_prop(sample.position, state, row) - centre) / TICK
            grasping = spare_hands(in_hands(state, len(bodies.body.stature)), agent, stimulus, bodies)
            runs_into = velocity.dot(vec_at(touches.normal, touch)) < -_RUNNING_INTO_SPEED
            is_met = runs_into or (part < HAND_PARTS and has(grasping, part))
            if is_met and not spares(bodies, agent, part, stimulus, velocity):
                put_vec(centre, state.position, row)
                put_vec(velocity, state.velocity, row)
                self._leave_script((tick - 1) * TICK, np.array([row]), np.array([agent]), sample, bodies)

    def step(
        self, tick: int, start: Floats, end: Floats, sample: SceneSample, bodies: Bodies, equipment: Sweep | None
    ) -> list[Touches]:
        """Move what is loose or held, and give its touches on bodies, if there are any.

        The script takes the stimuli from `start` to `end` (W, S, 3).
        """
        now = tick * TICK
        take = partial(self._take_unmet, now - TICK, sample, bodies)
        nearby = self._scout.look(now, self.state, self._rounded, start, end, sample, take) if tick else None
        moved, impacts = move_props(now, self.state, bodies, sample.surfaces, equipment, nearby)
        self.loudness.fill(-inf)
        self.hit_hard.fill(False)
        if self.trails:
            self.trails.record(now, moved, impacts)
        if impacts is None:
            return []
        self._note(impacts)
        return self._touches(now, impacts)

    def pick_up(self, tick: int, start: Floats, sample: SceneSample, bodies: Bodies) -> None:
        """Close the empty hands that are at what they are taking, which was at `start` (W, S, 3) a tick ago."""
        state, taking, now = self.state, bodies.intent.taking, tick * TICK
        filled, taken = None, set()
        for agent in range(len(taking)):
            stimulus = int_at(taking, agent)
            row = _row_met(self.row, agent, stimulus)
            # Of two who close on one prop at once, the first gets it.
            if row < 0 or row in taken:
                continue
            filled = in_hands(state, len(taking)) if filled is None else filled
            mode, hands = int_at(state.mode, row), empty_hands(filled, agent, bodies)
            is_kept = mode == _PLACED or (mode == _HELD and not is_handed_over(now, state, row, agent, bodies))
            if is_kept or not hands:
                continue
            if mode == _SCRIPTED:
                self._shape(np.array([row]), sample)
            before, centre = _of_prop(start, state, row), _centre(state, row, sample)
            hands &= hands_at(state, row, agent, before, centre, bodies)
            if hands and is_taking(bodies, agent, stimulus, (centre - before) / TICK):
                if mode == _SCRIPTED:
                    put_vec(centre, state.position, row)
                    self._leave_script(now, np.array([row]), np.array([agent]), sample, bodies)
                hold(now, state, row, agent, hands, bodies)
                taken.add(row)

    def kick(self, tick: int, sample: SceneSample, bodies: Bodies) -> None:
        """Send off each prop that the foot or head of whoever is kicking it has come to."""
        state, kicking, now = self.state, bodies.intent.kicking, tick * TICK
        for agent in range(len(kicking)):
            row = _row_met(self.row, agent, int_at(kicking, agent))
            if row < 0 or int_at(state.mode, row) == _HELD or bool_at(state.with_holder, row):
                continue
            rows, is_scripted = np.array([row]), int_at(state.mode, row) == _SCRIPTED
            if is_scripted:
                self._shape(rows, sample)
            centre = _centre(state, row, sample)
            gap = _from_strikers(bodies, agent, centre) - float_at(state.radius, row)
            if (
                gap < _STRIKING_METRES * size_of(bodies.body, agent)
                and float_at(state.since, row) < now - _KICKED_SECONDS
            ):
                if is_scripted:
                    put_vec(centre, state.position, row)
                    self._leave_script(now, rows, np.array([agent]), sample, bodies)
                self.launch(tick, rows, bodies.intent.kick[[agent]], np.zeros((1, 3)))
                state.spare(now, row, agent)

    def without_loose(self, pairs: Bools) -> Bools:
        """`pairs` (A, S) of an agent and a stimulus, less those of the props that find their own contacts."""
        modes, worlds, stimuli, left = self.state.mode, self.state.world, self.state.stimulus, pairs.copy()
        for row in range(len(modes)):
            if int_at(modes, row) >= _FREE:
                for agent in range(int_at(worlds, row), len(left), len(self.row)):
                    put(False, left, agent, int_at(stimuli, row))
        return left

    def placed(self, scripted: Floats) -> Floats:
        """(W, S, 3) The stimuli's centres, with each prop that has left its script where it is."""
        state, centres, count = self.state, scripted, len(self.row)
        modes, worlds, stimuli, position = state.mode, state.world, state.stimulus, state.position
        for row in range(len(modes)):
            if int_at(modes, row) != _SCRIPTED:
                centres = _own(centres, scripted, count)
                put_vec(vec_at(position, row), centres, int_at(worlds, row), int_at(stimuli, row))
        return centres

    def shown(self, now: float, sample: SceneSample) -> tuple[Floats, Bools, Floats]:
        """Likewise for a sample's axes, visibility and loudness."""
        state, axes, visible, loudness, count = self.state, sample.axes, sample.visible, sample.loudness, len(self.row)
        for row in range(len(state.mode)):
            world, stimulus, mode = int_at(state.world, row), int_at(state.stimulus, row), int_at(state.mode, row)
            if mode != _SCRIPTED and not bool_at(state.is_ball, row):
                axes = _own(axes, sample.axes, count)
                axes[world, stimulus] = state.rotation[row] * state.half[row]
            if mode == _PLACED and now < float_at(state.since, row) + _UNSEEN_SECONDS:
                visible = _own(visible, sample.visible, count)
                put(False, visible, world, stimulus)
            if float_at(self.loudness, row) > float_at(loudness, world % len(loudness), stimulus):
                loudness = _own(loudness, sample.loudness, count)
                put(float_at(self.loudness, row), loudness, world, stimulus)
        return axes, visible, loudness

    def _shape(self, rows: Ints, sample: SceneSample) -> None:
        state = self.state
        state.shape(rows, sample.axes[state.world[rows] % len(sample.axes), state.stimulus[rows]], self._rounded[rows])

    def _take_unmet(self, time: float, sample: SceneSample, bodies: Bodies, rows: Ints) -> None:
        """For what a mesh or a prop takes from its script. Its level ground is at the feet of the nearest agent."""
        position, hips = self.state.position[rows], bodies.after.position[:, Joint.HIPS]
        agent = self.state.world[rows] if bodies.apart else length(hips - position[:, None]).argmin(axis=1)
        self._leave_script(time, rows, agent, sample, bodies)

    def _leave_script(self, time: float, rows: Ints, agent: Ints, sample: SceneSample, bodies: Bodies) -> None:
        """From the positions that the state has for them."""
        state = self.state
        self._shape(rows, sample)
        state.mode[rows] = _FREE
        soles = (sample.base.position[agent, FEET, 2] - bodies.body.rest[agent, FEET, 2]).min(axis=1)
        state.ground[rows] = np.minimum(soles, state.bottom(rows))
        if self.trails:
            self.trails.add(time, rows)

    def _note(self, impacts: Impacts) -> None:
        for row in range(impacts.count):
            prop, speed = int_at(impacts.prop, row), float_at(impacts.speed, row)
            if int_at(impacts.part, row) == HARD:
                self.hit_hard[prop] = True
            if speed > 1:
                level = _IMPACT_DECIBELS - (_MUFFLING_DECIBELS if int_at(impacts.part, row) == SOFT else 0.0)
                put(max(level + 20 * log10(speed), float_at(self.loudness, prop)), self.loudness, prop)

    def _touches(self, now: float, impacts: Impacts) -> list[Touches]:
        """The first of each pair of a prop and a body."""
        state, agents = self.state, impacts.agent
        first: dict[int, int] = {}
        for row in range(impacts.count):
            if int_at(agents, row) >= 0:
                first.setdefault(int_at(agents, row) * len(state.mode) + int_at(impacts.prop, row), row)
        if not first:
            return []
        touches, rows = blank_touches(len(first)), list(first.values())
        for touch in range(len(rows)):
            row = rows[touch]
            prop, centre, normal = int_at(impacts.prop, row), vec_at(impacts.centre, row), vec_at(impacts.normal, row)
            put(int_at(agents, row), touches.agent, touch)
            put(int_at(state.stimulus, prop), touches.stimulus, touch)
            put(int_at(impacts.part, row), touches.part, touch)
            put(now - TICK + float_at(impacts.elapsed, row), touches.time, touch)
            put_vec(centre - normal * float_at(state.inner_radius, prop), touches.point, touch)
            put_vec(normal, touches.normal, touch)
            put_vec(centre, touches.centre, touch)
            put_vec(vec_at(impacts.velocity, row), touches.velocity, touch)
        return [touches]


@cython.cfunc
def _own(values: Floats, scripted: Floats, worlds: Index) -> Floats:
    """`values` to write to. While they are still the script's own, that is a copy for each world."""
    return values.repeat(worlds // len(values), axis=0) if values is scripted else values


@cython.cfunc
def _row_met(rows: Ints, agent: Index, stimulus: Index) -> Index:
    """As `Props.rows_met`, for one stimulus or for none."""
    return int_at(rows, agent % len(rows), stimulus) if stimulus >= 0 else -1


@cython.cfunc
def _of_prop(points: Floats, state: PropState, row: Index) -> Vec:
    """Its own of the stimuli's `points` (W, S, 3)."""
    return vec_at(points, int_at(state.world, row) % len(points), int_at(state.stimulus, row))


@cython.cfunc
def _centre(state: PropState, row: Index, sample: SceneSample) -> Vec:
    is_scripted = int_at(state.mode, row) == _SCRIPTED
    return _of_prop(sample.position, state, row) if is_scripted else vec_at(state.position, row)


@cython.cfunc
def _from_strikers(bodies: Bodies, agent: Index, point: Vec) -> float:
    """The distance from the nearest of the toes and the head."""
    pose = bodies.after
    least = (vec_at(pose.position, agent, Joint.HEAD) - point).length()
    for side in range(2):
        foot: Index = Joint.FOOT_R if side else Joint.FOOT_L
        toe = vec_at(pose.position, agent, foot) + mat_at(pose.rotation, agent, foot) * vec_at(
            bodies.body.toe, agent, side
        )
        least = min(least, (toe - point).length())
    return least
