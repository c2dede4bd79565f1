"""Array types, and row operations on dataclasses whose fields all have the agent axis first."""

from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

# NumPy's stubs lose the element type in arithmetic, so these name the intent and do not enforce it.
Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]
Rows: TypeAlias = Ints | slice | int | tuple[Ints, ...]

Batch = TypeVar("Batch", bound=Any)


@cache
def _names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


def select(batch: Batch, rows: Rows) -> Batch:
    """The given rows of every field."""
    kind: type = type(batch)
    return kind(*[getattr(batch, name)[rows] for name in _names(kind)])


def assign(batch: Batch, rows: Rows, values: Batch) -> None:
    """Overwrite the given rows of every field."""
    kind: type = type(batch)
    for name in _names(kind):
        getattr(batch, name)[rows] = getattr(values, name)


def repeated(row: Batch, count: int) -> Batch:
    """So many rows to write to, from fields that are each one value or have one row."""
    kind: type = type(row)
    return kind(*[np.repeat(np.atleast_1d(getattr(row, name)), count, axis=0) for name in _names(kind)])


def assign_where(batch: Batch, who: Bools, values: Batch) -> None:
    """Overwrite the rows `who` (A,) of every field, from fields that have as many rows or broadcast to that."""
    kind: type = type(batch)
    each = who[:, None]
    for name in _names(kind):
        column = getattr(batch, name)
        np.copyto(column, getattr(values, name), where=each if column.ndim > 1 else who)


def concatenate(batches: Sequence[Batch]) -> Batch:
    """One batch holding the rows of all."""
    kind: type = type(batches[0])
    return kind(*[np.concatenate([getattr(one, name) for one in batches]) for name in _names(kind)])


def differing_rows(first: Batch, second: Batch) -> Bools:
    """Of two batches with as many rows."""
    unequal = [getattr(first, field.name) != getattr(second, field.name) for field in fields(first)]
    return np.any([one.any(axis=tuple(range(1, one.ndim))) for one in unequal], axis=0)


def are_identical(first: Floats, second: Floats) -> bool:
    """To the last bit. For small arrays it is many times faster than NumPy's comparison."""
    return first.shape == second.shape and first.dtype == second.dtype and first.tobytes() == second.tobytes()


def shared(array: Floats, before: Floats) -> Floats:
    """`before` if it holds the same, so that a recording keeps what has not changed only once. Write to neither."""
    return before if are_identical(array, before) else array


def columns(*parts: Floats | float) -> Floats:
    """(n, k) from k parts, each (n,) or a number."""
    stacked = np.empty((max(np.size(part) for part in parts), len(parts)))
    for index, part in enumerate(parts):
        stacked[:, index] = part
    return stacked
