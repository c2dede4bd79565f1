"""Addressed noise: a value depends on its address alone, never on what else was drawn.

An address is a key (seed, agent and perhaps object), a named stream and a tick. The mixer is SplitMix64's finaliser.
"""

import zlib

import numpy as np

from .arrays import Floats, Ints

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)
_FIRST_SHIFT = np.uint64(30)
_SECOND_SHIFT = np.uint64(27)
_LAST_SHIFT = np.uint64(31)
_SPARE_BITS = np.uint64(12)  # A double's mantissa holds the other 52.


def _mix(value: Ints) -> Ints:
    value = (value ^ (value >> _FIRST_SHIFT)) * _FIRST_MULTIPLIER
    value = (value ^ (value >> _SECOND_SHIFT)) * _SECOND_MULTIPLIER
    return value ^ (value >> _LAST_SHIFT)


def name_key(name: str) -> int:
    """A stable 31-bit number for a name, which fits a Blender integer property."""
    return zlib.crc32(name.encode()) & 0x7FFFFFFF


def combine(first: Ints, second: Ints | int) -> Ints:
    """A key for each pair of non-negative integers, broadcast together."""
    return _mix(_mix(first.astype(np.uint64) + _GOLDEN_GAMMA) + np.asarray(second).astype(np.uint64))


def uniform(keys: Ints, stream: str, tick: Ints | int, count: int = 1) -> Floats:
    """Values in (0, 1), of shape `keys.shape + (count,)`."""
    address = combine(keys ^ np.uint64(name_key(stream) << 32), tick)
    bits = _mix(address[..., None] + np.arange(1, count + 1, dtype=np.uint64) * _GOLDEN_GAMMA)
    return ((bits >> _SPARE_BITS).astype(float) + 0.5) / 2.0**52


def normal(keys: Ints, stream: str, tick: Ints | int, count: int = 1) -> Floats:
    """Standard normal values, of shape `keys.shape + (count,)`, by the Box-Muller transform."""
    values = uniform(keys, stream, tick, 2 * count)
    return np.sqrt(-2 * np.log(values[..., :count])) * np.cos(2 * np.pi * values[..., count:])
