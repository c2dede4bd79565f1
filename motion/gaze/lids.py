"""Blinks, and lids that ride on the eyes."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import clamp, smoothstep
from .eyes import Eyes
from .prompts import Prompts
from .settings import GazeSettings

# A lid falls fast and rises slowly; it stays shut long enough to show at 24 frames a second.
_CLOSING, _SHUT, _OPENING = 0.07, 0.04, 0.16
_SHORTEST_GAP = 0.7
# Gaze shifts larger than this often bring a blink (Evinger et al. 1994).
_LARGE_SHIFT, _CHANCE_WITH_SHIFT = np.radians(33), 0.6
_CLOSURE_PER_RADIAN, _WIDENING = 0.6, 0.18
_INTENT_ATTENTION = 3.0
# Below this alertness the lids sink, by at most that much.
_DROWSY, _DROOP = 0.35, 0.55
_BRACING_TIME = 0.14


class Lids:
    def __init__(self, settings: GazeSettings, keys: Ints) -> None:
        self._blinks = settings.blink_rate > 0
        self._mean_wait = 60 / np.maximum(settings.blink_rate, 1e-9) - _SHORTEST_GAP
        self._keys = keys
        self._droop: Floats = np.zeros(len(keys))
        self._began = np.full(len(keys), -_SHORTEST_GAP)
        self._due = _SHORTEST_GAP - self._mean_wait * np.log(noise.uniform(keys, "first blink", 0)[:, 0])

    def decide(self, tick: int, eyes: Eyes, prompts: Prompts) -> None:
        """Start the blinks that are due. Agents that are intent on something put theirs off."""
        now, alarm, own = tick * TICK, prompts.alarm, prompts.own
        intent = prompts.focus.moving & (prompts.focus.attention > _INTENT_ATTENTION)
        self._droop = _DROOP * np.maximum(1 - own.alertness / _DROWSY, 0.0) * own.liveliness
        # Lids are shut as a blow lands, and a reflex cuts into a blink that is opening.
        bracing = np.abs(now - alarm.impact_at) < _BRACING_TIME
        if np.count_nonzero(reflex := (bracing | (alarm.startled_at == now)) & self._blinks):
            closed = np.minimum(self._phase(now), 1.0)
            self._began[reflex] = (now - np.maximum(closed, 0.0) * _CLOSING)[reflex]
        shifting = (eyes.saccade_began == tick) & (eyes.shift > _LARGE_SHIFT) & (now - self._began > _SHORTEST_GAP)
        (rows,) = ((shifting | (now >= self._due)) & self._blinks & ~intent & ~reflex).nonzero()
        if len(rows):
            chance, wait = noise.uniform(self._keys[rows], "blink", tick, 2).T
            begins = (now >= self._due[rows]) | (chance < _CHANCE_WITH_SHIFT)
            rows = rows[begins]
            self._began[rows] = now
            self._due[rows] = now + _SHORTEST_GAP - self._mean_wait[rows] * np.log(wait[begins])

    def closure(self, tick: int, elevation: Floats, brows: Floats) -> Floats:
        """(A,) From the sine of the eyes' elevation in the head, and how far the brows are raised."""
        blink = smoothstep(self._phase(tick * TICK))
        riding = clamp(elevation * -_CLOSURE_PER_RADIAN, -0.25, 0.5)
        riding += (1 - riding) * self._droop - _WIDENING * brows
        return riding + (1 - riding) * blink

    def _phase(self, now: float) -> Floats:
        """It passes 1 while the lids are shut, and is negative once they are open."""
        age = now - self._began
        return np.minimum(age / _CLOSING, 1 - (age - _CLOSING - _SHUT) / _OPENING)
