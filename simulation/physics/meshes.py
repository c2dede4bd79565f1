"""What lies under a prop, and where a ball meets the scene's triangles."""

from dataclasses import dataclass
from math import inf

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from .moving_meshes import Meshes, velocity_at
from .obstacles import CLEARANCE, SUPPORTING
from .state import Mode, PropState

if not cython.compiled:
    from ...basics.closest import area_vector, closest_on_triangle, is_over
    from ...basics.scalars import sign
    from ...basics.vectors import TINY, ZERO, Flag, Index, Vec, float_at, int_at, put, put_vec, vec_at
    from .contact import first_contact
    from .obstacles import Path

_DEEPEST = 1000.0  # Metres under a prop at which a mesh still counts.
_WAY_UP = geometry.UP * _DEEPEST
_LEVEL = float(np.cos(np.radians(0.5)))
# A ball rolls over what stands no higher above its floor than this share of its radius, such as a painted line.
_PAINT = 0.06
# A ball that closes on a triangle more slowly, in m/s, is rolling over a seam in a flat surface.
_GRAZING = 1e-3
_PUSHES = 3
# Hands that go more than this many metres under a surface take what they hold through it.
_DEEPEST_PRESS = 0.1


@dataclass
class Floors:
    height: Floats  # (N,) Of the still, level surface under each prop: a mesh, or else its ground. Otherwise -inf.
    meshed: Bools  # (N,) A mesh is under it.

    def ground_of(self, props: PropState, row: Index) -> float:
        """The height of its level ground, if that holds."""
        return -np.inf if self.meshed[row] else float(props.ground[row])


class Triangles:
    """Pairs of a ball and a triangle near it, in the order of the balls."""

    def __init__(self, props: PropState, ball: Ints, corners: Floats, mover: Ints, meshes: Meshes) -> None:
        """From what `Meshes.triangles_near` gives. Those that have no area are left out."""
        kept = [pair for pair in ball.argsort(kind="stable").tolist() if _has_area(corners, pair)]
        ball, self._corners, self.mover = ball.take(kept), corners.take(kept, 0), mover.take(kept)
        self._first = ball.searchsorted(np.arange(len(props.mode) + 1))  # (N + 1,) Of each ball's pairs.
        centre = props.position.take(ball, 0)
        self.away = np.empty_like(centre)  # (m, 3) To the ball, from the point that is nearest to it.
        for pair in range(len(centre)):
            put_vec(self._away(pair, vec_at(centre, pair)), self.away, pair)
        # (m, 3) Of that point.
        self.velocity = velocity_at(meshes.motions[self.mover], centre - self.away) if meshes.movers else 0 * centre

    def strikes(self, props: PropState, ball: Index, velocity: Floats, least_speed: float) -> bool:
        """Whether one runs into a ball that has that velocity, faster than `least_speed`."""
        path = Path()
        path.begin(ball, vec_at(props.position, ball), vec_at(velocity), float_at(props.radius, ball), 0.0)
        for pair in range(int_at(self._first, ball), int_at(self._first, ball + 1)):
            self._sweep_one(path, pair, least_speed)
        return path.wait < inf

    def sweep(self, path: Path) -> None:
        for pair in range(int_at(self._first, path.prop), int_at(self._first, path.prop + 1)):
            self._sweep_one(path, pair, _GRAZING)

    def way_out(self, ball: Index, centre: Vec, radius: float, is_held: Flag) -> Vec:
        """Of the one that it is deepest in, or zero.

        A held ball leaves only what supports it, since the hands that have it pass through walls.
        """
        deepest, way = CLEARANCE, ZERO
        for pair in range(int_at(self._first, ball), int_at(self._first, ball + 1)):
            away = self._away(pair, centre)
            depth = radius - away.length()
            if depth > deepest and not (is_held and away.unit().z < SUPPORTING):
                deepest, way = depth, away.unit() * depth
        return way

    def _sweep_one(self, path: Path, pair: Index, least_speed: float) -> None:
        """A sphere meets a triangle on its face, or else on the capsule round one of its edges."""
        corners, surface = self._corners, vec_at(self.velocity, pair)
        first, second, third = vec_at(corners, pair, 0), vec_at(corners, pair, 1), vec_at(corners, pair, 2)
        relative, face = path.velocity - surface, area_vector(first, second, third).unit()
        start, step = path.start - surface * path.elapsed, relative * path.left
        height = (start - first).dot(face)
        share: float = max(abs(height) - path.radius, 0.0) / max(-step.dot(face) * sign(height), TINY)
        if share > 1 or not is_over(start + step * share, first, second, third):
            share = inf
        for corner in range(3):
            root, tip = vec_at(corners, pair, corner), vec_at(corners, pair, (corner + 1) % 3)
            share = min(share, first_contact(start, step, root, tip, path.radius))
        if share < inf:
            normal = self._away(pair, start + step * share).unit()
            if relative.dot(normal) < -least_speed:
                path.meet_ground(share * path.left, normal, surface)

    def _away(self, pair: Index, point: Vec) -> Vec:
        """To a point from the nearest of the triangle."""
        return point - closest_on_triangle(point, self._corners, pair)


@cython.cfunc
def _has_area(corners: Floats, triangle: Index) -> Flag:
    first, second, third = vec_at(corners, triangle, 0), vec_at(corners, triangle, 1), vec_at(corners, triangle, 2)
    return area_vector(first, second, third).length() > TINY


def find_floors(props: PropState, rows: list[int], meshes: Meshes | None) -> Floors:
    """Props other than `rows` have their level ground."""
    floors = Floors(props.ground.copy(), np.zeros(len(props.ground), bool))
    if meshes is None or not rows:
        return floors
    # The lower of the floors at both ends of the tick, so that a table does not reach past its edge.
    start, sunk = np.empty((2 * len(rows), 3)), []
    for at in range(len(rows)):
        here = vec_at(props.position, rows[at])
        put_vec(here, start, 2 * at)
        put_vec(here + vec_at(props.velocity, rows[at]).level() * TICK, start, 2 * at + 1)
    share, normal, mover = meshes.meet(start, start - _WAY_UP)
    for at in range(len(rows)):
        row: Index = rows[at]
        ground, lowest = float_at(props.ground, row), inf
        for ray in range(2 * at, 2 * at + 2):
            is_floor = float_at(normal, ray, 2) > _LEVEL and int_at(mover, ray) < 0
            height = float_at(start, ray, 2) - _DEEPEST * float_at(share, ray) if is_floor else -inf
            is_ground = float_at(share, ray) == inf or abs(height - ground) <= float_at(props.flush, row)
            lowest = min(lowest, ground if is_ground else height)
        put(lowest, floors.height, row)
        put(float_at(share, 2 * at) < inf, floors.meshed, row)
        if lowest < ground:
            sunk.append(row)
    # A prop that meshes have led under its ground must not be lifted back when it leaves them.
    if sunk:
        props.ground[sunk] = np.minimum(props.ground[sunk], props.bottom(np.array(sunk)))
    return floors


def find_triangles(props: PropState, balls: list[int], floors: Floors, meshes: Meshes | None) -> Triangles | None:
    """Those that the balls may meet in this tick, other than their floors."""
    if meshes is None or not balls:
        return None
    reach, standing = np.empty(len(balls)), []
    for at in range(len(balls)):
        travel = TICK * vec_at(props.velocity, balls[at]).length()
        put(float_at(props.radius, balls[at]) + travel + CLEARANCE, reach, at)
    near, corners, mover = meshes.triangles_near(props.position.take(balls, 0), reach)
    for pair in range(len(near)):
        ball: Index = balls[int_at(near, pair)]
        top = max(float_at(corners, pair, 0, 2), float_at(corners, pair, 1, 2), float_at(corners, pair, 2, 2))
        if top > float_at(floors.height, ball) + max(
            _PAINT * float_at(props.radius, ball), float_at(props.flush, ball)
        ):
            standing.append(pair)
    if not standing:
        return None
    return Triangles(props, np.take(balls, near[standing]), corners[standing], mover[standing], meshes)


def lift_balls(props: PropState, balls: list[int], floors: Floors, triangles: Triangles | None) -> None:
    """Move balls out of their floors and out of meshes, where a hand has pressed them in or a mesh has moved."""
    ball: Index
    for ball in balls:
        centre, radius = vec_at(props.position, ball), float_at(props.radius, ball)
        if triangles is not None:
            for _ in range(_PUSHES):
                centre += triangles.way_out(ball, centre, radius, int_at(props.mode, ball) == Mode.HELD)
        put_vec(Vec(centre.x, centre.y, max(centre.z, float_at(floors.height, ball) + radius)), props.position, ball)


def keep_on_top(props: PropState, held: list[int], start: Floats, meshes: Meshes) -> None:
    """Where hands have pressed the centre of a thin prop from its `start` (N, 3) through a table, bring it back up."""
    shares, normals = meshes.cast(start.take(held, 0), props.position.take(held, 0))
    for at in range(len(held)):
        centre, normal = vec_at(props.position, held[at]), vec_at(normals, at)
        depth = (vec_at(start, held[at]) - centre).dot(normal) * (1 - min(float_at(shares, at), 1.0))
        if normal.z > SUPPORTING and depth < _DEEPEST_PRESS:
            put_vec(centre + normal * (depth + CLEARANCE), props.position, held[at])


def keep_on_side(props: PropState, loose: list[int], start: Floats, meshes: Meshes) -> None:
    """Put back to its `start` (N, 3) any prop that a body has squeezed through a mesh."""
    share, _, mover = meshes.meet(start.take(loose, 0), props.position.take(loose, 0))
    for at in range(len(loose)):
        if 0 < float_at(share, at) < inf:
            props.position[loose[at]] = geometry.transformed(meshes.motions[mover[at]], start[loose[at]])
