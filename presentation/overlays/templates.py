"""The outlines that shapes are copies of: lines, circles, arrows, plates and lettering.

A template's vertex has a place in the world, `local`, measured along the shape's two axes. From there it is moved
across the screen by `by_length` times the shape's length and `by_width` times its width. That move is turned so that
its x runs along `tangent` as the camera sees it; with no tangent, x runs to the right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Floats, Ints

_SIDES = 48


class Form(IntEnum):
    # In the world, from the origin along the first axis, or about the origin in the plane of both.
    LINE = 0
    DASHED_LINE = 1
    ARROW = 2
    DASHED_ARROW = 3
    CIRCLE = 4
    SEMICIRCLE = 5
    PARALLELOGRAM = 6
    WEDGE = 7
    BAND = 8  # Its half-width goes from `length` to `width`. The second axis is its direction at the far end.
    # Facing the camera.
    RING = 9
    DASHED_RING = 10
    DISC = 11
    DIAMOND = 12
    CROSS = 13
    BURST = 14
    BAR = 15
    DASHED_BAR = 16
    RECTANGLE = 17


@dataclass(frozen=True)
class Template:
    local: Floats  # (V, 2)
    tangent: Floats  # (V, 2)
    by_length: Floats  # (V, 2)
    by_width: Floats  # (V, 2)
    triangles: Ints  # (T, 3)


VERTEX_FIELDS = ("local", "tangent", "by_length", "by_width")


def template(triangles: Ints, **given: Floats | Sequence[float] | Sequence[Sequence[float]]) -> Template:
    """A template whose vertex fields are broadcast against each other, and zero if not given."""
    columns = np.broadcast_arrays(*(np.array(given.get(name, (0, 0)), np.float32) for name in VERTEX_FIELDS))
    local, tangent, by_length, by_width = columns
    return Template(local, tangent, by_length, by_width, triangles)


def join(parts: Sequence[Template]) -> Template:
    starts = np.cumsum([0] + [len(part.local) for part in parts])
    triangles = np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=False)])
    return template(triangles, **{name: np.concatenate([getattr(p, name) for p in parts]) for name in VERTEX_FIELDS})


def fan(corners: int) -> Ints:
    """The triangles of a convex outline."""
    return np.array([(0, corner, corner + 1) for corner in range(1, corners - 1)])


def around(start: float, end: float, count: int) -> Floats:
    """(count, 2) Points of the unit circle, from one angle in degrees to another."""
    angle = np.radians(np.linspace(start, end, count))
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def _strip(points: int) -> Ints:
    return (2 * np.arange(points - 1)[:, None, None] + np.array([[0, 2, 1], [1, 2, 3]])).reshape(-1, 3)


def _capsule(start: Sequence[float], end: Sequence[float], steps: int) -> tuple[Ints, Floats, Floats]:
    """A stroke with round ends: its triangles, the end that each vertex belongs to, and its way out from there."""
    caps = np.concatenate([around(90, 270, steps), around(-90, 90, steps)]) / 2
    return fan(2 * steps), np.repeat([start, end], steps, axis=0), caps


def _line(start: Sequence[float], end: Sequence[float]) -> Template:
    triangles, ends, caps = _capsule(start, end, 4)
    return template(triangles, local=ends, tangent=np.subtract(end, start), by_width=caps)


def _stroke(start: Sequence[float], end: Sequence[float]) -> Template:
    triangles, ends, caps = _capsule(start, end, 6)
    x, y = np.subtract(end, start) / np.hypot(*np.subtract(end, start))
    return template(triangles, by_length=ends, by_width=caps @ np.array([[x, y], [-y, x]]))


def _arc(start: float, end: float, steps: int) -> Template:
    points = around(start, end, steps + 1).repeat(2, axis=0)
    sides = np.tile([(0, -0.5), (0, 0.5)], (steps + 1, 1))
    return template(_strip(steps + 1), local=points, tangent=points[:, ::-1] * (-1, 1), by_width=sides)


def _ring(start: float, end: float, steps: int) -> Template:
    points = around(start, end, steps + 1).repeat(2, axis=0)
    mitre = 0.5 / np.cos(np.radians(end - start) / steps / 2)
    return template(_strip(steps + 1), by_length=points, by_width=points * np.tile([[mitre], [-mitre]], (steps + 1, 1)))


def _dashes(count: int, end: float) -> list[Template]:
    return [_line((end * dash / count, 0), (end * (dash + 0.5) / count, 0)) for dash in range(count)]


_HEAD = template(fan(3), local=(1, 0), tangent=(1, 0), by_length=[(0, 0), (-1, 0.42), (-1, -0.42)])
_SHAFT = template(
    _strip(2),
    local=[(0, 0), (0, 0), (1, 0), (1, 0)],
    tangent=(1, 0),
    by_length=[(0, 0), (0, 0), (-0.9, 0), (-0.9, 0)],
    by_width=[(0, -0.5), (0, 0.5)] * 2,
)
_SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]

FORMS: dict[Form, Template] = {
    Form.LINE: _line((0, 0), (1, 0)),
    Form.DASHED_LINE: join(_dashes(16, 1.0)),
    Form.ARROW: join([_SHAFT, _HEAD]),
    Form.DASHED_ARROW: join([*_dashes(9, 1.0), _HEAD]),
    Form.CIRCLE: _arc(0, 360, _SIDES),
    Form.SEMICIRCLE: _arc(0, 180, 2 * _SIDES),
    Form.PARALLELOGRAM: join([_line(_SQUARE[corner - 1], _SQUARE[corner]) for corner in range(4)]),
    Form.WEDGE: template(fan(3), local=[(0, 0), (1, 0), (0, 1)]),
    Form.BAND: template(
        _strip(2),
        local=[(0, 0), (0, 0), (1, 0), (1, 0)],
        tangent=[(1, 0), (1, 0), (0, 1), (0, 1)],
        by_length=[(0, -1), (0, 1), (0, 0), (0, 0)],
        by_width=[(0, 0), (0, 0), (0, -1), (0, 1)],
    ),
    Form.RING: _ring(0, 360, _SIDES),
    Form.DASHED_RING: join([_ring(start, start + 27, 3) for start in range(9, 360, 45)]),
    Form.DISC: template(fan(16), by_length=around(0, 360, 17)[:-1]),
    Form.DIAMOND: _ring(0, 360, 4),
    Form.CROSS: join([_stroke((-1, -1), (1, 1)), _stroke((-1, 1), (1, -1))]),
    Form.BURST: join([_stroke(0.6 * way, way) for way in around(0, 315, 8)]),
    Form.BAR: _stroke((0, 0), (1, 0)),
    Form.DASHED_BAR: join([_stroke((start, 0), (start + 0.16, 0)) for start in (0, 0.42, 0.84)]),
    Form.RECTANGLE: template(fan(4), by_length=np.multiply(_SQUARE, (1, 0)), by_width=np.multiply(_SQUARE, (0, 1))),
}
