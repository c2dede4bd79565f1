"""Brings boredom, talk, other people's looks and the reflexes to bear on the choice of a focus."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ..memory.beliefs import Beliefs
from ..senses.percepts import Percepts
from ..senses.self_knowledge import SelfKnowledge
from .attention import Attention
from .boredom import Boredom
from .conversation import Conversation
from .gaze_following import GazeFollowing
from .reflexes import Reflexes
from .settings import TemperamentSettings

# Only the reflexes need to be quicker than this.
_THOUGHTS_PER_UPDATE = 4
_PARTNER_SALIENCE_GAIN = 6.0
# For a thing at which someone else has just looked.
_LOOKED_AT_SALIENCE_GAIN = 4.0


@dataclass(frozen=True)
class Disposition:
    """What its behaviour leaves room for."""

    distractible: Bools  # (A,) It gets bored, and follows other people's looks.
    absorbed: Bools  # (A,) Nothing at all takes its mind off its task.


class Interests:
    def __init__(
        self,
        settings: TemperamentSettings,
        disposition: Disposition,
        keys: Ints,
        pair_keys: Ints,
        size: Floats,
        is_character: Bools,
    ) -> None:
        self._restlessness = settings.restlessness * disposition.distractible
        self._sociable, self._has_company = ~disposition.absorbed, bool(is_character.any())
        self._are_absorbed = bool(disposition.absorbed.all())
        self._boredom = Boredom(pair_keys, size, is_character)
        self.conversation = Conversation(keys, size, is_character)
        self.following = GazeFollowing(pair_keys, size, is_character)
        self.reflexes = Reflexes(settings.jumpiness * self._sociable, size, is_character)
        self.weight: Floats = np.ones(pair_keys.shape, np.float32)  # Multiplies salience.
        self.forced: Ints = np.full(len(keys), -1)  # The focus, whatever the saliences are.

    def update(
        self,
        thought: int,
        percepts: Percepts | None,
        beliefs: Beliefs,
        attention: Attention,
        own: SelfKnowledge,
        priority: Floats,
    ) -> None:
        if self._are_absorbed:
            return
        now = thought * THOUGHT
        if percepts is not None:
            self.reflexes.hear_and_feel(now, percepts, beliefs, priority)
            if self._has_company:
                self.following.see(now, percepts)
        if thought % 2 == 0 and np.count_nonzero(beliefs.moving):
            self.reflexes.watch_out(now, beliefs, own, priority)
        self.forced = self.reflexes.cause(now)
        if thought % _THOUGHTS_PER_UPDATE == 0:
            self._weigh(now, beliefs, attention, own, priority)

    def _weigh(self, now: float, beliefs: Beliefs, attention: Attention, own: SelfKnowledge, priority: Floats) -> None:
        step, stimuli = _THOUGHTS_PER_UPDATE * THOUGHT, np.arange(priority.shape[1])
        weight = np.ones(priority.shape, np.float32)
        if self._has_company:
            self.conversation.update(now, beliefs, own, priority * self._sociable[:, None])
            curious = (self._restlessness * own.liveliness > 0) & (own.task < 0) & (self.forced < 0) & ~own.speaking
            self.following.update(now, step, beliefs, own.eye.position, attention.focus, curious)
            weight[self.following.stimulus[:, None] == stimuli] = _LOOKED_AT_SALIENCE_GAIN
            weight[self.conversation.partner[:, None] == stimuli] = _PARTNER_SALIENCE_GAIN
        wanted = (weight > 1) | (own.task[:, None] == stimuli) | (self.forced[:, None] == stimuli)
        self._boredom.update(now, step, beliefs, attention, own, priority, self._restlessness, wanted, self.forced)
        self.weight = (
            weight * ~self._boredom.resting * (beliefs.held[:, :1] != stimuli) * (beliefs.held[:, 1:] != stimuli)
        )
