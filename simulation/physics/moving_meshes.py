"""The scene's meshes during one tick. A motion is a matrix (4, 4) from where a thing is at its start to its end."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import length, rotate, transformed, unit
from ...motion.body.ground import MovingSolid, Solids, Surfaces

START, END = range(2)
_NO_MOTION = np.eye(4)[None]


def velocity_at(motion: Floats, points: Floats) -> Floats:
    return (rotate(motion[..., :3, :3], points) + motion[..., :3, 3] - points) / TICK


def spin_of(motion: Floats) -> Floats:
    """The turn within one tick is small."""
    return (motion[..., [2, 0, 1], [1, 2, 0]] - motion[..., [1, 2, 0], [2, 0, 1]]) / (2 * TICK)


@dataclass(frozen=True)
class _Placed:
    """One mesh, which is not where it is on its frame, and may be elsewhere again by the end of each ray."""

    solids: Solids
    first: Floats  # (4, 4) From the world to its frame, for the start of a ray.
    last: Floats

    def cast(self, start: Floats, end: Floats, footing: bool = False) -> tuple[Floats, Floats]:
        share, normal = self.solids.cast(transformed(self.first, start), transformed(self.last, end), footing)
        return share, unit(normal @ self.first[:3, :3])


class Meshes:
    """As they are at the start of the tick. A mover is a place in `movers`, or -1 for all that stays still."""

    def __init__(self, solids: Solids, movers: Sequence[MovingSolid] = ()) -> None:
        self._still, self.movers, self._times = (
            solids.without(list(movers)) if movers else solids,
            movers,
            (START, START),
        )
        self.motions = _NO_MOTION  # (M + 1, 4, 4) Of each mover.
        if movers:
            self._placed = np.array([(one.start, one.end) for one in movers])
            self._inward = np.linalg.inv(self._placed)
            self.motions = np.concatenate([self._placed[:, END] @ self._inward[:, START], _NO_MOTION])

    def between(self, first: int, last: int) -> "Meshes":
        """For rays that set out and arrive at those ends of the tick."""
        if not self.movers:
            return self
        meshes = copy(self)
        meshes._times = first, last
        return meshes

    def movers_near(self, centre: Floats, reach: float) -> list[int]:
        boxes = enumerate(one.box for one in self.movers)
        return [mover for mover, box in boxes if (np.abs(centre - centre.clip(*box)) <= reach).all()]

    def part(self, mover: int) -> Surfaces:
        return self._still if mover < 0 else _Placed(self.movers[mover].alone, *self._inward[mover, self._times])

    def cast(self, start: Floats, end: Floats, footing: bool = False) -> tuple[Floats, Floats]:
        return self.meet(start, end, footing)[:2] if self.movers else self._still.cast(start, end, footing)

    def meet(self, start: Floats, end: Floats, footing: bool = False) -> tuple[Floats, Floats, Ints]:
        """As `cast`, with the mover that each ray meets."""
        (share, normal), met = self._still.cast(start, end, footing), np.full(len(start), -1)
        for mover in range(len(self.movers)):
            its_share, its_normal = self.part(mover).cast(start, end, footing)
            nearer = its_share < share
            share[nearer], normal[nearer], met[nearer] = its_share[nearer], its_normal[nearer], mover
        return share, normal, met

    def triangles_near(self, centre: Floats, reach: Floats) -> tuple[Ints, Floats, Ints]:
        """As in `Solids`, with those that may come into the spheres in this tick, and the mover of each."""
        row, corners = self._still.triangles_near(centre, reach)
        found = [(row, corners, np.full(len(row), -1))]
        if not self.movers:
            return found[0]
        for mover, one in enumerate(self.movers):
            inward, travel = (
                self._inward[mover, self._times[0]],
                TICK * length(velocity_at(self.motions[mover], centre)),
            )
            row, corners = one.alone.triangles_near(transformed(inward, centre), reach + 2 * travel)
            found.append((row, transformed(self._placed[mover, self._times[0]], corners), np.full(len(row), mover)))
        rows, triangles, movers = map(np.concatenate, zip(*found, strict=True))
        return rows, triangles, movers
