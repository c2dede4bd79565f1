"""How much memory a take's scenery needs. Only capturing tells which meshes move or deform, and so are copied."""

import numpy as np

from ...simulation import limits
from .occluders import Pieces, Scenery, Shape

# A burst of motion says little about the frames to come, until it has filled this share of the largest take.
_TELLING_SHARE = 1 / 32


class ScenerySize:
    def __init__(self) -> None:
        self._first = self._later = self._frames = 0
        self._last: tuple[Pieces, ...] = ()
        self._shapes: set[Shape] = set()
        self._triangles: set[int] = set()  # By identity, since a deforming mesh shares them between its shapes.

    def add(self, scenery: Scenery) -> None:
        """Count what the next frame does not share with those before."""
        groups = scenery.still, scenery.moving
        size = sum(self._new_bytes(pieces) for pieces in groups if not any(pieces is last for last in self._last))
        if self._frames:
            self._later += size
        else:
            self._first = size
        self._last, self._frames = groups, self._frames + 1

    def expected(self, frames: int) -> float:
        """Bytes for that many frames, if the scenery goes on moving as it has."""
        if self._later < _TELLING_SHARE * limits.LARGEST_TAKE:
            return self._first + self._later
        return self._first + self._later * (frames - 1) / (self._frames - 1)

    def _new_bytes(self, pieces: Pieces) -> int:
        size = sum(value.nbytes for value in vars(pieces).values() if isinstance(value, np.ndarray))
        for shape in set(pieces.shapes) - self._shapes:
            size += shape.vertices.nbytes + shape.triangles.nbytes * (id(shape.triangles) not in self._triangles)
            self._shapes.add(shape)
            self._triangles.add(id(shape.triangles))
        return size
