"""Contacts, and the impulses with Coulomb friction that keep a few rigid props out of all that they touch."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import IDENTITY, cross, dot, limit_length
from .flight import FOOTBALL_RADIUS, INERTIA, LEAST_BOUNCE
from .state import PropState

MESH = -1  # In place of another prop. Level ground is one too.
FRICTION = 0.6
_RESTITUTION = np.array([0.0, 0.45, 0.7])  # Of two props, by how many of them are balls.
_FOOTBALL_KILOGRAMS = 0.43
_BOX_KILOGRAMS_PER_CUBIC_METRE = 400.0  # Of the box round a thing, which is partly air.
# Of the depth to which a prop is sunk into a surface, in each tick.
_DEPENETRATION_SHARE = 0.2
_TOP_DEPENETRATION_SPEED = 0.2
_ITERATIONS_PER_PROP = 80
_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Contacts:
    prop: Ints  # (k,)
    other: Ints  # (k,) A prop, or `MESH`.
    point: Floats  # (k, 3) On the prop, at the start of the tick.
    other_point: Floats  # (k, 3)
    normal: Floats  # (k, 3) Out of the other.
    gap: Floats  # (k,)
    velocity: Floats  # (k, 3) Of the other, unless impulses move that too.
    mover: Ints  # (k,) See `Meshes`.

    @classmethod
    def of(
        cls, prop: int, other: int, point: Floats, normal: Floats, gap: Floats, velocity: Floats, mover: Ints | int = -1
    ) -> "Contacts":
        ones = np.ones(len(gap), int)
        return cls(prop * ones, other * ones, point, point - normal * gap[:, None], normal, gap, velocity, mover * ones)


def masses(props: PropState, rows: Ints) -> Floats:
    shell = _FOOTBALL_KILOGRAMS * (props.radius[rows] / FOOTBALL_RADIUS) ** 2
    return np.where(props.is_ball[rows], shell, _BOX_KILOGRAMS_PER_CUBIC_METRE * (2 * props.half[rows]).prod(axis=1))


def answer(props: PropState, rows: Ints, motion: Floats, contacts: Contacts) -> Floats:
    """The velocity and spin (n, 6) of the props `rows` after the contacts, from their `motion` before.

    The impulses are found by accelerated projected gradient descent (Mazhar et al. 2015).
    """
    count, normal, gap = len(contacts.gap), contacts.normal, contacts.gap
    lightness, blocks, yielding = 1 / masses(props, rows), np.zeros((count, 3, len(rows), 6)), np.zeros(count)
    for sign, prop, point in ((1, contacts.prop, contacts.point), (-1, contacts.other, contacts.other_point)):
        at, slot = np.nonzero(prop[:, None] == rows)
        blocks[at, :, slot, :3] = sign * IDENTITY
        blocks[at, :, slot, 3:] = sign * cross((point[at] - props.position[prop[at]])[:, None], IDENTITY)
        yielding[at] += lightness[slot]
    jacobian = blocks.reshape(3 * count, -1)
    response = _mobility(props, rows, lightness) @ jacobian.T
    step = 1 / (yielding * np.linalg.eigvals(response / yielding.repeat(3) @ jacobian).real.max())
    surface = contacts.velocity * ~(contacts.other[:, None] == rows).any(axis=1, keepdims=True)
    relative = (jacobian @ motion.ravel()).reshape(-1, 3) - surface
    least_speed = np.where(
        gap > 0, -gap / TICK, np.minimum(-gap * _DEPENETRATION_SHARE / TICK, _TOP_DEPENETRATION_SPEED)
    )
    closing, balls = -dot(relative, normal), props.is_ball[contacts.prop] * 1 + props.is_ball[contacts.other]
    bounces = (contacts.other != MESH) & (balls > 0) & (closing > np.maximum(LEAST_BOUNCE, gap / TICK))
    least_push, steps = step * np.where(bounces, _RESTITUTION[balls] * closing, least_speed), step[:, None]
    impulse = ahead = np.zeros((count, 3))
    for iteration in range(_ITERATIONS_PER_PROP * len(rows)):
        wanted = ahead - steps * (relative + (jacobian @ (response @ ahead.ravel())).reshape(-1, 3))
        along = dot(wanted, normal)
        push = np.maximum(along + least_push, 0.0)
        grip = limit_length(wanted - normal * along[:, None], FRICTION * push)
        change = normal * push[:, None] + grip - impulse
        impulse = impulse + change
        ahead = impulse + change * (iteration / (iteration + 3))
        if np.abs(change / steps).max() < _TOLERANCE:
            break
    return motion + (response @ impulse.ravel()).reshape(-1, 6)


def _mobility(props: PropState, rows: Ints, lightness: Floats) -> Floats:
    """(6 n, 6 n) The inverse of the mass matrix of solid boxes and hollow balls."""
    mobility = np.diag(lightness.repeat(6))
    for slot, row in enumerate(rows.tolist()):
        squares, rotation, block = props.half[row] ** 2, props.rotation[row], slice(6 * slot + 3, 6 * slot + 6)
        inertia = INERTIA * squares if props.is_ball[row] else (squares.sum() - squares) / 3
        mobility[block, block] = rotation * (lightness[slot] / inertia) @ rotation.T
    return mobility
