"""Blinks, and lids that ride on the eyes."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import clamp, smoothstep
from ..body.skeleton import CLOSURE_PER_RADIAN, Feature
from .eyes import Eyes
from .prompts import Prompts
from .settings import GazeSettings

_CLOSING_SECONDS = 0.07
_SHUT_SECONDS = 0.04  # Long enough to show at 24 frames a second.
_OPENING_SECONDS = 0.16
_SHORTEST_GAP_SECONDS = 0.7
_REFLEX_HEAD_START = 0.2  # Of the closing. Lids begin to move 20 to 40 ms after a bang.
_BRACING_SECONDS = 0.14
_LARGE_SHIFT = np.radians(33)  # It often brings a blink (Evinger et al. 1994).
_CHANCE_WITH_SHIFT = 0.6
_RIDING_RANGE = (-0.5, 0.6)
_LOWER_LID_SHARE = 0.45
_LOWER_LID_RISE = 0.1  # To meet a blink.
_WIDENING_WITH_BROWS = 0.14
_WIDENING_WITH_FRIGHT = 0.22
_WIDEST_CLOSURE = -0.55
_INTENT_ATTENTION = 3.0
_DROWSY_ALERTNESS = 0.35
_MOST_DROOP = 0.55


class Lids:
    def __init__(self, settings: GazeSettings, keys: Ints) -> None:
        self._blinks = settings.blink_rate > 0
        self._mean_wait = 60 / np.maximum(settings.blink_rate, 1e-9) - _SHORTEST_GAP_SECONDS
        self._keys = keys
        self._droop: Floats = np.zeros(len(keys))
        self._began = np.full(len(keys), -_SHORTEST_GAP_SECONDS)
        self._due = _SHORTEST_GAP_SECONDS - self._mean_wait * np.log(noise.uniform(keys, "first blink", 0)[:, 0])

    def decide(self, tick: int, eyes: Eyes, prompts: Prompts) -> None:
        """Start the blinks that are due. Agents that are intent on something put theirs off."""
        now, alarm, own = tick * TICK, prompts.alarm, prompts.own
        intent = prompts.focus.moving & (prompts.focus.attention > _INTENT_ATTENTION)
        self._droop = _MOST_DROOP * np.maximum(1 - own.alertness / _DROWSY_ALERTNESS, 0.0) * own.liveliness
        # Lids are shut as a blow lands, and a reflex cuts into a blink that is opening.
        bracing = np.abs(now - alarm.impact_at) < _BRACING_SECONDS
        if np.count_nonzero(reflex := (bracing | (alarm.startled_at == now)) & (self._blinks | (own.liveliness > 0))):
            closed = np.minimum(self._phase(now), 1.0)
            self._began[reflex] = (now - np.maximum(closed, _REFLEX_HEAD_START) * _CLOSING_SECONDS)[reflex]
        shifting = (
            (eyes.saccade_began == tick) & (eyes.shift > _LARGE_SHIFT) & (now - self._began > _SHORTEST_GAP_SECONDS)
        )
        (rows,) = ((shifting | (now >= self._due)) & self._blinks & ~intent & ~reflex).nonzero()
        if len(rows):
            chance, wait = noise.uniform(self._keys[rows], "blink", tick, 2).T
            begins = (now >= self._due[rows]) | (chance < _CHANCE_WITH_SHIFT)
            rows = rows[begins]
            self._began[rows] = now
            self._due[rows] = now + _SHORTEST_GAP_SECONDS - self._mean_wait[rows] * np.log(wait[begins])

    def add_to(self, face: Floats, tick: int, elevation: Floats) -> None:
        """To a `Pose.face` that has the rest. `elevation` (A,) is the sine of the eyes' in the head."""
        blink = smoothstep(self._phase(tick * TICK))
        face[:, Feature.RIDING] = riding = clamp(elevation * -CLOSURE_PER_RADIAN, *_RIDING_RANGE)
        brows, fright = face[:, Feature.BROWS], face[:, Feature.FRIGHT]
        widening = _WIDENING_WITH_BROWS * brows + _WIDENING_WITH_FRIGHT * fright
        opened = np.maximum(riding + (1 - riding) * self._droop * (1 - fright) - widening, _WIDEST_CLOSURE)
        face[:, Feature.LIDS] = opened + (1 - opened) * blink
        face[:, Feature.LOWER_LIDS] = _LOWER_LID_SHARE * riding * (1 - blink) - _LOWER_LID_RISE * blink

    def _phase(self, now: float) -> Floats:
        """It passes 1 while the lids are shut, and is negative once they are open."""
        age = now - self._began
        return np.minimum(age / _CLOSING_SECONDS, 1 - (age - _CLOSING_SECONDS - _SHUT_SECONDS) / _OPENING_SECONDS)
