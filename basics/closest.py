"""The point of a segment or a triangle that is nearest to another."""

import cython

from .arrays import Floats

if not cython.compiled:
    from .scalars import clamp
    from .vectors import TINY, Flag, Index, Vec, vec_at


def closest_on_segment(point: Vec, start: Vec, end: Vec) -> Vec:
    span = end - start
    return start + span * clamp((point - start).dot(span) / max(span.dot(span), TINY), 0.0, 1.0)


def closest_on_triangle(point: Vec, corners: Floats, triangle: Index) -> Vec:
    """`corners` is (T, 3, 3)."""
    first, second, third = vec_at(corners, triangle, 0), vec_at(corners, triangle, 1), vec_at(corners, triangle, 2)
    if is_over(point, first, second, third):
        normal = area_vector(first, second, third).unit()
        return point - normal * (point - first).dot(normal)
    on_edge = _nearer(point, closest_on_segment(point, first, second), closest_on_segment(point, second, third))
    return _nearer(point, on_edge, closest_on_segment(point, third, first))


def is_over(point: Vec, first: Vec, second: Vec, third: Vec) -> Flag:
    """It is straight over or under the inside of the triangle with those corners."""
    normal = area_vector(first, second, third)
    return (
        (second - first).cross(point - first).dot(normal) > 0
        and (third - second).cross(point - second).dot(normal) > 0
        and (first - third).cross(point - third).dot(normal) > 0
    )


def area_vector(first: Vec, second: Vec, third: Vec) -> Vec:
    """A triangle's normal, as long as twice its area."""
    return (second - first).cross(third - second)


@cython.cfunc
def _nearer(point: Vec, first: Vec, second: Vec) -> Vec:
    return second if (second - point).length() < (first - point).length() else first
