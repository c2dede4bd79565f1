"""Whether two records hold the same values, down to the last bit of every array."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from .arrays import are_identical


class Equality:
    """It remembers what it found alike, since the frames of a scene share most of their parts."""

    def __init__(self) -> None:
        # Holding a pair keeps its identities from being used again.
        self._known: dict[tuple[int, int], tuple[Any, Any]] = {}

    def alike(self, first: Any, second: Any) -> bool:
        if first is second or (pair := (id(first), id(second))) in self._known:
            return True
        if type(first) is not type(second) or not self._holds_the_same(first, second):
            return False
        self._known[pair] = first, second
        return True

    def _holds_the_same(self, first: Any, second: Any) -> bool:
        if isinstance(first, np.ndarray):
            return are_identical(first, second)
        if is_dataclass(first):
            names = (field.name for field in fields(first) if field.compare)
            return all(self.alike(getattr(first, name), getattr(second, name)) for name in names)
        if isinstance(first, Mapping):
            return first.keys() == second.keys() and all(self.alike(first[key], second[key]) for key in first)
        if isinstance(first, list | tuple):
            return len(first) == len(second) and all(map(self.alike, first, second))
        return bool(first == second)
