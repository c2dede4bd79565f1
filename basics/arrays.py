"""Array types, and row operations on dataclasses whose fields all have the agent axis first."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

# NumPy's stubs lose the element type in arithmetic, so these name the intent and do not enforce it.
Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]
Rows: TypeAlias = Ints | slice | int

Batch = TypeVar("Batch", bound=Any)


def select(batch: Batch, rows: Rows) -> Batch:
    """The given rows of every field."""
    return replace(batch, **{field.name: getattr(batch, field.name)[rows] for field in fields(batch)})


def assign(batch: Batch, rows: Rows, values: Batch) -> None:
    """Overwrite the given rows of every field."""
    for field in fields(batch):
        getattr(batch, field.name)[rows] = getattr(values, field.name)


def concatenate(batches: Sequence[Batch]) -> Batch:
    """One batch holding the rows of all."""
    names = [field.name for field in fields(batches[0])]
    return replace(batches[0], **{name: np.concatenate([getattr(one, name) for one in batches]) for name in names})


def differing_rows(first: Batch, second: Batch) -> Bools:
    """Of two batches with as many rows."""
    unequal = [getattr(first, field.name) != getattr(second, field.name) for field in fields(first)]
    return np.any([one.any(axis=tuple(range(1, one.ndim))) for one in unequal], axis=0)
