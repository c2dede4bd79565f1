"""Addressed noise: a value depends on its address alone, never on what else was drawn.

An address is a key (seed, agent and perhaps object), a named stream and a tick. The mixer is SplitMix64's finaliser.
"""

import zlib

import numpy as np

from .arrays import Floats, Ints

_GOLDEN, _FIRST, _SECOND = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)
_12, _27, _30, _31 = np.array([12, 27, 30, 31], np.uint64)


def _mix(value: Ints) -> Ints:
    value = (value ^ (value >> _30)) * _FIRST
    value = (value ^ (value >> _27)) * _SECOND
    return value ^ (value >> _31)


def name_key(name: str) -> int:
    """A stable 31-bit number for a name, which fits a Blender integer property."""
    return zlib.crc32(name.encode()) & 0x7FFFFFFF


def combine(first: Ints, second: Ints | int) -> Ints:
    """A key for each pair of non-negative integers, broadcast together."""
    return _mix(_mix(first.astype(np.uint64) + _GOLDEN) + np.asarray(second).astype(np.uint64))


def uniform(keys: Ints, stream: str, tick: Ints | int, count: int = 1) -> Floats:
    """Values in (0, 1), of shape `keys.shape + (count,)`."""
    address = combine(keys ^ np.uint64(name_key(stream) << 32), tick)
    bits = _mix(address[..., None] + np.arange(1, count + 1, dtype=np.uint64) * _GOLDEN)
    return ((bits >> _12).astype(float) + 0.5) / 2.0**52


def normal(keys: Ints, stream: str, tick: Ints | int, count: int = 1) -> Floats:
    """Standard normal values, of shape `keys.shape + (count,)`, by the Box-Muller transform."""
    values = uniform(keys, stream, tick, 2 * count)
    return np.sqrt(-2 * np.log(values[..., :count])) * np.cos(2 * np.pi * values[..., count:])
