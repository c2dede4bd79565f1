"""Boredom: a thing that has been watched for a while, or passed, is left alone for a time, and then gets a glance."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import dot, length, unit
from ..memory.beliefs import Beliefs
from ..senses.percepts import Sense
from ..senses.self_knowledge import SelfKnowledge
from .attention import Attention
from .priorities import PRIORITY

# How long a thing of middling priority holds the eyes, once it is identified.
_STILL_PATIENCE_SECONDS = 2.0
_FACE_PATIENCE_SECONDS = 3.5
_MOVING_PATIENCE_SECONDS = 14.0
# What it cannot see, and so cannot identify, tires it more slowly.
_UNSEEN_TIRING_SHARE = 0.3
_FIRST_REST_RANGE_SECONDS = (1.2, 3.0)
_REST_GROWTH_SHARE = 0.5
_LONGEST_REST_SECONDS = 9.0
_TIREDNESS_AFTER_REST = 0.5
# From this priority up, a thing that has been passed is glanced back at.
_GLANCE_BACK_PRIORITY = 7
_GLANCE_BACK_DELAY_SECONDS = 2.2
_GLANCE_BACK_SECONDS = 1.0
# Speeds are for an adult.
_UNDER_WAY_SPEED = 0.4
_RECEDING_SPEED = 0.2
_STARTS_MOVING_SPEED = 0.45
_ABREAST_COSINE = np.cos(np.radians(68))


class Boredom:
    def __init__(self, keys: Ints, size: Floats, is_character: Bools) -> None:
        """`keys` (A, S) address the noise of each pair."""
        self._keys, self._pace = keys, np.minimum(size, 1.0)[:, None]
        self._patience = np.where(is_character, _FACE_PATIENCE_SECONDS, _STILL_PATIENCE_SECONDS)
        self._tiredness, self._rests_until, self._rests = np.zeros((3, *keys.shape), np.float32)
        self._moving, self._passed, self._alarmed = np.zeros((3, *keys.shape), bool)
        self.resting: Bools = np.zeros(keys.shape, bool)

    def note_alarm(self, agent: Ints, stimulus: Ints) -> None:
        """What has startled it matters, whatever its priority."""
        self._alarmed[agent, stimulus] = True

    def update(
        self,
        now: float,
        step: float,
        beliefs: Beliefs,
        attention: Attention,
        own: SelfKnowledge,
        priority: Floats,
        restlessness: Floats,
        wanted: Bools,
    ) -> None:
        """`wanted` (A, S) marks what must not bore it just now."""
        speed = length(own.velocity)[:, None]
        moving = beliefs.moving & (self._moving | (length(beliefs.velocity) > _STARTS_MOVING_SPEED * self._pace))
        news = (moving & ~self._moving) | (now - beliefs.began_at[..., Sense.HEARING :].max(axis=-1) <= step)
        fresh, self._moving = wanted | news | ~beliefs.known, moving
        self._tiredness[fresh] = self._rests_until[fresh] = self._rests[fresh] = 0.0
        self._alarmed &= beliefs.known

        patience = (
            np.where(moving, _MOVING_PATIENCE_SECONDS, self._patience) * (priority / PRIORITY.default) ** 2 + step
        )
        seen = np.where(beliefs.in_sight(now), attention.identified, _UNSEEN_TIRING_SHARE)
        eagerness = (restlessness * own.liveliness)[:, None] * (1 + (speed > _UNDER_WAY_SPEED * self._pace))
        self._tiredness += attention.attended * seen * eagerness * step / patience
        matters = (priority >= _GLANCE_BACK_PRIORITY) | self._alarmed
        if (bored := self._tiredness >= 1).any():
            self._rest(now, bored, priority, matters)
        self.resting = now < self._rests_until
        if speed.max() > _UNDER_WAY_SPEED * self._pace.min() or self._passed.any():
            self._let_go(now, beliefs, own, ~fresh & (restlessness > 0)[:, None], matters)

    def _rest(self, now: float, bored: Bools, priority: Floats, matters: Bools) -> None:
        draw = noise.uniform(self._keys[bored], "rest", round(now * 1000))[:, 0]
        rest = np.interp(draw, (0, 1), _FIRST_REST_RANGE_SECONDS) * (1 + _REST_GROWTH_SHARE * self._rests[bored])
        rest *= PRIORITY.default / np.maximum(priority[bored], PRIORITY.low)
        self._rests_until[bored] = now + np.minimum(
            rest, np.where(matters[bored], _FIRST_REST_RANGE_SECONDS[1], _LONGEST_REST_SECONDS)
        )
        self._rests[bored] += 1
        self._tiredness[bored] = _TIREDNESS_AFTER_REST

    def _let_go(self, now: float, beliefs: Beliefs, own: SelfKnowledge, may: Bools, matters: Bools) -> None:
        way = unit(beliefs.position - own.eye.position[:, None])
        behind = may & (dot(way, own.facing[:, None]) < _ABREAST_COSINE)
        leaving = (
            dot(way, beliefs.velocity * self._moving[..., None] - own.velocity[:, None]) > _RECEDING_SPEED * self._pace
        )
        abreast = dot(way, unit(own.velocity)[:, None]) < _ABREAST_COSINE
        under_way = length(own.velocity)[:, None] > _UNDER_WAY_SPEED * self._pace
        passed = behind & (self._passed | (under_way & abreast & (leaving | ~self._moving)))
        self._rests_until[passed & ~self._passed] = now + _GLANCE_BACK_DELAY_SECONDS
        glancing = matters & (now >= self._rests_until) & (now < self._rests_until + _GLANCE_BACK_SECONDS)
        self._tiredness[passed], self._passed = 0.0, passed
        self.resting = np.where(passed, ~glancing, self.resting)
