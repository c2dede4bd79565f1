"""Addressed noise: a value depends on its address alone, never on what else was drawn.

An address is a key (seed, agent and perhaps object), a named stream and a tick. The mixer is SplitMix64's finaliser.
"""

import zlib

import numpy as np

from .arrays import Floats, Ints

_GOLDEN = 0x9E3779B97F4A7C15


def _mix(value: Ints) -> Ints:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


def name_key(name: str) -> int:
    """A stable 31-bit number for a name, which fits a Blender integer property."""
    return zlib.crc32(name.encode()) & 0x7FFFFFFF


def combine(first: Ints, second: Ints | int) -> Ints:
    """A key for each pair of non-negative integers, broadcast together."""
    return _mix(_mix(first.astype(np.uint64) + np.uint64(_GOLDEN)) + np.asarray(second).astype(np.uint64))


def uniform(keys: Ints, stream: str, tick: Ints | int, count: int = 1) -> Floats:
    """Values in (0, 1), of shape `keys.shape + (count,)`."""
    address = combine(keys ^ np.uint64(name_key(stream) << 32), tick)
    bits = _mix(address[..., None] + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(_GOLDEN))
    return ((bits >> np.uint64(12)).astype(float) + 0.5) / 2.0**52


def normal(keys: Ints, stream: str, tick: Ints | int, count: int = 1) -> Floats:
    """Standard normal values, of shape `keys.shape + (count,)`, by the Box-Muller transform."""
    values = uniform(keys, stream, tick, 2 * count)
    return np.sqrt(-2 * np.log(values[..., :count])) * np.cos(2 * np.pi * values[..., count:])
