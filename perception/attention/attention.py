"""Attention: which object deserves it, how much it gets (the attention factor A_f), and when it is identified."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ..memory.beliefs import Beliefs
from ..senses.self_knowledge import SelfKnowledge
from .settings import AttentionSettings

if not cython.compiled:
    from math import exp

    from ...basics.rotations import angle_between
    from ...basics.scalars import clamp, lerp, square
    from ...basics.vectors import (
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        vec_at,
    )
    from ..memory.beliefs import HEARING, TOUCH, is_in_sight, radius_of
    from ..senses.vision_space import angular_radius, clear_zone

# Squared Mahalanobis distance from the forecast past which a percept is a surprise.
_SURPRISING = 25.0
# Added to the attention factor.
_SURPRISE_ATTENTION = 4.0
# Taken from the progress of identification.
_SURPRISE_SETBACK = 0.5
_RISE_SECONDS = 0.05
_NEAREST = 1e-3  # m
# Of two things that are alike the nearer wins, so that their order, which follows their names, never decides.
_TIE_BREAK = 1e-6
_NEW_SOUND_INTEREST = 3.0
_NEW_TOUCH_INTEREST = 6.0
_ALARM_FADE_SECONDS = 1.0
_APPROACH_INTEREST = 2.0
_MOTION_FADE_SECONDS = 1.0
# How many times more salient a rival must be to take the focus.
_SWITCH_RATIO_IN_DWELL = 2.0
_SWITCH_RATIO_AFTER_DWELL = 1.5
# Less than one step of priority.
_LEAST_SWITCH_RATIO = 1.08
_SWITCH_RATIO_FADE_SECONDS = 1.5


class Attention:
    def __init__(self, settings: AttentionSettings, stimuli: Index) -> None:
        self._settings = settings
        agents = len(settings.alertness)
        self._progress, self._startle, self._motion = np.zeros((3, agents, stimuli))
        self._since = np.zeros(agents)
        self.factor: Floats = np.ones((agents, stimuli))
        self.identified: Bools = np.zeros((agents, stimuli), bool)
        self.focus: Ints = np.full(agents, -1)

    def update(
        self,
        now: float,
        beliefs: Beliefs,
        priority: Floats,
        own: SelfKnowledge,
        granted: Floats,
        weight: Floats,
        forced: Ints,
    ) -> None:
        """`granted` (A,) is the attention factor that proprioception last gave the focus. See also `Interests`."""
        known = beliefs.known
        self.factor, self.identified = self.factor.copy(), np.zeros(known.shape, bool)
        focus = np.empty_like(self.focus)
        stimuli: Index = known.shape[1]
        for agent in range(len(known)):
            attended, most = int_at(self.focus, agent), 0.0
            chosen: Index = -1
            for stimulus in range(stimuli):
                if not bool_at(known, agent, stimulus):
                    self._lose_interest(agent, stimulus)
                    continue
                offset = vec_at(beliefs.position, agent, stimulus) - vec_at(own.eye.position, agent)
                gain = (
                    self._studied(now, beliefs, own, agent, offset, float_at(granted, agent))
                    if stimulus == attended
                    else 0.0
                )
                self._identify(now, beliefs, agent, stimulus, gain)
                rank = float_at(priority, agent, stimulus)
                self._raise_factor(agent, stimulus, rank, float_at(own.alertness, agent))
                salience = (
                    rank * float_at(weight, agent, stimulus) * self._interest(now, beliefs, agent, stimulus, offset)
                )
                if stimulus == attended:
                    salience *= self._switch_ratio(now, agent)
                if salience > most:
                    chosen, most = stimulus, salience
            if int_at(forced, agent) >= 0:
                chosen = int_at(forced, agent)
            put(chosen, focus, agent)
            if chosen != attended:
                put(now, self._since, agent)
        self.focus = focus

    def asked(self) -> Floats:
        """(A,) The attention factor that each focus asks for; 1 where there is none."""
        asked = np.empty(len(self.focus))
        for agent in range(len(asked)):
            stimulus = int_at(self.focus, agent)
            put(1.0 if stimulus < 0 else float_at(self.factor, agent, stimulus), asked, agent)
        return asked

    def _lose_interest(self, agent: Index, stimulus: Index) -> None:
        put(0.0, self._progress, agent, stimulus)
        put(0.0, self._startle, agent, stimulus)
        put(0.0, self._motion, agent, stimulus)
        put(1.0, self.factor, agent, stimulus)

    def _studied(
        self, now: float, beliefs: Beliefs, own: SelfKnowledge, agent: Index, offset: Vec, factor: float
    ) -> float:
        """The progress that this thought makes in identifying the focus, which lies at `offset` from the eye."""
        stimulus = int_at(self.focus, agent)
        edge = angular_radius(radius_of(beliefs.half_size, agent, stimulus), max(offset.length(), _NEAREST))
        is_clear = angle_between(offset, mat_at(own.eye.rotation, agent).forward) < clear_zone(factor) + edge
        if not (is_clear and is_in_sight(beliefs.sensed_at, now, agent, stimulus)):
            return 0.0
        return (0.7 + 0.1 * factor) / float_at(self._settings.identification_time, agent) * THOUGHT

    def _identify(self, now: float, beliefs: Beliefs, agent: Index, stimulus: Index, gain: float) -> None:
        began_at = max(
            float_at(beliefs.began_at, agent, stimulus, HEARING), float_at(beliefs.began_at, agent, stimulus, TOUCH)
        )
        is_startled = began_at == now or float_at(beliefs.surprise, agent, stimulus) > _SURPRISING
        progress = float_at(self._progress, agent, stimulus) + gain - (_SURPRISE_SETBACK if is_startled else 0.0)
        put(clamp(progress, 0.0, 1.0), self._progress, agent, stimulus)
        put(progress >= 1, self.identified, agent, stimulus)
        if is_startled or progress >= 1:
            put(is_startled, self._startle, agent, stimulus)

    def _raise_factor(self, agent: Index, stimulus: Index, priority: float, alertness: float) -> None:
        """It rises toward what the object demands, and falls at once."""
        demand = (0.6 * priority + _SURPRISE_ATTENTION * float_at(self._startle, agent, stimulus)) * 2 * alertness
        wanted = 1 + min(demand, 9.0) * (1 - float_at(self._progress, agent, stimulus))
        risen = lerp(float_at(self.factor, agent, stimulus), wanted, THOUGHT / _RISE_SECONDS)
        put(min(wanted, risen), self.factor, agent, stimulus)

    def _interest(self, now: float, beliefs: Beliefs, agent: Index, stimulus: Index, offset: Vec) -> float:
        settings, distance = self._settings, max(offset.length(), _NEAREST)
        sound = exp((float_at(beliefs.began_at, agent, stimulus, HEARING) - now) / _ALARM_FADE_SECONDS)
        touch = exp((float_at(beliefs.began_at, agent, stimulus, TOUCH) - now) / _ALARM_FADE_SECONDS)
        # Interest in motion lingers, or a swinging thing would lose the focus at each end of its swing.
        motion = float_at(self._motion, agent, stimulus) * (1 - THOUGHT / _MOTION_FADE_SECONDS)
        if bool_at(beliefs.moving, agent, stimulus):
            # The inverse of the time to contact.
            looming = clamp(-vec_at(beliefs.velocity, agent, stimulus).dot(offset) / square(distance), 0.0, 1.0)
            motion = max(motion, 1 + _APPROACH_INTEREST * looming)
        put(motion, self._motion, agent, stimulus)
        interest = 1 + motion * float_at(settings.motion_interest, agent)
        if not bool_at(self.identified, agent, stimulus):
            interest += float_at(settings.novelty_interest, agent)
        staleness = 1 + 0.25 * min(float_at(beliefs.age, agent, stimulus), 4.0)
        alarm = _NEW_SOUND_INTEREST * sound + _NEW_TOUCH_INTEREST * touch
        return (interest / staleness + alarm) / (1 + _TIE_BREAK * distance)

    def _switch_ratio(self, now: float, agent: Index) -> float:
        settled = now - float_at(self._since, agent) - float_at(self._settings.shortest_dwell, agent)
        if settled < 0:
            return _SWITCH_RATIO_IN_DWELL
        return lerp(_LEAST_SWITCH_RATIO, _SWITCH_RATIO_AFTER_DWELL, exp(-settled / _SWITCH_RATIO_FADE_SECONDS))
