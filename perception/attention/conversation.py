"""Whom to face in a talk: whoever speaks, or, while it speaks itself, each listener in turn."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import length
from ..memory.beliefs import Beliefs
from ..senses.hearing import LISTENING_SECONDS
from ..senses.percepts import Sense
from ..senses.self_knowledge import SelfKnowledge

# Lengths are for an adult.
_EARSHOT_METRES = 12.0
_ADDRESS_RANGE_METRES = 5.0
_PAUSE_SILENCE_SECONDS = LISTENING_SECONDS + 0.05
_TURN_OVER_SILENCE_SECONDS = 1.8
# How long a speaker addresses one listener.
_ADDRESS_RANGE_SECONDS = (1.8, 3.4)
# A voice that is sounding outranks one that has paused, whenever either began.
_SOUNDING_BONUS = 1e6


class Conversation:
    def __init__(self, keys: Ints, size: Floats, is_character: Bools) -> None:
        self._keys, self._size, self._is_character = keys, size[:, None], is_character
        self._agents = np.arange(len(keys))
        self._addressed_at = np.full((len(keys), len(is_character)), -_SOUNDING_BONUS, np.float32)
        self._next_address, self._spoke_at = np.full((2, len(keys)), -np.inf)
        self._hearing: Bools = np.zeros(len(keys), bool)
        self.partner: Ints = np.full(len(keys), -1)
        self.listening: Bools = np.zeros(len(keys), bool)
        self.turn_at = np.full(len(keys), -np.inf)  # When it noticed the present speaker begin.
        self.paused_at = np.full(len(keys), -np.inf)  # When it last noticed the speaker pause.

    def update(self, now: float, beliefs: Beliefs, own: SelfKnowledge, priority: Floats) -> None:
        silence = now - beliefs.sensed_at[..., Sense.HEARING]
        people = beliefs.known & self._is_character & (priority > 0)
        voices = people & (silence < _TURN_OVER_SILENCE_SECONDS)
        if not (voices.any() or own.speaking.any() or self.partner.max() >= 0):
            return
        distance = length(beliefs.position - own.eye.position[:, None]) / self._size
        voices &= distance < _EARSHOT_METRES
        claim = np.where(
            silence < _PAUSE_SILENCE_SECONDS, _SOUNDING_BONUS + beliefs.began_at[..., Sense.HEARING], now - silence
        )
        speaker = np.where(voices, claim, -np.inf).argmax(axis=1)
        hearing = (voices & (silence < _PAUSE_SILENCE_SECONDS))[self._agents, speaker]
        self.paused_at[self._hearing & self.listening & ~hearing] = now
        began = own.speaking & (now - self._spoke_at > _PAUSE_SILENCE_SECONDS)
        self._spoke_at[own.speaking], self._hearing = now, hearing
        listened, self.listening = self.listening, ~own.speaking & voices.any(axis=1)
        self.turn_at[self.listening & (~listened | (speaker != self.partner))] = now
        self.partner = np.where(
            self.listening, speaker, np.where(now - self._spoke_at < _TURN_OVER_SILENCE_SECONDS, self.partner, -1)
        )
        if own.speaking.any():
            self._address(now, own.speaking, began, people & (distance < _ADDRESS_RANGE_METRES))

    def _address(self, now: float, speaking: Bools, began: Bools, listeners: Bools) -> None:
        """It answers whoever spoke last, and then turns to the one it has left out for longest."""
        has_partner = (self.partner >= 0) & listeners[self._agents, self.partner]
        turning = speaking & listeners.any(axis=1) & (~has_partner | ((now >= self._next_address) & ~began))
        self.partner = np.where(turning, np.where(listeners, self._addressed_at, np.inf).argmin(axis=1), self.partner)
        (rows,) = ((turning | began) & (self.partner >= 0)).nonzero()
        draw = noise.uniform(self._keys[rows], "address", round(now * 1000))[:, 0]
        self._next_address[rows] = now + np.interp(draw, (0, 1), _ADDRESS_RANGE_SECONDS)
        self._addressed_at[rows, self.partner[rows]] = now
