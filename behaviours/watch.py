"""Watching: it stays where it is, and turns its body to what its eyes hold far to one side."""

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools
from ..basics.clock import DECISION
from ..basics.geometry import heading_of, length, wrapped
from ..motion.requests.knowledge import Knowledge
from .policy import Group

# How many seconds it bears a twist of so many radians. Each agent is more or less patient, by up to a factor.
_TWISTS, _PATIENCE = np.radians([42.0, 55.0, 80.0, 120.0]), np.array([5.0, 1.6, 0.24, 0.16])
_TEMPERAMENT = 1.35
# It leaves this much of a turn to the head, and with no liveliness would leave that much more.
_LEFT_TO_HEAD, _LETHARGY = np.radians(12), np.radians(50)
# What is nearer than this, over the ground, has no bearing to speak of.
_NEAREST = 0.35


class Watch:
    activities: tuple[str, ...] = ("looking",)

    def __init__(self, group: Group) -> None:
        self._body = group.body
        self._patience = _TEMPERAMENT ** (2 * noise.uniform(group.keys, "patience", 0)[:, 0] - 1)
        self._strain = np.zeros(len(group.keys))

    def decide(self, now: float, knowledge: Knowledge) -> None:
        self.turn_to_gaze(np.ones(len(self._strain), bool), knowledge)

    def turn_to_gaze(self, who: Bools, knowledge: Knowledge) -> None:
        body, locomotion, trajectory = self._body, self._body.locomotion, self._body.locomotion.trajectory
        locomotion.turned[body.life == 0] = 0.0
        offset = knowledge.gaze[:, :2] - locomotion.place
        able = (
            who
            & body.stands_free
            & (body.life > 0)
            & ~locomotion.on_path
            & (length(offset) > _NEAREST * body.build.scale)
        )
        twist = np.where(able, wrapped(heading_of(offset) - trajectory.goal.heading), 0.0)
        excess = np.abs(twist) - _LETHARGY * (1 - body.life)
        borne = np.interp(excess, _TWISTS, _PATIENCE, left=np.inf) * self._patience * body.build.tempo
        self._strain = (self._strain + DECISION / borne) * np.isfinite(borne)
        # While it is turning anyway, it goes on to where its eyes have got to.
        under_way = (trajectory.turn_rate * twist > 0) & (np.abs(trajectory.turn_rate) > 0.5) & (excess > _LEFT_TO_HEAD)
        turning = (self._strain >= 1) | under_way
        if turning.any():
            locomotion.turn_to(turning, trajectory.goal.heading + twist - np.sign(twist) * _LEFT_TO_HEAD)
            self._strain[turning] = 0.0
