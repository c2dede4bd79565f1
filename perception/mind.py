"""The mind: percepts in, a focus of attention out. It never sees the truth."""

from math import inf

import cython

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
from .senses.percepts import Percepts
from .senses.self_knowledge import SelfKnowledge

if not cython.compiled:
    from ..basics.vectors import (
        Index,
        bool_at,
        float_at,
        int_at,
        put,
        put_vec,
        vec_at,
    )
    from .memory.beliefs import HEARING, TOUCH, VISION, radius_of

_OLDEST = 1e6
_LOST_SECONDS = LISTENING_SECONDS + OUT_OF_SIGHT_SECONDS
# The priorities of what a task needs, and of what it has no use for.
_NEEDED = PRIORITY.high
_UNNEEDED = 0.5


class Mind:
    def __init__(
        self, beliefs: Beliefs, attention: Attention, interests: Interests, proprioception: Proprioception
    ) -> None:
        self.beliefs = beliefs
        self.attention = attention
        self.interests = interests
        self.proprioception = proprioception

    def think(self, thought: Index, percepts: Percepts | None, priority: Floats, own: SelfKnowledge) -> Focus:
        now, interests, granted = thought * THOUGHT, self.interests, self.proprioception.attention_factor
        self.beliefs.update(now, percepts, own.ground)
        priority = _for_the_task(priority, own.task, self.beliefs.held)
        interests.update(thought, percepts, self.beliefs, self.attention, own, priority)
        self.attention.update(now, self.beliefs, priority, own, granted, interests.weight, interests.forced)
        self.proprioception.update(thought, self.beliefs, self.attention)
        return self._focus()

    def forecast(self, agents: Ints, time: Floats) -> Forecast:
        """The focus of each of `agents` (n,) at the times (n, H); zeros for an agent that has none."""
        stimulus = self.attention.focus[agents]
        (rows,) = (stimulus >= 0).nonzero()
        if len(rows) == len(agents):
            return self.beliefs.trackers.forecast(agents, stimulus, time)
        forecast = blank_forecast(time)
        assign(forecast, rows, self.beliefs.trackers.forecast(agents[rows], stimulus[rows], time[rows]))
        return forecast

    def _focus(self) -> Focus:
        beliefs, attention = self.beliefs, self.attention
        focus = Focus.unfilled(attention.focus, self.proprioception.attention_factor)
        for agent in range(len(attention.focus)):
            stimulus = int_at(attention.focus, agent)
            age, was_seen = (
                float_at(beliefs.age, agent, stimulus),
                float_at(beliefs.sensed_at, agent, stimulus, VISION) > -inf,
            )
            put_vec(vec_at(beliefs.position, agent, stimulus), focus.position, agent)
            put_vec(vec_at(beliefs.velocity, agent, stimulus), focus.velocity, agent)
            put_vec(vec_at(beliefs.perceived, agent, stimulus), focus.perceived, agent)
            put(float_at(beliefs.spread, agent, stimulus), focus.spread, agent)
            put(radius_of(beliefs.half_size, agent, stimulus), focus.radius, agent)
            put(min(age, _OLDEST), focus.age, agent)
            put(float_at(beliefs.floor, agent, stimulus), focus.floor, agent)
            put(float_at(beliefs.began_at, agent, stimulus, HEARING), focus.heard_at, agent)
            put(float_at(beliefs.sensed_at, agent, stimulus, TOUCH), focus.felt_at, agent)
            put(bool_at(attention.identified, agent, stimulus), focus.identified, agent)
            put(stimulus >= 0 and bool_at(beliefs.moving, agent, stimulus), focus.moving, agent)
            put(stimulus >= 0 and bool_at(beliefs.is_character, stimulus), focus.is_character, agent)
            put(stimulus >= 0 and was_seen and age > _LOST_SECONDS, focus.lost, agent)
        return focus


@cython.cfunc
def _for_the_task(priority: Floats, task: Ints, held: Ints) -> Floats:
    """`priority` (A, S), with what a task needs put first, and what is in the hands last. A priority of 0 stays."""
    ranked = priority.astype(float)
    stimuli: Index = priority.shape[1]
    for agent in range(len(priority)):
        needed, left, right = int_at(task, agent), int_at(held, agent, 0), int_at(held, agent, 1)
        if max(needed, left, right) < 0:
            continue
        for stimulus in range(stimuli):
            if float_at(priority, agent, stimulus) <= 0:
                continue
            if stimulus in (left, right):
                put(_UNNEEDED / 2, ranked, agent, stimulus)
            elif needed >= 0:
                put(_NEEDED if stimulus == needed else _UNNEEDED, ranked, agent, stimulus)
    return ranked
