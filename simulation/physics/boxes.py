"""A prop that is no ball, as a rigid box that lands, tips and slides on meshes and on its level ground.

The box feels with rays, from its inside out through a grid of points on its faces.
"""

from functools import lru_cache

import numpy as np

from ...basics.arrays import Floats, concatenate
from ...basics.clock import TICK
from ...basics.geometry import UP, clamp, cross, dot, unit
from ...motion.body.ground import Surfaces
from .impulses import MESH, Contacts
from .moving_meshes import Meshes, velocity_at
from .obstacles import CLEARANCE, SUPPORTING
from .state import PropState

# Roughly.
_SURFACE_POINTS = 80
_MOST_DIVISIONS_PER_SIDE = 12
_FEELER = 0.002  # Metres by which a ray reaches past its point.
_LIFTS = 3


class Feelers:
    """Those of one box during one tick. Each reports each mesh only once."""

    def __init__(self, props: PropState, box: int, ground: float, meshes: Meshes | None) -> None:
        self._box, self._centre, self._ground, self._meshes = box, props.position[box], ground, meshes
        self._arms, self._inner = _feelers(props, box)
        self._is_unmet = np.ones((1 + len(meshes.movers) if meshes else 1, len(self._arms)), bool)

    def contacts(self, velocity: Floats, spin: Floats, are_still: bool = False) -> Contacts:
        """Those that it has, or makes if it moves so. Where meshes `are_still`, their motion is not counted."""
        centre, arms, meshes, found = self._centre, self._arms, self._meshes, []
        travel = (velocity + cross(spin, arms)) * TICK
        reach = np.abs(arms).max() + np.abs(travel).max() + _FEELER
        for mover in [-1, *(meshes.movers_near(centre, reach) if meshes else ())]:
            surface = velocity_at(meshes.motions[mover], centre + arms) if meshes and mover >= 0 else 0 * arms
            way, ground = travel if are_still else travel - surface * TICK, self._ground if mover < 0 else -np.inf
            gap, normal = _feel(centre, arms, self._inner, way, ground, meshes and meshes.part(mover))
            new = self._is_unmet[mover] & np.isfinite(gap)
            self._is_unmet[mover] &= ~new
            found.append(Contacts.of(self._box, MESH, centre + arms[new], normal[new], gap[new], surface[new], mover))
        return concatenate(found)


def lift_box(props: PropState, box: int, ground: float, solids: Surfaces | None) -> None:
    """Move a box out of a floor or table that hands have pressed it into, however deep one end is."""
    arms = _feelers(props, box)[0]
    centred = np.zeros_like(arms)
    for _ in range(_LIFTS):
        gap, normal = _feel(props.position[box], arms, centred, centred, ground, solids)
        gap[normal[:, 2] < SUPPORTING] = np.inf
        if gap.min() > -CLEARANCE:
            return
        props.position[box] -= normal[gap.argmin()] * gap.min()


def _feelers(props: PropState, box: int) -> tuple[Floats, Floats]:
    """From the centre to the points (k, 3), and to where their rays start."""
    points, inner = _grid(*props.half[box].tolist())
    return points @ props.rotation[box].T, inner @ props.rotation[box].T


@lru_cache(maxsize=256)
def _grid(*sides: float) -> tuple[Floats, Floats]:
    half = np.array(sides)
    area = 8 * dot(half, np.roll(half, 1))
    spacing = max(np.sqrt(area / _SURFACE_POINTS), 2 * half.max() / _MOST_DIVISIONS_PER_SIDE)
    marks = [np.linspace(-1, 1, 1 + max(2, round(2 * side / spacing))) for side in sides]
    lattice = np.stack(np.meshgrid(*marks), axis=-1).reshape(-1, 3)
    points, room = lattice[np.abs(lattice).max(axis=1) == 1] * half, half - half.min()
    return points, clamp(points, -room, room)


def _feel(
    centre: Floats, arms: Floats, inner: Floats, travel: Floats, ground: float, solids: Surfaces | None
) -> tuple[Floats, Floats]:
    """How far each point is from a surface that it is at, or meets on its `travel`, or inf; and that one's normal."""
    points, start = centre + arms, centre + inner
    end = points + travel + _FEELER * unit(arms - inner)
    gap, normal = np.where(end[:, 2] < ground, points[:, 2] - ground, np.inf), UP + 0 * arms
    if solids is not None:
        share, facing = solids.cast(start, end)
        if not len(rows := np.isfinite(share).nonzero()[0]):
            return gap, normal
        to_mesh = dot(points[rows] - start[rows] - (end - start)[rows] * share[rows, None], facing[rows])
        nearer = to_mesh < gap[rows]
        gap[rows[nearer]], normal[rows[nearer]] = to_mesh[nearer], facing[rows[nearer]]
    return gap, normal
