"""The smooth track that a walker's weight follows over the ground. Headings are radians to the left of +Y."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.geometry import clamp

# For an adult, in radians, metres and seconds.
_FASTEST_TURN, _TURN_GAIN, _TURN_LAG = 1.5, 2.4, 0.14
_GREATEST_ACCELERATION, _SPEED_GAIN, _SPEED_LAG = 1.3, 2.8, 0.09


def direction_of(heading: Floats) -> Floats:
    return np.stack([-np.sin(heading), np.cos(heading)], axis=-1)


def heading_of(direction: Floats) -> Floats:
    return np.arctan2(-direction[..., 0], direction[..., 1])


def wrapped(angle: Floats) -> Floats:
    return (angle + np.pi) % (2 * np.pi) - np.pi


class Course:
    def __init__(self, place: Floats, heading: Floats, tempo: Floats) -> None:
        """`tempo` (A,) is how much longer than an adult each walker takes over everything."""
        self.tempo = tempo
        self.place, self.heading = place, heading
        self.speed, self.acceleration, self.turn_rate = np.zeros((3, len(place)))

    def advance(self, heading: Floats, speed: Floats) -> None:
        """One tick toward a wanted heading and speed."""
        tempo, step = self.tempo, TICK / self.tempo
        turn_rate = clamp(_TURN_GAIN * (heading - self.heading), -_FASTEST_TURN, _FASTEST_TURN) / tempo
        push = clamp(_SPEED_GAIN * (speed - self.speed) / tempo, -1.5 * _GREATEST_ACCELERATION, _GREATEST_ACCELERATION)
        self.turn_rate = self.turn_rate + (turn_rate - self.turn_rate) * np.minimum(step / _TURN_LAG, 1.0)
        self.acceleration = self.acceleration + (push - self.acceleration) * np.minimum(step / _SPEED_LAG, 1.0)
        self.speed = np.maximum(self.speed + self.acceleration * TICK, 0.0)
        self.heading = self.heading + self.turn_rate * TICK
        self.place = self.place + direction_of(self.heading) * (self.speed * TICK)[:, None]

    def ahead(self, seconds: Floats) -> tuple[Floats, Floats]:
        """Where it will be (A, N, 2), and its heading (A, N), after `seconds` (A, N) if it carries on so."""
        turn = 0.7 * self.turn_rate[:, None] * seconds
        speed = np.maximum(self.speed[:, None] + 0.2 * self.acceleration[:, None] * seconds, 0.0)
        travel = direction_of(self.heading[:, None] + turn / 2) * (speed * seconds)[..., None]
        return self.place[:, None] + travel, self.heading[:, None] + turn
