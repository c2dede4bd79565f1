"""Shapes: copies of templates placed in the world. They know nothing of the camera, so one set serves every view.

Sizes on screen are in points, of which the shorter side of the picture has `POINTS`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from .library import Library
from .styles import Ink
from .templates import Form

POINTS = 720
# Stands for the agent of a shape that belongs to none.
SHARED = -1

Each: TypeAlias = Floats | float
Pair: TypeAlias = tuple[Each, Each]


@dataclass(frozen=True)
class Shapes:
    template: Ints  # (n,)
    ink: Ints  # (n,)
    agent: Ints  # (n,)
    pinned: Bools  # (n,) The origin is a place in the picture, from -1 to 1, and not in the world.
    origin: Floats  # (n, 3)
    first_axis: Floats  # (n, 3)
    second_axis: Floats  # (n, 3)
    offset: Floats  # (n, 2) Points to the right and up.
    size: Floats  # (n, 2) Length and width in points.
    world_size: Floats  # (n, 2) Adds to the size, in the world's units.
    lift: Floats  # (n,) How far it is drawn towards the camera, to show in front of the thing that it marks.

    def scaled(self, world: float, screen: float) -> "Shapes":
        return replace(
            self,
            origin=np.where(self.pinned[:, None], self.origin, self.origin * world),
            **{name: getattr(self, name) * world for name in ("first_axis", "second_axis", "world_size", "lift")},
            **{name: getattr(self, name) * screen for name in ("offset", "size")},
        )


class Sketch:
    """Collects shapes, a batch at a time. Each argument is one value for the batch, or one for each agent given."""

    def __init__(self, library: Library, line: float) -> None:
        self.library = library
        self.line = line  # The width of an ordinary line.
        self._rows = [np.zeros((0, 20), np.float32)]

    def add(
        self,
        form: Ints | int,
        ink: Ints | int,
        agent: Ints,
        origin: Floats,
        first_axis: Each = 0.0,
        second_axis: Each = 0.0,
        *,
        size: Pair = (0.0, 0.0),
        world_size: Pair = (0.0, 0.0),
        offset: Pair = (0.0, 0.0),
        lift: Each = 0.0,
        pinned: bool = False,
    ) -> None:
        """`agent` may have any number of axes, against which the rest is broadcast."""
        rows = np.zeros((*agent.shape, 20), np.float32)
        rows[..., 4:7], rows[..., 7:10], rows[..., 10:13] = origin, first_axis, second_axis
        rows[..., 0], rows[..., 1], rows[..., 2], rows[..., 3] = form, ink, agent, pinned
        for column, value in enumerate((*offset, *size, *world_size, lift), 13):
            rows[..., column] = value
        self._rows.append(rows.reshape(-1, 20))

    def curve(self, ink: Ink, agent: Ints, points: Floats, width: float, lift: Each = 0.0) -> None:
        """A line through each row of `points` (n, steps, 3)."""
        start, owner = points[:, :-1], agent[:, None].repeat(points.shape[1] - 1, axis=1)
        self.add(Form.LINE, ink, owner, start, points[:, 1:] - start, size=(0, width), lift=lift)

    def marker(self, form: Form, ink: Ink, agent: Ints, at: Floats, size: Pair, radius: Each, lift: Each) -> None:
        """A form that faces the camera, with an outline that sets it off from any background."""
        for pen, width in ((Ink.PLATE, size[1] + 2.0), (ink, size[1])):
            self.add(form, pen, agent, at, size=(size[0], width), world_size=(radius, 0), lift=lift)

    def label(self, texts: Sequence[str], agent: Ints, at: Floats, height: float, offset: Pair, lift: Each) -> None:
        """Centred text on a plate."""
        plates = np.array([self.library.lettering(text, "plate") for text in texts])
        letters = np.array([self.library.lettering(text, "centred") for text in texts])
        for form, ink in ((plates, Ink.PLATE), (letters, Ink.TEXT)):
            self.add(form, ink, agent, at, size=(height, 0), offset=offset, lift=lift)

    def shapes(self) -> Shapes:
        rows = np.concatenate(self._rows)
        rows = rows[np.isfinite(rows).all(axis=1)]
        template, ink, agent = rows[:, :3].astype(np.int32).T
        vectors = rows[:, 4:7], rows[:, 7:10], rows[:, 10:13], rows[:, 13:15], rows[:, 15:17], rows[:, 17:19]
        return Shapes(template, ink, agent, rows[:, 3] > 0, *vectors, rows[:, 19])
