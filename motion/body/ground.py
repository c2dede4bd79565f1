"""The solid surfaces of a scene, which feet stand on and loose things meet."""

from typing import Protocol

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import UP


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

    def triangles_near(self, centre: Floats, reach: Floats) -> tuple[Ints, Floats]:
        """Every triangle in each sphere (n,), and perhaps more: the sphere's row (T,) and the corners (T, 3, 3)."""


def surface_at(surfaces: Surfaces | None, points: Floats, above: Floats | float, below: float) -> Floats:
    """(n, 3) The first surface from so far `above` each point down to so far `below` it, or else the point."""
    if surfaces is None:
        return points
    start, end = points + UP * np.reshape(above, (-1, 1)), points - UP * below
    share = surfaces.cast(start, end)[0][:, None]
    return np.where(np.isfinite(share), start + (end - start) * np.minimum(share, 1.0), points)
