"""One body's planned way, and what slows it there. In metres and seconds; speeds and named lengths are an adult's."""

from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import TINY, closest_on_segment, heading_of, length, unit, wrapped
from ..body.ground import Surfaces
from ..locomotion.footing import ground_at
from ..locomotion.locomotion import pace_on

BRAKING = 1.45
STEERING_METRES = 0.45  # How far ahead on the way it steers for.
_CORNER_METRES = 1.1  # The stretch over which it rounds a corner.
_STATION_METRES = 0.1  # Between the points at which its speed is limited.
# The ground is felt so many stations at a time, which never rise by more than it looks above itself.
_STATIONS_FELT = 5
# As the gait does, it takes the grade over two treads, and slows from a stride before a rise to a step after it.
_GRADE_STATIONS = 6
_SLOWED_BEFORE_STATIONS = 8
_SLOWED_AFTER_STATIONS = 8


class Bearing(NamedTuple):
    direction: Floats  # (2,) The way to head.
    metres_left: float
    top_speed: float
    delays: Floats  # At each speed: what the bends and slopes ahead will cost, in the body's own time.


class Way:
    def __init__(self, corners: Floats, level: float, scale: float, speeds: Floats, ground: Surfaces | None) -> None:
        """`corners` (n, 2) begin where it stands, at the height `level`. It may go at any of `speeds`."""
        self.corners, self._scale = corners, scale
        self._distances = np.concatenate([[0.0], length(np.diff(corners, axis=0)).cumsum()])
        self._stations = np.arange(0.0, self._distances[-1] + TINY, _STATION_METRES * scale)
        self._limits = self._cornering_speeds()
        share = np.ones(len(self._stations)) if ground is None else pace_on(self._grades(ground, level))
        lost = _STATION_METRES * (1 / (np.minimum(self._limits[:, None], speeds) * share[:, None]) - 1 / speeds)
        self._delays = lost[::-1].cumsum(axis=0)[::-1] - lost

    def __deepcopy__(self, memo: Any) -> "Way":
        return self

    def bearing(self, place: Floats) -> Bearing:
        nearest = closest_on_segment(place, self.corners[:-1], self.corners[1:])
        leg = length(nearest - place).argmin()
        gone = self._distances[leg] + length(nearest[leg] - self.corners[leg])
        steered = gone + STEERING_METRES * self._scale
        offset = self._points_at(steered) - place
        left = float(length(offset) + max(self._distances[-1] - steered, 0.0))
        station = min(round(float(gone) / (_STATION_METRES * self._scale)), len(self._stations) - 1)
        return Bearing(unit(offset), left, float(self._limits[station]), self._delays[station])

    def _points_at(self, distances: Floats) -> Floats:
        return np.transpose([np.interp(distances, self._distances, axis) for axis in self.corners.T])

    def _cornering_speeds(self) -> Floats:
        """At each station, the fastest from which it can brake for every bend ahead, and not swing wide of it."""
        legs = np.diff(self.corners, axis=0)
        legs, starts = legs[length(legs) > TINY], self._distances[:-1][length(legs) > TINY]
        near = np.abs(self._stations[:, None] - starts[1:]) < _CORNER_METRES * self._scale / 2
        curvature = np.abs(near @ wrapped(np.diff(heading_of(legs)))) / _CORNER_METRES
        room = 2 * BRAKING * self._stations / self._scale
        return np.sqrt(np.minimum.accumulate((BRAKING / (curvature + TINY) + room)[::-1])[::-1] - room)

    def _grades(self, ground: Surfaces, level: float) -> Floats:
        """At each station, the steepest that it feels from there."""
        points, scale = self._points_at(self._stations) / self._scale, np.array([self._scale])
        heights, last = np.zeros(len(points)), level / self._scale
        for first in range(0, len(points), _STATIONS_FELT):
            stretch = slice(first, first + _STATIONS_FELT)
            heights[stretch] = np.nan_to_num(
                ground_at(ground, points[None, stretch], np.array([last]), scale)[0], nan=last
            )
            last = heights[stretch][-1]
        padded = np.pad(heights, (_SLOWED_AFTER_STATIONS, _SLOWED_BEFORE_STATIONS + _GRADE_STATIONS), "edge")
        grades = np.abs(padded[_GRADE_STATIONS:] - padded[:-_GRADE_STATIONS]) / (_GRADE_STATIONS * _STATION_METRES)
        window = _SLOWED_AFTER_STATIONS + _SLOWED_BEFORE_STATIONS + 1
        return np.lib.stride_tricks.sliding_window_view(grades, window).max(axis=1)
