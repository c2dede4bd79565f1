"""Sorts what is in a walker's way into what has stayed put so far and what has not. World space, in metres.

Each such piece has a number, `Pieces.obstacle`, that it keeps from frame to frame. Boxes are worked out when asked for.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import rotate, unit
from ...motion.body.ground import Movers, Solid
from .bystanders import Bystanders
from .occluders import NOBODY, Pieces, Scenery


@dataclass(frozen=True, eq=False)
class Moved:
    """The pieces that have moved, come or gone so far, in the order in which they did. The rest are the fixtures."""

    first: Scenery  # Of the first frame.
    obstacle: Ints = field(default_factory=lambda: np.zeros(0, int))
    names: Floats = field(default_factory=lambda: np.zeros(0, str))
    stimulus: Ints = field(default_factory=lambda: np.zeros(0, int))
    was_still: Bools = field(default_factory=lambda: np.zeros(0, bool))  # From the first frame to the second.

    def __deepcopy__(self, memo: Any) -> "Moved":
        return self

    def with_more(self, obstacle: Ints, names: Floats, stimulus: Ints, was_still: bool) -> "Moved":
        more = obstacle, names, stimulus, np.full(len(obstacle), was_still)
        so_far = self.obstacle, self.names, self.stimulus, self.was_still
        return Moved(self.first, *map(np.concatenate, zip(so_far, more, strict=True)))

    def within(self, low: Floats, high: Floats) -> list[Solid]:
        found = []
        for pieces in self.first.groups:
            near = pieces.within(low, high)
            numbers = pieces.obstacle[near]
            found += [pieces.as_solid(piece) for piece in near[(numbers != NOBODY) & ~np.isin(numbers, self.obstacle)]]
        return found

    @cached_property
    def meshed(self) -> Ints:
        stimuli = [pieces.stimulus[pieces.obstacle != NOBODY] for pieces in self.first.groups]
        return np.setdiff1d(np.concatenate([*stimuli, self.stimulus]), [NOBODY])


@dataclass(frozen=True)
class Placing:
    """Where all that may move is on one frame."""

    scenery: Scenery
    bystanders: Bystanders


def movers_of(moved: Moved, now: Placing, before: Placing, fps: float) -> Movers:
    """The characters come first, since there are as many on every frame."""
    people, count = now.bystanders, len(moved.obstacle)
    is_there, centre, axes, turn = _boxes(now, moved.obstacle)
    was_there, old_centre, _, old_turn = _boxes(before, moved.obstacle)
    rate = fps * (is_there & was_there)
    sine = (old_turn[:, 0] * turn[:, 1] - old_turn[:, 1] * turn[:, 0]).sum(axis=1)
    cosine = (old_turn[:, :2] * turn[:, :2]).sum(axis=(1, 2))

    def solid_in(scenery: Scenery, row: int) -> Solid | None:
        for pieces in scenery.groups if row >= len(people.names) else ():
            _, found = pieces.numbered(moved.obstacle[[row - len(people.names)]])
            if len(found):
                return pieces.as_solid(found[0])
        return None

    was_still = np.concatenate([np.zeros(len(people.names), bool), moved.was_still])
    return Movers(
        np.concatenate([people.names, moved.names]),
        is_there,
        np.arange(len(people.names) + count) < len(people.names),
        np.concatenate([people.stimulus, moved.stimulus]),
        centre,
        axes,
        (centre - old_centre) * rate[:, None],
        np.arctan2(sine, cosine) * rate,
        lambda row: solid_in(now.scenery, row),
        lambda row: solid_in(moved.first, row) if was_still[row] else None,
    )


def _boxes(placing: Placing, obstacle: Ints) -> tuple[Bools, Floats, Floats, Floats]:
    """Of the characters and then those pieces: whether each is there, its centre, its axes and their directions."""
    people = placing.bystanders
    is_there: Bools = np.zeros(len(obstacle), bool)
    centre: Floats = np.zeros((len(obstacle), 3))
    axes, frame = np.zeros((2, len(obstacle), 3, 3))
    for pieces in placing.scenery.groups:
        rows, found = pieces.numbered(obstacle)
        is_there[rows], frame[rows] = True, pieces.matrix[found, :3, :3]
        centre[rows], axes[rows] = _own_boxes(pieces, found)
    ours = is_there, centre, axes, frame
    theirs = people.is_there, people.centre, people.axes, people.axes
    is_there, centre, axes, frame = map(np.concatenate, zip(theirs, ours, strict=True))
    return is_there, centre, axes, unit(frame.swapaxes(1, 2)).swapaxes(1, 2)


def _own_boxes(pieces: Pieces, found: Ints) -> tuple[Floats, Floats]:
    shapes, which = np.unique(pieces.shape[found], return_inverse=True)
    low, high = np.array([pieces.shapes[one].box for one in shapes]).reshape(-1, 2, 3)[which].swapaxes(0, 1)
    matrix = pieces.matrix[found]
    return rotate(matrix[:, :3, :3], (low + high) / 2) + matrix[:, :3, 3], matrix[:, :3, :3] * (high - low)[:, None] / 2
