"""One hand that has to do with a prop: coming to it, on it, or leaving it."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.digits import ALONG, PALMWARD
from ...basics.geometry import UP, angle_between, clamp, length, limit_length, unit
from .choice import Grasp
from .closing import HandShape, Surface, opened
from .places import Fade, Place, eased, moved_toward

# Shares of a reach.
GUIDED_FROM = 0.2
_LINED_UP_AT = 0.9
_CLOSING_IN_FROM = 0.72
_FINGERS_CLOSE_FROM = 0.86
_THERE_AT = 0.998

# In the hand's unit.
_STAND_OFF = 0.35
_FURTHEST_PULL = 2.5  # From where the body has put it: a hand that is sent to the wrong place finds nothing.
_SLIP = 0.01  # Fingers close afresh on what has moved so far.

_SHAPING_SECONDS = 0.2
_OPENING_SECONDS = 0.14
_LEAVING_SECONDS = 0.65
_CHANGE_OF_MIND_SECONDS = 0.25
_FASTEST_DIGIT_RADIANS_PER_SECOND = 12.0
_TICKS_PER_CLOSING = 12


class Hand:
    def __init__(self, shape: HandShape, prop: int, place: Place) -> None:
        self.shape, self.prop = shape, prop  # A row of the props.
        self.place = place  # Of the wrist, as it was last shown.
        self.grip: Place | None = None  # The same in the prop's frame, as planned or as it is.
        self.is_on = False
        self.is_released = False  # It was on the prop until this tick.
        self.is_leaving = False
        self.waited = 0.0  # Seconds since the body took its reach to be done.
        self.planned_for: Floats | None = None  # The prop's rotation.
        self.closed: Floats | None = None  # The angles of the digits on the prop.
        self._angles: Floats | None = None  # As last shown.
        self._share = 0.0  # How far the digits are ours.
        self._closure = 0.0
        self._reach = self._last_reach = 0.0
        self._fade: Fade | None = None
        self._jumps = False
        self._felt: tuple[int, Floats] | None = None  # When the digits last closed, and where the prop was.
        self._out: Floats = np.zeros(3)

    @property
    def is_done(self) -> bool:
        return self.is_leaving and self._fade is not None and self._fade.share == 1

    @property
    def reach(self) -> float:
        return self._reach

    @property
    def is_there(self) -> bool:
        return self._reach > _THERE_AT

    def note_reach(self, reach: float) -> None:
        """It comes at every second tick, so the mean of two is smooth."""
        self._reach, self._last_reach = (reach + self._last_reach) / 2, reach
        self.waited += TICK * self.is_there

    def turn_to(self, prop: int) -> None:
        self.prop, self.grip, self.planned_for, self._felt = prop, None, None, None
        self.is_on, self.is_leaving, self._jumps, self.waited, self._closure = False, False, True, 0.0, 0.0

    def plan(self, grasp: Grasp, prop: Place) -> None:
        self._jumps |= self.grip is not None
        self.grip, self.closed = Place(grasp.wrist, grasp.frame @ self.shape.frame.T), grasp.angles
        self.planned_for = prop.rotation

    def has_stale_plan(self, prop: Place, radians: float) -> bool:
        return self.planned_for is None or angle_between(self.planned_for.T, prop.rotation.T).max() > radians

    def coming(self, posed: Place, prop: Place) -> Place:
        """It lines up short of the prop with open fingers, and closes them as it goes the last of the way."""
        wanted, size = posed, self.shape.size
        if self.grip is not None:
            goal = prop.carrying(self.grip)
            off = _STAND_OFF * size * (1 - _between(self._reach, _CLOSING_IN_FROM, _THERE_AT))
            goal = goal.shifted(self._way_out(goal) * off - posed.position)
            goal = Place(posed.position + limit_length(goal.position, _FURTHEST_PULL * size), goal.rotation)
            wanted = posed.toward(goal, _between(self._reach, GUIDED_FROM, _LINED_UP_AT))
            self._closure = _between(self._reach, _FINGERS_CLOSE_FROM, _THERE_AT)
            self._share = moved_toward(self._share, 1.0, _SHAPING_SECONDS)
        if self._jumps:
            self._fade, self._jumps = Fade.between(self.place, wanted, _CHANGE_OF_MIND_SECONDS), False
        return self._fade.step(wanted) if self._fade else wanted

    def take_hold(self, prop: Place) -> None:
        self.grip, self.is_on, self.is_leaving, self._fade = prop.inverted().carrying(self.place), True, False, None

    def feel(self, tick: int, surface: Surface, centre: Floats) -> None:
        """Close on the prop, whose middle is there, in the hand's own frame and unit."""
        self._closure, self._share = 1.0, moved_toward(self._share, 1.0, _OPENING_SECONDS)
        if self._felt is None:
            self.closed = self.shape.closed(surface, start=None if self.planned_for is None else self.closed)
        elif tick - self._felt[0] >= _TICKS_PER_CLOSING and length(centre - self._felt[1]) > _SLIP:
            self.closed = self.shape.closed(surface, start=self.closed)
        else:
            return
        self._felt = tick, centre

    def leaving(self, posed: Place, backs_off: bool) -> Place:
        """The fingers open, and then it goes back the way that it came."""
        if not self.is_leaving or self._fade is None:
            self._out = self._way_out(self.place) * _STAND_OFF * self.shape.size * (backs_off and self.is_on)
            self._fade, self.is_leaving, self.is_on = Fade.between(self.place, posed, _LEAVING_SECONDS), True, False
        self._closure, self._reach, self._last_reach = moved_toward(self._closure, 0.0, _OPENING_SECONDS), 0.0, 0.0
        wanted = self._fade.step(posed)
        self._share = min(self._share, 2 * (1 - self._fade.share))
        return wanted.shifted(self._out * np.sin(np.pi * self._fade.share) ** 2)

    def digits(self) -> tuple[Floats, float]:
        """Once a tick: the angles to add to those at rest, and how far they replace the body's own."""
        if self.closed is None:
            return 0 * self.shape.digits.at_rest, 0.0
        wanted, most = self.closed, _FASTEST_DIGIT_RADIANS_PER_SECOND * TICK
        if self._closure < 1:
            wanted = wanted + (opened(wanted) - wanted) * (1 - self._closure)
        self._angles = wanted if self._angles is None else clamp(wanted, self._angles - most, self._angles + most)
        return self._angles - self.shape.digits.at_rest, eased(self._share)

    def _way_out(self, place: Place) -> Floats:
        way = place.rotation @ self.shape.frame @ -(ALONG + PALMWARD)
        return unit(way + UP * max(-way[2], 0.0))


def _between(value: float, low: float, high: float) -> float:
    return eased((value - low) / (high - low))
