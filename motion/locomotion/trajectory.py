"""The smooth track that a body's weight follows over the ground, in the world and in the body's own units."""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from ..requests.kinds import CALM, URGENT

if not cython.compiled:
    from math import exp, log, sqrt

    from ...basics.rotations import turned_by
    from ...basics.scalars import clamp, decay, lag, square, wrapped
    from ...basics.table import Table
    from ...basics.vectors import TINY, ZERO, Index, Vec, float_at, put, put_vec, vec_at

BOUND = 2.0  # The urgency with which it keeps to a path that the animator has keyed.

# By urgency. A gain is the rate at which an error is corrected.
_MOST_ACCELERATION = Table({CALM: 1.7, URGENT: 7.5, BOUND: 26.0})
_VELOCITY_GAIN = Table({CALM: 2.8, URGENT: 10.0, BOUND: 18.0})
_ACCELERATION_HALF_LIFE = Table({CALM: 0.0762, URGENT: 0.0208, BOUND: 0.0104})
_EASING_FACTOR = Table({CALM: 1.6, URGENT: 0.9, BOUND: 1.4})
_MOST_TURN_RADIANS_PER_TIME = Table({CALM: 3.1, URGENT: 4.6, BOUND: 9.0})
_HEADING_GAIN = Table({CALM: 3.5, URGENT: 5.5, BOUND: 11.0})
_TURN_RATE_HALF_LIFE = Table({CALM: 0.0693, URGENT: 0.0416, BOUND: 0.0208})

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
        # Others keep the last tick's arrays.
        self.place, self.velocity, self.wanted = self.place.copy(), self.velocity.copy(), self.wanted.copy()
        self.heading, self.turn_rate = self.heading.copy(), self.turn_rate.copy()
        for row in range(len(self.place)):
            step, urgency = float_at(self._step, row), self.urgency(row)
            self._travel(row, step, urgency)
            self._turn(row, step, urgency)

    def urgency(self, row: Index) -> float:
        return float_at(self.goal.urgency, row)

    def lacking(self, row: Index) -> Vec:
        """The velocity that it has yet to gain."""
        return vec_at(self.wanted, row) - vec_at(self.velocity, row)

    def seen(self, row: Index, way: Vec) -> Vec:
        """A way in the world, as the body has it: to its right, and ahead."""
        return turned_by(way, -float_at(self.heading, row))

    def expected(self, row: Index, time: float) -> tuple[Vec, Vec, float]:
        """The place, velocity and heading that it expects to have after `time`."""
        goal, urgency, heading = self.goal, self.urgency(row), float_at(self.heading, row)
        place, velocity, wanted = vec_at(self.place, row), vec_at(self.velocity, row), vec_at(self.wanted, row)
        most, gap, drift = _MOST_ACCELERATION.at(urgency), velocity - wanted, vec_at(goal.drift, row)
        settling = max(0.7 * gap.length() / most, 1 / _VELOCITY_GAIN.at(urgency))
        kept = exp(-time / settling)
        own = wanted * time + gap * settling * (1 - kept) - drift * time
        # It will stop at its goal, unless it is going too fast to.
        room = max((vec_at(goal.place, row) - place).length(), square((velocity - drift).length()) / (2 * most))
        widest = 0.85 * _MOST_TURN_RADIANS_PER_TIME.at(urgency) * time
        turn = clamp(wrapped(float_at(goal.heading, row) - heading), -widest, widest)
        return place + drift * time + own.limited(room), wanted + gap * kept, heading + turn

    def ahead(self, rows: Ints, time: Floats) -> tuple[Floats, Floats, Floats]:
        """What is `expected` of `rows` after `time` (n,)."""
        places, velocities, headings = np.empty((len(rows), 2)), np.empty((len(rows), 2)), np.empty(len(rows))
        for index in range(len(rows)):
            place, velocity, heading = self.expected(rows[index], float_at(time, index))
            put_vec(place, places, index)
            put_vec(velocity, velocities, index)
            put(heading, headings, index)
        return places, velocities, headings

    def way_left(self, row: Index, way: Vec) -> float:
        """How far it will go on along the unit vector `way`. A keyed path has no known end."""
        if vec_at(self.goal.drift, row).length() > 0:
            return np.inf
        return (vec_at(self.goal.place, row) - vec_at(self.place, row)).dot(way)

    def stop(self, row: Index, place: Vec, heading: float) -> None:
        """Put it at rest there. Its goal stays, but no longer drifts."""
        put_vec(place, self.place, row)
        put(heading, self.heading, row)
        put(0.0, self.turn_rate, row)
        for motion in (self.velocity, self.acceleration, self.wanted, self.goal.drift):
            put_vec(ZERO, motion, row)

    def stay(self, row: Index) -> None:
        """Make where it is its goal."""
        put_vec(vec_at(self.place, row), self.goal.place, row)
        put(float_at(self.heading, row), self.goal.heading, row)

    def _travel(self, row: Index, step: float, urgency: float) -> None:
        goal, place, velocity = self.goal, vec_at(self.place, row), vec_at(self.velocity, row)
        most, gain = _MOST_ACCELERATION.at(urgency), _VELOCITY_GAIN.at(urgency)
        half_life, way = _ACCELERATION_HALF_LIFE.at(urgency), vec_at(goal.place, row) - place
        # Far off it brakes steadily, and near its goal ever more gently, so that its lag does not carry it past.
        braking, distance = _BRAKING_SHARE * most, way.length()
        easing = braking * (_EASING_FACTOR.at(urgency) / gain + half_life / log(2.0))
        speed = min(float_at(goal.speed, row), sqrt(2 * braking * distance + square(easing)) - easing)
        wanted = vec_at(goal.drift, row) + way * (speed / max(distance, TINY))
        push = ((wanted - velocity) * gain).limited(most)
        acceleration = push + (vec_at(self.acceleration, row) - push) * decay(step, half_life)
        velocity += acceleration * step
        put_vec(wanted, self.wanted, row)
        put_vec(acceleration, self.acceleration, row)
        put_vec(velocity, self.velocity, row)
        put_vec(place + velocity * step, self.place, row)

    def _turn(self, row: Index, step: float, urgency: float) -> None:
        heading, most = float_at(self.heading, row), _MOST_TURN_RADIANS_PER_TIME.at(urgency)
        wanted = clamp(_HEADING_GAIN.at(urgency) * wrapped(float_at(self.goal.heading, row) - heading), -most, most)
        rate = lag(float_at(self.turn_rate, row), wanted, step, _TURN_RATE_HALF_LIFE.at(urgency))
        put(rate, self.turn_rate, row)
        put(heading + rate * step, self.heading, row)
