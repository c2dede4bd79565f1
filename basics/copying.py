"""Deep copies of a simulation's state, which has thousands of small arrays and is copied at each checkpoint."""

from copy import deepcopy
from enum import Enum
from itertools import chain, repeat
from types import MethodType
from typing import Any, TypeVar

import numpy as np

from .arrays import are_identical

State = TypeVar("State")
_IMMUTABLE = frozenset((type(None), bool, int, float, str))
_MORE_THAN_ATTRIBUTES = (Enum, dict, list, set, tuple)


def deep_copy(state: State, memo: dict[int, Any], earlier: State | None = None) -> State:
    """As `deepcopy`, but it shares the arrays that an `earlier` copy still has right. Two arrays stay two."""
    made: State = _Copier(memo).of(state, earlier)
    return made


class _Copier:
    def __init__(self, memo: dict[int, Any]) -> None:
        self._memo, self._shared = memo, set[int]()

    def of(self, part: Any, old: Any) -> Any:
        kind: Any = type(part)
        memo = self._memo
        if kind in _IMMUTABLE:
            return part
        if (key := id(part)) in memo:
            return memo[key]
        if type(old) is not kind or old is part:
            old = None
        if kind is np.ndarray and not part.dtype.hasobject:
            if old is None or id(old) in self._shared or not are_identical(part, old):
                old = part.copy("K")
            self._shared.add(id(old))
            memo[key] = old
            return old
        # Each of these is noted before it is filled, since its parts may refer back to it.
        if kind is list:
            memo[key] = []
            memo[key].extend(map(self.of, part, chain(old or (), repeat(None))))
        elif kind is dict:
            memo[key] = {}
            self._filled(memo[key], part, old or {})
        elif isinstance(part, tuple) and (kind is tuple or hasattr(kind, "_fields")):
            memo.setdefault(key, tuple.__new__(kind, map(self.of, part, chain(old or (), repeat(None)))))
        elif kind is MethodType:
            return MethodType(part.__func__, self.of(part.__self__, old and old.__self__))
        elif is_its_attributes(part):
            memo[key] = kind.__new__(kind)
            set_attributes(memo[key], self._filled({}, attributes(part), {} if old is None else attributes(old)))
        else:
            return deepcopy(part, memo)
        return memo[key]

    def _filled(self, made: dict[Any, Any], parts: dict[Any, Any], old: dict[Any, Any]) -> dict[Any, Any]:
        for name, part in parts.items():
            made[name if type(name) in _IMMUTABLE else self.of(name, None)] = self.of(part, old.get(name))
        return made


def is_its_attributes(part: Any) -> bool:
    """So that a copy of those is a copy of it."""
    if callable(part) or hasattr(part, "__deepcopy__") or hasattr(part, "__slots__"):
        return False
    return not isinstance(part, _MORE_THAN_ATTRIBUTES) if hasattr(part, "__dict__") else _is_compiled(part)


def attributes(part: Any) -> dict[Any, Any]:
    """As `vars`. A compiled class has fields in place of that, and gives them by number, as it would to `pickle`."""
    return vars(part) if hasattr(part, "__dict__") else dict(enumerate(part.__reduce__()[2]))


def set_attributes(part: Any, values: dict[Any, Any]) -> None:
    """All of them, in the order of `attributes`."""
    if hasattr(part, "__dict__"):
        vars(part).update(values)
    else:
        part.__setstate__(tuple(values.values()))


def _is_compiled(part: Any) -> bool:
    return type(part).__reduce__.__name__ == "__reduce_cython__"
