"""Where the solid things that have moved now stand, and where each agent believes that they do.

Each time that one comes to rest is a stand of it. An agent begins with the first frame's, and learns of another only
by seeing or feeling the thing, or the place where it was.
"""

from collections.abc import Hashable

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import UP, length
from ..motion.body.ground import Movers, Solid, Solids
from ..motion.requests.vicinity import STANDING_SPEED, Layout
from .sight import Sight

_AWAY = -1  # It is moving, or is not there.
_SHIFTED_METRES = 0.08  # A smaller move, such as a tree's in the wind, makes no new stand.
_LEAST_HALF_METRES = 0.12  # What is smaller is in nobody's way.
_FELT_METRES = 0.6
_SHORT_METRES = 0.05  # A line of sight ends so far before a thing's box, or the thing would hide it.
_LOOK_SECONDS = 0.09  # At least, between looks.
_RIDING_SPEED_SHARE = 0.15  # Of a deck's speed: what goes with it to within this is on it.
_MOST_LAYOUTS = 64


class Layouts:
    def __init__(self, agents: int) -> None:
        self._stands: list[list[Solid | None]] = []  # Of each mover.
        self._true: Ints = np.zeros(0, int)
        self._believed: Ints = np.zeros((agents, 0), int)
        self._corners: Floats = np.zeros((0, 3, 4))  # Of each mover's box, at its last stand: its axes and centre.
        self._made: dict[Hashable, Layout] = {}
        self._looked_at = -np.inf

    def update(self, now: float, movers: Movers | None, sight: Sight, feet: Floats, walks: Bools) -> None:
        """Only those who may walk (A,) need look."""
        if movers is None or now < self._looked_at + _LOOK_SECONDS:
            return
        self._looked_at, corners = now, np.dstack([movers.axes, movers.centre])
        if (added := len(corners) - len(self._stands)) > 0:
            fresh = [movers.first_solid(row) for row in range(len(self._stands), len(corners))]
            # What has moved from the start is no part of the place that it was told of.
            told = np.where(np.array([one is None for one in fresh]) & _matters(movers)[-added:], _AWAY, 0)
            self._stands += [[one] for one in fresh]
            self._true, self._corners = (
                np.append(self._true, told),
                np.vstack([self._corners, np.full((added, 3, 4), np.inf)]),
            )
            self._believed = np.hstack([self._believed, np.tile(told, (len(feet), 1))])
        rests = movers.is_there & (_speed(movers) < STANDING_SPEED)
        is_new = (self._true == _AWAY) | (np.abs(corners - self._corners).max(axis=(1, 2)) > _SHIFTED_METRES)
        self._true[~rests & _matters(movers)] = _AWAY
        for row in np.flatnonzero(rests & is_new & _matters(movers)).tolist():
            self._true[row], self._corners[row] = len(self._stands[row]), corners[row]
            self._stands[row].append(movers.solid(row))

        agent, mover = np.nonzero((self._believed != self._true) & walks[:, None])
        if len(agent):
            was = [self._stand(row, stand) for row, stand in zip(mover, self._believed[agent, mover], strict=True)]
            is_gone = self._notices(agent, was, sight, feet)
            self._believed[agent[is_gone], mover[is_gone]] = _AWAY
            is_found = self._notices(agent, [self._stand(row, self._true[row]) for row in mover], sight, feet)
            self._believed[agent[is_found], mover[is_found]] = self._true[mover[is_found]]

    def of(self, agent: int | None, solids: Solids | None) -> Layout:
        """As that agent believes it, or with None as it is."""
        stands = self._true if agent is None else self._believed[agent]
        edition = tuple((row, stand) for row, stand in enumerate(stands.tolist()) if stand)
        fixtures, movers = (solids.fixtures, solids.movers) if solids else (None, None)
        # Those that began to move since the last look are still where they were.
        unnoted = range(len(stands), len(movers.names) if movers else 0)
        key = edition, len(stands) + len(unnoted), solids is None
        if key not in self._made or self._made[key].fixtures is not fixtures:
            placed = [self._stand(row, stand) for row, stand in enumerate(stands.tolist())]
            placed += [movers.first_solid(row) for row in unnoted if movers]
            self._made[key] = Layout(fixtures, tuple(filter(None, placed)), edition)
            if len(self._made) > _MOST_LAYOUTS:
                del self._made[next(iter(self._made))]
        return self._made[key]

    def _stand(self, row: int, stand: int) -> Solid | None:
        return None if stand == _AWAY else self._stands[row][stand]

    @staticmethod
    def _notices(agents: Ints, solids: list[Solid | None], sight: Sight, feet: Floats) -> Bools:
        """(n,) It feels the box of each, or sees its nearest point or its middle."""
        noticed, rows = np.zeros(len(agents), bool), np.flatnonzero([one is not None for one in solids])
        if len(rows):
            low, high = np.array([(one.low, one.high) for one in solids if one]).swapaxes(0, 1)
            agents, eye = agents[rows], sight.eye.position[agents[rows]]
            waist = (eye + feet[agents]) / 2
            noticed[rows] = length(np.clip(waist, low, high) - waist) < _FELT_METRES * ((eye - feet[agents]) @ UP)
            low, high = low - _SHORT_METRES, high + _SHORT_METRES
            toward = (low + high) / 2 - eye
            enters = (1 - (high - low) / 2 / np.maximum(np.abs(toward), 1e-9)).max(axis=1, keepdims=True)
            for points in (np.clip(eye, low, high), eye + toward * np.maximum(enters, 0.0)):
                noticed[rows] |= sight.sees(agents, points)
        return noticed


def riding(solids: Solids | None, motion: Floats, shift: Floats) -> Layout:
    """All that goes along with a carrier, whose `motion` (4, 4) gives the velocity of a point."""
    if not (solids and (movers := solids.movers)):
        return Layout(solids.fixtures if solids else None, shift=shift)
    velocity = movers.centre @ motion[:3, :3].T + motion[:3, 3]
    is_along = length(movers.velocity - velocity) < STANDING_SPEED + _RIDING_SPEED_SHARE * length(velocity)
    rows = np.flatnonzero(is_along & movers.is_there & _matters(movers)).tolist()
    return Layout(None, tuple(filter(None, map(movers.solid, rows))), tuple(rows), shift)


def _matters(movers: Movers) -> Bools:
    return ~movers.is_character & (np.abs(movers.axes).max(axis=(1, 2)) > _LEAST_HALF_METRES)


def _speed(movers: Movers) -> Floats:
    return length(movers.velocity) + np.abs(movers.spin) * np.abs(movers.axes[:, :2]).max(axis=(1, 2))
