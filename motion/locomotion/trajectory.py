"""The smooth track that a body's weight follows over the ground, in the world and in the body's own units."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import TINY, clamp, dot, length, limit_length, wrapped
from ...basics.springs import lag, lag_delay
from ..requests.kinds import CALM, URGENT

BOUND = 2.0  # The urgency with which it keeps to a path that the animator has keyed.
_URGENCIES = (CALM, URGENT, BOUND)

# For each of those. A gain is the rate at which an error is corrected.
_MOST_ACCELERATION = (1.7, 7.5, 26.0)
_VELOCITY_GAIN = (2.8, 10.0, 18.0)
_ACCELERATION_HALF_LIFE = (0.0762, 0.0208, 0.0104)
_EASING_FACTOR = (1.6, 0.9, 1.4)
_MOST_TURN_RADIANS_PER_TIME = (3.1, 4.6, 9.0)
_HEADING_GAIN = (3.5, 5.5, 11.0)
_TURN_RATE_HALF_LIFE = (0.0693, 0.0416, 0.0208)

_BRAKING_SHARE = 0.85  # Of the most acceleration.


@dataclass
class Goal:
    place: Floats  # (A, 2)
    drift: Floats  # (A, 2) The velocity of the place itself.
    speed: Floats  # (A,) The most at which it closes on the place.
    heading: Floats  # (A,)
    urgency: Floats  # (A,)


class Trajectory:
    def __init__(self, place: Floats, heading: Floats, step: Floats) -> None:
        agents = len(place)
        self._step = step
        self.place, self.heading = place.copy(), heading.copy()
        self.velocity, self.acceleration, self.wanted = np.zeros((3, agents, 2))
        self.turn_rate: Floats = np.zeros(agents)
        zero = np.zeros(agents)
        self.goal = Goal(place.copy(), np.zeros((agents, 2)), zero + 1, heading.copy(), zero.copy())

    def advance(self) -> None:
        goal, step = self.goal, self._step
        most, gain, half_life, turn_speed, turn_gain, turn_half_life = (
            np.interp(goal.urgency, _URGENCIES, table)
            for table in (
                _MOST_ACCELERATION,
                _VELOCITY_GAIN,
                _ACCELERATION_HALF_LIFE,
                _MOST_TURN_RADIANS_PER_TIME,
                _HEADING_GAIN,
                _TURN_RATE_HALF_LIFE,
            )
        )
        way = goal.place - self.place
        distance = length(way)
        # Far off it brakes steadily, and near its goal ever more gently, so that its lag does not carry it past.
        braking = _BRAKING_SHARE * most
        easing = braking * (np.interp(goal.urgency, _URGENCIES, _EASING_FACTOR) / gain + lag_delay(half_life))
        speed = np.minimum(goal.speed, np.sqrt(2 * braking * distance + easing**2) - easing)
        self.wanted = goal.drift + way * (speed / np.maximum(distance, TINY))[:, None]
        push = limit_length((self.wanted - self.velocity) * gain[:, None], most)
        self.acceleration = lag(self.acceleration, push, step[:, None], half_life=half_life[:, None])
        self.velocity = self.velocity + self.acceleration * step[:, None]
        self.place = self.place + self.velocity * step[:, None]
        turn_rate = clamp(turn_gain * wrapped(goal.heading - self.heading), -turn_speed, turn_speed)
        self.turn_rate = lag(self.turn_rate, turn_rate, step, half_life=turn_half_life)
        self.heading = self.heading + self.turn_rate * step

    def ahead(self, rows: Ints, time: Floats) -> tuple[Floats, Floats, Floats]:
        """The place (n, 2), velocity (n, 2) and heading (n,) that `rows` expect to have after `time` (n,)."""
        goal, wanted = self.goal, self.wanted[rows]
        most, gain, turn_speed = (
            np.interp(goal.urgency[rows], _URGENCIES, one)
            for one in (_MOST_ACCELERATION, _VELOCITY_GAIN, _MOST_TURN_RADIANS_PER_TIME)
        )
        gap, time = self.velocity[rows] - wanted, time[:, None]
        settling = np.maximum(0.7 * length(gap) / most, 1 / gain)[:, None]
        kept, drifted = np.exp(-time / settling), goal.drift[rows] * time
        own = wanted * time + gap * settling * (1 - kept) - drifted
        # It will stop at its goal, unless it is going too fast to.
        stopping = length(self.velocity[rows] - goal.drift[rows]) ** 2 / (2 * most)
        room = np.maximum(length(goal.place[rows] - self.place[rows]), stopping)
        widest = 0.85 * turn_speed * time[:, 0]
        turn = clamp(wrapped(goal.heading[rows] - self.heading[rows]), -widest, widest)
        return self.place[rows] + drifted + limit_length(own, room), wanted + gap * kept, self.heading[rows] + turn

    def way_left(self, rows: Ints, way: Floats) -> Floats:
        """(n,) How far `rows` will go on along the unit vectors `way` (n, 2). A keyed path has no known end."""
        return np.where(self.goal.drift[rows].any(axis=1), np.inf, dot(self.goal.place[rows] - self.place[rows], way))

    def stop(self, rows: Ints, place: Floats, heading: Floats) -> None:
        """Put `rows` at rest, with nowhere to go."""
        self.place[rows] = self.goal.place[rows] = place
        self.heading[rows] = self.goal.heading[rows] = heading
        for motion in (self.velocity, self.acceleration, self.wanted, self.turn_rate, self.goal.drift):
            motion[rows] = 0.0
