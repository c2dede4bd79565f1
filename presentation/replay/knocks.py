"""The knocks that can be heard in a take."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.geometry import length
from ...simulation.physics.contact import HAND_PARTS, PART_NAMES
from ...simulation.physics.obstacles import GROUND, HARD, SOFT
from ...simulation.take.take import Take

# A touch that closes more slowly than this, in m/s, makes no sound.
_SILENT = 1.0


class Knock(IntEnum):
    KICK = 0
    GLOVES = 1
    BODY = 2
    GROUND = 3
    POST = 4
    NET = 5
    WHISTLE = 6


# Its time, kind and speed.
Heard = tuple[float, Knock, float]
_KNOCK_ON = {GROUND: Knock.GROUND, HARD: Knock.POST, SOFT: Knock.NET}


@dataclass(frozen=True)
class Knocks:
    """In order of time."""

    time: Floats  # (n,)
    kind: Ints  # (n,) A `Knock`.
    speed: Floats  # (n,)


def knocks_of(take: Take, track: Floats, games_own: Iterable[Heard]) -> Knocks:
    """`track` (ticks, S, 3) has the stimuli's true positions."""
    knocks = [(time, _KNOCK_ON[surface], speed) for time, surface, speed in take.bounces]
    for event in take.events:
        if event.kind == "contact" and take.setup.stimuli.owner[event.stimulus] < 0:
            kind = Knock.GLOVES if event.detail in PART_NAMES[:HAND_PARTS] else Knock.BODY
            knocks.append((event.time, kind, speed_before(track, event.time, event.stimulus)))
    heard = sorted(one for one in (*knocks, *games_own) if 0 <= one[0] <= take.simulation.time and one[2] > _SILENT)
    times, kinds, speeds = np.array(heard).reshape(-1, 3).T
    return Knocks(times, kinds.astype(int), speeds)


def speed_before(track: Floats, time: float, stimulus: int) -> float:
    tick = int(np.clip(time * TICKS_PER_SECOND, 1, len(track) - 1))
    return float(length(track[tick, stimulus] - track[tick - 1, stimulus])) / TICK
