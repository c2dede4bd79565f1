"""The captured scenery as surfaces that feet stand on and loose props meet. World space, in metres."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import TINY, dot, length, transformed, unit
from ...motion.body.ground import Movers, MovingSolid
from .bystanders import Bystanders
from .movers import Moved, Placing, movers_of
from .occluders import NOBODY, Pieces, Scenery
from .shifts import Shifts

# Nobody stands on a stimulus whose longest side is shorter, in metres.
_SMALLEST_FOOTING = 0.5
_MISSED = (np.inf, 0.0, 0.0, 0.0)  # A distance and a normal.


@dataclass(frozen=True)
class SolidScenery:
    now: Placing
    before: Placing = field(compare=False)  # On the frame before.
    moved: Moved
    fps: float
    small: Bools  # (S,) The stimuli that give no footing.
    # The movers of the frame that was last asked, shared by a capture's frames so that they do not each keep theirs.
    latest: dict[tuple[Moved, int, int], tuple["SolidScenery", Movers]] = field(compare=False)
    # Rays and spheres meet only the piece that has this identity, and none that has one of those.
    only: int | None = None
    left_out: tuple[int, ...] = ()

    def __deepcopy__(self, memo: Any) -> "SolidScenery":
        return self

    @property
    def scenery(self) -> Scenery:
        return self.now.scenery

    @property
    def fixtures(self) -> Moved:
        return self.moved

    @property
    def movers(self) -> Movers | None:
        if not (len(self.moved.obstacle) or len(self.now.bystanders.names)):
            return None
        if (key := (self.moved, id(self.now), id(self.before))) not in self.latest:
            self.latest.clear()
            self.latest[key] = self, movers_of(self.moved, self.now, self.before, self.fps)
        return self.latest[key][1]

    @property
    def meshed(self) -> Ints:
        stimuli = self.now.bystanders.stimuli
        return np.union1d(self.moved.meshed, stimuli) if len(stimuli) else self.moved.meshed

    @property
    def edition(self) -> int:
        """Frames on which nothing moves share their scenery."""
        return self.scenery.edition

    def cast(self, start: Floats, end: Floats, footing: bool = False) -> tuple[Floats, Floats]:
        share, normal = np.full(len(start), np.inf), np.zeros((len(start), 3))
        for pieces, piece, rays in self._near(np.minimum(start, end), np.maximum(start, end), footing):
            inward = pieces.inward(piece)
            origin = transformed(inward, start[rays])
            along = (end[rays] - start[rays]) @ inward[:3, :3].T
            cast: Any = pieces.shape_of(piece).tree.ray_cast
            span = length(along)
            hits = map(cast, origin.tolist(), along.tolist(), span.tolist())
            found = np.array([_MISSED if facing is None else (distance, *facing[:]) for _, facing, _, distance in hits])
            nearer = np.flatnonzero((span > 0) & (found[:, 0] < share[rays] * np.maximum(span, TINY)))
            share[rays[nearer]], normal[rays[nearer]] = (
                found[nearer, 0] / span[nearer],
                found[nearer, 1:] @ inward[:3, :3],
            )
        return share, unit(normal) * np.copysign(1.0, dot(normal, start - end))[:, None]

    def triangles_near(self, centre: Floats, reach: Floats) -> tuple[Ints, Floats]:
        rows: list[int] = []
        corners: list[Floats] = [np.zeros((0, 3, 3))]
        for pieces, piece, spheres in self._near(centre - reach[:, None], centre + reach[:, None], footing=False):
            shape, inward = pieces.shape_of(piece), pieces.inward(piece)
            # To an unevenly scaled piece a sphere is a long ellipsoid, so cut its box down to the shape's.
            middle, half = transformed(inward, centre[spheres]), reach[spheres, None] * length(inward[:3, :3])
            low, high = np.maximum(middle - half, shape.box[0]), np.minimum(middle + half, shape.box[1])
            triangles: list[int] = []
            for row, *search in zip(
                spheres, ((low + high) / 2).tolist(), (length(high - low) / 2).tolist(), strict=True
            ):
                near = sorted(index for _, _, index, _ in shape.tree.find_nearest_range(*search))
                triangles += near
                rows += [row] * len(near)
            corners.append(transformed(pieces.matrix[piece], shape.vertices[shape.triangles[triangles]]))
        return np.array(rows, int), np.concatenate(corners)

    def moving(
        self, before: Any, after: Any, times: tuple[float, float], low: Floats, high: Floats
    ) -> list[MovingSolid]:
        start, end = (time * self.fps for time in times)
        past = self.shifts.screws_near(low, high, before and before.shifts) if start < 0 and self.shifts else {}
        coming = after.shifts.screws_near(low, high, self.shifts) if end > 0 and after and after.shifts else {}

        def placed(identity: int, frames: float) -> Floats:
            if frames < 0 and identity in past:
                screw = past[identity][0]
                return screw.at(1 + frames) @ np.linalg.inv(screw.at(1.0))
            return coming[identity][0].at(frames) if frames > 0 and identity in coming else np.eye(4)

        return [
            MovingSolid(identity, replace(self, only=identity), placed(identity, start), placed(identity, end), box)
            for identity, (_, box) in sorted((past | coming).items())
        ]

    def without(self, some: list[MovingSolid]) -> "SolidScenery":
        return replace(self, left_out=tuple(one.identity for one in some))

    @cached_property
    def shifts(self) -> Shifts | None:
        """Since the frame before."""
        return None if self.before.scenery is self.scenery else Shifts(self.before.scenery, self.scenery, self.fps)

    def _near(self, low: Floats, high: Floats, footing: bool) -> Iterator[tuple[Pieces, int, Ints]]:
        """Each solid piece whose box meets some of the boxes (n, 3), with the rows of those."""
        least, most = low.min(axis=0, initial=np.inf), high.max(axis=0, initial=-np.inf)
        for pieces in self.scenery.groups:
            if not len(pieces.shape):
                continue
            around = pieces.within(least, most)
            around = around[pieces.solid[around]]
            if self.only is not None:
                around = around[pieces.identity[around] == self.only]
            if self.left_out:
                around = around[(pieces.identity[around, None] != self.left_out).all(axis=1)]
            if footing:
                owner = pieces.stimulus[around]
                around = around[~self.small[owner] | (owner == NOBODY)]
            if len(around):
                lows, highs = pieces.low.T[around, None], pieces.high.T[around, None]
                meets: Any = ((lows <= high) & (highs >= low)).all(axis=2)
                for row in np.flatnonzero(meets.any(axis=1)):
                    yield pieces, around[row], np.flatnonzero(meets[row])


class SolidsReader:
    """Give it the frames in order."""

    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._last: Placing | None = None
        self._latest: dict[Any, Any] = {}

    def read(self, scenery: Scenery, moved: Moved, bystanders: Bystanders, axes: Floats) -> SolidScenery | None:
        """None while nothing has been solid. `axes` (S, 3, 3) are those of the stimuli's boxes."""
        now = before = self._last or Placing(scenery, bystanders)
        if now.scenery is not scenery or now.bystanders is not bystanders:
            now = Placing(scenery, bystanders)
        self._last = now
        if not (any(pieces.solid.any() for pieces in scenery.groups) or len(moved.obstacle) or len(bystanders.names)):
            return None
        small = 2 * length(axes.swapaxes(-1, -2)).max(axis=-1) < _SMALLEST_FOOTING
        return SolidScenery(now, before, moved, self._fps, small, self._latest)
