"""The recorded motion of a scene's balls, with their bounces at their exact times."""

from bisect import bisect_right

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import from_rotation_vector, inverse, mix_quaternions, to_quaternion, unit
from ...motion.body.skeleton import HANDS
from .dynamics import Impacts, Players
from .flight import LEAST_BOUNCE
from .state import BallState, Mode

_EXACT = 1e-6


class Trail:
    """Append-only. It begins when the simulation takes the ball."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.impacts: list[float] = []  # When its path has a corner.
        self.cuts: list[float] = []  # When it is put somewhere else.
        self._centres: list[Floats] = []
        self._rotations: list[Floats] = []

    def add(self, time: float, centre: Floats, rotation: Floats) -> None:
        """`rotation` is a quaternion: how the ball has turned since it was taken."""
        self.times.append(time)
        self._centres.append(centre.copy())
        self._rotations.append(rotation)

    def at(self, time: float) -> tuple[Floats, Floats] | None:
        """Centre and rotation, or None while the ball still follows its script."""
        index = bisect_right(self.times, time + _EXACT) - 1
        if index < 0:
            return None
        after = min(index + 1, len(self.times) - 1)
        span = self.times[after] - self.times[index]
        share = float(np.clip((time - self.times[index]) / span, 0.0, 1.0)) if span else 0.0
        centre = self._centres[index] + (self._centres[after] - self._centres[index]) * share
        return centre, unit(mix_quaternions(self._rotations[index], self._rotations[after], share))


class Trails:
    def __init__(self, state: BallState) -> None:
        self._state = state
        self._trails = [Trail() for _ in state.mode]
        self._rotation = np.tile(np.eye(3), (len(state.mode), 1, 1))

    def of(self, stimulus: int) -> Trail:
        return self._trails[self._state.stimulus.tolist().index(stimulus)]

    def begin(self, time: float, balls: Ints) -> None:
        for ball in balls:
            self._add(ball, time, self._state.position[ball])

    def cut(self, time: float, balls: Ints) -> None:
        self.begin(time, balls)
        for ball in balls:
            self._trails[ball].cuts.append(time)

    def record(self, now: float, impacts: list[Impacts], players: Players) -> None:
        state = self._state
        for impact in impacts:
            for row in np.flatnonzero(impact.speed > LEAST_BOUNCE):
                ball, time = impact.hits.ball[row], float(now - TICK + impact.hits.elapsed[row])
                self._add(ball, time, impact.centre[row])
                self._trails[ball].impacts.append(time)
        for ball in np.flatnonzero(state.mode != Mode.SCRIPTED):
            if state.mode[ball] == Mode.FREE:
                self._rotation[ball] = from_rotation_vector(state.spin[ball] * TICK) @ self._rotation[ball]
            elif state.mode[ball] == Mode.HELD:
                agent, hand = state.holder[ball], state.hands[ball].argmax()
                before, after = (pose.rotation[agent, HANDS][hand] for pose in (players.before, players.after))
                self._rotation[ball] = after @ inverse(before) @ self._rotation[ball]
            self._add(ball, now, state.position[ball])

    def _add(self, ball: int, time: float, centre: Floats) -> None:
        self._trails[ball].add(time, centre, to_quaternion(self._rotation[ball]))
