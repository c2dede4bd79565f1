"""Walking a planned way at the pace that arrives on time. In metres and seconds."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import TINY, closest_on_segment, heading_of, length, unit, wrapped
from ...motion.controller import Controller

_ME = np.ones(1, bool)
# An adult's speeds from a dawdle to a run, how hard it brakes, and the seconds lost in setting off and in settling.
_SPEEDS, _BRAKING, _SETTING_OFF, _SETTLING = np.linspace(0.3, 3.4, 32), 1.45, 0.5, 0.32
_TIME_PER_RADIAN, _FREE_TURN = 0.36, 0.7
# For an adult: how far ahead on the way it steers, and how near and how slow it is when it is there.
_STEERS_BY, _THERE, _SLOW, _FACING = 0.45, 0.08, 0.45, 0.4
# For an adult: the stretch over which it rounds a corner, and the spacing of the stations at which speed is limited.
_ROUNDING, _STATION = 1.1, 0.1


class Approach:
    """For a body that is one agent's alone."""

    def __init__(self, body: Controller, way: Floats, facing: float) -> None:
        """`way` (n, 2) begins where it stands, and `facing` is the heading at its end, or NaN."""
        self._body, self._way, self._facing = body, way, facing
        self._scale, self._tempo = float(body.build.scale[0]), float(body.build.tempo[0])
        self._distances = np.concatenate([[0.0], length(np.diff(way, axis=0)).cumsum()])
        self._stations = np.arange(0.0, self._distances[-1] + TINY, _STATION * self._scale)
        self._limits = self._cornering_speeds()

    @property
    def end(self) -> Floats:
        return self._way[-1]

    @property
    def is_there(self) -> bool:
        locomotion = self._body.locomotion
        near = length(locomotion.place[0] - self.end) < _THERE * self._scale
        turned = not np.abs(wrapped(self._facing - locomotion.trajectory.heading[0])) > _FACING
        return bool(near and turned and length(locomotion.trajectory.velocity[0]) < _SLOW)

    def duration(self, speeds: Floats) -> Floats:
        """From now, at each of an adult's `speeds`."""
        trajectory, (way, left) = self._body.locomotion.trajectory, self._ahead()
        left, going = left / self._scale, float(length(trajectory.velocity[0]))
        is_a_walk = left > _STEERS_BY
        first = heading_of(way) if is_a_walk else trajectory.heading[0]
        last = heading_of(self._way[-1] - self._way[-2]) if is_a_walk else first
        turns = np.abs(wrapped(np.array([first - trajectory.heading[0], np.nan_to_num(self._facing - last)])))
        turning = _TIME_PER_RADIAN * np.maximum(turns - _FREE_TURN * is_a_walk, 0.0).sum()
        speeds = np.minimum(speeds, np.sqrt(_BRAKING * left + going**2 / 2) + 1e-3)
        walking = (
            left / speeds + speeds / (2 * _BRAKING) + _SETTING_OFF * np.maximum(1 - going / speeds, 0.0) + _SETTLING
        )
        limits = self._limits[self._stations > self._distances[-1] - left * self._scale]
        walking = walking + _STATION * np.maximum(1 / limits - 1 / speeds[..., None], 0.0).sum(axis=-1)
        return (turning + walking * (left > _THERE)) * self._tempo

    def walk(self, seconds: float) -> None:
        """Go on for a decision, so as to be there in that time if it can."""
        in_time = self.duration(_SPEEDS) <= seconds
        # It does not break into a run for the sake of a last step or two.
        way, left = self._ahead()
        fastest = min(
            _SPEEDS[-1], max(1.5, 0.8 * left / self._scale, float(length(self._body.locomotion.trajectory.velocity[0])))
        )
        speed = min(_SPEEDS[in_time.argmax()] if in_time.any() else np.inf, fastest)
        speed = min(speed, np.interp(self._distances[-1] - left, self._stations, self._limits))
        goal = np.append(self._body.locomotion.place[0] + way * left, 0.0)
        self._body.errands.go_to(_ME, goal[None], speed, facing=self._facing)

    def _cornering_speeds(self) -> Floats:
        """At each station, the fastest from which it can brake for every bend ahead, and not swing wide of it."""
        legs = np.diff(self._way, axis=0)
        legs, starts = legs[length(legs) > TINY], self._distances[:-1][length(legs) > TINY]
        near = np.abs(self._stations[:, None] - starts[1:]) < _ROUNDING * self._scale / 2
        curvature = np.abs(near @ wrapped(np.diff(heading_of(legs)))) / _ROUNDING
        ahead = (self._stations - self._stations[:, None]) / self._scale
        squares = _BRAKING / (curvature + TINY) + 2 * _BRAKING * ahead
        return np.sqrt(np.where(ahead >= 0, squares, np.inf).min(axis=1))

    def _ahead(self) -> tuple[Floats, float]:
        """The way to head, and the distance left."""
        place = self._body.locomotion.place[0]
        nearest = closest_on_segment(place, self._way[:-1], self._way[1:])
        leg = length(nearest - place).argmin()
        steered = self._distances[leg] + length(nearest[leg] - self._way[leg]) + _STEERS_BY * self._scale
        point = np.array([np.interp(steered, self._distances, axis) for axis in self._way.T])
        return unit(point - place), float(length(point - place) + max(self._distances[-1] - steered, 0.0))
