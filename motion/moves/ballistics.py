"""Aiming what is thrown or kicked. In metres and seconds."""

from ...basics.arrays import Floats
from ...basics.geometry import GRAVITY, UP, length

_AIMING_ROUNDS = 4
_AIR_STEPS = 24


def launch_velocity(start: Floats, target: Floats, time: Floats, drag: float) -> Floats:
    """(n, 3) That gets there in `time` (n,), corrected for the air by trying it out in the mind."""
    time = time[:, None]
    launch, step = (target - start) / time + UP * GRAVITY * time / 2, time / _AIR_STEPS
    for _ in range(_AIMING_ROUNDS):
        place, velocity = start, launch
        for _ in range(_AIR_STEPS):
            after = velocity / (1 + drag * length(velocity)[:, None] * step) - UP * GRAVITY * step
            place, velocity = place + (velocity + after) / 2 * step, after
        launch = launch + (target - place) / time
    return launch
