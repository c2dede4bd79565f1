"""Noticing that someone has turned to look at something, and looking there too."""

from math import nan

import cython
import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ..memory.beliefs import Beliefs
from ..senses.percepts import Percepts

if not cython.compiled:
    from math import cos

    from ...basics.scalars import radians
    from ...basics.vectors import (
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        put,
        put_vec,
        vec_at,
    )

_STEADY_LOOK_COSINE = cos(radians(20))
# A look counts once it has been steady for a time that differs from one onlooker to the next.
_DELAY_RANGE_SECONDS = (0.25, 0.7)
_SMOOTHING_SHARE = 0.3
# A look that is not seen again within this is over.
_STALE_LOOK_SECONDS = 0.25
_FOLLOWING_SECONDS = 1.6
_REFRACTORY_SECONDS = 7.0
# A known thing within this angle of the look is what it is aimed at.
_AIMED_AT_COSINE = cos(radians(14))
# Lengths are for an adult.
_READABLE_LOOK_METRES = 15.0
# How far along a look an unknown thing is expected.
_UNKNOWN_TARGET_METRES = 7.0


class GazeFollowing:
    def __init__(self, keys: Ints, size: Floats, is_character: Bools) -> None:
        """`keys` (A, S) address the noise of each pair. Looks are kept for the C characters alone."""
        self._size, self._is_character = size, is_character
        self._characters, self._column = np.flatnonzero(is_character), np.cumsum(is_character) - 1
        shape: tuple[int, ...] = (len(keys), len(self._characters))
        self._delay = np.interp(
            noise.uniform(keys[:, is_character], "following", 0)[..., 0], (0, 1), _DELAY_RANGE_SECONDS
        )
        self._line = np.zeros((*shape, 3), np.float32)
        self._since, self._seen_at = np.full((2, *shape), -np.inf)
        self._began = np.full(len(keys), -np.inf)
        self.stimulus: Ints = np.full(len(keys), -1)  # What the look that it follows is on, if it knows the thing.
        self.point = np.full((len(keys), 3), np.nan)  # Otherwise where it looks for it.

    def see(self, now: float, percepts: Percepts) -> None:
        for row in range(len(percepts.look)):
            look = vec_at(percepts.look, row)
            if look.length() == 0:
                continue
            agent, column = int_at(percepts.agent, row), int_at(self._column, int_at(percepts.stimulus, row))
            line = vec_at(self._line, agent, column)
            if (
                look.dot(line) > _STEADY_LOOK_COSINE
                and now - float_at(self._seen_at, agent, column) < _STALE_LOOK_SECONDS
            ):
                look += (line - look) * (1 - _SMOOTHING_SHARE)
            else:
                put(now, self._since, agent, column)
            put_vec(look.unit(), self._line, agent, column)
            put(now, self._seen_at, agent, column)

    def update(self, now: float, step: float, beliefs: Beliefs, eye: Floats, focus: Ints, curious: Bools) -> None:
        for agent in range(len(focus)):
            began, attended = float_at(self._began, agent), int_at(focus, agent)
            is_over, is_thing = (
                now > began + _FOLLOWING_SECONDS,
                attended >= 0 and not bool_at(self._is_character, attended),
            )
            if is_over:
                put(-1, self.stimulus, agent)
            if is_over or (is_thing and float_at(beliefs.known_since, agent, attended) > began):
                put_vec(Vec(nan, nan, nan), self.point, agent)
            column = (
                self._cue(now, step, agent) if bool_at(curious, agent) and now > began + _REFRACTORY_SECONDS else -1
            )
            if column >= 0:
                origin = vec_at(beliefs.position, agent, int_at(self._characters, column))
                if (origin - vec_at(eye, agent)).length() < _READABLE_LOOK_METRES * float_at(self._size, agent):
                    self._follow(now, agent, origin, vec_at(self._line, agent, column), beliefs, attended)

    def _cue(self, now: float, step: float, agent: Index) -> Index:
        """The character whose look has just been steady for long enough, or -1."""
        for column in range(len(self._characters)):
            is_seen = now - float_at(self._seen_at, agent, column) < _STALE_LOOK_SECONDS
            if (
                is_seen
                and 0 <= now - float_at(self._since, agent, column) - float_at(self._delay, agent, column) < step
            ):
                return column
        return -1

    def _follow(self, now: float, agent: Index, origin: Vec, line: Vec, beliefs: Beliefs, focus: Index) -> None:
        target: Index = -1
        best = _AIMED_AT_COSINE
        for stimulus in range(len(self._is_character)):
            if bool_at(beliefs.known, agent, stimulus) and not bool_at(self._is_character, stimulus):
                aim = (vec_at(beliefs.position, agent, stimulus) - origin).unit().dot(line)
                if aim > best:
                    target, best = stimulus, aim
        if target < 0:
            put(now, self._began, agent)
            put_vec(origin + line * (_UNKNOWN_TARGET_METRES * float_at(self._size, agent)), self.point, agent)
        elif target != focus:
            put(now, self._began, agent)
            put(target, self.stimulus, agent)
