"""One body's planned way, and what slows it there. In metres and seconds; speeds and named lengths are an adult's."""

from bisect import bisect
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import TINY, distances_along, heading_of, length, wrapped
from ..locomotion.locomotion import pace_on

BRAKING = 1.45
STEERING_METRES = 0.45  # How far ahead on the way it steers for.
_ON_THE_WAY_METRES = 0.04  # One who is further aside does not hurry back, but steers for the next corner.
_SAME_STRETCH_METRES = 1.5  # Stairs bring a way back over itself, so it is looked for only this near to where it was.
_CORNER_METRES = 1.1  # The stretch over which it rounds a corner.
_EDGING_SPEED = 0.5
_STATION_METRES = 0.1  # Between the points at which its speed is limited.
# As the gait does, it takes the grade over two treads, and slows from a stride before a rise to a step after it.
_GRADE_STATIONS = 6
_SLOWED_BEFORE_STATIONS = 8
_SLOWED_AFTER_STATIONS = 8


class Bearing(NamedTuple):
    toward: tuple[float, float, float]  # The point to head for.
    metres_left: float
    top_speed: float
    delays: Floats  # At each speed: what the bends and slopes ahead will cost, in the body's own time.
    gone: float  # Along the way.
    aside: float  # From it.


class Way:
    def __init__(self, corners: Floats, trail: Floats, scale: float, speeds: Floats, edged: float = 0.0) -> None:
        """`corners` (n, 3) begin where it stands, and the ground is as `trail` (m, 3). It may go at any of `speeds`.

        `edged` is as in `Path`.
        """
        self.edged = edged
        self.corners, self._scale, self._distances = corners, scale, distances_along(corners[:, :2])
        self._points: list[complex] = (corners[:, :2] @ [1, 1j]).tolist()
        self._ways = [(end - start) / abs(end - start) if end != start else 1 for start, end in pairwise(self._points)]
        self._metres: list[float] = self._distances.tolist()
        self._stations = np.arange(0.0, self._distances[-1] + TINY, _STATION_METRES * scale)
        self._heights = np.interp(self._stations, distances_along(trail[:, :2]), trail[:, 2])
        self._limits, share = self._cornering_speeds(), pace_on(self._grades())
        lost = _STATION_METRES * (1 / (np.minimum(self._limits[:, None], speeds) * share[:, None]) - 1 / speeds)
        self._delays = lost[::-1].cumsum(axis=0)[::-1] - lost

    def __deepcopy__(self, memo: Any) -> "Way":
        return self

    def bearing(self, place: Floats, gone: float) -> Bearing:
        """From `place` (2,), for one that had `gone` so far when it last asked.

        Every walker asks at every decision, and for so few points complex numbers are ten times as fast as arrays.
        """
        here, corners, distances, scale = complex(*place.tolist()), self._points, self._metres, self._scale
        first, last = (self._leg_at(gone + side * _SAME_STRETCH_METRES * scale) for side in (-1, 1))
        found = []
        for leg in range(first, last + 1):
            offset, way = here - corners[leg], self._ways[leg]
            along = min(max((offset / way).real, 0.0), distances[leg + 1] - distances[leg])
            found.append((abs(offset - way * along), leg, distances[leg] + along))
        aside, leg, gone = min(found)
        steered = distances[leg + 1] if aside > _ON_THE_WAY_METRES * scale else 0.0
        steered = min(max(steered, gone + STEERING_METRES * scale), distances[-1])
        leg = self._leg_at(steered)
        toward = corners[leg] + self._ways[leg] * (steered - distances[leg])
        station = min(round(gone / (_STATION_METRES * scale)), len(self._stations) - 1)
        left, point = abs(toward - here) + distances[-1] - steered, (toward.real, toward.imag, self._heights[station])
        return Bearing(point, left, self._limits[station], self._delays[station], gone, aside)

    def _leg_at(self, distance: float) -> int:
        return min(max(bisect(self._metres, distance) - 1, 0), len(self._ways) - 1)

    def points_at(self, distances: Floats) -> Floats:
        """(..., 3) On the ground, so far along it."""
        flat = [np.interp(distances, self._distances, axis) for axis in self.corners.T[:2]]
        return np.transpose([*flat, np.interp(distances, self._stations, self._heights)])

    def corners_after(self, gone: float) -> Floats:
        return self.corners[min(np.searchsorted(self._distances, gone, "right"), len(self.corners) - 1) :]

    def _cornering_speeds(self) -> Floats:
        """At each station, the fastest from which it can brake for every bend ahead, and not swing wide of it."""
        legs = np.diff(self.corners[:, :2], axis=0)
        legs, starts = legs[length(legs) > TINY], self._distances[:-1][length(legs) > TINY]
        near = np.abs(self._stations[:, None] - starts[1:]) < _CORNER_METRES * self._scale / 2
        curvature = np.abs(near @ wrapped(np.diff(heading_of(legs)))) / _CORNER_METRES
        room = 2 * BRAKING * self._stations / self._scale
        squared = BRAKING / (curvature + TINY)
        squared[self._stations > self._distances[-1] - self.edged] = _EDGING_SPEED**2
        return np.sqrt(np.minimum.accumulate((squared + room)[::-1])[::-1] - room)

    def _grades(self) -> Floats:
        """At each station, the steepest that it feels from there."""
        ends = _SLOWED_AFTER_STATIONS, _SLOWED_BEFORE_STATIONS + _GRADE_STATIONS
        padded = np.pad(self._heights / self._scale, ends, "edge")
        grades = np.abs(padded[_GRADE_STATIONS:] - padded[:-_GRADE_STATIONS]) / (_GRADE_STATIONS * _STATION_METRES)
        window = _SLOWED_AFTER_STATIONS + _SLOWED_BEFORE_STATIONS + 1
        return np.lib.stride_tricks.sliding_window_view(grades, window).max(axis=1)
