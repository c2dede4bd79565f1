"""What shows that a walker has noticed others: it glances at one who is in its way, and turns its shoulders to pass."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import UP, length, smoothstep, turned_by
from ..moves.mechanics import Mechanics
from ..requests.vicinity import NOBODY, Passers

_NOTICED_COST = 0.12
_GLANCE_SECONDS = 0.55
_BETWEEN_GLANCES_SECONDS = 1.8
_NEAREST_GLANCE_RADII = 5.0  # People look away as they pass.
_FACE_HEIGHT_SHARE = 0.92
_SQUEEZE_RADIANS = np.radians(42)
# In the two radii together: it turns fully for one who passes at the first, and not at all from the second.
_TIGHT_PASS_SHARE = 1.15
_EASY_PASS_SHARE = 1.55
_SQUEEZE_AHEAD_SECONDS = 0.6
_SQUEEZE_BEHIND_SECONDS = 0.1
_PASSING_SPEED = 0.4


class Manners:
    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics = mechanics
        self._glanced_at = np.full(mechanics.agents, -np.inf)
        self._whom: Ints = np.full(mechanics.agents, NOBODY)
        self._face, self._squeeze = np.full((mechanics.agents, 3), np.nan), np.zeros(mechanics.agents)

    def note(self, rows: Ints, passers: Passers, worst: Passers, danger: Floats, radius: Floats) -> None:
        """`worst` is the one that is most in the way of each, and `danger` how much."""
        mechanics, trajectory, now = self._mechanics, self._mechanics.locomotion.trajectory, self._mechanics.now
        place, heading = mechanics.locomotion.place[rows], trajectory.heading[rows, None]
        is_due = (now > self._glanced_at[rows] + _BETWEEN_GLANCES_SECONDS) & (worst.who != self._whom[rows])
        is_far = length(worst.place[:, :2] - place) > _NEAREST_GLANCE_RADII * radius
        glances = is_due & is_far & (danger > _NOTICED_COST) & (mechanics.liveliness[rows] > 0)
        self._glanced_at[rows[glances]], self._whom[rows[glances]] = now, worst.who[glances]
        row, column = np.nonzero((passers.who == self._whom[rows, None]) & (passers.who != NOBODY))
        height = np.minimum(passers.height[row, column], mechanics.body.stature[rows[row]] * 1.5) * _FACE_HEIGHT_SHARE
        self._face[rows[row]] = passers.place[row, column] + UP * height[:, None]

        own = trajectory.velocity[rows] * mechanics.build.tempo[rows, None]
        offset = turned_by(passers.place[..., :2] - place[:, None], -heading)
        closing = turned_by(own[:, None] - passers.velocity, -heading)[..., 1]
        touching = radius[:, None] + passers.radius
        is_passing = (passers.who != NOBODY) & passers.is_person & (closing > _PASSING_SPEED)
        is_passing &= offset[..., 1] < closing * _SQUEEZE_AHEAD_SECONDS + touching / 2
        is_passing &= (offset[..., 1] > -closing * _SQUEEZE_BEHIND_SECONDS) & (np.abs(offset[..., 0]) > touching / 3)
        loose = (np.abs(offset[..., 0]) / touching - _TIGHT_PASS_SHARE) / (_EASY_PASS_SHARE - _TIGHT_PASS_SHARE)
        # The nearer shoulder goes back, so that it faces whoever it passes.
        turns = -np.sign(offset[..., 0]) * (1 - smoothstep(loose)) * is_passing
        self._squeeze[rows] = _SQUEEZE_RADIANS * turns[np.arange(len(rows)), np.abs(turns).argmax(axis=1)]

    def show(self, now: float, goes: Bools) -> None:
        """A glance gives way to whatever else it needs to look at."""
        intent = self._mechanics.intent
        if np.count_nonzero(goes) and (glances := goes & (now < self._glanced_at + _GLANCE_SECONDS)).any():
            glances &= np.isnan(intent.look[:, 0]) & (intent.attend < 0)
            intent.look[glances] = self._face[glances]
        self._mechanics.locomotion.squeeze[:] = self._squeeze
        self._squeeze[:] = 0.0
