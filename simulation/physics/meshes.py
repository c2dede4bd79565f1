"""What lies under a prop, and where a ball meets the scene's triangles."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import TICK
from ...basics.geometry import TINY, UP, closest_on_segment, cross, dot, length, transformed, unit
from .contact import first_contact
from .moving_meshes import Meshes, velocity_at
from .obstacles import CLEARANCE, GROUND, GROUND_SURFACE, SUPPORTING, Hits, Paths, still_hits
from .state import Mode, PropState

_DEEPEST = 1000.0  # Metres under a prop at which a mesh still counts.
_LEVEL = np.cos(np.radians(0.5))
# A ball rolls over what stands no higher above its floor than this share of its radius, such as a painted line.
_PAINT = 0.06
# A ball that closes on a triangle more slowly, in m/s, is rolling over a seam in a flat surface.
_GRAZING = 1e-3
_PUSHES = 3
# Hands that go more than this many metres under a surface take what they hold through it.
_DEEPEST_PRESS = 0.1
_NEXT_CORNER = [1, 2, 0]


@dataclass(frozen=True)
class Floors:
    height: Floats  # (N,) Of the still, level surface under each prop: a mesh, or else its ground. Otherwise -inf.
    meshed: Bools  # (N,) A mesh is under it.

    def ground_of(self, props: PropState, row: int) -> float:
        """The height of its level ground, if that holds."""
        return -np.inf if self.meshed[row] else float(props.ground[row])


@dataclass(frozen=True)
class Triangles:
    """Pairs of a ball and a triangle near it."""

    prop: Ints  # (m,)
    corners: Floats  # (m, 3, 3)
    normal: Floats  # (m, 3)
    velocity: Floats  # (m, 3) Of the point that is nearest to the ball.

    def cover(self, point: Floats) -> Bools:
        """(m,) Whether each point is straight over or under its triangle."""
        edges = self.corners[:, _NEXT_CORNER] - self.corners
        return dot(cross(edges, point[:, None] - self.corners), self.normal[:, None]).min(axis=1) >= 0

    def away(self, point: Floats) -> Floats:
        """(m, 3) To each point from the nearest of its triangle."""
        off_edges = point[:, None] - closest_on_segment(point[:, None], self.corners, self.corners[:, _NEXT_CORNER])
        off_edge = off_edges[np.arange(len(point)), length(off_edges).argmin(axis=1)]
        off_face = self.normal * dot(point - self.corners[:, 0], self.normal)[:, None]
        return np.where(self.cover(point)[:, None], off_face, off_edge)


def find_floors(props: PropState, rows: Ints, solids: Meshes | None) -> Floors:
    """Props other than `rows` have their level ground."""
    floors = Floors(props.ground.copy(), np.zeros(len(props.ground), bool))
    if solids is None or not len(rows):
        return floors
    # The lower of the floors at both ends of the tick, so that a table does not reach past its edge.
    here = props.position[rows]
    start = np.concatenate([here, here + props.velocity[rows] * [TICK, TICK, 0.0]])
    share, normal, mover = solids.meet(start, start - _DEEPEST * UP)
    height = np.where((normal[:, 2] > _LEVEL) & (mover < 0), start[:, 2] - _DEEPEST * share, -np.inf).reshape(2, -1)
    meshed, ground = np.isfinite(share).reshape(2, -1), props.ground[rows]
    floors.height[rows] = np.where(meshed & (np.abs(height - ground) > props.flush[rows]), height, ground).min(axis=0)
    floors.meshed[rows] = meshed[0]
    # A prop that meshes have led under its ground must not be lifted back when it leaves them.
    sunk = rows[floors.height[rows] < ground]
    props.ground[sunk] = np.minimum(props.ground[sunk], props.bottom(sunk))
    return floors


def find_triangles(props: PropState, balls: Ints, floors: Floors, solids: Meshes | None) -> Triangles | None:
    """Those that the balls may meet in this tick, other than their floors."""
    if solids is None or not len(balls):
        return None
    radius = props.radius[balls]
    reach = radius + TICK * length(props.velocity[balls]) + CLEARANCE
    row, corners, mover = solids.triangles_near(props.position[balls], reach)
    rolled_over = floors.height[balls] + np.maximum(_PAINT * radius, props.flush[balls])
    standing = corners[..., 2].max(axis=1) > rolled_over[row]
    if not standing.any():
        return None
    return triangles_of(props, balls[row[standing]], corners[standing], mover[standing], solids)[0]


def triangles_of(props: PropState, ball: Ints, corners: Floats, mover: Ints, solids: Meshes) -> tuple[Triangles, Ints]:
    """From what `Meshes.triangles_near` gives: those that have an area, and their movers."""
    normal = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    triangles, has_area = Triangles(ball, corners, unit(normal), 0 * normal), length(normal) > TINY
    if solids.movers:
        nearest = props.position[ball] - triangles.away(props.position[ball])
        triangles.velocity[:] = velocity_at(solids.motions[mover], nearest)
    return select(triangles, has_area), mover[has_area]


def sweep_triangles(paths: Paths, triangles: Triangles) -> list[Hits]:
    """A sphere meets a triangle on its face, or else on the capsule round one of its edges."""
    pairs, paths = paths.paired_with(triangles.prop)
    triangles = select(triangles, pairs)
    corners, left, relative = triangles.corners, TICK - paths.elapsed, paths.velocity - triangles.velocity
    start, step = paths.start - triangles.velocity * paths.elapsed[:, None], relative * left[:, None]
    height = dot(start - corners[:, 0], triangles.normal)
    sinking = -dot(step, triangles.normal) * np.sign(height)
    on_face = np.minimum(np.maximum(np.abs(height) - paths.radius, 0.0) / np.maximum(sinking, TINY), 2.0)
    on_face[(on_face > 1) | ~triangles.cover(start + step * on_face[:, None])] = np.inf
    ends = start[:, None], (start + step)[:, None]
    on_edge = first_contact(*ends, corners, corners[:, _NEXT_CORNER], paths.radius[:, None]).min(axis=1)
    share = np.minimum(on_face, on_edge)
    rows = np.flatnonzero(np.isfinite(share))
    if not len(rows):
        return []
    normal = unit(select(triangles, rows).away(start[rows] + step[rows] * share[rows, None]))
    met = dot(relative[rows], normal) < -_GRAZING
    rows = rows[met]
    if not len(rows):
        return []
    hits = still_hits(paths, rows, share[rows] * left[rows], normal[met], GROUND_SURFACE, GROUND)
    return [replace(hits, velocity=triangles.velocity[rows])]


def lift_balls(props: PropState, balls: Ints, floors: Floors, triangles: Triangles | None) -> None:
    """Move balls out of their floors and out of meshes, where a hand has pressed them in or a mesh has moved.

    A held ball leaves only what supports it, since the hands that have it pass through walls.
    """
    for _ in range(_PUSHES if triangles else 0):
        assert triangles is not None
        away = triangles.away(props.position[triangles.prop])
        depth = props.radius[triangles.prop] - length(away)
        depth[(props.mode[triangles.prop] == Mode.HELD) & (unit(away)[:, 2] < SUPPORTING)] = 0.0
        order = np.argsort(depth)
        order = order[depth[order] > CLEARANCE]
        if not len(order):
            break
        # Of several pushes on one ball, the last is assigned: the deepest.
        props.position[triangles.prop[order]] += unit(away[order]) * depth[order, None]
    props.position[balls, 2] = np.maximum(props.position[balls, 2], floors.height[balls] + props.radius[balls])


def keep_on_top(props: PropState, held: Ints, start: Floats, solids: Meshes) -> None:
    """Where hands have pressed the centre of a thin prop from `start` through a table, bring it back up."""
    step = props.position[held] - start
    share, normal = solids.cast(start, props.position[held])
    depth = -dot(step, normal) * (1 - np.minimum(share, 1.0))
    pressed = (normal[:, 2] > SUPPORTING) & (depth < _DEEPEST_PRESS)
    props.position[held] += normal * (pressed * (depth + CLEARANCE))[:, None]


def keep_on_side(props: PropState, loose: Ints, start: Floats, solids: Meshes) -> None:
    """Put back to its `start` any prop that a body has squeezed through a mesh."""
    share, _, mover = solids.meet(start, props.position[loose])
    for row in np.flatnonzero((share > 0) & np.isfinite(share)):
        props.position[loose[row]] = transformed(solids.motions[mover[row]], start[row])
