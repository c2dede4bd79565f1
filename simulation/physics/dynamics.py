"""One tick of the props that are loose or in the hands."""

from math import inf

import cython
import numpy as np

from ...basics.arrays import Ints
from ...basics.clock import TICK
from ...motion.body.ground import Solids
from .bodies import Bodies, find_neighbours
from .boxes import lift_box
from .collisions import collide
from .contact import HAND_PARTS
from .flight import LEAST_BOUNCE
from .holding import in_hands
from .meshes import Floors, find_floors, find_triangles, keep_on_side, keep_on_top, lift_balls
from .moving_meshes import END, START, Meshes
from .nearby import Nearby
from .obstacles import GROUND, Impacts, Sweep
from .riding import Riding
from .sleep import check_beds, lull
from .state import Mode, PropState

if not cython.compiled:
    from math import isnan

    from ...basics.rotations import from_rotation_vector
    from ...basics.vectors import (
        TINY,
        UP,
        ZERO,
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put_mat,
        put_vec,
        vec_at,
    )
    from .bodies import Neighbours
    from .flight import acceleration, bounce, rolling_resistance
    from .holding import carry, change_hands, leave_holder, try_to_catch
    from .meshes import Triangles
    from .obstacles import Path, note_impact
    from .sleep import is_asleep, nudge

_BOUNCES_PER_TICK = 4


def move_props(
    now: float,
    props: PropState,
    bodies: Bodies,
    solids: Solids | None,
    equipment: Sweep | None,
    nearby: Nearby | None,
) -> tuple[list[int], Impacts | None]:
    """Advance to `now`. Gives the props that have moved, and what they met."""
    if not (nearby or np.count_nonzero(props.mode >= Mode.FREE)):
        return [], None
    motion = _Motion(now, props, bodies, nearby.meshes if nearby else Meshes(solids) if solids else None, equipment)
    motion.carry_held()
    riding = Riding(now, props, nearby, solids) if nearby else None
    rows = _simulated(props)
    check_beds(props, rows, solids)
    if awake := [row for row in rows if not is_asleep(props, row)]:
        motion.move_loose(awake, nearby)
        lull(props, awake, solids, riding.carried if riding else None)
    return sorted({*awake, *riding.riders.tolist()}) if riding else awake, motion.impacts


@cython.cfunc
def _simulated(props: PropState) -> list[int]:
    """The rows that are loose or held."""
    rows: list[int] = (props.mode >= Mode.FREE).nonzero()[0].tolist()
    return rows


@cython.cclass
class _Motion:
    """The steps of one tick that need to know what is under and around the props."""

    _now: float
    _props: PropState
    _bodies: Bodies
    _meshes: Meshes | None
    _equipment: Sweep | None
    _neighbours: Neighbours | None
    _held: list[int]
    impacts: Impacts

    def __init__(
        self, now: float, props: PropState, bodies: Bodies, meshes: Meshes | None, equipment: Sweep | None
    ) -> None:
        """Hands take hold and let go first, since that decides which bodies a prop may meet."""
        self._now, self._props, self._bodies, self._meshes, self._equipment = now, props, bodies, meshes, equipment
        rows = _simulated(props)
        self.impacts = Impacts(len(props.mode) * (_BOUNCES_PER_TICK + 1))
        if held := self._in_mode(rows, Mode.HELD):
            filled = in_hands(props, len(bodies.body.stature))
            for row in held:
                change_hands(now, props, row, filled, bodies)
        self._neighbours = find_neighbours(props, rows, bodies)
        self._held = self._in_mode(held, Mode.HELD)
        for row in self._in_mode(rows, Mode.FREE):
            leave_holder(now, props, row, self._neighbours)
            if self._neighbours is not None:
                nudge(props, row, self._neighbours)

    @cython.cfunc
    def carry_held(self) -> None:
        if not self._held:
            return
        props, meshes, start = self._props, self._meshes, self._props.position.copy()
        for row in self._held:
            carry(props, row, self._bodies, self.impacts)
        if meshes:
            keep_on_top(props, self._held, start, meshes.between(START, END))
        self._lift(self._held, find_floors(props, self._meeting_meshes(self._held), meshes))

    @cython.cfunc
    def move_loose(self, awake: list[int], nearby: Nearby | None) -> None:
        props, meshes, loose = self._props, self._meshes, self._in_mode(awake, Mode.FREE)
        if not loose and self._neighbours is None:
            return
        start = props.position.copy()
        floors = find_floors(props, self._meeting_meshes(loose if self._neighbours is None else awake), meshes)
        if loose:
            self._fly(loose, floors, nearby)
            self._lift(self._in_mode(loose, Mode.HELD), floors)
        if self._neighbours is not None:
            self._neighbours.push_clear(floors.height)
        if meshes and (meeting := self._meeting_meshes(loose)):
            keep_on_side(props, meeting, start, meshes.between(START, END))

    @cython.cfunc
    def _in_mode(self, rows: list[int], mode: Index) -> list[int]:
        modes = self._props.mode
        return [row for row in rows if int_at(modes, row) == mode]

    @cython.cfunc
    def _meeting_meshes(self, rows: list[int]) -> list[int]:
        times = self._props.meets_meshes_from
        return [row for row in rows if self._now >= float_at(times, row)]

    @cython.cfunc
    def _balls(self, rows: list[int]) -> list[int]:
        is_ball = self._props.is_ball
        return [row for row in rows if bool_at(is_ball, row)]

    @cython.cfunc
    def _lift(self, held: list[int], floors: Floors) -> None:
        """Keep what is held out of the floor and the meshes."""
        props, meshes, balls = self._props, self._meshes and self._meshes.between(END, END), self._balls(held)
        lift_balls(props, balls, floors, find_triangles(props, balls, floors, meshes))
        for row in held:
            if not bool_at(props.is_ball, row):
                lift_box(props, row, floors.ground_of(props, row), meshes)

    @cython.cfunc
    def _fly(self, loose: list[int], floors: Floors, nearby: Nearby | None) -> None:
        """Velocity Verlet, with the straight part of the step swept against everything solid."""
        props, first_half = self._props, np.empty_like(self._props.velocity)
        row: Index
        for row in loose:
            velocity = vec_at(props.velocity, row)
            gain = self._half_gain(row, velocity)
            put_vec(gain, first_half, row)
            put_vec(velocity + gain, props.velocity, row)
        lost, triangles = collide(props, np.array(loose), floors, self._meshes, nearby), None
        if self._meshes is not None:
            balls = self._meeting_meshes(self._balls(loose))
            triangles = find_triangles(props, balls, floors, self._meshes)
            lift_balls(props, balls, floors, triangles)
        filled = None if self._neighbours is None else in_hands(props, len(self._bodies.body.stature))
        for row in loose:
            self._travel(row, float_at(floors.height, row) if bool_at(props.is_ball, row) else -inf, triangles, filled)
            velocity, turn = vec_at(props.velocity, row), from_rotation_vector(vec_at(props.spin, row) * TICK)
            put_vec(velocity + self._half_gain(row, velocity + vec_at(first_half, row)), props.velocity, row)
            put_mat(turn * mat_at(props.rotation, row), props.rotation, row)
        # A box, or a ball that meets a prop, is slowed over the whole of a tick, so its impact is dated at the end.
        for row, speed in lost.items():
            note_impact(self.impacts, row, GROUND, -1, TICK, speed, vec_at(props.position, row), UP, ZERO)

    @cython.cfunc
    def _half_gain(self, row: Index, velocity: Vec) -> Vec:
        """Of velocity, in half a tick. Spin bends the flight only of a ball."""
        spin = vec_at(self._props.spin, row) if bool_at(self._props.is_ball, row) else ZERO
        return acceleration(velocity, spin, float_at(self._props.radius, row)) * TICK / 2

    @cython.cfunc
    def _travel(self, row: Index, floor: float, triangles: Triangles | None, filled: Ints | None) -> None:
        """Straight from one hit to the next, until the tick is over or the prop is caught."""
        props, path, elapsed = self._props, Path(), 0.0
        for _ in range(_BOUNCES_PER_TICK):
            start, velocity = vec_at(props.position, row), vec_at(props.velocity, row)
            path.begin(row, start, velocity, float_at(props.inner_radius, row), elapsed)
            path.sweep_floor(floor)
            if self._neighbours is not None:
                self._neighbours.sweep(path)
            if self._equipment is not None:
                self._equipment(path)
            if triangles is not None:
                triangles.sweep(path)
            if path.wait == inf:
                put_vec(start + velocity * path.left, props.position, row)
                return
            elapsed += path.wait
            put_vec(start + velocity * path.wait, props.position, row)
            self._bounce(path)
            if filled is not None and path.agent >= 0:
                self._strike(path)
                try_to_catch(self._now, props, path, filled, self._bodies)
                if int_at(props.mode, row) == Mode.HELD:
                    return

    @cython.cfunc
    def _bounce(self, path: Path) -> None:
        props, row, normal, relative = self._props, path.prop, path.normal, path.velocity - path.surface
        speed, centre, elapsed = -relative.dot(normal), vec_at(props.position, row), path.elapsed + path.wait
        note_impact(self.impacts, row, path.part, path.agent, elapsed, speed, centre, normal, path.surface)
        radius = float_at(props.radius, row)
        velocity, spin = bounce(relative, vec_at(props.spin, row), radius, normal, path.restitution, path.friction)
        if path.part == GROUND and speed <= LEAST_BOUNCE:
            kept = max(1 - rolling_resistance(normal.z) * TICK / (velocity.length() + TINY), 0.0)
            velocity, spin = velocity * kept, spin * kept
        put_vec(velocity + path.surface, props.velocity, row)
        put_vec(spin, props.spin, row)

    @cython.cfunc
    def _strike(self, path: Path) -> None:
        """A fist or a palm that means to knock a prop away does, if it meets it."""
        strike = vec_at(self._bodies.intent.strike, path.agent)
        if path.part < HAND_PARTS and not isnan(strike.x):
            put_vec(strike, self._props.velocity, path.prop)
            put_vec(ZERO, self._props.spin, path.prop)
            self._props.spare(self._now, path.prop, path.agent)
