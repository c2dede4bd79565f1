"""A mesh that moves under an agent's feet, such as a lift, carries it just as a parent would."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.clock import TICK
from ..basics.geometry import UP, length, rotate, without_stretch
from ..motion.body.skeleton import FEET, Body, Pose
from .physics.moving_meshes import END, Meshes, velocity_at
from .scene.source import SceneSample

# From the soles, for an adult.
_FELT_ABOVE_METRES = 0.1
_FELT_BELOW_METRES = 0.5
_FLUSH_METRES = 1e-3  # A deck that is no further under a floor bears the feet.
_ALONG_SHARE = 0.5  # Of a deck's velocity: an animation that is nearer than this to it goes along already.


class Decks:
    def __init__(self, body: Body, may_ride: Bools, first: Pose) -> None:
        """`may_ride` (A,) marks those whose legs the simulation may move."""
        self._body, self._rows = body, np.flatnonzero(may_ride)
        # (A, 2, 4, 4) How each has been carried since the start, up to the latest even and odd tick.
        self._carried = np.tile(np.eye(4), (len(may_ride), 2, 1, 1))
        self._has_carried, self._tick, self._own = False, 0, first
        self._pose = first
        self._last: tuple[Pose, Floats, Pose] | None = None  # An own pose, how it was carried, and the result.

    def note(self, pose: Pose) -> None:
        """The bodies at the end of a tick."""
        self._pose = pose

    def carried(self, tick: int, sample: SceneSample) -> SceneSample:
        """The sample of that tick, as if each agent were parented to the decks that it has stood on.

        Give it every tick in order. It may go back by one, since bodies are solved a tick ahead.
        """
        if tick > self._tick:
            self._tick, before, self._own = tick, self._own, sample.base
            if self._has_carried:
                self._carried[:, tick % 2] = self._carried[:, 1 - tick % 2]
            if len(self._rows) and sample.has_moving_meshes:
                self._ride(tick, before, sample)
        if not self._has_carried:
            return sample
        own, carried = sample.base, self._carried[:, tick % 2].copy()
        # A pose that has not changed stays the same object, which lets the body skip reading it again.
        if not (self._last and self._last[0] is own and np.array_equal(self._last[1], carried)):
            turn = carried[:, None, :3, :3]
            moved = own.with_joints(rotate(turn, own.position) + carried[:, None, :3, 3], turn @ own.rotation)
            self._last = own, carried, moved
        return replace(
            sample, base=self._last[2], carrier=carried if sample.carrier is None else carried @ sample.carrier
        )

    def _ride(self, tick: int, own_before: Pose, sample: SceneSample) -> None:
        assert sample.surfaces
        rows, size = self._rows, self._body.size[self._rows, None, None]
        soles = (self._pose.position[:, FEET] - UP * self._body.rest[:, FEET, 2:])[rows]
        top, bottom = (soles + UP * size * rise for rise in (_FELT_ABOVE_METRES, -_FELT_BELOW_METRES))
        top, bottom = top.reshape(-1, 3), bottom.reshape(-1, 3)
        if not (movers := sample.moving_meshes(bottom, top)):
            return
        meshes = Meshes(sample.surfaces, movers).between(END, END)
        shares = np.array([meshes.part(mover).cast(top, bottom, True)[0] for mover in range(-1, len(movers))])
        shares[0] += _FLUSH_METRES / length(top - bottom)
        under = shares.argmin(axis=0).reshape(-1, 2) - 1
        if not (is_on := (under >= 0).all(axis=1)).any():
            return
        rows, lower = rows[is_on], soles[is_on, :, 2].argmin(axis=1)
        motion = _rigid_at(meshes.motions[under[is_on, lower]], soles[is_on, lower])
        before, after = (own.position[rows][:, FEET] for own in (own_before, sample.base))
        given = velocity_at(motion[:, None], before)
        is_along = (length((after - before) / TICK - given) < _ALONG_SHARE * length(given)).any(axis=1)
        if len(rows := rows[~is_along]):
            self._carried[rows, tick % 2] = motion[~is_along] @ self._carried[rows, tick % 2]
            self._has_carried = True


def _rigid_at(motion: Floats, point: Floats) -> Floats:
    """(n, 4, 4) Without any stretch, but taking each point where it did."""
    rigid = without_stretch(motion)
    rigid[:, :3, 3] += rotate(motion[:, :3, :3] - rigid[:, :3, :3], point)
    return rigid
