"""Attention: which object deserves it, how much it gets (the attention factor A_f), and when it is identified."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.geometry import angle_between, clamp, dot, length
from ..memory.beliefs import Beliefs
from ..senses.percepts import Sense
from ..senses.self_knowledge import SelfKnowledge
from ..senses.vision_space import angular_radius, clear_zone
from .settings import AttentionSettings

# Squared Mahalanobis distance from the forecast past which a percept is a surprise.
_SURPRISING = 25.0
# Added to the attention factor.
_SURPRISE_ATTENTION = 4.0
# Taken from the progress of identification.
_SURPRISE_SETBACK = 0.5
_RISE_SECONDS = 0.05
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
    def __init__(self, settings: AttentionSettings, stimuli: int) -> None:
        self._settings = settings
        agents = len(settings.alertness)
        self._progress, self._startle, self._motion = np.zeros((3, agents, stimuli))
        self._since = np.zeros(agents)
        self.factor = np.ones((agents, stimuli))
        self.identified = np.zeros((agents, stimuli), bool)
        self.focus: Ints = np.full(agents, -1)

    @property
    def attended(self) -> Bools:
        return self.focus[:, None] == np.arange(self.factor.shape[1])

    def update(
        self,
        now: float,
        beliefs: Beliefs,
        priority: Floats,
        own: SelfKnowledge,
        granted: Floats,
        weight: Floats | float,
        forced: Ints,
    ) -> None:
        """`granted` (A,) is the attention factor that proprioception last gave the focus. See also `Interests`."""
        eye = own.eye
        offset = beliefs.position - eye.position[:, None]
        distance = np.maximum(length(offset), 1e-3)
        self._identify(now, beliefs, angle_between(offset, eye.rotation[:, None, :, 1]), distance, granted[:, None])
        demand = (0.6 * priority + _SURPRISE_ATTENTION * self._startle) * 2 * own.alertness[:, None]
        wanted = 1 + np.minimum(demand, 9.0) * (1 - self._progress) * beliefs.known
        self.factor = np.minimum(wanted, self.factor + (wanted - self.factor) * THOUGHT / _RISE_SECONDS)
        self._choose(now, priority * weight * self._interest(now, beliefs, offset, distance), forced)

    def _identify(self, now: float, beliefs: Beliefs, eccentricity: Floats, distance: Floats, factor: Floats) -> None:
        edge = np.vectorize(angular_radius, "d")(beliefs.half_size.max(axis=-1), distance)
        clear = self.attended & beliefs.in_sight(now) & (eccentricity < np.vectorize(clear_zone, "d")(factor) + edge)
        rate = (0.7 + 0.1 * factor) / self._settings.identification_time[:, None]
        startled = (beliefs.surprise > _SURPRISING) | (beliefs.began_at[..., Sense.HEARING :] == now).any(axis=-1)
        progress = self._progress + clear * rate * THOUGHT - startled * _SURPRISE_SETBACK
        self._progress = clamp(progress, 0.0, 1.0) * beliefs.known
        self.identified = self._progress >= 1.0
        self._startle = np.where(startled, 1.0, self._startle * ~self.identified * beliefs.known)

    def _interest(self, now: float, beliefs: Beliefs, offset: Floats, distance: Floats) -> Floats:
        settings = self._settings
        fading = np.exp((beliefs.began_at - now) / _ALARM_FADE_SECONDS)
        alarm = _NEW_SOUND_INTEREST * fading[..., Sense.HEARING] + _NEW_TOUCH_INTEREST * fading[..., Sense.TOUCH]
        # The inverse of the time to contact.
        looming = clamp(-dot(beliefs.velocity, offset) / distance**2, 0.0, 1.0)
        # Interest in motion lingers, or a swinging thing would lose the focus at each end of its swing.
        lingering = self._motion * beliefs.known * (1 - THOUGHT / _MOTION_FADE_SECONDS)
        self._motion = np.maximum(beliefs.moving * (1 + _APPROACH_INTEREST * looming), lingering)
        motion = self._motion * settings.motion_interest[:, None]
        novelty = ~self.identified * settings.novelty_interest[:, None]
        staleness = 1 + 0.25 * np.minimum(beliefs.age, 4.0)
        return ((1 + motion + novelty) / staleness + alarm) * beliefs.known / (1 + _TIE_BREAK * distance)

    def _choose(self, now: float, salience: Floats, forced: Ints) -> None:
        settled = now - self._since - self._settings.shortest_dwell
        fading = _LEAST_SWITCH_RATIO + (_SWITCH_RATIO_AFTER_DWELL - _LEAST_SWITCH_RATIO) * np.exp(
            np.minimum(settled / -_SWITCH_RATIO_FADE_SECONDS, 0.0)
        )
        salience *= np.where(self.attended, np.where(settled < 0, _SWITCH_RATIO_IN_DWELL, fading)[:, None], 1.0)
        focus = np.where(salience.max(axis=1) > 0, salience.argmax(axis=1), -1)
        focus = np.where(forced < 0, focus, forced)
        self._since[focus != self.focus] = now
        self.focus = focus
