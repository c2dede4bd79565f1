"""Reads the line of each curve at which direction points, whatever bevel or fill the curve has."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Floats
from ...basics.geometry import distances_along
from ...simulation.scene.source import Curves

_STEP_METRES = 0.4
_FEWEST_POINTS = 16
_MOST_POINTS = 5000
_SAMPLES_PER_SEGMENT = 16


def is_curve(obj: Any) -> bool:
    return obj is not None and obj.type == "CURVE"


def has_line(obj: Any) -> bool:
    return bool(_splines_of(obj.data))


def is_closed(obj: Any) -> bool:
    splines = _splines_of(obj.data)
    return len(splines) == 1 and splines[0].use_cyclic_u


def line_of(obj: Any, depsgraph: Depsgraph) -> Floats:
    """(n, 3) From its origin, along the world's axes: its splines in turn, with their hooks and shape keys."""
    evaluated = obj.evaluated_get(depsgraph)
    try:
        # Only the original has the points that are being edited.
        splines = _splines_of(obj.data if obj.mode == "EDIT" else evaluated.to_curve(depsgraph, apply_modifiers=True))
        points = np.concatenate(list(map(_points_on, splines)) or [np.zeros((2, 3))])
    finally:
        evaluated.to_curve_clear()
    return points @ np.array(evaluated.matrix_world)[:3, :3].T


class CurveReader:
    """Each curve keeps the number of points that its length on the first frame gives it."""

    def __init__(self, marks: Sequence[Any], unit: float) -> None:
        self._curves, self._unit = {row: obj for row, obj in enumerate(marks) if is_curve(obj)}, unit
        self._is_closed = np.array([is_curve(obj) and is_closed(obj) for obj in marks], bool)
        self._points: dict[int, Floats] = {}
        self._last: Curves | None = None

    def read(self, depsgraph: Depsgraph, changed: Mapping[int, bool]) -> Curves | None:
        is_new = False
        for row, obj in self._curves.items():
            if (before := self._points.get(row)) is None or obj.session_uid in changed:
                points = _even(line_of(obj, depsgraph) * self._unit, None if before is None else len(before))
                self._points[row], is_new = points, is_new or before is None or not np.array_equal(points, before)
        if is_new:
            mark = np.repeat(list(self._points), [len(points) for points in self._points.values()])
            self._last = Curves(np.concatenate(list(self._points.values())), mark, self._is_closed)
        return self._last


def _even(line: Floats, count: int | None) -> Floats:
    along = distances_along(line)
    count = count or int(np.clip(along[-1] / _STEP_METRES + 1, _FEWEST_POINTS, _MOST_POINTS))
    return np.column_stack([np.interp(np.linspace(0, along[-1], count), along, axis) for axis in line.T])


def _splines_of(curve: Any) -> list[Any]:
    return [spline for spline in curve.splines if len(spline.bezier_points) + len(spline.points) > 1]


def _points_on(spline: Any) -> Floats:
    if spline.type == "BEZIER":
        return _bezier(spline)
    points = np.array([point.co for point in spline.points])
    if spline.type == "NURBS":
        return _nurbs(spline, points)
    return np.vstack([points, points[: int(spline.use_cyclic_u)]])[:, :3]


def _bezier(spline: Any) -> Floats:
    knots = np.array([(point.handle_left, point.co, point.handle_right) for point in spline.bezier_points])
    knots = np.vstack([knots, knots[: int(spline.use_cyclic_u)]])
    t = np.linspace(0, 1, _SAMPLES_PER_SEGMENT + 1)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return (weights @ np.concatenate([knots[:-1, 1:], knots[1:, :2]], axis=1)).reshape(-1, 3)


def _nurbs(spline: Any, points: Floats) -> Floats:
    """By the Cox-de Boor recursion. The last column of `points` holds their weights."""
    order = min(spline.order_u, len(points))
    points = np.vstack([points, points[: (order - 1) * spline.use_cyclic_u]])
    knots = _knots(spline, len(points) + order, order)
    first, last = knots[order - 1], knots[len(points)]
    if last <= first:
        return points[:, :3]
    t = np.linspace(first, np.nextafter(last, first), _SAMPLES_PER_SEGMENT * len(points))[:, None]
    # Only `order` points have a say at any t.
    span = np.searchsorted(knots, t, "right") - 1
    basis = np.ones_like(t)
    for degree in range(1, order):
        lows = span + np.arange(1 - degree, 1)
        share = (t - knots[lows]) / (knots[lows + degree] - knots[lows])
        basis = np.pad(basis * (1 - share), ((0, 0), (0, 1))) + np.pad(basis * share, ((0, 0), (1, 0)))
    near = points[span + np.arange(1 - order, 1)]
    weights = basis * near[..., 3]
    return (weights[..., None] * near[..., :3]).sum(axis=1) / weights.sum(axis=1, keepdims=True).clip(1e-12)


def _knots(spline: Any, count: int, order: int) -> Floats:
    """As Blender lays them out for its Cyclic, Bezier and Endpoint options."""
    is_cyclic, has_ends = spline.use_cyclic_u, spline.use_endpoint_u
    repeats = order - 1 if spline.use_bezier_u else 1
    head = order - is_cyclic if has_ends else min(2, repeats)
    tail = 2 * order - 1 if is_cyclic else order * has_ends
    lead = int(has_ends and is_cyclic)
    places = np.arange(count - tail - lead)
    knots = np.append(np.zeros(lead), lead + np.maximum((places - head) // repeats + 1, 0))
    following = lead + max((len(places) - head) // repeats + 1, 0)
    for place in range(tail):
        knots = np.append(knots, following + (knots[place] - knots[0] if place < len(knots) else 0))
    return knots
