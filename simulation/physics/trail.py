"""The recorded motion of a scene's props, with their bounces at their exact times."""

from bisect import bisect_right

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import mix_quaternions, unit
from .flight import LEAST_BOUNCE
from .obstacles import Impacts
from .state import PropState

if not cython.compiled:
    from ...basics.rotations import to_quaternion
    from ...basics.vectors import float_at, mat_at, put_quat

_EXACT = 1e-6


class Trail:
    """Append-only. It begins when the simulation takes the prop."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.impacts: list[float] = []  # When its path has a corner.
        self.cuts: list[float] = []  # When it is put somewhere else.
        self._centres: list[Floats] = []
        self._rotations: list[Floats] = []

    def __deepcopy__(self, memo: object) -> "Trail":
        """Its entries never change, so every checkpoint can share them."""
        copy = Trail()
        vars(copy).update({name: list(entries) for name, entries in vars(self).items()})
        return copy

    def add(self, time: float, centre: Floats, rotation: Floats) -> None:
        """`rotation` is the quaternion of its box."""
        self.times.append(time)
        self._centres.append(centre.copy())
        self._rotations.append(rotation)

    def stay_until(self, time: float) -> None:
        if self.times and self.times[-1] < time - _EXACT:
            self.add(time, self._centres[-1], self._rotations[-1])

    def add_impact(self, time: float, centre: Floats) -> None:
        self.add(time, centre, self._rotations[-1])
        self.impacts.append(time)

    def at(self, time: float) -> tuple[Floats, Floats] | None:
        """Centre and rotation, or None while the prop still follows its script."""
        index = bisect_right(self.times, time + _EXACT) - 1
        if index < 0:
            return None
        after = min(index + 1, len(self.times) - 1)
        span = self.times[after] - self.times[index]
        share = min(max((time - self.times[index]) / span, 0.0), 1.0) if span else 0.0
        centre = self._centres[index] + (self._centres[after] - self._centres[index]) * share
        return centre, unit(mix_quaternions(self._rotations[index], self._rotations[after], share))


class Trails:
    def __init__(self, state: PropState) -> None:
        self._state = state
        self._trails = [Trail() for _ in state.mode]
        # Of the last tick, but for those off bodies: what each was off, and its speed.
        self.bounces: tuple[tuple[int, float], ...] = ()

    def of(self, stimulus: int) -> Trail:
        return self._trails[self._state.stimulus.tolist().index(stimulus)]

    def add(self, time: float, props: Ints | list[int]) -> None:
        rotations = np.empty((len(props), 4))
        for at in range(len(props)):
            put_quat(to_quaternion(mat_at(self._state.rotation, props[at])), rotations, at)
            self._trails[props[at]].add(time, self._state.position[props[at]], rotations[at].copy())

    def cut(self, time: float, props: Ints) -> None:
        for prop in props:
            self._trails[prop].stay_until(time)
            self._trails[prop].cuts.append(time)
        self.add(time, props)

    def turn(self, time: float, props: Ints) -> None:
        """They are struck."""
        for prop in props:
            self._trails[prop].stay_until(time)
            self._trails[prop].impacts.append(time)

    def record(self, now: float, moved: list[int], impacts: Impacts | None) -> None:
        """Props that lie still are left out, and cost nothing."""
        self.bounces = ()
        if impacts is None:
            return
        for prop in moved:
            self._trails[prop].stay_until(now - TICK)
        for row in range(impacts.count):
            if float_at(impacts.speed, row) > LEAST_BOUNCE:
                time = now - TICK + float_at(impacts.elapsed, row)
                self._trails[impacts.prop[row]].add_impact(time, impacts.centre[row])
                if impacts.agent[row] < 0:
                    self.bounces += ((int(impacts.part[row]), float_at(impacts.speed, row)),)
        self.add(now, moved)
