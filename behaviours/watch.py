"""Watching: it stays where it is, and turns its body to what its eyes hold far to one side."""

import cython
import numpy as np

from ..basics import noise
from ..basics.arrays import Bools
from ..basics.clock import DECISION
from ..motion.requests.knowledge import Knowledge
from ..motion.requests.requests import Turn
from .policy import Group, Report

if not cython.compiled:
    from ..basics.rotations import heading_of
    from ..basics.scalars import sign, wrapped
    from ..basics.vectors import bool_at, float_at, put, vec_at

# How long it bears each twist.
_TWIST_RADIANS = np.radians([42.0, 55.0, 80.0, 120.0])
_PATIENCE_SECONDS = np.array([5.0, 1.6, 0.24, 0.16])
_TEMPERAMENT_FACTOR = 1.35  # By up to which each agent is more or less patient.
_LEFT_TO_HEAD_RADIANS = np.radians(12)
_LETHARGY_RADIANS = np.radians(50)  # How much more it would leave to its head with no liveliness.
_NO_BEARING_METRES = 0.35
_TURNING_RATE = 0.5


class Watch:
    activities: tuple[str, ...] = ("looking",)

    def __init__(self, group: Group) -> None:
        self._body = group.body
        self._patience = _TEMPERAMENT_FACTOR ** (2 * noise.uniform(group.keys, "patience", 0)[:, 0] - 1)
        self._strain = np.zeros(len(group.keys))

    def decide(self, now: float, knowledge: Knowledge) -> None:
        self.turn_to_gaze(self._body.everyone, knowledge)

    def report(self) -> Report:
        return Report({})

    def turn_to_gaze(self, who: Bools, knowledge: Knowledge) -> None:
        body, turns = self._body, np.zeros(len(who), bool)
        places, liveliness, headings, rates = body.place, body.liveliness, body.wanted_heading, body.turn_rate
        stands_free, on_path = body.stands_free, body.is_on_path
        is_directed, has_an_aside = body.is_directed, body.has_an_aside
        for row in range(len(who)):
            offset, life = (vec_at(knowledge.gaze, row) - vec_at(places, row)).level(), float_at(liveliness, row)
            is_taken = bool_at(on_path, row) or bool_at(is_directed, row) or bool_at(has_an_aside, row)
            is_able = bool_at(who, row) and bool_at(stands_free, row) and life > 0 and not is_taken
            twist, strain = 0.0, 0.0
            if is_able and offset.length() > _NO_BEARING_METRES * float_at(body.build.scale, row):
                twist = wrapped(heading_of(offset) - float_at(headings, row))
            excess, rate = abs(twist) - _LETHARGY_RADIANS * (1 - life), float_at(rates, row)
            if excess >= float_at(_TWIST_RADIANS, 0):
                borne: float = np.interp(excess, _TWIST_RADIANS, _PATIENCE_SECONDS)
                borne *= float_at(self._patience, row) * float_at(body.build.tempo, row)
                strain = float_at(self._strain, row) + DECISION / borne
            # While it is turning anyway, it goes on to where its eyes have got to.
            is_under_way = rate * twist > 0 and abs(rate) > _TURNING_RATE and excess > _LEFT_TO_HEAD_RADIANS
            if strain >= 1 or is_under_way:
                put(float_at(headings, row) + twist - sign(twist) * _LEFT_TO_HEAD_RADIANS, headings, row)
                put(True, turns, row)
                strain = 0.0
            put(strain, self._strain, row)
        body.ask(turns, Turn(headings))
