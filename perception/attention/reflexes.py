"""What takes hold of an agent whatever its priorities: a bang, an unseen touch, or a thing flying at its head."""

from dataclasses import dataclass
from math import inf

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import smoothstep
from ..memory.beliefs import Beliefs
from ..senses.hearing import LOUD_DECIBELS
from ..senses.percepts import Percepts
from ..senses.self_knowledge import SelfKnowledge

if not cython.compiled:
    from math import sqrt

    from ...basics.closest import closest_on_segment
    from ...basics.vectors import (
        TINY,
        ZERO,
        Flag,
        Index,
        bool_at,
        float_at,
        int_at,
        put,
        put_vec,
        vec_at,
    )
    from ..memory.beliefs import TOUCH, VISION, is_in_sight, radius_of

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
_THREAT_STEP_SECONDS = 0.1
_THREAT_STEPS = 5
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
    def none(cls, agents: Index) -> "Alarm":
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
        alarm = self.alarm
        for row in range(len(percepts.agent)):
            agent, stimulus = int_at(percepts.agent, row), int_at(percepts.stimulus, row)
            startle, jumpiness = self._startle(now, percepts, row, beliefs), float_at(self._jumpiness, agent)
            is_moved = startle * jumpiness * float_at(priority, agent, stimulus) > 0
            if is_moved and now > float_at(alarm.startled_at, agent) + _EXPECTED_SECONDS:
                put(now, alarm.startled_at, agent)
                put(startle * sqrt(jumpiness), alarm.startle, agent)
                put(stimulus, self._cause, agent)

    def watch_out(self, now: float, beliefs: Beliefs, own: SelfKnowledge, priority: Floats) -> None:
        coming, moving = [], beliefs.moving
        for agent in range(len(priority)):
            has_recovered = now > float_at(self.alarm.impact_at, agent) + _COWERING_SECONDS + _RECOVERY_SECONDS
            if has_recovered and float_at(self._jumpiness, agent) > 0 and not bool_at(own.intercepting, agent):
                for stimulus in range(len(self._is_character)):
                    matters = bool_at(moving, agent, stimulus) and float_at(priority, agent, stimulus) > 0
                    if matters and self._is_coming(now, beliefs, own, agent, stimulus):
                        coming.append((agent, stimulus))
        if coming:
            agents, stimuli = np.array(coming).T
            times = np.tile(now + _THREAT_STEP_SECONDS * np.arange(_THREAT_STEPS + 1), (len(agents), 1))
            paths = beliefs.trackers.forecast(agents, stimuli, times).position
            for row in range(len(agents)):
                self._heed(now, beliefs, own, int_at(agents, row), int_at(stimuli, row), paths[row])

    def _startle(self, now: float, percepts: Percepts, row: Index, beliefs: Beliefs) -> float:
        agent, stimulus = int_at(percepts.agent, row), int_at(percepts.stimulus, row)
        is_watched = now - float_at(beliefs.sensed_at, agent, stimulus, VISION) < _EXPECTED_SECONDS
        loudness = float_at(percepts.loudness, row)
        if loudness > LOUD_DECIBELS - _DECIBELS_PER_JUMPINESS - _SUDDEN_RISE_DECIBELS:
            allowance = _VOICE_ALLOWANCE_DECIBELS if bool_at(self._is_character, stimulus) else 0.0
            startle = self._startle_by_sound(now, agent, loudness - allowance)
            # A ball that it has watched fly is expected to make a noise.
            is_expected = is_watched and bool_at(beliefs.moving, agent, stimulus)
            return 0.0 if is_expected and loudness < LOUD_DECIBELS + _FULL_STARTLE_DECIBELS else startle
        if int_at(percepts.sense, row) != TOUCH or bool_at(percepts.held, row, 0) or bool_at(percepts.held, row, 1):
            return 0.0
        is_new = now > _SETTLING_SECONDS and float_at(beliefs.began_at, agent, stimulus, TOUCH) == now
        return _TOUCH_STARTLE if is_new and not is_watched else 0.0

    def _startle_by_sound(self, now: float, agent: Index, loudness: float) -> float:
        """A din, or a bang soon after another, has lost its edge."""
        lately = float_at(self._loudest, agent) - _FADE_DECIBELS_PER_SECOND * (now - float_at(self._loudest_at, agent))
        put(max(lately, loudness), self._loudest, agent)
        put(now, self._loudest_at, agent)
        excess = loudness - LOUD_DECIBELS + _DECIBELS_PER_JUMPINESS * (float_at(self._jumpiness, agent) - 1)
        if excess < 0 or loudness < lately + _SUDDEN_RISE_DECIBELS:
            return 0.0
        return min(_MILDEST_STARTLE + (1 - _MILDEST_STARTLE) * excess / _FULL_STARTLE_DECIBELS, 1.0)

    def _is_coming(self, now: float, beliefs: Beliefs, own: SelfKnowledge, agent: Index, stimulus: Index) -> Flag:
        """Whether it is a thing that is seen to close so fast that its path is worth a forecast."""
        is_held = int_at(beliefs.held, agent, 0) == stimulus or int_at(beliefs.held, agent, 1) == stimulus
        if is_held or bool_at(self._is_character, stimulus) or not is_in_sight(beliefs.sensed_at, now, agent, stimulus):
            return False
        offset = vec_at(own.eye.position, agent) - vec_at(beliefs.position, agent, stimulus)
        distance = offset.length() + TINY
        closing = vec_at(beliefs.velocity, agent, stimulus).dot(offset) / distance
        reach = closing * _THREAT_STEP_SECONDS * _THREAT_STEPS * _FORECAST_RANGE_FACTOR
        return closing > _THREAT_CLOSING_SPEED * sqrt(float_at(self._size, agent)) and distance < reach

    def _heed(
        self, now: float, beliefs: Beliefs, own: SelfKnowledge, agent: Index, stimulus: Index, path: Floats
    ) -> None:
        """Take alarm if the `path` passes close to the eyes."""
        eye, stride = vec_at(own.eye.position, agent), vec_at(own.velocity, agent) * _THREAT_STEP_SECONDS
        miss, least, due = ZERO, inf, 0.0
        for step in range(_THREAT_STEPS):
            start, end = vec_at(path, step) - eye - stride * step, vec_at(path, step + 1) - eye - stride * (step + 1)
            nearest = closest_on_segment(ZERO, start, end)
            if nearest.length() < least:
                miss, least = nearest, nearest.length()
                due = (step + (nearest - start).length() / ((end - start).length() + TINY)) * _THREAT_STEP_SECONDS
        if least < _THREAT_MISS_METRES * float_at(self._size, agent) + radius_of(beliefs.half_size, agent, stimulus):
            put(now, self.alarm.threatened_at, agent)
            put(now + due, self.alarm.impact_at, agent)
            put_vec(miss, self.alarm.miss, agent)
            put(stimulus, self._cause, agent)
