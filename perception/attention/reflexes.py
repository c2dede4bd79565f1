"""What takes hold of an agent whatever its priorities: a bang, an unseen touch, or a thing flying at its head."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import TINY, clamp, closest_on_segment, dot, length, smoothstep
from ..memory.beliefs import Beliefs
from ..senses.hearing import LOUD
from ..senses.percepts import Percepts, Sense
from ..senses.self_knowledge import SelfKnowledge

# Decibels: how far above `LOUD` a startle is at its hardest, how much louder a voice must be, how much softer a sound
# may be for each unit of jumpiness above 1, how far a sound must stand out, and how fast the last one fades, a second.
_HARDEST, _VOICE, _JUMPY, _SUDDEN, _FADING = 14.0, 14.0, 12.0, 10.0, 3.0
_MILDEST, _TOUCHED = 0.45, 0.8
# A thing that was seen within this many seconds is no surprise. Nor is what it touches as the take begins.
_EXPECTED, _SETTLING = 1.0, 0.3
_HOLDS_ATTENTION = 1.3
# A thing is a threat if it closes this fast, in m/s, and will pass this near the eyes, in metres, within these seconds.
_FAST, _NEAR, _AHEAD = 2.5, 0.24, np.linspace(0.0, 0.5, 6)
_WORTH_A_FORECAST = 1.5
# Seconds in which it shrinks from a threat, for which it stays so after that has passed, and in which it recovers.
_SHYING_TIME, _COWERING, _EASING_TIME = 0.26, 0.25, 0.75


@dataclass(frozen=True)
class Alarm:
    """Times are -inf if it never happened."""

    startled_at: Floats  # (A,)
    startle: Floats  # (A,) How hard, about 1 at most.
    threatened_at: Floats  # (A,)
    impact_at: Floats  # (A,) When the threat should arrive.
    miss: Floats  # (A, 3) From the eyes to where it should pass.

    @classmethod
    def none(cls, agents: int) -> "Alarm":
        startled_at, threatened_at, impact_at = np.full((3, agents), -np.inf)
        return cls(startled_at, np.zeros(agents), threatened_at, impact_at, np.zeros((agents, 3)))

    def shying(self, now: Floats | float) -> Floats:
        """(A,) From 0 to 1: how far it shrinks from the threat."""
        rising = (now - self.threatened_at) / _SHYING_TIME
        easing = 1 - (now - self.impact_at - _COWERING) / _EASING_TIME
        return smoothstep(np.minimum(rising, easing))

    def side_of_miss(self, facing: Floats) -> Floats:
        """(A,) 1 if the threat passes on the right of one who faces that way, and otherwise -1."""
        return np.where(self.miss[:, 0] * facing[:, 1] > self.miss[:, 1] * facing[:, 0], 1.0, -1.0)


class Reflexes:
    def __init__(self, jumpiness: Floats, size: Floats, is_character: Bools) -> None:
        self._jumpiness, self._size, self._is_character = jumpiness, size, is_character
        self._loudest, self._loudest_at = np.zeros((2, len(size)))
        self._cause: Ints = np.full(len(size), -1)
        self.alarm = Alarm.none(len(size))

    def cause(self, now: float) -> Ints:
        """(A,) The stimulus that has just alarmed it, or -1."""
        until = np.maximum(self.alarm.startled_at + _HOLDS_ATTENTION, self.alarm.impact_at)
        return np.where(now < until, self._cause, -1)

    def hear_and_feel(self, now: float, percepts: Percepts, beliefs: Beliefs, priority: Floats) -> None:
        """After the beliefs have taken `percepts` in."""
        loud = percepts.loudness > LOUD - _JUMPY - _SUDDEN
        touched = (percepts.sense == Sense.TOUCH) & ~percepts.held
        for row in np.flatnonzero(loud | touched).tolist():
            pair = agent, stimulus = percepts.agent[row], percepts.stimulus[row]
            watched = now - beliefs.sensed_at[pair][Sense.VISION] < _EXPECTED
            if loud[row]:
                startle = self._startle_by_sound(
                    now, agent, percepts.loudness[row] - _VOICE * self._is_character[stimulus]
                )
                # A ball that it has watched fly is expected to make a noise.
                startle *= not (watched and beliefs.moving[pair] and percepts.loudness[row] < LOUD + _HARDEST)
            else:
                startle = _TOUCHED * (now > _SETTLING and beliefs.began_at[pair][Sense.TOUCH] == now and not watched)
            if (
                startle * self._jumpiness[agent] * priority[pair] > 0
                and now > self.alarm.startled_at[agent] + _EXPECTED
            ):
                self.alarm.startled_at[agent], self._cause[agent] = now, stimulus
                self.alarm.startle[agent] = startle * np.sqrt(self._jumpiness[agent])

    def watch_out(self, now: float, beliefs: Beliefs, own: SelfKnowledge, priority: Floats) -> None:
        wary = (self._jumpiness > 0) & ~own.intercepting & (now > self.alarm.impact_at + _COWERING + _EASING_TIME)
        pair = agent, stimulus = (beliefs.moving & wary[:, None] & ~self._is_character).nonzero()
        offset = own.eye.position[agent] - beliefs.position[pair]
        distance = length(offset) + TINY
        closing = dot(beliefs.velocity[pair], offset) / distance
        coming = (closing > _FAST * np.sqrt(self._size[agent])) & (distance < closing * _AHEAD[-1] * _WORTH_A_FORECAST)
        if not coming.any():
            return
        coming &= beliefs.in_sight(now)[pair] & (priority[pair] > 0) & (beliefs.held[agent] != stimulus)
        pair = agent, stimulus = agent[coming], stimulus[coming]
        path = beliefs.trackers.forecast(agent, stimulus, np.tile(now + _AHEAD, (len(agent), 1))).position
        path = path - own.eye.position[agent, None] - own.velocity[agent, None] * _AHEAD[:, None]
        nearest = closest_on_segment(np.zeros(3), path[:, :-1], path[:, 1:])
        best = np.arange(len(agent)), length(nearest).argmin(axis=1)
        miss, along = nearest[best], length(nearest - path[:, :-1])[best] / (length(np.diff(path, axis=1))[best] + TINY)
        hits = length(miss) < _NEAR * self._size[agent] + beliefs.half_size[pair].max(axis=-1)
        agent, due = agent[hits], (best[1] + along) * _AHEAD[1]
        self.alarm.threatened_at[agent], self.alarm.impact_at[agent] = now, now + due[hits]
        self.alarm.miss[agent], self._cause[agent] = miss[hits], stimulus[hits]

    def _startle_by_sound(self, now: float, agent: int, loudness: float) -> float:
        """A din, or a bang soon after another, has lost its edge."""
        lately = self._loudest[agent] - _FADING * (now - self._loudest_at[agent])
        self._loudest[agent], self._loudest_at[agent] = max(lately, loudness), now
        excess = loudness - LOUD + _JUMPY * (self._jumpiness[agent] - 1)
        if excess < 0 or loudness < lately + _SUDDEN:
            return 0.0
        return float(clamp(np.array(_MILDEST + (1 - _MILDEST) * excess / _HARDEST), 0.0, 1.0))
