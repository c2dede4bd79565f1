"""Addressed noise: a value depends on its address alone, never on what else was drawn.

An address is a key (seed, agent and perhaps object), a named stream and a tick. The mixer is SplitMix64's finaliser.
"""

import zlib
from math import pi
from typing import TypeAlias

import cython
import numpy as np

from .arrays import Floats, Ints

if not cython.compiled:
    from math import cos, log, sqrt

    from .vectors import Index, int_at, put

    Key: TypeAlias = int  # Of 64 bits, unsigned.

_ALL_BITS = 0xFFFFFFFFFFFFFFFF
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15
_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
_SECOND_MULTIPLIER = 0x94D049BB133111EB
_SPARE_BITS = 12  # A double's mantissa holds the other 52.
_LAST_PLACE = 1 / (1 << 52)


def name_key(name: str) -> int:
    """A stable 31-bit number for a name, which fits a Blender integer property."""
    return zlib.crc32(name.encode()) & 0x7FFFFFFF


def address(key: Key, stream: Key, tick: Index) -> Key:
    """`stream` is the `name_key` of its name."""
    return _combined(key ^ (stream << 32), tick & _ALL_BITS)


def uniform_at(place: Key, which: Index) -> float:
    """One of the values in (0, 1) at an `address`, counting from 0."""
    return ((_mixed(place + (which + 1) * _GOLDEN_GAMMA) >> _SPARE_BITS) + 0.5) * _LAST_PLACE


def normal_at(place: Key, which: Index, count: Index) -> float:
    """One of `count` standard normal values at an `address`, by the Box-Muller transform."""
    return sqrt(-2 * log(uniform_at(place, which))) * cos(2 * pi * uniform_at(place, count + which))


def combine(first: Ints, second: Ints | int) -> Ints:
    """A key for each pair of non-negative integers, broadcast together."""
    pairs = np.broadcast(first, second)
    keys = [_combined(int(one) & _ALL_BITS, int(other) & _ALL_BITS) for one, other in pairs]
    return np.array(keys, np.uint64).reshape(pairs.shape)


def uniform(keys: Ints, stream: str, tick: Ints | int, count: Index = 1) -> Floats:
    """Values in (0, 1), of shape `keys.shape + (count,)`."""
    return _drawn(keys, stream, tick, count, is_normal=False)


def normal(keys: Ints, stream: str, tick: Ints | int, count: Index = 1) -> Floats:
    """Standard normal values, of shape `keys.shape + (count,)`."""
    return _drawn(keys, stream, tick, count, is_normal=True)


@cython.cfunc
def _drawn(keys: Ints, stream: str, ticks: Ints | int, count: Index, is_normal: bool) -> Floats:
    values, tick = np.empty((keys.size, count)), np.full(keys.shape, ticks).ravel()
    stream_key: Key = name_key(stream)
    for row in range(len(values)):
        place = address(keys.item(row), stream_key, int_at(tick, row))
        for which in range(count):
            put(normal_at(place, which, count) if is_normal else uniform_at(place, which), values, row, which)
    return values.reshape((*keys.shape, count))


@cython.cfunc
def _combined(first: Key, second: Key) -> Key:
    return _mixed(_mixed(first + _GOLDEN_GAMMA) + second)


@cython.cfunc
def _mixed(value: Key) -> Key:
    value &= _ALL_BITS
    value = (value ^ (value >> 30)) * _FIRST_MULTIPLIER & _ALL_BITS
    value = (value ^ (value >> 27)) * _SECOND_MULTIPLIER & _ALL_BITS
    return value ^ (value >> 31)
