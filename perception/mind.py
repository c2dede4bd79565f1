"""The mind: percepts in, a focus of attention out. It never sees the truth."""

import numpy as np

from ..basics.arrays import Floats, Ints, assign
from ..basics.clock import THOUGHT
from .attention.attention import Attention
from .attention.focus import Focus
from .memory.beliefs import Beliefs
from .memory.trackers import blank_forecast
from .prediction.forecast import Forecast
from .regulation.proprioception import Proprioception
from .senses.percepts import Percepts, Sense
from .senses.sensor import Sensor

_OLDEST = 1e6


class Mind:
    def __init__(self, beliefs: Beliefs, attention: Attention, proprioception: Proprioception) -> None:
        self.beliefs = beliefs
        self.attention = attention
        self.proprioception = proprioception

    def think(self, thought: int, percepts: Percepts | None, priority: Floats, eye: Sensor, ground: Floats) -> Focus:
        now = thought * THOUGHT
        self.beliefs.update(now, percepts, ground)
        self.attention.update(now, self.beliefs, priority, eye, self.proprioception.attention_factor)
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
        began_at = beliefs.began_at[pair]
        return Focus(
            stimulus=stimulus,
            position=beliefs.position[pair],
            velocity=beliefs.velocity[pair],
            spread=beliefs.spread[pair],
            radius=beliefs.half_size[pair].max(axis=-1),
            perceived=beliefs.perceived[pair],
            age=np.minimum(beliefs.age[pair], _OLDEST),
            floor=beliefs.floor[pair],
            moving=beliefs.moving[pair] & (stimulus >= 0),
            identified=self.attention.identified[pair],
            attention=self.proprioception.attention_factor,
            heard_at=began_at[:, Sense.HEARING],
            felt_at=beliefs.sensed_at[pair][:, Sense.TOUCH],
        )
