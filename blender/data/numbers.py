"""Checks the numbers that scripts give."""

from numbers import Real
from typing import Any

from ...files.recordings.tracks import FARTHEST


def are_numbers(values: Any, count: int) -> bool:
    """Whether a script gave that many numbers, of a size that a scene can hold."""
    listed: list[Any] = list(values) if hasattr(values, "__len__") else []
    are_real = all(isinstance(value, Real) and not isinstance(value, bool) for value in listed)
    return len(listed) == count and are_real and all(abs(value) <= FARTHEST for value in listed)
