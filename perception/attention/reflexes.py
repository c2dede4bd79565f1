"""What takes hold of an agent whatever its priorities: a bang, an unseen touch, or a thing flying at its head."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import TINY, clamp, closest_on_segment, dot, length, smoothstep
from ..memory.beliefs import Beliefs
from ..senses.hearing import LOUD_DECIBELS
from ..senses.percepts import Percepts, Sense
from ..senses.self_knowledge import SelfKnowledge

# Above `LOUD_DECIBELS`.
_FULL_STARTLE_DECIBELS = 14.0
# A voice must be this much louder to startle.
_VOICE_ALLOWANCE_DECIBELS = 14.0
_DECIBELS_PER_JUMPINESS = 12.0
# A sound must stand out by this much from the last one, which fades.
_SUDDEN_RISE_DECIBELS = 10.0
_FADE_DECIBELS_PER_SECOND = 3.0
_MILDEST_STARTLE = 0.45
_TOUCH_STARTLE = 0.8
# A thing that was seen this lately is no surprise.
_EXPECTED_SECONDS = 1.0
# Nor is what it touches as the take begins.
_SETTLING_SECONDS = 0.3
_HOLDS_ATTENTION_SECONDS = 1.3
_THREAT_CLOSING_SPEED = 2.5
# From the eyes.
_THREAT_MISS_METRES = 0.24
_THREAT_FORECAST_SECONDS = np.linspace(0.0, 0.5, 6)
_FORECAST_RANGE_FACTOR = 1.5
_SHYING_SECONDS = 0.26
# After the threat has passed.
_COWERING_SECONDS = 0.25
_RECOVERY_SECONDS = 0.75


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
        rising = (now - self.threatened_at) / _SHYING_SECONDS
        easing = 1 - (now - self.impact_at - _COWERING_SECONDS) / _RECOVERY_SECONDS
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
        until = np.maximum(self.alarm.startled_at + _HOLDS_ATTENTION_SECONDS, self.alarm.impact_at)
        return np.where(now < until, self._cause, -1)

    def hear_and_feel(self, now: float, percepts: Percepts, beliefs: Beliefs, priority: Floats) -> None:
        """After the beliefs have taken `percepts` in."""
        loud = percepts.loudness > LOUD_DECIBELS - _DECIBELS_PER_JUMPINESS - _SUDDEN_RISE_DECIBELS
        touched = (percepts.sense == Sense.TOUCH) & ~percepts.held.any(axis=1)
        for row in np.flatnonzero(loud | touched).tolist():
            pair = agent, stimulus = percepts.agent[row], percepts.stimulus[row]
            watched = now - beliefs.sensed_at[pair][Sense.VISION] < _EXPECTED_SECONDS
            if loud[row]:
                startle = self._startle_by_sound(
                    now, agent, percepts.loudness[row] - _VOICE_ALLOWANCE_DECIBELS * self._is_character[stimulus]
                )
                # A ball that it has watched fly is expected to make a noise.
                startle *= not (
                    watched and beliefs.moving[pair] and percepts.loudness[row] < LOUD_DECIBELS + _FULL_STARTLE_DECIBELS
                )
            else:
                startle = _TOUCH_STARTLE * (
                    now > _SETTLING_SECONDS and beliefs.began_at[pair][Sense.TOUCH] == now and not watched
                )
            if (
                startle * self._jumpiness[agent] * priority[pair] > 0
                and now > self.alarm.startled_at[agent] + _EXPECTED_SECONDS
            ):
                self.alarm.startled_at[agent], self._cause[agent] = now, stimulus
                self.alarm.startle[agent] = startle * np.sqrt(self._jumpiness[agent])

    def watch_out(self, now: float, beliefs: Beliefs, own: SelfKnowledge, priority: Floats) -> None:
        wary = (
            (self._jumpiness > 0)
            & ~own.intercepting
            & (now > self.alarm.impact_at + _COWERING_SECONDS + _RECOVERY_SECONDS)
        )
        pair = agent, stimulus = (beliefs.moving & wary[:, None] & ~self._is_character).nonzero()
        offset = own.eye.position[agent] - beliefs.position[pair]
        distance = length(offset) + TINY
        closing = dot(beliefs.velocity[pair], offset) / distance
        coming = (closing > _THREAT_CLOSING_SPEED * np.sqrt(self._size[agent])) & (
            distance < closing * _THREAT_FORECAST_SECONDS[-1] * _FORECAST_RANGE_FACTOR
        )
        if not coming.any():
            return
        coming &= (
            beliefs.in_sight(now)[pair] & (priority[pair] > 0) & (beliefs.held[agent] != stimulus[:, None]).all(axis=1)
        )
        pair = agent, stimulus = agent[coming], stimulus[coming]
        path = beliefs.trackers.forecast(
            agent, stimulus, np.tile(now + _THREAT_FORECAST_SECONDS, (len(agent), 1))
        ).position
        path = path - own.eye.position[agent, None] - own.velocity[agent, None] * _THREAT_FORECAST_SECONDS[:, None]
        nearest = closest_on_segment(np.zeros(3), path[:, :-1], path[:, 1:])
        best = np.arange(len(agent)), length(nearest).argmin(axis=1)
        miss, along = nearest[best], length(nearest - path[:, :-1])[best] / (length(np.diff(path, axis=1))[best] + TINY)
        hits = length(miss) < _THREAT_MISS_METRES * self._size[agent] + beliefs.half_size[pair].max(axis=-1)
        agent, due = agent[hits], (best[1] + along) * _THREAT_FORECAST_SECONDS[1]
        self.alarm.threatened_at[agent], self.alarm.impact_at[agent] = now, now + due[hits]
        self.alarm.miss[agent], self._cause[agent] = miss[hits], stimulus[hits]

    def _startle_by_sound(self, now: float, agent: int, loudness: float) -> float:
        """A din, or a bang soon after another, has lost its edge."""
        lately = self._loudest[agent] - _FADE_DECIBELS_PER_SECOND * (now - self._loudest_at[agent])
        self._loudest[agent], self._loudest_at[agent] = max(lately, loudness), now
        excess = loudness - LOUD_DECIBELS + _DECIBELS_PER_JUMPINESS * (self._jumpiness[agent] - 1)
        if excess < 0 or loudness < lately + _SUDDEN_RISE_DECIBELS:
            return 0.0
        return float(
            clamp(np.array(_MILDEST_STARTLE + (1 - _MILDEST_STARTLE) * excess / _FULL_STARTLE_DECIBELS), 0.0, 1.0)
        )
