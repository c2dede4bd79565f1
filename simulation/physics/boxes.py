"""A prop that is no ball, as a rigid box that lands, tips and slides on meshes and on its level ground.

The box feels with rays, from its inside out through a grid of points on its faces.
"""

from functools import lru_cache

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.geometry import IDENTITY, UP, clamp, cross, dot, length, limit_length, unit
from ...motion.body.ground import Solids
from .obstacles import CLEARANCE, SUPPORTING
from .state import PropState

_FRICTION = 0.6
# Roughly.
_SURFACE_POINTS = 80
_MOST_DIVISIONS_PER_SIDE = 12
_FEELER = 0.002  # Metres by which a ray reaches past its point.
# Of the depth to which a box is sunk into a surface, in each tick.
_DEPENETRATION_SHARE = 0.2
_TOP_DEPENETRATION_SPEED = 0.2
# Stopping one corner swings others into surfaces, so the box feels again.
_ROUNDS = 3
_SOLVER_ITERATIONS = 80
_SOLVER_TOLERANCE = 1e-5


def land(props: PropState, box: int, ground: float, solids: Solids | None) -> float:
    """Change a box's velocity and spin so that it enters no surface in this tick. Gives the speed that it lost."""
    arms, inner = _feelers(props, box)
    incoming = np.concatenate([props.velocity[box], props.spin[box]])
    motion, gap, normal = incoming, np.full(len(arms), np.inf), np.zeros_like(arms)
    for _ in range(_ROUNDS):
        travel = (motion[:3] + cross(motion[3:], arms)) * TICK
        felt_gap, felt_normal = _feel(props.position[box], arms, inner, travel, ground, solids)
        new = np.isinf(gap) & np.isfinite(felt_gap)
        if not new.any():
            break
        gap[new], normal[new] = felt_gap[new], felt_normal[new]
        met = np.isfinite(gap)
        motion = _answer(incoming, _mobility(props, box), arms[met], gap[met], normal[met])
    props.velocity[box], props.spin[box] = motion[:3], motion[3:]
    return float(length(motion[:3] - incoming[:3]))


def lift_box(props: PropState, box: int, ground: float, solids: Solids | None) -> None:
    """Move a box out of a floor or table that hands have pressed it into, however deep one end is."""
    arms = _feelers(props, box)[0]
    centred = np.zeros_like(arms)
    for _ in range(_ROUNDS):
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
    centre: Floats, arms: Floats, inner: Floats, travel: Floats, ground: float, solids: Solids | None
) -> tuple[Floats, Floats]:
    """How far each point is from a surface that it is at, or meets on its `travel`, or inf; and that one's normal."""
    points, start = centre + arms, centre + inner
    end = points + travel + _FEELER * unit(arms - inner)
    gap, normal = np.where(end[:, 2] < ground, points[:, 2] - ground, np.inf), np.tile(UP, (len(arms), 1))
    if solids is not None:
        share, facing = solids.cast(start, end)
        rows = np.flatnonzero(np.isfinite(share))
        to_mesh = dot(points[rows] - start[rows] - (end - start)[rows] * share[rows, None], facing[rows])
        nearer = to_mesh < gap[rows]
        gap[rows[nearer]], normal[rows[nearer]] = to_mesh[nearer], facing[rows[nearer]]
    return gap, normal


def _mobility(props: PropState, box: int) -> Floats:
    """(6, 6) The inverse of the mass matrix of a solid box of unit mass."""
    squares, rotation, mobility = props.half[box] ** 2, props.rotation[box], np.eye(6)
    mobility[3:, 3:] = rotation * (3 / (squares.sum() - squares)) @ rotation.T
    return mobility


def _answer(motion: Floats, mobility: Floats, arms: Floats, gap: Floats, normal: Floats) -> Floats:
    """Velocity and spin (6,) after contact impulses with Coulomb friction and no bounce.

    The impulses are found by accelerated projected gradient descent (Mazhar et al. 2015).
    """
    turning = cross(arms[:, None], IDENTITY)
    jacobian = np.concatenate([np.broadcast_to(IDENTITY, turning.shape), turning], axis=2).reshape(-1, 6)
    response = mobility @ jacobian.T
    step = 1 / np.linalg.eigvals(response @ jacobian).real.max()
    least_speed = np.where(
        gap > 0, -gap / TICK, np.minimum(-gap * _DEPENETRATION_SHARE / TICK, _TOP_DEPENETRATION_SPEED)
    )
    impulse = ahead = np.zeros_like(arms)
    for iteration in range(_SOLVER_ITERATIONS):
        wanted = ahead - step * (jacobian @ (motion + response @ ahead.ravel())).reshape(-1, 3)
        along = dot(wanted, normal)
        push = np.maximum(along + step * least_speed, 0.0)
        grip = limit_length(wanted - normal * along[:, None], _FRICTION * push)
        change = normal * push[:, None] + grip - impulse
        impulse = impulse + change
        ahead = impulse + change * (iteration / (iteration + 3))
        if np.abs(change).max() < _SOLVER_TOLERANCE * step:
            break
    return motion + response @ impulse.ravel()
