"""The mind: percepts in, a focus of attention out. It never sees the truth."""

import numpy as np

from ..basics.arrays import Floats, Ints, assign
from ..basics.clock import THOUGHT
from .attention.attention import Attention
from .attention.focus import Focus
from .attention.interests import Interests
from .attention.priorities import PRIORITY
from .memory.beliefs import OUT_OF_SIGHT_SECONDS, Beliefs
from .memory.trackers import blank_forecast
from .prediction.forecast import Forecast
from .regulation.proprioception import Proprioception
from .senses.hearing import LISTENING_SECONDS
from .senses.percepts import Percepts, Sense
from .senses.self_knowledge import SelfKnowledge

_OLDEST = 1e6
# The priority of what a task has no use for.
_UNNEEDED = 0.5


class Mind:
    def __init__(
        self, beliefs: Beliefs, attention: Attention, interests: Interests, proprioception: Proprioception
    ) -> None:
        self.beliefs = beliefs
        self.attention = attention
        self.interests = interests
        self.proprioception = proprioception

    def think(self, thought: int, percepts: Percepts | None, priority: Floats, own: SelfKnowledge) -> Focus:
        now, interests, granted = thought * THOUGHT, self.interests, self.proprioception.attention_factor
        self.beliefs.update(now, percepts, own.ground)
        priority = _for_the_task(priority, own.task, self.beliefs.held)
        interests.update(thought, percepts, self.beliefs, self.attention, own, priority)
        self.attention.update(now, self.beliefs, priority, own, granted, interests.weight, interests.forced)
        self.proprioception.update(thought, self.beliefs, self.attention)
        return self._focus()

    def forecast(self, agents: Ints, time: Floats) -> Forecast:
        """The focus of each of `agents` (n,) at the times (n, H); zeros for an agent that has none."""
        forecast = blank_forecast(time)
        stimulus = self.attention.focus[agents]
        rows = np.flatnonzero(stimulus >= 0)
        assign(forecast, rows, self.beliefs.trackers.forecast(agents[rows], stimulus[rows], time[rows]))
        return forecast

    def _focus(self) -> Focus:
        beliefs, stimulus = self.beliefs, self.attention.focus
        pair = np.arange(len(stimulus)), stimulus
        began_at, sensed_at, age = beliefs.began_at[pair], beliefs.sensed_at[pair], beliefs.age[pair]
        return Focus(
            stimulus=stimulus,
            position=beliefs.position[pair],
            velocity=beliefs.velocity[pair],
            spread=beliefs.spread[pair],
            radius=beliefs.half_size[pair].max(axis=-1),
            perceived=beliefs.perceived[pair],
            age=np.minimum(age, _OLDEST),
            floor=beliefs.floor[pair],
            moving=beliefs.moving[pair] & (stimulus >= 0),
            identified=self.attention.identified[pair],
            attention=self.proprioception.attention_factor,
            heard_at=began_at[:, Sense.HEARING],
            felt_at=sensed_at[:, Sense.TOUCH],
            is_character=beliefs.is_character[stimulus] & (stimulus >= 0),
            lost=(age > LISTENING_SECONDS + OUT_OF_SIGHT_SECONDS)
            & (sensed_at[:, Sense.VISION] > -np.inf)
            & (stimulus >= 0),
        )


def _for_the_task(priority: Floats, task: Ints, held: Ints) -> Floats:
    """`priority` (A, S), with what a task needs put first, and what is in the hands last. A priority of 0 stays."""
    if max(task.max(), held.max()) < 0:
        return priority
    stimuli = np.arange(priority.shape[1])
    ranked = np.where((task >= 0)[:, None], np.where(task[:, None] == stimuli, PRIORITY.high, _UNNEEDED), priority)
    return np.where((held[..., None] == stimuli).any(axis=1), _UNNEEDED / 2, ranked) * (priority > 0)
