"""One moment of a take, as the layers read it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import UP
from ...simulation.physics.contact import Capsules
from ...simulation.take.records import Record
from ..replay.facts import Facts
from ..replay.stored import Readable

# Shares are of the agent's size.
_READOUT_ABOVE_EYES_SHARE = 0.27
_READOUT_ABOVE_LIMBS_SHARE = 0.08
_READOUT_FORWARD_SHARE = 0.6
# Read-outs shrink in a crowd.
_MOST_AGENTS_AT_FULL_SIZE = 4
_SMALLEST_READOUT_SCALE = 0.5


@dataclass(frozen=True)
class Snapshot:
    take: Readable
    facts: Facts
    time: float
    is_alone: bool = False  # Only one agent is drawn, however many there are.

    @cached_property
    def record(self) -> Record:
        return self.take.record_at(self.time)

    @cached_property
    def truth(self) -> Floats:
        """(S, 3)"""
        return self.take.stimuli_at(self.time)

    @cached_property
    def size(self) -> Floats:
        """(A,) Each agent's stature as a multiple of an adult's."""
        return self.facts.size

    @cached_property
    def bodies(self) -> Capsules:
        return Capsules.through(self.record.points, self.facts.part_radius)

    @cached_property
    def readout_scale(self) -> float:
        return (
            1.0
            if self.is_alone
            else float(np.clip(np.sqrt(_MOST_AGENTS_AT_FULL_SIZE / len(self.size)), _SMALLEST_READOUT_SCALE, 1.0))
        )

    def attending(self, agents: Ints) -> tuple[Ints, Ints]:
        """Those of `agents` that attend to something, and what each attends to."""
        agents = agents[self.record.focus[agents] >= 0]
        return agents, self.record.focus[agents]

    def above_head(self, agents: Ints) -> tuple[Floats, Floats]:
        """Where each agent's read-outs stand (n, 3), and their lift (n,)."""
        size, eye, bodies = self.size[agents], self.record.eye[agents], self.bodies
        tops = np.where(bodies.radius > 0, np.maximum(bodies.start, bodies.end)[..., 2] + bodies.radius, -np.inf)
        rise = np.maximum(
            _READOUT_ABOVE_EYES_SHARE * size, tops[agents].max(axis=1) - eye[:, 2] + _READOUT_ABOVE_LIMBS_SHARE * size
        )
        return eye + UP * rise[:, None], _READOUT_FORWARD_SHARE * size

    def clearance(self, stimuli: Ints) -> Floats:
        """(n,) The lift that brings a mark at an object's centre out past its corners."""
        return 1.8 * self.record.radius[stimuli]
