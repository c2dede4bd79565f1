"""Boredom: a thing that has been watched for a while, or passed, is left alone for a time, and then gets a glance."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.noise import name_key
from ..memory.beliefs import Beliefs
from ..senses.self_knowledge import SelfKnowledge
from .attention import Attention
from .priorities import PRIORITY

if not cython.compiled:
    from math import cos

    from ...basics.noise import address, uniform_at
    from ...basics.scalars import lerp, radians, square
    from ...basics.vectors import (
        Flag,
        Index,
        bool_at,
        float_at,
        int_at,
        put,
        vec_at,
    )
    from ..memory.beliefs import HEARING, TOUCH, is_in_sight

# How long a thing of middling priority holds the eyes, once it is identified.
_STILL_PATIENCE_SECONDS = 2.0
_FACE_PATIENCE_SECONDS = 3.5
_MOVING_PATIENCE_SECONDS = 14.0
# What it cannot see, and so cannot identify, tires it more slowly.
_UNSEEN_TIRING_SHARE = 0.3
_SHORTEST_FIRST_REST_SECONDS = 1.2
_LONGEST_FIRST_REST_SECONDS = 3.0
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
_ABREAST_COSINE = cos(radians(68))
_USUAL_PRIORITY = float(PRIORITY.default)
_LEAST_PRIORITY = PRIORITY.low
_REST = name_key("rest")


class Boredom:
    def __init__(self, keys: Ints, size: Floats, is_character: Bools) -> None:
        """`keys` (A, S) address the noise of each pair."""
        self._keys, self._pace = keys, np.minimum(size, 1.0)
        self._patience = np.where(is_character, _FACE_PATIENCE_SECONDS, _STILL_PATIENCE_SECONDS)
        self._tiredness, self._rests_until, self._rests = np.zeros((3, *keys.shape), np.float32)
        self._moving, self._passed, self._alarmed = np.zeros((3, *keys.shape), bool)
        self.resting: Bools = np.zeros(keys.shape, bool)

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
        alarm: Ints,
    ) -> None:
        """`wanted` (A, S) marks what must not bore it just now, and `alarm` (A,) is what has startled it, or -1."""
        # Rounded as the ends of rests are, some of which fall exactly on an update.
        clock: float = float(np.float32(now))
        stimuli: Index = wanted.shape[1]
        for agent in range(len(wanted)):
            is_under_way = vec_at(own.velocity, agent).length() > _UNDER_WAY_SPEED * float_at(self._pace, agent)
            eagerness = float_at(restlessness, agent) * float_at(own.liveliness, agent) * (2 if is_under_way else 1)
            for stimulus in range(stimuli):
                is_known, rank = bool_at(beliefs.known, agent, stimulus), float_at(priority, agent, stimulus)
                is_news = self._note_news(now, step, beliefs, agent, stimulus)
                is_fresh = is_news or not is_known or bool_at(wanted, agent, stimulus)
                if is_fresh:
                    put(0.0, self._tiredness, agent, stimulus)
                    put(0.0, self._rests_until, agent, stimulus)
                    put(0.0, self._rests, agent, stimulus)
                # What has startled it matters, whatever its priority.
                has_alarmed = is_known and (stimulus == int_at(alarm, agent) or bool_at(self._alarmed, agent, stimulus))
                put(has_alarmed, self._alarmed, agent, stimulus)
                matters = has_alarmed or rank >= _GLANCE_BACK_PRIORITY
                if stimulus == int_at(attention.focus, agent):
                    seen = _UNSEEN_TIRING_SHARE
                    if is_in_sight(beliefs.sensed_at, now, agent, stimulus):
                        seen = 1.0 if bool_at(attention.identified, agent, stimulus) else 0.0
                    self._tire(now, step, agent, stimulus, seen * eagerness, rank, matters)
                may_let_go = not is_fresh and float_at(restlessness, agent) > 0
                is_passed = may_let_go and self._has_passed(beliefs, own, agent, stimulus, is_under_way)
                if is_passed:
                    self._let_go(now, clock, agent, stimulus, matters)
                else:
                    put(clock < float_at(self._rests_until, agent, stimulus), self.resting, agent, stimulus)
                put(is_passed, self._passed, agent, stimulus)

    def _note_news(self, now: float, step: float, beliefs: Beliefs, agent: Index, stimulus: Index) -> Flag:
        """Whether it has just begun to move, to sound or to touch."""
        was_moving, is_moving = bool_at(self._moving, agent, stimulus), bool_at(beliefs.moving, agent, stimulus)
        if is_moving and not was_moving:
            speed = vec_at(beliefs.velocity, agent, stimulus).length()
            is_moving = speed > _STARTS_MOVING_SPEED * float_at(self._pace, agent)
        put(is_moving, self._moving, agent, stimulus)
        began_at = max(
            float_at(beliefs.began_at, agent, stimulus, HEARING), float_at(beliefs.began_at, agent, stimulus, TOUCH)
        )
        return (is_moving and not was_moving) or now - began_at <= step

    def _tire(
        self, now: float, step: float, agent: Index, stimulus: Index, rate: float, priority: float, matters: Flag
    ) -> None:
        usual = (
            _MOVING_PATIENCE_SECONDS if bool_at(self._moving, agent, stimulus) else float_at(self._patience, stimulus)
        )
        patience = usual * square(priority / _USUAL_PRIORITY) + step
        put(float_at(self._tiredness, agent, stimulus) + rate * step / patience, self._tiredness, agent, stimulus)
        if float_at(self._tiredness, agent, stimulus) < 1:
            return
        draw = uniform_at(address(self._keys.item(agent, stimulus), _REST, int(now * 1000 + 0.5)), 0)
        rests = float_at(self._rests, agent, stimulus)
        rest = lerp(_SHORTEST_FIRST_REST_SECONDS, _LONGEST_FIRST_REST_SECONDS, draw) * (1 + _REST_GROWTH_SHARE * rests)
        rest *= _USUAL_PRIORITY / max(priority, _LEAST_PRIORITY)
        longest = _LONGEST_FIRST_REST_SECONDS if matters else _LONGEST_REST_SECONDS
        put(now + min(rest, longest), self._rests_until, agent, stimulus)
        put(rests + 1, self._rests, agent, stimulus)
        put(_TIREDNESS_AFTER_REST, self._tiredness, agent, stimulus)

    def _has_passed(
        self, beliefs: Beliefs, own: SelfKnowledge, agent: Index, stimulus: Index, is_under_way: Flag
    ) -> Flag:
        had_passed = bool_at(self._passed, agent, stimulus)
        if not (had_passed or is_under_way):
            return False
        way = (vec_at(beliefs.position, agent, stimulus) - vec_at(own.eye.position, agent)).unit()
        if way.dot(vec_at(own.facing, agent)) >= _ABREAST_COSINE:
            return False
        velocity = vec_at(own.velocity, agent)
        receding = way.dot(vec_at(beliefs.velocity, agent, stimulus) - velocity)
        is_left = not bool_at(self._moving, agent, stimulus) or receding > _RECEDING_SPEED * float_at(self._pace, agent)
        return had_passed or (is_left and way.dot(velocity.unit()) < _ABREAST_COSINE)

    def _let_go(self, now: float, clock: float, agent: Index, stimulus: Index, matters: Flag) -> None:
        if not bool_at(self._passed, agent, stimulus):
            put(now + _GLANCE_BACK_DELAY_SECONDS, self._rests_until, agent, stimulus)
        put(0.0, self._tiredness, agent, stimulus)
        is_glancing = matters and 0 <= clock - float_at(self._rests_until, agent, stimulus) < _GLANCE_BACK_SECONDS
        put(not is_glancing, self.resting, agent, stimulus)
