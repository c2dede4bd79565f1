"""What a loose prop runs into during one tick. A sweep takes the props' `Paths` and gives the `Hits` along them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints, concatenate, select
from ...basics.clock import TICK
from ...basics.geometry import UP

# What was hit, in place of a part of a body. Meshes count as the ground.
GROUND = -1
# A game's equipment.
HARD = -2
# Equipment that muffles the sound.
SOFT = -3
GROUND_SURFACE = (0.62, 0.5)  # Restitution and friction, as on grass.
# A prop that closes on a surface more slowly than this, in m/s, is sliding along it.
SLIDING = 1e-6
CLEARANCE = 1e-4
# A surface whose normal points up by more than this share is one to put things on.
SUPPORTING = 0.5


@dataclass(frozen=True)
class Paths:
    """Spheres in straight flight over what is left of a tick."""

    prop: Ints  # (n,) Ascending.
    start: Floats  # (n, 3)
    velocity: Floats  # (n, 3)
    elapsed: Floats  # (n,) Seconds of the tick that are gone.
    radius: Floats  # (n,)
    floor: Floats  # (n,) The height of the level surface under each, or -inf.

    def paired_with(self, props: Ints) -> tuple[Ints, "Paths"]:
        """The places in `props` of those that have a path, and their paths."""
        rows = np.minimum(self.prop.searchsorted(props), len(self.prop) - 1)
        (places,) = (self.prop[rows] == props).nonzero()
        return places, select(self, rows[places])


@dataclass(frozen=True)
class Hits:
    prop: Ints  # (n,)
    elapsed: Floats  # (n,) Seconds into the tick.
    normal: Floats  # (n, 3) Out of the surface.
    velocity: Floats  # (n, 3) Of the surface.
    restitution: Floats  # (n,)
    friction: Floats  # (n,)
    part: Ints  # (n,) Of a body, or GROUND, HARD or SOFT.
    agent: Ints  # (n,) Or -1.


@dataclass(frozen=True)
class Impacts:
    hits: Hits
    centre: Floats  # (n, 3) Of the prop.
    speed: Floats  # (n,) At which it closed on the surface.


Sweep = Callable[[Paths], list[Hits]]


def earliest(found: list[Hits]) -> Hits:
    """The first hit of each prop, in the order of the props."""
    hits = concatenate(found)
    order = np.lexsort((hits.elapsed, hits.prop))
    return select(hits, order[np.diff(hits.prop[order], prepend=-1) > 0])


def sweep_floor(paths: Paths) -> list[Hits]:
    height, sinking = paths.start[:, 2] - paths.floor - paths.radius, -paths.velocity[:, 2]
    rows = np.flatnonzero((sinking > SLIDING) & (height < sinking * (TICK - paths.elapsed)))
    if not len(rows):
        return []
    wait = np.maximum(height[rows], 0.0) / sinking[rows]
    return [still_hits(paths, rows, wait, np.tile(UP, (len(rows), 1)), GROUND_SURFACE, GROUND)]


def still_hits(paths: Paths, rows: Ints, wait: Floats, normal: Floats, surface: tuple[float, float], part: int) -> Hits:
    """Hits on something that does not move, `wait` seconds along the paths."""
    restitution, friction, parts, agent = (np.full(len(rows), value) for value in (*surface, part, -1))
    return Hits(paths.prop[rows], paths.elapsed[rows] + wait, normal, 0 * normal, restitution, friction, parts, agent)
