"""What the adaptive predictor learns about each object as it watches: how it turns, and where and how it rebounds."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import GRAVITY, clamp, dot
from .models import AIRBORNE, column

NO_GROUND = -1e12

_PRIOR_RESTITUTION = column("restitution")[AIRBORNE]
_PRIOR_CARRY = column("carry")[AIRBORNE]
_RESTITUTION_RANGE = (0.05, 0.98)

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
_LEVEL_ALIKE = np.array([[0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [0.0, 0.0, 1.0]])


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
    def unknown(cls, count: int) -> "Habits":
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

    def frequency(self) -> Floats:
        """In rad/s. On a circle and on a pendulum alike, it is the ratio of typical acceleration to typical speed."""
        return np.sqrt(self.mean_squares[:, 1] / (self.mean_squares[:, 0] + SLOW**2) + _LEAST_FREQUENCY**2)

    def learn_turning(self, state: Floats, span: Floats) -> None:
        """From the turning model's state (n, 3, 3), `span` seconds after the last."""
        span, squares = span[:, None], state[:, 1:] ** 2
        self.mean_squares += span / (span + TURN_MEMORY) * (squares.sum(axis=2) - self.mean_squares)
        self.agility += span / (span + AGILITY_MEMORY) * (squares[:, 1] @ _LEVEL_ALIKE - self.agility)

    def learn_rebounds(self, height: Floats, velocity: Floats, airborne: Floats, span: Floats) -> None:
        """From the estimated height and velocity (n, 3), and the probability of free flight."""
        climb = velocity[:, 2]
        descending = climb < 0
        rebound = self.descending & ~descending & (self.flight[:, 2] - height > LEAST_DROP)
        rebound &= self.since_flight < _LONGEST_CATCH
        self.descending = descending
        if rebound.any():
            self._note_rebound(rebound, height - climb * span / 2)
        # An object that sinks gently below its lowest rebound shows that there is no surface there.
        self.lowest = np.where((height < self.lowest) & (np.abs(climb) < _SINKING), height, self.lowest)
        flying = airborne > _SURELY
        self.since_flight = (self.since_flight + span) * ~flying
        if flying.any():
            self.flight[flying, :2] = velocity[flying, :2]
            self.flight[flying, 2] = (height + climb**2 / (2 * GRAVITY))[flying]
            self._compare_flights(flying & ~descending, span)

    def choose_ground(self, floor: Floats, height: Floats, spread: Floats) -> None:
        """The known floor, or else the lowest rebound; neither if the object is clearly below it."""
        ground = np.where(np.isnan(floor), self.lowest, floor)
        self.ground = np.where(height > ground - NEAR_GROUND - 3 * spread, ground, NO_GROUND)

    def _note_rebound(self, rebound: Bools, contact: Floats) -> None:
        self.lowest[rebound] = np.fmin(self.lowest, contact)[rebound]
        self.arrival[rebound] = self.flight[rebound]
        self.flight[rebound] = NO_GROUND
        # A blow from a bat or a hand, well above the ground, says nothing about the next bounce.
        self.arrival[rebound & (self.ground > NO_GROUND) & (contact > self.ground + NEAR_GROUND)] = NO_GROUND

    def _compare_flights(self, rising: Bools, span: Floats) -> None:
        drop, rise = self.arrival[:, 2] - self.ground, self.flight[:, 2] - self.ground
        comparable = rising & (self.ground > NO_GROUND) & (drop > LEAST_DROP)
        if not comparable.any():
            return
        gain = (comparable * span / (span + FLIGHT_MEMORY))[:, None]
        restitution = np.sqrt(np.maximum(rise, 0.0) / np.maximum(drop, LEAST_DROP))
        self.restitution += gain * (clamp(restitution, *_RESTITUTION_RANGE)[:, None] - self.restitution)
        before, after = self.arrival[:, :2], self.flight[:, :2]
        carry = (dot(before, after)[:, None] + self.carry * SLOW**2) / (dot(before, before)[:, None] + SLOW**2)
        self.carry += gain * (clamp(carry, -1.0, 1.0) - self.carry)
