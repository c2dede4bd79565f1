"""Running straight through a place at a given time. In metres and seconds."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import length, unit
from ..requests.kinds import URGENT
from .mechanics import Mechanics

SPRINTING_SPEED = 7.5  # For an adult.
_STEERING_SECONDS = 0.2  # With less time left, it holds its course.
_LOOKING_ON_SECONDS = 2.0  # Its goal lies so far on, or it would brake for it.
_URGENCY = 0.85 * URGENT
_SLOWING = 2.4  # m/s^2.
_SLOWING_LAG_TIME = 0.25
_SLOWING_URGENCY = 0.3 * URGENT


def velocity_for(mechanics: Mechanics, place: Floats, seconds: Floats) -> Floats:
    """(A, 2) That brings each to its `place` (A, 2) in that time."""
    locomotion, tempo = mechanics.locomotion, mechanics.build.tempo[:, None]
    held = np.maximum(_STEERING_SECONDS * tempo - seconds[:, None], 0.0)
    way = place + locomotion.trajectory.velocity * tempo * held - locomotion.place
    wanted = way / (seconds[:, None] + held)
    return unit(wanted) * np.minimum(length(wanted)[:, None], SPRINTING_SPEED * tempo)


def run_at(mechanics: Mechanics, who: Bools, velocity: Floats, heading: Floats) -> None:
    locomotion, tempo = mechanics.locomotion, mechanics.build.tempo
    goal = locomotion.place + velocity * (_LOOKING_ON_SECONDS * tempo)[:, None]
    locomotion.go(who, goal, heading, length(velocity) / tempo, _URGENCY)


def run_out(mechanics: Mechanics, who: Bools) -> None:
    """Slow down over a few strides."""
    locomotion, build = mechanics.locomotion, mechanics.build
    velocity = locomotion.trajectory.velocity
    way = velocity * (length(velocity) / (2 * _SLOWING) + _SLOWING_LAG_TIME)[:, None] * build.scale[:, None]
    locomotion.go(who, locomotion.place + way, locomotion.trajectory.goal.heading, length(velocity), _SLOWING_URGENCY)
