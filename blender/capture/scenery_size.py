"""How much memory a take's scenery needs. Only capturing tells which meshes move or deform, and so are copied."""

import numpy as np

from ...simulation import limits
from .occluders import Pieces, Scenery

# A burst of motion says little about the frames to come, until it has filled this share of the largest take.
_TELLING_SHARE = 1 / 32


class ScenerySize:
    def __init__(self) -> None:
        self._first = self._later = self._frames = 0
        self._last: tuple[Pieces, ...] = ()
        self._counted: set[int] = set()  # By identity, since shapes share their arrays.

    def add(self, scenery: Scenery) -> None:
        """Count what the next frame does not share with those before."""
        groups = scenery.groups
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
        arrays = {id(array): array for shape in pieces.shapes for array in (shape.vertices, shape.triangles)}
        size += sum(arrays[new].nbytes for new in arrays.keys() - self._counted)
        self._counted.update(arrays)
        return size
