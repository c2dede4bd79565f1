"""Whether there is room for the head and shoulders of one who leans to a thing. In metres."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, select
from ...basics.geometry import UP, length, unit
from ..body.figure import Piece
from ..body.ground import Solids
from ..body.skeleton import Joint
from ..moves.mechanics import Mechanics
from .obstacles import Obstacles

_DISTANCES = np.linspace(0.2, 1.2, 21)  # From the thing, in the body's units.
_DEEPEST_LEAN_DEGREES = 72.0
_ARM_SHARE = 0.92  # Of its reach.
# For an adult.
_SPARE_METRES = 0.05
_SQUATTING_METRES = 0.01  # It squats only to gain more room than this.
# The head is felt for by lines, from its way down up to where it stood: so far along that way, and so far ahead of it.
_ALONG = np.array([0.5, 1.0, 1.0, 1.0, 1.0])[:, None]
_AHEAD_RADII = np.array([1.0, 1.0, 0.7, 0.3, -0.3])[:, None]
_RISING_RADII = 3.0  # At most, of their length.
_MET_SHARE = 1.0  # Of its radius, which is taken to be lacking for each line that meets something.
_SHORT_SHARE = 10.0  # Of what its hands would fall short, likewise.


@dataclass(frozen=True)
class _Lean:
    """For each of the `_DISTANCES`."""

    ahead: Floats  # How far the middle of the head comes before the place where it stands.
    height: Floats  # And how high above that.
    short: Floats  # By how much more its hands fall short than from the best place.


class LeanRoom:
    def __init__(self, mechanics: Mechanics, row: int, goal: Floats, floor: float) -> None:
        self._goal, self._scale = goal, float(mechanics.build.scale[row])
        self._head = mechanics.figure.at_rest.middle[row, Piece.HEAD]
        self._radius = float(mechanics.figure.head_radius[row]) + _SPARE_METRES * self._scale
        self._stoop, self._squat = (self._lean(mechanics, row, goal[2] - floor, squats) for squats in (0.0, 1.0))

    def heads(self, places: Floats, squats: bool = False) -> Floats:
        """(n, 3) For one who stands at each place (n, 3)."""
        lean, offset = self._squat if squats else self._stoop, (self._goal - places) * (1 - UP)
        ahead, height = (self._at(places, one)[:, None] for one in (lean.ahead, lean.height))
        return places + unit(offset) * ahead + UP * height

    def lack(self, places: Floats, obstacles: Obstacles, solids: Solids | None) -> Floats:
        """(n,) About how far into something one who leaned from each place would come."""
        under, people = self.heads(places) * (1 - UP) + places * UP, select(obstacles, obstacles.is_person)
        room = np.minimum(*(people.room(one, self._head[2], -np.inf) for one in (under, (under + places) / 2)))
        lack = np.maximum(self._radius - room, 0.0)
        if solids and (met := self._met(places, solids, squats=False)).any():
            lack += np.minimum(met, self._met(places, solids, squats=True))
        return lack + _SHORT_SHARE * self._at(places, self._stoop.short) if lack.any() else lack

    def must_squat(self, place: Floats, solids: Solids) -> bool:
        stooping = self._met(place[None], solids, squats=False)[0]
        return bool(stooping > 0 and self._met(place[None], solids, squats=True)[0] < stooping)

    def _met(self, places: Floats, solids: Solids, squats: bool) -> Floats:
        """(n,) The `lack` among furniture. A head that went in between two shelves would meet one as it rose."""
        heads, upright = self.heads(places, squats)[:, None], (places + UP * self._head[2])[:, None]
        forward = unit((self._goal - places) * (1 - UP))[:, None] * self._radius
        middles = upright + (heads - upright) * _ALONG + forward * _AHEAD_RADII
        top = np.minimum(middles[..., 2:] + _RISING_RADII * self._radius, upright[..., 2:] + self._radius)
        start = np.concatenate([middles - UP * self._radius, heads - forward], axis=1)
        end = np.concatenate([middles * (1 - UP) + top * UP, heads + forward], axis=1)
        is_met = np.isfinite(solids.cast(start.reshape(-1, 3), end.reshape(-1, 3))[0]).reshape(len(places), -1)
        extra = _SQUATTING_METRES * self._scale + _SHORT_SHARE * self._at(places, self._squat.short)
        return np.asarray(is_met.sum(axis=1) * self._radius * _MET_SHARE + extra * squats)

    def _at(self, places: Floats, values: Floats) -> Floats:
        return np.interp(length(self._goal[:2] - places[:, :2]) / self._scale, _DISTANCES, values)

    def _lean(self, mechanics: Mechanics, row: int, height: float, squats: float) -> _Lean:
        scale, rows = self._scale, np.full(len(_DISTANCES), row)
        target = np.column_stack([0 * _DISTANCES, _DISTANCES, np.full(len(rows), height / scale)])
        hands, crouches = np.ones((len(rows), 2), bool), np.ones(len(rows), bool)
        pelvis, angles, short = mechanics.reach.posture(
            rows, target, hands, crouches, _ARM_SHARE, _DEEPEST_LEAN_DEGREES, squats
        )
        spine, pitch = self._head[2] - mechanics.body.rest[row, Joint.THIGH_L, 2], np.radians(angles[:, 1])
        ahead = pelvis[:, 1] * scale + spine * np.sin(pitch) + self._head[1]
        short = np.maximum(short * scale + _SPARE_METRES * scale, 0.0)
        return _Lean(ahead, pelvis[:, 2] * scale + spine * np.cos(pitch), short - short.min())
