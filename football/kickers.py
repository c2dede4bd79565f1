"""What shots ask of their kickers and blockers."""

from typing import Any

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..motion.requests.kinds import Technique
from ..simulation.direction.beats import KICK, Beat, Strike
from .shots import Shots

# Seconds before a kick from which its kicker may set off for it.
_LEAD = 14.0
_LONGEST_BETWEEN_TOUCHES_SECONDS = 2.2
_HIGHEST_TOUCH_METRES = 0.5


def kick_beats(shots: Shots, side: Floats, technique: Ints | int = Technique.USUAL) -> tuple[Beat, ...]:
    """`side` (n,) is 1 for the right foot, -1 for the left, and 0 for a kicker that plays its own clip."""
    is_at_rest = ~shots.chained | np.isfinite(shots.stopping_times())
    technique = np.where(_are_touches(shots) & (technique == Technique.USUAL), Technique.TOUCH, technique)

    def beat(row: int, agent: int, time: float, place: Floats, *manner: Any) -> Beat:
        strike = Strike(tuple(place.tolist()), tuple(shots.velocity[row].tolist()), float(shots.radius[row]), *manner)
        return Beat(KICK, int(agent), row, float(time), float(time), _LEAD, strike=strike)

    beats = []
    for row in np.flatnonzero((shots.kicker >= 0) & (side != 0)).tolist():
        manner = float(side[row]), bool(is_at_rest[row]), Technique(technique[row])
        beats.append(beat(row, shots.kicker[row], shots.time[row], shots.start[row], *manner))
    for row in np.flatnonzero(shots.blocker >= 0).tolist():
        time = shots.time[row] + shots.block_delay[row]
        beats.append(beat(row, shots.blocker[row], time, shots.block_place[row], 1.0, False, Technique.BLOCK))
    return tuple(beats)


def _are_touches(shots: Shots) -> Bools:
    """(n,) Its own kicker soon plays it on, so he is dribbling."""
    previous, is_touch = shots.previous(), np.zeros(len(shots.time), bool)
    is_own = shots.chained & (shots.kicker == shots.kicker[previous])
    is_touch[previous[is_own & (shots.time - shots.time[previous] < _LONGEST_BETWEEN_TOUCHES_SECONDS)]] = True
    return is_touch & (shots.start[:, 2] - shots.ground < _HIGHEST_TOUCH_METRES)
