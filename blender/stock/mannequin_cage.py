"""A coarse mesh, lofted ring by ring, whose vertices carry skin weights. Subdivision makes it smooth."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ...basics.arrays import Floats

Ring: TypeAlias = list[int]
# By bone name. "{}" in a name stands for the side, L or R, on which the vertex lies.
Weights: TypeAlias = Mapping[str, float]


def outline(corners: int, squareness: float = 2.0) -> tuple[Floats, Floats]:
    """Cosines and sines round a superellipse, enlarged so that its radius is 1 after subdivision."""
    angle = np.arange(corners) * 2 * np.pi / corners
    cos, sin = np.cos(angle), np.sin(angle)
    radius = 3 / (2 + cos[1]) / (np.abs(cos) ** squareness + np.abs(sin) ** squareness) ** (1 / squareness)
    return cos * radius, sin * radius


def oval(
    centre: Sequence[float] | Floats, first: Floats, second: Floats, corners: int, squareness: float = 2
) -> Floats:
    """(corners, 3) Points from the half axis `first` round toward `second`."""
    cos, sin = outline(corners, squareness)
    return np.asarray(centre) + np.outer(cos, first) + np.outer(sin, second)


def level_ring(z: float, width: float, front: float, back: float, corners: int, squareness: float = 2) -> Floats:
    """(corners, 3) A horizontal ring on the body's midline, from the front round by the right."""
    cos, sin = outline(corners, squareness)
    return np.stack([width * sin, (front + back + (front - back) * cos) / 2, np.full(corners, z)], axis=-1)


class Cage:
    """In the character's frame. Pairs of parts are drawn on the right, and `side` mirrors them."""

    def __init__(self) -> None:
        self.points: list[Floats] = []
        self.weights: list[dict[str, float]] = []
        self.faces: list[list[int]] = []
        self.paints: list[str] = []
        self.side = 1.0

    def ring(self, points: Floats, weights: Weights) -> Ring:
        first = len(self.points)
        for point in points * (self.side, 1.0, 1.0):
            sides = "LR" if abs(point[0]) < 1e-6 else "L" if point[0] < 0 else "R"
            shares: dict[str, float] = {}
            for name, weight in weights.items():
                for bone in map(name.format, sides):
                    shares[bone] = shares.get(bone, 0.0) + weight / len(sides)
            self.points.append(point)
            self.weights.append(shares)
        return list(range(first, len(self.points)))

    def face(self, corners: Ring, paint: str) -> None:
        self.faces.append(corners)
        self.paints.append(paint)

    def bridge(self, start: Ring, end: Ring, paint: str, gaps: Sequence[int] = ()) -> None:
        for here in range(len(start)):
            after = (here + 1) % len(start)
            if here not in gaps:
                self.face([start[here], start[after], end[after], end[here]], paint)

    def loft(self, rings: Sequence[Ring], paints: Sequence[str] | str, open_start: bool = False) -> None:
        """Skin `rings` and close the ends. Each paint runs from the ring before up to its own ring."""
        paints = [paints] * len(rings) if isinstance(paints, str) else paints
        if not open_start:
            self.face(rings[0], paints[0])
        for (start, end), paint in zip(pairwise(rings), paints[1:], strict=True):
            self.bridge(start, end, paint)
        self.face(rings[-1], paints[-1])

    def cord(self, path: Floats, radii: Sequence[float], weights: Sequence[Weights], paint: str, up: Floats) -> None:
        """A round tube through the points `path` (n, 3), which must not run along `up`."""
        rings = []
        for point, along, radius, weight in zip(path, np.gradient(path, axis=0), radii, weights, strict=True):
            across = np.cross(along, up)
            axes = [radius * axis / np.linalg.norm(axis) for axis in (across, np.cross(across, along))]
            rings.append(self.ring(oval(point, axes[0], axes[1], 4), weight))
        self.loft(rings, paint)
