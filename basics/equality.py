"""Whether two records hold the same values, down to the last bit of every array."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from .arrays import Floats, are_identical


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


def unchanged_arrays(now: object, before: object, skipped: Iterable[int]) -> dict[int, Floats]:
    """A memo with which `deepcopy` of `now` shares what an earlier copy of it, `before`, still has right.

    Arrays that are two in `now` stay two. `skipped` are the identities of parts that will not be copied.
    """
    found, seen = dict[int, Floats](), set(skipped)
    pairs: list[tuple[Any, Any]] = [(now, before)]
    while pairs:
        new, old = pairs.pop()
        if new is old or type(new) is not type(old) or id(new) in seen or id(old) in seen:
            continue
        seen.update((id(new), id(old)))
        if isinstance(new, np.ndarray):
            if are_identical(new, old):
                found[id(new)] = old
        elif isinstance(new, list | tuple):
            pairs += zip(new, old, strict=False)
        elif isinstance(new, dict):
            pairs += ((one, old.get(name)) for name, one in new.items())
        elif hasattr(new, "__dict__") and not hasattr(new, "__deepcopy__"):
            pairs.append((vars(new), vars(old)))
    return found
