"""The solid surfaces of a scene, which feet stand on and loose things meet."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import UP


@dataclass(frozen=True, eq=False)
class Solid:
    """One mesh as it is placed. Its arrays are shared, and never change."""

    vertices: Floats  # (V, 3) In its own space.
    triangles: Ints  # (T, 3)
    matrix: Floats  # (4, 4)
    low: Floats  # (3,) The corners of the box round it, in the world.
    high: Floats

    @cached_property
    def key(self) -> Hashable:
        """Equal for two that are the same mesh in the same place, for as long as both are kept."""
        return id(self.vertices), id(self.triangles), self.matrix.tobytes()

    def __deepcopy__(self, memo: Any) -> "Solid":
        return self


class Fixtures(Protocol):
    """All that is solid and has not moved so far, characters apart. It is the same object until more has moved."""

    def within(self, low: Floats, high: Floats) -> list[Solid]:
        """Those whose boxes meet the box between these corners (3,)."""


@dataclass(frozen=True)
class Movers:
    """Each solid mesh that has moved, come or gone so far, and each character that is no agent. M counts them.

    Rows are only ever added, so a row is the same thing on every frame.
    """

    names: Floats  # (M,)
    is_there: Bools  # (M,) It renders on this frame.
    is_character: Bools  # (M,) Its box is round its trunk, from its soles to its crown, and it has no solid.
    stimulus: Ints  # (M,) The stimulus that it is a part of, or -1.
    centre: Floats  # (M, 3)
    axes: Floats  # (M, 3, 3) Columns run from the centre to the faces of its own bounding box.
    velocity: Floats  # (M, 3) Of the centre, since the frame before. Zero if it was not there then.
    spin: Floats  # (M,) Likewise, in radians a second about the vertical.
    solid: Callable[[int], Solid | None]  # Of a row, as it is now.
    # As it stood on the first frame. None if it was not there, or was already moving.
    first_solid: Callable[[int], Solid | None]


@dataclass(frozen=True)
class MovingSolid:
    """One mesh that moves as a whole over a short time."""

    identity: int
    alone: "Solids"  # As it is on its frame.
    start: Floats  # (4, 4) From there to where it is when that time begins.
    end: Floats
    box: Floats  # (2, 3) The corners of a box round all of its way.


class Surfaces(Protocol):
    def cast(self, start: Floats, end: Floats, footing: bool = False) -> tuple[Floats, Floats]:
        """Where segments (n, 3) first meet a surface: the share of the way (n,), or inf, and the normal (n, 3).

        The normal faces the start. No agent, nor what it carries, nor a thing that the simulation may fly, counts.
        With `footing`, neither do stimuli too small to stand on.
        """


class Solids(Surfaces, Protocol):
    @property
    def edition(self) -> int:
        """A number, never 0, that differs between two samples if any mesh does."""

    @property
    def fixtures(self) -> Fixtures: ...

    @property
    def movers(self) -> Movers | None:
        """None while there are none."""

    @property
    def meshed(self) -> Ints:
        """The stimuli that are among the fixtures or the movers."""

    def triangles_near(self, centre: Floats, reach: Floats) -> tuple[Ints, Floats]:
        """Every triangle in each sphere (n,), and perhaps more: the sphere's row (T,) and the corners (T, 3, 3)."""

    def moving(
        self, before: Any, after: Any, times: tuple[float, float], low: Floats, high: Floats
    ) -> list[MovingSolid]:
        """Those that pass through any of the boxes (n, 3) between two `times`, in seconds from this frame.

        `before` and `after` are the solids of the frames on either side, or None.
        """

    def without(self, some: list[MovingSolid]) -> "Solids":
        """To cast at, and to find triangles in."""


def surface_at(surfaces: Surfaces | None, points: Floats, above: Floats | float, below: float) -> Floats:
    """(n, 3) The first surface from so far `above` each point down to so far `below` it, or else the point."""
    if surfaces is None:
        return points
    start, end = points + UP * np.reshape(above, (-1, 1)), points - UP * below
    share = surfaces.cast(start, end)[0][:, None]
    return np.where(np.isfinite(share), start + (end - start) * np.minimum(share, 1.0), points)
