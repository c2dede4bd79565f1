"""The state of every prop that the simulation may move, a row for each prop of each world."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import IDENTITY, length, unit

_THINNEST = 0.005  # Half of a side, in metres.
# A rounded prop is a ball if its shortest side is at least this share of its longest.
_EVEN = 0.8


def are_balls(half: Floats, rounded: Bools) -> Bools:
    return rounded & (half.min(axis=-1) >= _EVEN * half.max(axis=-1))


class Mode:
    """Plain numbers, which NumPy compares several times as fast as the members of an enumeration."""

    SCRIPTED = 0  # It follows its own animation.
    PLACED = 1  # It waits where a game has put it.
    FREE = 2
    HELD = 3


@dataclass(frozen=True)
class PropState:
    world: Ints  # (N,)
    stimulus: Ints  # (N,)
    is_ball: Bools  # (N,) Any other prop is its bounding box.
    half: Floats  # (N, 3) Half of each side.
    radius: Floats  # (N,) The longest of those.
    inner_radius: Floats  # (N,) The shortest.
    mode: Ints  # (N,)
    since: Floats  # (N,) When it was last put back, caught or let go.

    position: Floats  # (N, 3) Of its centre.
    rotation: Floats  # (N, 3, 3)
    velocity: Floats  # (N, 3)
    spin: Floats  # (N, 3)
    still_ticks: Ints  # (N,) For how long it has lain still.
    still_at: Floats  # (N, 3) Where.
    bed: Floats  # (N,) A checksum of the triangles among which it fell asleep. NaN while it rides.
    bed_edition: Ints  # (N,) Of the meshes, when that was last checked.
    upright: Floats  # (N, 3) The way up, in its own frame, at which it is known to stay put; or zero.
    slip: Floats  # (N, 3) The velocity over its carrier that friction would have yet to stop.

    ground: Floats  # (N,) The height of the level ground that holds where no mesh is under it.
    flush: Floats  # (N,) A level mesh within this distance of that ground counts as that ground.
    meets_meshes_from: Floats  # (N,) A time.

    holder: Ints  # (N,) The agent that has it, or had it last; or -1.
    hands: Bools  # (N, 2) That hold it.
    caught: Bools  # (N,) It flew into those hands, and was not picked up.
    offset: Floats  # (N, 3) From its seat in those hands. A ball's dies away, and a box keeps its own.
    push: Floats  # (N, 3) By which other props have kept it from where those hands had it, in the last tick.
    with_holder: Bools  # (N,) It is held, or not yet clear of who let it go, and so does not meet that body.

    @classmethod
    def scripted(cls, world: Ints, stimulus: Ints) -> PropState:
        count = len(world)
        return cls(
            world=world,
            stimulus=stimulus,
            is_ball=np.ones(count, bool),
            half=np.zeros((count, 3)),
            radius=np.zeros(count),
            inner_radius=np.zeros(count),
            mode=np.full(count, Mode.SCRIPTED),
            since=np.full(count, -np.inf),
            position=np.zeros((count, 3)),
            rotation=np.tile(IDENTITY, (count, 1, 1)),
            velocity=np.zeros((count, 3)),
            spin=np.zeros((count, 3)),
            still_ticks=np.zeros(count, int),
            still_at=np.zeros((count, 3)),
            bed=np.zeros(count),
            bed_edition=np.zeros(count, np.int64),
            upright=np.zeros((count, 3)),
            slip=np.zeros((count, 3)),
            ground=np.zeros(count),
            flush=np.zeros(count),
            meets_meshes_from=np.full(count, -np.inf),
            holder=np.full(count, -1),
            hands=np.zeros((count, 2), bool),
            caught=np.zeros(count, bool),
            offset=np.zeros((count, 3)),
            push=np.zeros((count, 3)),
            with_holder=np.zeros(count, bool),
        )

    def rows_in(self, mode: int) -> list[int]:
        rows: list[int] = (self.mode == mode).nonzero()[0].tolist()
        return rows

    def shape(self, rows: Ints, axes: Floats, rounded: Bools) -> None:
        """Take size and rotation from the stimuli's boxes (n, 3, 3)."""
        sides = axes.swapaxes(-1, -2)
        half = np.maximum(length(sides), _THINNEST)
        self.rotation[rows], self.radius[rows] = unit(sides).swapaxes(-1, -2), half.max(axis=1)
        self.half[rows], self.inner_radius[rows], self.is_ball[rows] = half, half.min(axis=1), False
        self.make_balls(rows[are_balls(half, rounded)])

    def spare(self, now: float, rows: Ints | int, agent: Ints | int) -> None:
        """Let loose props pass through those agents until they are clear of them."""
        self.holder[rows], self.with_holder[rows], self.since[rows] = agent, True, now

    def make_balls(self, rows: Ints) -> None:
        self.is_ball[rows], self.half[rows], self.inner_radius[rows] = True, self.radius[rows, None], self.radius[rows]

    def axes(self, rows: Ints) -> Floats:
        """(n, 3, 3) Columns run from the centre to the faces of each box."""
        return self.rotation[rows] * self.half[rows, None]

    def bottom(self, rows: Ints) -> Floats:
        """(n,) The height of the lowest point."""
        below = np.where(self.is_ball[rows], self.radius[rows], np.abs(self.axes(rows)[:, 2]).sum(axis=1))
        return self.position[rows, 2] - below
