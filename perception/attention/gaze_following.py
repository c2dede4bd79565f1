"""Noticing that someone has turned to look at something, and looking there too."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import dot, length, unit
from ..memory.beliefs import Beliefs
from ..senses.percepts import Percepts

_STEADY_LOOK_COSINE = np.cos(np.radians(20))
# A look counts once it has been steady for a time that differs from one onlooker to the next.
_DELAY_RANGE_SECONDS = (0.25, 0.7)
_SMOOTHING_SHARE = 0.3
# A look that is not seen again within this is over.
_STALE_LOOK_SECONDS = 0.25
_FOLLOWING_SECONDS = 1.6
_REFRACTORY_SECONDS = 7.0
# A known thing within this angle of the look is what it is aimed at.
_AIMED_AT_COSINE = np.cos(np.radians(14))
# Lengths are for an adult.
_READABLE_LOOK_METRES = 15.0
# How far along a look an unknown thing is expected.
_UNKNOWN_TARGET_METRES = 7.0


class GazeFollowing:
    def __init__(self, keys: Ints, size: Floats, is_character: Bools) -> None:
        """`keys` (A, S) address the noise of each pair. Looks are kept for the C characters alone."""
        self._size, self._is_character = size, is_character
        self._characters, self._column = np.flatnonzero(is_character), np.cumsum(is_character) - 1
        shape = (len(keys), len(self._characters))
        self._delay = np.interp(
            noise.uniform(keys[:, is_character], "following", 0)[..., 0], (0, 1), _DELAY_RANGE_SECONDS
        )
        self._line = np.zeros((*shape, 3), np.float32)
        self._since, self._seen_at = np.full((2, *shape), -np.inf)
        self._began = np.full(len(keys), -np.inf)
        self.stimulus: Ints = np.full(len(keys), -1)  # What the look that it follows is on, if it knows the thing.
        self.point = np.full((len(keys), 3), np.nan)  # Otherwise where it looks for it.

    def see(self, now: float, percepts: Percepts) -> None:
        rows = np.flatnonzero(percepts.look.any(axis=1))
        if len(rows):
            pair, look = (percepts.agent[rows], self._column[percepts.stimulus[rows]]), percepts.look[rows]
            steady = (dot(look, self._line[pair]) > _STEADY_LOOK_COSINE) & (
                now - self._seen_at[pair] < _STALE_LOOK_SECONDS
            )
            self._line[pair] = unit(look + (self._line[pair] - look) * (1 - _SMOOTHING_SHARE) * steady[:, None])
            self._since[pair], self._seen_at[pair] = np.where(steady, self._since[pair], now), now

    def update(self, now: float, step: float, beliefs: Beliefs, eye: Floats, focus: Ints, curious: Bools) -> None:
        found = (
            (focus >= 0) & ~self._is_character[focus] & (beliefs.known_since[range(len(focus)), focus] > self._began)
        )
        self.stimulus[now > self._began + _FOLLOWING_SECONDS] = -1
        self.point[(now > self._began + _FOLLOWING_SECONDS) | found] = np.nan
        held = now - self._since - self._delay
        cues = (held >= 0) & (held < step) & (now - self._seen_at < _STALE_LOOK_SECONDS)
        cues &= (curious & (now > self._began + _REFRACTORY_SECONDS))[:, None]
        for agent in np.flatnonzero(cues.any(axis=1)).tolist():
            column = cues[agent].argmax()
            origin, line = beliefs.position[agent, self._characters[column]], self._line[agent, column]
            if length(origin - eye[agent]) < _READABLE_LOOK_METRES * self._size[agent]:
                self._follow(now, agent, origin, line, beliefs, focus[agent])

    def _follow(self, now: float, agent: int, origin: Floats, line: Floats, beliefs: Beliefs, focus: int) -> None:
        aim = np.where(beliefs.known[agent] & ~self._is_character, dot(unit(beliefs.position[agent] - origin), line), 0)
        if aim.max() < _AIMED_AT_COSINE:
            self._began[agent], self.point[agent] = now, origin + line * _UNKNOWN_TARGET_METRES * self._size[agent]
        elif aim.argmax() != focus:
            self._began[agent], self.stimulus[agent] = now, aim.argmax()
