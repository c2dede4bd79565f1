"""What the adaptive predictor learns about each object as it watches: how it turns, and where and how it rebounds."""

from __future__ import annotations

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import GRAVITY
from .models import AIRBORNE, column

if not cython.compiled:
    from math import isnan, sqrt

    from ...basics.scalars import clamp, lerp, square
    from ...basics.vectors import Index, Vec, bool_at, float_at, put, put_vec, vec_at

NO_GROUND = -1e12

_PRIOR_RESTITUTION = column("restitution")[AIRBORNE]
_PRIOR_CARRY = column("carry")[AIRBORNE]
_LEAST_RESTITUTION = 0.05
_MOST_RESTITUTION = 0.98

TURN_MEMORY = 3.0  # s
AGILITY_MEMORY = 0.5  # s
FLIGHT_MEMORY = 0.15  # s
SLOW = 0.19  # m/s. Ratios of speeds well below this are noise.
LEAST_DROP = 0.1  # m. A rebound from less may be noise.
NEAR_GROUND = 0.2  # m
_SINKING = 0.5  # m/s
_LONGEST_CATCH = 0.4  # s. A turn upward that comes later after a flight is no rebound.
_SURELY = 0.9
_LEAST_FREQUENCY = 0.05  # rad/s


@dataclass
class Habits:
    """Fields are (n,) unless they say otherwise."""

    mean_squares: Floats  # (n, 2) Of speed and acceleration.
    agility: Floats  # (n, 3) The recent mean square of acceleration along each axis.
    descending: Bools
    flight: Floats  # (n, 3) The level velocity and the apex of the present or latest free flight.
    since_flight: Floats  # s
    arrival: Floats  # (n, 3) The same, for the flight that ended in the latest rebound.
    lowest: Floats  # The height of the lowest rebound so far, or NaN.
    restitution: Floats  # (n, a) For each airborne model, the share of vertical speed that a bounce keeps.
    carry: Floats  # (n, a) The same for level speed.
    ground: Floats  # Where the object's centre will bounce, or NO_GROUND.

    @classmethod
    def unknown(cls, count: int) -> Habits:
        return cls(
            mean_squares=np.zeros((count, 2)),
            agility=np.zeros((count, 3)),
            descending=np.zeros(count, dtype=bool),
            flight=np.full((count, 3), NO_GROUND),
            since_flight=np.zeros(count),
            arrival=np.full((count, 3), NO_GROUND),
            lowest=np.full(count, np.nan),
            restitution=np.tile(_PRIOR_RESTITUTION, (count, 1)),
            carry=np.tile(_PRIOR_CARRY, (count, 1)),
            ground=np.full(count, NO_GROUND),
        )


def frequency_of(habits: Habits, track: Index) -> float:
    """In rad/s. On a circle and on a pendulum alike, it is the ratio of typical acceleration to typical speed."""
    speed, acceleration = float_at(habits.mean_squares, track, 0), float_at(habits.mean_squares, track, 1)
    return sqrt(acceleration / (speed + square(SLOW)) + square(_LEAST_FREQUENCY))


def learn_turning(habits: Habits, track: Index, velocity: Vec, acceleration: Vec, span: float) -> None:
    """From the turning model's state, `span` seconds after the last."""
    means, squares = (
        vec_at(habits.mean_squares, track),
        Vec(velocity.dot(velocity), acceleration.dot(acceleration), 0.0),
    )
    put_vec(means + (squares - means) * (span / (span + TURN_MEMORY)), habits.mean_squares, track)
    level = (square(acceleration.x) + square(acceleration.y)) / 2
    means, squares = vec_at(habits.agility, track), Vec(level, level, square(acceleration.z))
    put_vec(means + (squares - means) * (span / (span + AGILITY_MEMORY)), habits.agility, track)


def learn_rebounds(habits: Habits, track: Index, height: float, velocity: Vec, airborne: float, span: float) -> None:
    """From the estimated height and velocity, and the probability of free flight."""
    climb, since_flight = velocity.z, float_at(habits.since_flight, track)
    turns_up = bool_at(habits.descending, track) and climb >= 0
    if turns_up and float_at(habits.flight, track, 2) - height > LEAST_DROP and since_flight < _LONGEST_CATCH:
        _note_rebound(habits, track, height - climb * span / 2)
    put(climb < 0, habits.descending, track)
    # An object that sinks gently below its lowest rebound shows that there is no surface there.
    if height < float_at(habits.lowest, track) and abs(climb) < _SINKING:
        put(height, habits.lowest, track)
    put(0.0 if airborne > _SURELY else since_flight + span, habits.since_flight, track)
    if airborne > _SURELY:
        put_vec(Vec(velocity.x, velocity.y, height + square(climb) / (2 * GRAVITY)), habits.flight, track)
        if climb >= 0:
            _compare_flights(habits, track, span)


def choose_ground(habits: Habits, track: Index, floor: float, height: float, spread: float) -> None:
    """The known floor, or else the lowest rebound; neither if the object is clearly below it."""
    ground = float_at(habits.lowest, track) if isnan(floor) else floor
    put(ground if height > ground - NEAR_GROUND - 3 * spread else NO_GROUND, habits.ground, track)


@cython.cfunc
def _note_rebound(habits: Habits, track: Index, contact: float) -> None:
    lowest, ground = float_at(habits.lowest, track), float_at(habits.ground, track)
    if isnan(lowest) or contact < lowest:
        put(contact, habits.lowest, track)
    # A blow from a bat or a hand, well above the ground, says nothing about the next bounce.
    is_blow, none = ground > NO_GROUND and contact > ground + NEAR_GROUND, Vec(NO_GROUND, NO_GROUND, NO_GROUND)
    put_vec(none if is_blow else vec_at(habits.flight, track), habits.arrival, track)
    put_vec(none, habits.flight, track)


@cython.cfunc
def _compare_flights(habits: Habits, track: Index, span: float) -> None:
    before, after, ground = vec_at(habits.arrival, track), vec_at(habits.flight, track), float_at(habits.ground, track)
    drop, rise = before.z - ground, max(after.z - ground, 0.0)
    if ground <= NO_GROUND or drop <= LEAST_DROP:
        return
    gain, restitution = span / (span + FLIGHT_MEMORY), clamp(sqrt(rise / drop), _LEAST_RESTITUTION, _MOST_RESTITUTION)
    kept, brought = before.level().dot(after), before.level().dot(before)
    for flier in range(len(_PRIOR_CARRY)):
        put(lerp(float_at(habits.restitution, track, flier), restitution, gain), habits.restitution, track, flier)
        carry = float_at(habits.carry, track, flier)
        seen = clamp((kept + carry * square(SLOW)) / (brought + square(SLOW)), -1.0, 1.0)
        put(lerp(carry, seen, gain), habits.carry, track, flier)
