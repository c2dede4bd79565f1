"""What a loose prop runs into during one tick. A sweep takes a prop's `Path`, and has it `meet` what is on it."""

from collections.abc import Callable
from math import inf

import cython
import numpy as np

from ...basics.clock import TICK

if not cython.compiled:
    from ...basics.vectors import UP, ZERO, Index, Vec, put, put_vec

# What was hit, in place of a part of a body. Meshes count as the ground.
GROUND = -1
# A game's equipment.
HARD = -2
# Equipment that muffles the sound.
SOFT = -3
# As on grass.
_GROUND_RESTITUTION = 0.62
_GROUND_FRICTION = 0.5
# A prop that closes on a surface more slowly than this, in m/s, is sliding along it.
SLIDING = 1e-6
CLEARANCE = 1e-4
# A surface whose normal points up by more than this share is one to put things on.
SUPPORTING = 0.5


class Path:
    """A sphere in straight flight over what is left of a tick, and the first thing that it is known to hit."""

    def begin(self, prop: Index, start: Vec, velocity: Vec, radius: float, elapsed: float) -> None:
        """`elapsed` seconds of the tick are gone."""
        self.prop, self.start, self.velocity, self.radius = prop, start, velocity, radius
        self.elapsed, self.left = elapsed, TICK - elapsed
        self.wait = inf  # Until the hit.

    def meet(
        self, wait: float, normal: Vec, surface: Vec, restitution: float, friction: float, part: Index, agent: Index
    ) -> None:
        """`surface` is the velocity of what is hit, and `normal` points out of it. `agent` is -1 for all but a body."""
        if wait < self.wait:
            self.wait, self.normal, self.surface = wait, normal, surface
            self.restitution, self.friction, self.part, self.agent = restitution, friction, part, agent

    def meet_ground(self, wait: float, normal: Vec, surface: Vec) -> None:
        self.meet(wait, normal, surface, _GROUND_RESTITUTION, _GROUND_FRICTION, GROUND, -1)

    def sweep_floor(self, floor: float) -> None:
        height, sinking = self.start.z - floor - self.radius, -self.velocity.z
        if sinking > SLIDING and height < sinking * self.left:
            self.meet_ground(max(height, 0.0) / sinking, UP, ZERO)


Sweep = Callable[[Path], None]


class Impacts:
    """What props have met in one tick, in the first `count` rows. Those of one prop are in order."""

    def __init__(self, most: int) -> None:
        numbers, amounts, vectors = np.zeros((3, most), int), np.zeros((2, most)), np.zeros((3, most, 3))
        self.count = 0
        self.prop = numbers[0]
        self.part = numbers[1]  # Of a body, or GROUND, HARD or SOFT.
        self.agent = numbers[2]  # Or -1.
        self.elapsed = amounts[0]  # Seconds into the tick.
        self.speed = amounts[1]  # At which the prop closed on the surface.
        self.centre = vectors[0]  # Of the prop.
        self.normal = vectors[1]  # Out of the surface.
        self.velocity = vectors[2]  # Of the surface.


def note_impact(
    impacts: Impacts,
    prop: Index,
    part: Index,
    agent: Index,
    elapsed: float,
    speed: float,
    centre: Vec,
    normal: Vec,
    velocity: Vec,
) -> None:
    row: Index = impacts.count
    impacts.count = row + 1
    put(prop, impacts.prop, row)
    put(part, impacts.part, row)
    put(agent, impacts.agent, row)
    put(elapsed, impacts.elapsed, row)
    put(speed, impacts.speed, row)
    put_vec(centre, impacts.centre, row)
    put_vec(normal, impacts.normal, row)
    put_vec(velocity, impacts.velocity, row)
