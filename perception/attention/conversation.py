"""Whom to face in a talk: whoever speaks, or, while it speaks itself, each listener in turn."""

from math import inf

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.noise import name_key
from ..memory.beliefs import Beliefs
from ..senses.hearing import LISTENING_SECONDS
from ..senses.self_knowledge import SelfKnowledge

if not cython.compiled:
    from ...basics.noise import address, uniform_at
    from ...basics.scalars import lerp
    from ...basics.vectors import (
        Flag,
        Index,
        bool_at,
        float_at,
        int_at,
        put,
        vec_at,
    )
    from ..memory.beliefs import HEARING

# Lengths are for an adult.
_EARSHOT_METRES = 12.0
_ADDRESS_RANGE_METRES = 5.0
_PAUSE_SILENCE_SECONDS = LISTENING_SECONDS + 0.05
_TURN_OVER_SILENCE_SECONDS = 1.8
# How long a speaker addresses one listener.
_SHORTEST_ADDRESS_SECONDS = 1.8
_LONGEST_ADDRESS_SECONDS = 3.4
# A voice that is sounding outranks one that has paused, whenever either began.
_SOUNDING_BONUS = 1e6
_ADDRESS = name_key("address")


class Conversation:
    def __init__(self, keys: Ints, size: Floats, is_character: Bools) -> None:
        self._keys, self._size, self._is_character = keys, size, is_character
        self._addressed_at = np.full((len(keys), len(is_character)), -_SOUNDING_BONUS, np.float32)
        self._next_address, self._spoke_at = np.full((2, len(keys)), -np.inf)
        self._hearing: Bools = np.zeros(len(keys), bool)
        self.partner: Ints = np.full(len(keys), -1)
        self.listening: Bools = np.zeros(len(keys), bool)
        self.turn_at = np.full(len(keys), -np.inf)  # When it noticed the present speaker begin.
        self.paused_at = np.full(len(keys), -np.inf)  # When it last noticed the speaker pause.

    def update(self, now: float, beliefs: Beliefs, own: SelfKnowledge, priority: Floats) -> None:
        self.listening = self.listening.copy()
        for agent in range(len(priority)):
            speaker, is_speaking = self._speaker(now, beliefs, own, priority, agent), bool_at(own.speaking, agent)
            is_hearing = (
                speaker >= 0 and now - float_at(beliefs.sensed_at, agent, speaker, HEARING) < _PAUSE_SILENCE_SECONDS
            )
            was_listening, is_listening = bool_at(self.listening, agent), speaker >= 0 and not is_speaking
            if was_listening and bool_at(self._hearing, agent) and not is_hearing:
                put(now, self.paused_at, agent)
            put(is_hearing, self._hearing, agent)
            put(is_listening, self.listening, agent)
            quiet_for = now - float_at(self._spoke_at, agent)
            if is_speaking:
                put(now, self._spoke_at, agent)
                self._address(now, beliefs, own, priority, agent, quiet_for > _PAUSE_SILENCE_SECONDS)
            elif is_listening:
                if not was_listening or speaker != int_at(self.partner, agent):
                    put(now, self.turn_at, agent)
                put(speaker, self.partner, agent)
            elif quiet_for >= _TURN_OVER_SILENCE_SECONDS:
                put(-1, self.partner, agent)

    def _is_person_within(
        self, reach: float, beliefs: Beliefs, own: SelfKnowledge, priority: Floats, agent: Index, stimulus: Index
    ) -> Flag:
        is_person = bool_at(self._is_character, stimulus) and bool_at(beliefs.known, agent, stimulus)
        if not (is_person and float_at(priority, agent, stimulus) > 0):
            return False
        offset = vec_at(beliefs.position, agent, stimulus) - vec_at(own.eye.position, agent)
        return offset.length() / float_at(self._size, agent) < reach

    def _speaker(self, now: float, beliefs: Beliefs, own: SelfKnowledge, priority: Floats, agent: Index) -> Index:
        """Whose turn it seems to be, or -1."""
        speaker: Index = -1
        best, sensed_at = -inf, beliefs.sensed_at
        for stimulus in range(len(self._is_character)):
            claim = float_at(sensed_at, agent, stimulus, HEARING)
            silence = now - claim
            if silence < _PAUSE_SILENCE_SECONDS:
                claim = _SOUNDING_BONUS + float_at(beliefs.began_at, agent, stimulus, HEARING)
            is_better = silence < _TURN_OVER_SILENCE_SECONDS and claim > best
            if is_better and self._is_person_within(_EARSHOT_METRES, beliefs, own, priority, agent, stimulus):
                speaker, best = stimulus, claim
        return speaker

    def _address(
        self, now: float, beliefs: Beliefs, own: SelfKnowledge, priority: Floats, agent: Index, began: Flag
    ) -> None:
        """It answers whoever spoke last, and then turns to the one it has left out for longest."""
        partner = int_at(self.partner, agent)
        has_partner = partner >= 0 and self._is_person_within(
            _ADDRESS_RANGE_METRES, beliefs, own, priority, agent, partner
        )
        longest_ago = inf
        if not has_partner or (now >= float_at(self._next_address, agent) and not began):
            for stimulus in range(len(self._is_character)):
                addressed_at = float_at(self._addressed_at, agent, stimulus)
                is_listener = self._is_person_within(_ADDRESS_RANGE_METRES, beliefs, own, priority, agent, stimulus)
                if is_listener and addressed_at < longest_ago:
                    partner, longest_ago = stimulus, addressed_at
        if partner >= 0 and (began or longest_ago < inf):
            draw = uniform_at(address(self._keys.item(agent), _ADDRESS, int(now * 1000 + 0.5)), 0)
            put(now + lerp(_SHORTEST_ADDRESS_SECONDS, _LONGEST_ADDRESS_SECONDS, draw), self._next_address, agent)
            put(now, self._addressed_at, agent, partner)
            put(partner, self.partner, agent)
