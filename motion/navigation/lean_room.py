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

_DISTANCES = np.linspace(0.2, 1.2, 11)  # From the thing, in the body's units.
_DEEPEST_LEAN_DEGREES = 72.0
_STRAIGHT_ARM_SHARE = 0.9
_SPARE_METRES = 0.06  # For an adult.
# Where the head is felt for furniture, along the lean and in its radius, and how far up and down from there.
_CHORDS = np.array([-0.8, 0.0, 0.6, 0.95])
_MET_SHARE = 0.8  # Of its radius, which is taken to be lacking for each line that meets something.
_CHORD_HALVES = np.sqrt(1 - _CHORDS**2 / 2)


@dataclass(frozen=True)
class LeanRoom:
    goal: Floats  # (3,)
    distances: Floats  # (k,) From the goal, of places to stand.
    ahead: Floats  # (k,) How far before each the middle of the head comes.
    height: Floats  # (k,) And how high above the floor.
    standing_height: float
    radius: float

    @classmethod
    def of(cls, mechanics: Mechanics, row: int, goal: Floats, floor: float, squats: float = 0.0) -> "LeanRoom":
        build, figure, rows = mechanics.build, mechanics.figure, np.full(len(_DISTANCES), row)
        scale, rest = float(build.scale[row]), mechanics.body.rest[row]
        target = np.column_stack([0 * _DISTANCES, _DISTANCES, np.full(len(rows), (goal[2] - floor) / scale)])
        hands, crouches = np.ones((len(rows), 2), bool), np.ones(len(rows), bool)
        pelvis, angles, _ = mechanics.reach.posture(
            rows, target, hands, crouches, _STRAIGHT_ARM_SHARE, _DEEPEST_LEAN_DEGREES, squats
        )
        head = figure.at_rest.middle[row, Piece.HEAD]
        spine, pitch = head[2] - rest[Joint.THIGH_L, 2], np.radians(angles[:, 1])
        ahead = pelvis[:, 1] * scale + spine * np.sin(pitch) + head[1]
        height = pelvis[:, 2] * scale + spine * np.cos(pitch)
        radius = float(figure.head_radius[row]) + _SPARE_METRES * scale
        return cls(goal, _DISTANCES * scale, ahead, height, float(head[2]), radius)

    def heads(self, places: Floats) -> Floats:
        """(n, 3) For one who stands at each place (n, 3)."""
        offset = (self.goal - places) * (1 - UP)
        ahead, height = (np.interp(length(offset), self.distances, one)[:, None] for one in (self.ahead, self.height))
        return places + unit(offset) * ahead + UP * height

    def lack(self, places: Floats, obstacles: Obstacles, solids: Solids | None) -> Floats:
        """(n,) About how far into something one who leaned from each place would come."""
        heads = self.heads(places)
        under = np.column_stack([heads[:, :2], places[:, 2]])
        people = select(obstacles, obstacles.is_person)
        room = np.minimum(*(people.room(one, self.standing_height, -np.inf) for one in (under, (under + places) / 2)))
        return np.maximum(self.radius - room, 0.0) + (self.met(places, solids) if solids else 0.0)

    def met(self, places: Floats, solids: Solids) -> Floats:
        """(n,) The same for furniture alone, on the head's way down and at its end."""
        heads, upright = self.heads(places), places + UP * self.standing_height
        forward = unit((self.goal - places) * (1 - UP)) * self.radius
        middles = heads[:, None] + forward[:, None] * _CHORDS[:, None]
        half = np.outer(_CHORD_HALVES, UP) * self.radius
        halfway = (upright + heads) / 2 + forward + UP * length(heads - upright)[:, None] / 8
        start = np.concatenate([middles - half, np.stack([upright + forward / 2, halfway, heads], axis=1)], axis=1)
        end = np.concatenate([middles + half, np.stack([halfway, heads + forward, heads + forward], axis=1)], axis=1)
        is_met = np.isfinite(solids.cast(start.reshape(-1, 3), end.reshape(-1, 3))[0]).reshape(len(places), -1)
        return np.asarray(is_met.sum(axis=1) * self.radius * _MET_SHARE)
