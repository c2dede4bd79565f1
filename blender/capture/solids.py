"""The captured scenery as surfaces that feet stand on and loose props meet. World space, in metres."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import length, transformed
from ...motion.body.ground import Movers, MovingSolid
from .bystanders import Bystanders
from .movers import Moved, Placing, movers_of
from .occluders import NOBODY, Pieces, Scenery
from .probes import cast_rays, solid_near, triangles_in
from .shifts import Shifts

# Nobody stands on a stimulus whose longest side is shorter, in metres.
_SMALLEST_FOOTING = 0.5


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
        for pieces, piece in self._near(start, end, footing):
            cast_rays(pieces, piece, start, end, share, normal)
        return share, normal

    def triangles_near(self, centre: Floats, reach: Floats) -> tuple[Ints, Floats]:
        rows: list[int] = []
        corners: list[Floats] = [np.zeros((0, 3, 3))]
        for pieces, piece in self._near(centre - reach[:, None], centre + reach[:, None], footing=False):
            spheres, triangles = triangles_in(pieces, piece, centre, reach)
            if spheres:
                rows += spheres
                shape = pieces.shape_of(piece)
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

    def _near(self, first: Floats, second: Floats, footing: bool) -> Iterator[tuple[Pieces, int]]:
        """Each solid piece whose box meets the box round two sets of points (n, 3)."""
        for pieces in self.scenery.groups:
            for piece in solid_near(pieces, first, second) if len(pieces.shape) else ():
                if self.only is not None and pieces.identity[piece] != self.only:
                    continue
                if self.left_out and pieces.identity[piece] in self.left_out:
                    continue
                owner = pieces.stimulus.item(piece)
                if not (footing and owner != NOBODY and self.small[owner]):
                    yield pieces, piece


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
