"""All the templates that a set of shapes refers to by number: the fixed forms, then lettering as it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ...basics.arrays import Floats, Ints
from .templates import FORMS, Form, Template, around, fan, join, template

# The vertices (V, 2) and triangles (T, 3) of a line of text whose capitals are 1 high and stand on y = 0.
Font: TypeAlias = Callable[[str], tuple[Floats, Ints]]
Part: TypeAlias = Literal["left", "centred", "plate"]

# In heights of a capital letter.
_PLATE_HEIGHT = 2.1
_PLATE_MARGIN = 0.7
_PLATE_CORNER_RADIUS = 0.5


@dataclass(frozen=True)
class Atlas:
    """Templates laid end to end."""

    joined: Template
    vertex_starts: Ints  # (templates + 1,)
    triangle_starts: Ints  # (templates + 1,)


class Library:
    def __init__(self, font: Font) -> None:
        self._font = font
        self._templates = [FORMS[form] for form in Form]
        self._numbers: dict[tuple[str, Part], int] = {}
        self._atlas: Atlas | None = None

    def lettering(self, text: str, part: Part) -> int:
        """The number of a template whose length is the height of its capitals, centred vertically."""
        if (text, part) not in self._numbers:
            self._templates.append(_letter(*self._font(text), part))
            self._numbers[text, part] = len(self._templates) - 1
            self._atlas = None
        return self._numbers[text, part]

    @property
    def atlas(self) -> Atlas:
        if self._atlas is None:
            vertices = np.cumsum([0] + [len(one.local) for one in self._templates])
            triangles = np.cumsum([0] + [len(one.triangles) for one in self._templates])
            self._atlas = Atlas(join(self._templates), vertices, triangles)
        return self._atlas


def _letter(vertices: Floats, triangles: Ints, part: Part) -> Template:
    if not len(triangles):
        # Every template needs a face, or those after it would lose their numbers in Geometry Nodes.
        return template(fan(3), by_length=np.zeros((3, 2)))
    left, right = vertices[:, 0].min(), vertices[:, 0].max()
    if part != "plate":
        return template(triangles, by_length=vertices - (left if part == "left" else (left + right) / 2, 0.5))
    inner = np.array([(right - left) / 2 + _PLATE_MARGIN, _PLATE_HEIGHT / 2]) - _PLATE_CORNER_RADIUS
    corners = [
        inner * signs + _PLATE_CORNER_RADIUS * around(90 * turn, 90 * turn + 90, 5)
        for turn, signs in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    ]
    return template(fan(20), by_length=np.concatenate(corners))
