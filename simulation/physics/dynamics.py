"""One tick of the props that are loose or in the hands."""

from functools import partial

import numpy as np

from ...basics.arrays import Floats, Ints, select
from ...basics.clock import TICK
from ...basics.geometry import TINY, UP, dot, from_rotation_vector, length
from ...motion.body.ground import Solids
from . import holding, sleep
from .bodies import Bodies, Neighbours, are_holders, find_neighbours, push_clear, sweep_bodies
from .boxes import lift_box
from .collisions import collide
from .contact import HAND_PARTS
from .flight import LEAST_BOUNCE, acceleration, bounce, rolling_resistance
from .meshes import Floors, find_floors, find_triangles, keep_on_side, keep_on_top, lift_balls, sweep_triangles
from .moving_meshes import END, START, Meshes
from .nearby import Nearby
from .obstacles import GROUND, Hits, Impacts, Paths, Sweep, earliest, sweep_floor
from .riding import Riding
from .state import Mode, PropState

_BOUNCES_PER_TICK = 4


def move_props(
    now: float,
    props: PropState,
    bodies: Bodies,
    solids: Solids | None,
    equipment: Sweep | None,
    nearby: Nearby | None,
) -> tuple[Ints, list[Impacts]]:
    """Advance to `now`. Gives the props that have moved, and what they met, in order."""
    if not (nearby or (props.mode >= Mode.FREE).any()):
        return np.zeros(0, int), []
    holding.change_hands(now, props, bodies)
    neighbours = find_neighbours(props, bodies)
    holding.leave_holders(now, props, neighbours)
    sleep.nudge(props, neighbours)
    meshes = nearby.meshes if nearby else Meshes(solids) if solids else None
    held = np.flatnonzero(props.mode == Mode.HELD)
    carried = [_carry(now, props, held, bodies, meshes)] if len(held) else []
    riding = Riding(now, props, nearby, solids) if nearby else None
    sleep.check_beds(props, solids)
    awake = np.flatnonzero((props.mode >= Mode.FREE) & ~sleep.asleep(props))
    moved = np.union1d(awake, riding.riders) if riding else awake
    if not len(awake):
        return moved, []
    loose = awake[props.mode[awake] == Mode.FREE]
    start, impacts = props.position[loose], []
    motion = _Motion(now, props, bodies, meshes, awake if neighbours else loose, nearby)
    if len(loose):
        sweeps = [equipment] if equipment else []
        if neighbours is not None:
            sweeps.insert(0, partial(sweep_bodies, bodies=neighbours))
        impacts = motion.fly(loose, sweeps)
        _lift(props, loose[props.mode[loose] == Mode.HELD], motion.floors, meshes)
    if neighbours is not None:
        motion.leave_bodies(neighbours)
    if meshes and (meets := now >= props.meets_meshes_from[loose]).any():
        keep_on_side(props, loose[meets], start[meets], meshes.between(START, END))
    sleep.lull(props, awake, solids, riding.carried if riding else None)
    return moved, impacts + carried


def _carry(now: float, props: PropState, held: Ints, bodies: Bodies, meshes: Meshes | None) -> Impacts:
    start = props.position[held]
    touches = holding.carry(props, held, bodies)
    if meshes:
        keep_on_top(props, held, start, meshes.between(START, END))
    _lift(props, held, find_floors(props, held[now >= props.meets_meshes_from[held]], meshes), meshes)
    return touches


def _lift(props: PropState, held: Ints, floors: Floors, meshes: Meshes | None) -> None:
    """Keep what is held out of the floor and the meshes."""
    meshes = meshes and meshes.between(END, END)
    if len(balls := held[props.is_ball[held]]):
        lift_balls(props, balls, floors, find_triangles(props, balls, floors, meshes))
    for box in held[~props.is_ball[held]]:
        lift_box(props, box, floors.ground_of(props, box), meshes)


class _Motion:
    """The steps of one tick that need to know what is under and around the props."""

    def __init__(
        self, now: float, props: PropState, bodies: Bodies, meshes: Meshes | None, rows: Ints, nearby: Nearby | None
    ) -> None:
        self._now, self._props, self._bodies, self._solids, self._nearby = now, props, bodies, meshes, nearby
        self._meets_meshes = now >= props.meets_meshes_from
        self.floors: Floors = find_floors(props, rows[self._meets_meshes[rows]], meshes)

    def fly(self, loose: Ints, sweeps: list[Sweep]) -> list[Impacts]:
        """Velocity Verlet, with the straight part of the step swept against everything solid."""
        props, floors = self._props, self.floors
        first_half = self._acceleration(loose, props.velocity[loose]) * TICK / 2
        props.velocity[loose] += first_half
        balls = loose[props.is_ball[loose]]
        lost = collide(props, loose, floors, self._solids, self._nearby)
        sweeps = [sweep_floor, *sweeps]
        if self._solids is not None:
            balls = balls[self._meets_meshes[balls]]
            triangles = find_triangles(props, balls, floors, self._solids)
            lift_balls(props, balls, floors, triangles)
            sweeps += [partial(sweep_triangles, triangles=triangles)] if triangles else []
        rows, elapsed, impacts = loose, np.zeros(len(props.mode)), []
        floor = np.where(props.is_ball, floors.height, -np.inf)
        for _ in range(_BOUNCES_PER_TICK):
            paths = Paths(
                rows, props.position[rows], props.velocity[rows], elapsed[rows], props.inner_radius[rows], floor[rows]
            )
            found = [hits for sweep in sweeps for hits in sweep(paths)]
            elapsed[rows] = TICK
            if found:
                hits = earliest(found)
                elapsed[hits.prop] = hits.elapsed
            props.position[rows] += paths.velocity * (elapsed[rows] - paths.elapsed)[:, None]
            if not found:
                break
            impacts.append(self._answer(hits))
            rows = hits.prop[props.mode[hits.prop] == Mode.FREE]
            if not len(rows):
                break
        props.velocity[loose] += self._acceleration(loose, props.velocity[loose] + first_half) * TICK / 2
        props.rotation[loose] = from_rotation_vector(props.spin[loose] * TICK) @ props.rotation[loose]
        return [*impacts, self._landings(np.array(list(lost)), np.array(list(lost.values())))] if lost else impacts

    def leave_bodies(self, neighbours: Neighbours) -> None:
        props = self._props
        # Capsules are rounder than hands, so those that have just caught a ball would squeeze it out.
        neighbours.solid[are_holders(props, neighbours.prop, neighbours.agent)] = False
        # Only a ball gives in the hands.
        neighbours.solid[((props.mode == Mode.HELD) & ~props.is_ball)[neighbours.prop]] = False
        push_clear(props.position, props.inner_radius, self.floors.height, neighbours)

    def _acceleration(self, rows: Ints, velocity: Floats) -> Floats:
        """Spin bends the flight only of a ball."""
        props = self._props
        return acceleration(velocity, props.spin[rows] * props.is_ball[rows, None], props.radius[rows])

    def _landings(self, boxes: Ints, speed: Floats) -> Impacts:
        """A box, or a ball that meets a prop, is slowed over the whole of a tick, so its impact is dated at the end."""
        zero, up = np.zeros(len(boxes)), np.tile(UP, (len(boxes), 1))
        hits = Hits(boxes, zero + TICK, up, 0 * up, zero, zero, np.full(len(boxes), GROUND), np.full(len(boxes), -1))
        return Impacts(hits, self._props.position[boxes], speed)

    def _strike(self, hits: Hits) -> None:
        """A fist or a palm that means to knock a prop away does, if it meets it."""
        strike = self._bodies.intent.strike[hits.agent]
        struck = (hits.part < HAND_PARTS) & ~np.isnan(strike[:, 0])
        props, prop = self._props, hits.prop[struck]
        props.velocity[prop], props.spin[prop] = strike[struck], 0.0
        props.spare(self._now, prop, hits.agent[struck])

    def _answer(self, hits: Hits) -> Impacts:
        props, prop = self._props, hits.prop
        relative = props.velocity[prop] - hits.velocity
        impacts = Impacts(hits, props.position[prop], -dot(relative, hits.normal))
        velocity, spin = bounce(
            relative, props.spin[prop], props.radius[prop], hits.normal, hits.restitution, hits.friction
        )
        rolling = (hits.part == GROUND) & (impacts.speed <= LEAST_BOUNCE)
        slowing = rolling * rolling_resistance(hits.normal) * TICK
        kept = np.maximum(1 - slowing / (length(velocity) + TINY), 0.0)[:, None]
        props.velocity[prop], props.spin[prop] = velocity * kept + hits.velocity, spin * kept
        on_body = hits.agent >= 0
        if on_body.any():
            self._strike(select(hits, on_body))
            holding.try_to_catch(self._now, props, select(hits, on_body), relative[on_body], self._bodies)
        return impacts
