"""Rays and spheres against one piece of scenery. Blender's trees do the search, in the piece's own space."""

from math import inf
from typing import Any

import cython
import numpy as np

from ...basics.arrays import Floats
from .occluders import Pieces

if not cython.compiled:
    from math import copysign, isfinite

    from ...basics.vectors import TINY, Flag, Index, Mat, Vec, float_at, mat_at, put, put_vec, vec_at

_MOST_BOXES_KEPT = 64
_MANY_RAYS = 8
_ROUNDING_SHARE = 1e-4  # The trees work in single precision.


def solid_near(pieces: Pieces, first: Floats, second: Floats) -> list[int]:
    """The solid pieces whose boxes meet the box round two sets of points (n, 3)."""
    least, most = _box_round(first, second)
    # Feet and props ask about much the same box at every tick, and that rounded out to whole metres seldom changes.
    key = _below(least.x), _below(least.y), _below(least.z), -_below(-most.x), -_below(-most.y), -_below(-most.z)
    known = pieces.solid_by_box
    if key not in known:
        if len(known) >= _MOST_BOXES_KEPT:
            known.clear()
        around = pieces.within(np.array(key[:3]), np.array(key[3:]))
        known[key] = around[pieces.solid[around]].tolist()
    lows, highs = pieces.low.T, pieces.high.T
    return [piece for piece in known[key] if _meets(vec_at(lows, piece), vec_at(highs, piece), least, most)]


def cast_rays(pieces: Pieces, piece: Index, start: Floats, end: Floats, share: Floats, normal: Floats) -> None:
    """Where segments (n, 3) meet the piece before their `share` (n,) so far, replace that and their `normal` (n, 3)."""
    low, high = vec_at(pieces.low.T, piece), vec_at(pieces.high.T, piece)
    rays = [ray for ray in range(len(start)) if _meets(low, high, vec_at(start, ray), vec_at(end, ray))]
    if not rays:
        return
    turn, shift = _inward(pieces, piece)
    tree: Any = pieces.shape_of(piece).tree
    if len(rays) >= _MANY_RAYS and _is_clear(tree, turn, shift, start, end):
        return
    cast = tree.ray_cast
    for ray in rays:
        here = vec_at(start, ray)
        way = vec_at(end, ray) - here
        origin, along = turn * here + shift, turn * way
        span = along.length()
        if not span > 0:
            continue
        _, facing, _, distance = cast((origin.x, origin.y, origin.z), (along.x, along.y, along.z), span)
        if facing is not None and distance < float_at(share, ray) * max(span, TINY):
            outward = turn.unrotate(Vec(facing.x, facing.y, facing.z))
            put(distance / span, share, ray)
            put_vec(outward.unit() * copysign(1.0, -outward.dot(way)), normal, ray)


def triangles_in(pieces: Pieces, piece: Index, centre: Floats, reach: Floats) -> tuple[list[int], list[int]]:
    """Pairs of a sphere, and a triangle of the piece's shape that may be in it."""
    low, high = vec_at(pieces.low.T, piece), vec_at(pieces.high.T, piece)
    spheres: list[int] = []
    triangles: list[int] = []
    for sphere in range(len(centre)):
        here, radius = vec_at(centre, sphere), float_at(reach, sphere)
        corner = Vec(radius, radius, radius)
        if not _meets(low, high, here - corner, here + corner):
            continue
        shape = pieces.shape_of(piece)
        turn, shift = _inward(pieces, piece)
        # To an unevenly scaled piece a sphere is a long ellipsoid, so cut its box down to the shape's.
        middle, rows = turn * here + shift, turn.inverse()
        half = Vec(rows.right.length(), rows.forward.length(), rows.up.length()) * radius
        least, most = _most(middle - half, vec_at(shape.box, 0)), _least(middle + half, vec_at(shape.box, 1))
        middle = (least + most) / 2
        found = shape.tree.find_nearest_range((middle.x, middle.y, middle.z), (most - least).length() / 2)
        triangles += sorted([index for _, _, index, _ in found])
        spheres += [sphere] * len(found)
    return spheres, triangles


@cython.cfunc
def _is_clear(tree: Any, turn: Mat, shift: Vec, start: Floats, end: Floats) -> Flag:
    """No triangle is in a sphere round all the segments, which one search tells."""
    least, most = _box_round(start, end)
    middle, half = turn * ((least + most) / 2) + shift, (most - least) / 2
    one, other, up = turn.right * half.x, turn.forward * half.y, turn.up * half.z
    radius = max(
        (one + other + up).length(),
        (one + other - up).length(),
        (one - other + up).length(),
        (one - other - up).length(),
    )
    radius += _ROUNDING_SHARE * (radius + middle.length())
    return tree.find_nearest((middle.x, middle.y, middle.z), radius)[0] is None


@cython.cfunc
def _box_round(first: Floats, second: Floats) -> tuple[Vec, Vec]:
    least, most = Vec(inf, inf, inf), Vec(-inf, -inf, -inf)
    for row in range(len(first)):
        one, other = vec_at(first, row), vec_at(second, row)
        least, most = _least(_least(least, one), other), _most(_most(most, one), other)
    return least, most


@cython.cfunc
def _below(value: float) -> float:
    return value - value % 1.0 if isfinite(value) else value


@cython.cfunc
def _inward(pieces: Pieces, piece: Index) -> tuple[Mat, Vec]:
    inward = pieces.inward(piece)
    return mat_at(inward[:3, :3]), vec_at(inward[:3, 3])


@cython.cfunc
def _meets(low: Vec, high: Vec, one: Vec, other: Vec) -> Flag:
    """Whether a box meets the box round two points."""
    return (
        (low.z <= one.z or low.z <= other.z)
        and (high.z >= one.z or high.z >= other.z)
        and (low.x <= one.x or low.x <= other.x)
        and (high.x >= one.x or high.x >= other.x)
        and (low.y <= one.y or low.y <= other.y)
        and (high.y >= one.y or high.y >= other.y)
    )


@cython.cfunc
def _least(one: Vec, other: Vec) -> Vec:
    return Vec(min(one.x, other.x), min(one.y, other.y), min(one.z, other.z))


@cython.cfunc
def _most(one: Vec, other: Vec) -> Vec:
    return Vec(max(one.x, other.x), max(one.y, other.y), max(one.z, other.z))
