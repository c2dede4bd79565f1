"""Blinks, and lids that ride on the eyes."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import clamp, smoothstep
from .eyes import Eyes
from .settings import GazeSettings

# A lid falls fast and rises slowly; it stays shut long enough to show at 24 frames a second.
_CLOSING, _SHUT, _OPENING = 0.07, 0.04, 0.16
_SHORTEST_GAP = 0.7
# Gaze shifts larger than this often bring a blink (Evinger et al. 1994).
_LARGE_SHIFT, _CHANCE_WITH_SHIFT = np.radians(33), 0.6
_CLOSURE_PER_RADIAN = 0.6


class Lids:
    def __init__(self, settings: GazeSettings, keys: Ints) -> None:
        self._chance = settings.blink_rate / 60 * TICK
        self._keys = keys
        self._began = np.full(len(keys), -_SHORTEST_GAP)

    def closure(self, tick: int, eyes: Eyes, elevation: Floats, intent: Bools) -> Floats:
        """(A,) From the eyes' `elevation` in the head. Agents that are `intent` on something withhold their blinks."""
        now = tick * TICK
        shifting = (eyes.saccade_began == tick) & (eyes.shift > _LARGE_SHIFT) & (self._chance > 0)
        chance = np.where(shifting, _CHANCE_WITH_SHIFT, self._chance) * ~intent
        begins = (noise.uniform(self._keys, "blink", tick)[:, 0] < chance) & (now - self._began > _SHORTEST_GAP)
        self._began[begins] = now
        age = now - self._began
        blink = smoothstep(np.minimum(age / _CLOSING, 1 - (age - _CLOSING - _SHUT) / _OPENING))
        riding = clamp(-elevation * _CLOSURE_PER_RADIAN, -0.25, 0.5)
        return riding + (1 - riding) * blink
