"""What shots ask of their kickers."""

import numpy as np

from ..basics.arrays import Floats
from ..simulation.direction.beats import KICK, Beat, Strike
from .shots import Shots

# Seconds before a kick from which its kicker may set off for it.
_LEAD = 14.0


def kick_beats(shots: Shots, side: Floats) -> tuple[Beat, ...]:
    """`side` (n,) is 1 for the right foot, -1 for the left, and 0 for a kicker that plays its own clip."""
    is_at_rest = ~shots.chained | np.isfinite(shots.stopping_times())
    beats = []
    for row in np.flatnonzero((shots.kicker >= 0) & (side != 0)).tolist():
        place, velocity, time = shots.start[row].tolist(), shots.velocity[row].tolist(), float(shots.time[row])
        strike = Strike(
            tuple(place), tuple(velocity), float(shots.radius[row]), float(side[row]), bool(is_at_rest[row])
        )
        beats.append(Beat(KICK, int(shots.kicker[row]), row, time, time, _LEAD, strike=strike))
    return tuple(beats)
