"""Blinks, and lids that ride on the eyes."""

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.noise import name_key, uniform
from ..body.skeleton import CLOSURE_PER_RADIAN, Feature
from .eyes import Eyes
from .prompts import Prompts
from .settings import GazeSettings

if not cython.compiled:
    from math import log

    from ...basics.noise import address, uniform_at
    from ...basics.scalars import clamp, radians, smoothstep
    from ...basics.vectors import Flag, Index, bool_at, float_at, int_at, mat_at, put, vec_at

_LIDS = Feature.LIDS
_RIDING = Feature.RIDING
_LOWER_LIDS = Feature.LOWER_LIDS
_BROWS = Feature.BROWS
_FRIGHT = Feature.FRIGHT

_BLINK = name_key("blink")
_CLOSING_SECONDS = 0.07
_SHUT_SECONDS = 0.04  # Long enough to show at 24 frames a second.
_OPENING_SECONDS = 0.16
_SHORTEST_GAP_SECONDS = 0.7
_REFLEX_HEAD_START = 0.2  # Of the closing. Lids begin to move 20 to 40 ms after a bang.
_BRACING_SECONDS = 0.14
_LARGE_SHIFT = radians(33)  # It often brings a blink (Evinger et al. 1994).
_CHANCE_WITH_SHIFT = 0.6
_LEAST_RIDING = -0.5
_MOST_RIDING = 0.6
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
        self._droop = np.zeros(len(keys))
        self._began = np.full(len(keys), -_SHORTEST_GAP_SECONDS)
        self._due = _SHORTEST_GAP_SECONDS - self._mean_wait * np.log(uniform(keys, "first blink", 0)[:, 0])

    def decide(self, tick: Index, eyes: Eyes, prompts: Prompts) -> None:
        """Start the blinks that are due. Agents that are intent on something put theirs off."""
        now, alarm, own, focus = tick * TICK, prompts.alarm, prompts.own, prompts.focus
        for row in range(len(self._keys)):
            liveliness, blinks = float_at(own.liveliness, row), bool_at(self._blinks, row)
            drowsiness = max(1 - float_at(own.alertness, row) / _DROWSY_ALERTNESS, 0.0)
            put(_MOST_DROOP * drowsiness * liveliness, self._droop, row)
            # Lids are shut as a blow lands, and a reflex cuts into a blink that is opening.
            braces: Flag = abs(now - float_at(alarm.impact_at, row)) < _BRACING_SECONDS
            if (braces or float_at(alarm.startled_at, row) == now) and (blinks or liveliness > 0):
                closed = clamp(_phase(now - float_at(self._began, row)), _REFLEX_HEAD_START, 1.0)
                put(now - closed * _CLOSING_SECONDS, self._began, row)
            elif blinks and not (bool_at(focus.moving, row) and float_at(focus.attention, row) > _INTENT_ATTENTION):
                self._blink_if_due(row, tick, eyes)

    def add_to(self, face: Floats, tick: Index, line: Floats, head: Floats) -> None:
        """To a `Pose.face` that has the rest, for lines of sight (A, 3) from heads (A, 3, 3)."""
        began, droop = self._began, self._droop
        for row in range(len(face)):
            blink = smoothstep(_phase(tick * TICK - float_at(began, row)))
            riding = clamp(
                vec_at(line, row).dot(mat_at(head, row).up) * -CLOSURE_PER_RADIAN, _LEAST_RIDING, _MOST_RIDING
            )
            fright = float_at(face, row, _FRIGHT)
            widening = _WIDENING_WITH_BROWS * float_at(face, row, _BROWS) + _WIDENING_WITH_FRIGHT * fright
            opened = max(riding + (1 - riding) * float_at(droop, row) * (1 - fright) - widening, _WIDEST_CLOSURE)
            put(riding, face, row, _RIDING)
            put(opened + (1 - opened) * blink, face, row, _LIDS)
            put(_LOWER_LID_SHARE * riding * (1 - blink) - _LOWER_LID_RISE * blink, face, row, _LOWER_LIDS)

    def _blink_if_due(self, row: Index, tick: Index, eyes: Eyes) -> None:
        now = tick * TICK
        is_due: Flag = now >= float_at(self._due, row)
        shifts: Flag = int_at(eyes.saccade_began, row) == tick and float_at(eyes.shift, row) > _LARGE_SHIFT
        if not (is_due or (shifts and now - float_at(self._began, row) > _SHORTEST_GAP_SECONDS)):
            return
        draw = address(self._keys.item(row), _BLINK, tick)
        if is_due or uniform_at(draw, 0) < _CHANCE_WITH_SHIFT:
            put(now, self._began, row)
            put(now + _SHORTEST_GAP_SECONDS - float_at(self._mean_wait, row) * log(uniform_at(draw, 1)), self._due, row)


@cython.cfunc
def _phase(age: float) -> float:
    """Of a blink. It passes 1 while the lids are shut, and is negative once they are open."""
    return min(age / _CLOSING_SECONDS, 1 - (age - _CLOSING_SECONDS - _SHUT_SECONDS) / _OPENING_SECONDS)
