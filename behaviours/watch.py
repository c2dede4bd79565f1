"""Watching: it stays where it is, and turns its body to what its eyes hold far to one side."""

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools
from ..basics.clock import DECISION
from ..basics.geometry import heading_of, length, wrapped
from ..motion.requests.knowledge import Knowledge
from ..motion.requests.requests import Turn
from .policy import Group, Report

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
        body = self._body
        offset, life = knowledge.gaze[:, :2] - body.place, body.liveliness
        able = who & body.stands_free & (life > 0) & ~body.is_on_path & ~body.is_directed & ~body.has_an_aside
        able &= length(offset) > _NO_BEARING_METRES * body.build.scale
        heading, rate = body.wanted_heading, body.turn_rate
        twist = np.where(able, wrapped(heading_of(offset) - heading), 0.0)
        excess = np.abs(twist) - _LETHARGY_RADIANS * (1 - life)
        borne = np.interp(excess, _TWIST_RADIANS, _PATIENCE_SECONDS, left=np.inf) * self._patience * body.build.tempo
        self._strain = (self._strain + DECISION / borne) * np.isfinite(borne)
        # While it is turning anyway, it goes on to where its eyes have got to.
        under_way = (rate * twist > 0) & (np.abs(rate) > _TURNING_RATE) & (excess > _LEFT_TO_HEAD_RADIANS)
        turning = (self._strain >= 1) | under_way
        body.ask(turning, Turn(heading + twist - np.sign(twist) * _LEFT_TO_HEAD_RADIANS))
        self._strain[turning] = 0.0
