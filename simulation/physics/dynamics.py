"""One tick of the props that are loose or in the hands."""

from functools import partial

import numpy as np

from ...basics.arrays import Floats, Ints, select
from ...basics.clock import TICK
from ...basics.geometry import TINY, UP, dot, from_rotation_vector, length
from ...motion.body.ground import Solids
from . import holding, sleep
from .bodies import Bodies, Neighbours, are_holders, find_neighbours, push_clear, sweep_bodies
from .boxes import land, lift_box
from .contact import HAND_PARTS
from .flight import LEAST_BOUNCE, acceleration, bounce, rolling_resistance
from .meshes import Floors, find_floors, find_triangles, keep_on_side, keep_on_top, lift_balls, sweep_triangles
from .obstacles import GROUND, Hits, Impacts, Paths, Sweep, earliest, sweep_floor
from .state import Mode, PropState

_BOUNCES_PER_TICK = 4


def move_props(
    now: float, props: PropState, bodies: Bodies, solids: Solids | None, equipment: Sweep | None
) -> tuple[Ints, list[Impacts]]:
    """Advance to `now`. Gives the props that are awake, and what they met, in order."""
    if not (props.mode >= Mode.FREE).any():
        return np.zeros(0, int), []
    holding.change_hands(now, props, bodies)
    neighbours = find_neighbours(props, bodies)
    holding.leave_holders(now, props, neighbours)
    sleep.wake(props, neighbours, solids)
    awake = np.flatnonzero((props.mode >= Mode.FREE) & ~sleep.asleep(props))
    if not len(awake):
        return awake, []
    start, held = props.position[awake], props.mode[awake] == Mode.HELD
    carried = [holding.carry(props, awake[held], bodies)] if held.any() else []
    if solids is not None and carried:
        keep_on_top(props, awake[held], start[held], solids)
    motion = _Motion(now, props, bodies, solids, awake)
    sweeps = [equipment] if equipment else []
    if neighbours is not None:
        sweeps.insert(0, partial(sweep_bodies, bodies=neighbours))
    impacts = motion.fly(awake[~held], sweeps) if not held.all() else []
    motion.lift(awake[props.mode[awake] == Mode.HELD])
    if neighbours is not None:
        motion.leave_bodies(neighbours)
    if solids is not None and (loose := ~held & (now >= props.meets_meshes_from[awake])).any():
        keep_on_side(props, awake[loose], start[loose], solids)
    sleep.lull(props, awake, solids)
    return awake, impacts + carried


class _Motion:
    """The steps of one tick that need to know what is under and around the props."""

    def __init__(self, now: float, props: PropState, bodies: Bodies, solids: Solids | None, awake: Ints) -> None:
        self._now, self._props, self._bodies, self._solids = now, props, bodies, solids
        self._meets_meshes = now >= props.meets_meshes_from
        self._floors: Floors = find_floors(props, awake[self._meets_meshes[awake]], solids)

    def fly(self, loose: Ints, sweeps: list[Sweep]) -> list[Impacts]:
        """Velocity Verlet, with the straight part of the step swept against everything solid."""
        props, floors = self._props, self._floors
        first_half = self._acceleration(loose, props.velocity[loose]) * TICK / 2
        props.velocity[loose] += first_half
        balls, boxes = loose[props.is_ball[loose]], loose[~props.is_ball[loose]]
        lost = [land(props, box, self._ground_of(box), self._solids) for box in boxes]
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
        return [*impacts, self._landings(boxes, np.array(lost))] if lost else impacts

    def lift(self, held: Ints) -> None:
        """Keep what is held out of the floor and the meshes."""
        props = self._props
        if len(balls := held[props.is_ball[held]]):
            lift_balls(props, balls, self._floors, find_triangles(props, balls, self._floors, self._solids))
        for box in held[~props.is_ball[held]]:
            lift_box(props, box, self._ground_of(box), self._solids)

    def leave_bodies(self, neighbours: Neighbours) -> None:
        props = self._props
        # Capsules are rounder than hands, so those that have just caught a ball would squeeze it out.
        neighbours.solid[are_holders(props, neighbours.prop, neighbours.agent)] = False
        push_clear(props.position, props.inner_radius, self._floors.height, neighbours)

    def _acceleration(self, rows: Ints, velocity: Floats) -> Floats:
        """Spin bends the flight only of a ball."""
        props = self._props
        return acceleration(velocity, props.spin[rows] * props.is_ball[rows, None], props.radius[rows])

    def _ground_of(self, box: int) -> float:
        return -np.inf if self._floors.meshed[box] else self._props.ground[box]

    def _landings(self, boxes: Ints, speed: Floats) -> Impacts:
        """A box is slowed over the whole of a tick, so its impact is dated at the end."""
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
