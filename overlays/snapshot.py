"""One moment of a take, as the layers read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.geometry import UP
from ..simulation.take.records import Record
from ..simulation.take.take import Take

# In the agent's own sizes: from the eyes to the read-outs above the head, and how far those come forward.
_ABOVE_HEAD, _READOUT_LIFT = 0.27, 0.6
# Read-outs are full size for this many agents, and shrink in a crowd down to a limit.
_FEW, _SMALLEST = 4, 0.5


@dataclass(frozen=True)
class Snapshot:
    take: Take
    time: float
    agent_names: Sequence[str]
    stimulus_names: Sequence[str]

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
        return self.take.setup.body.size

    @cached_property
    def readout_scale(self) -> float:
        return float(np.clip(np.sqrt(_FEW / len(self.size)), _SMALLEST, 1.0))

    def attending(self, agents: Ints) -> tuple[Ints, Ints]:
        """Those of `agents` that attend to something, and what each attends to."""
        agents = agents[self.record.focus[agents] >= 0]
        return agents, self.record.focus[agents]

    def above_head(self, agents: Ints) -> tuple[Floats, Floats]:
        """Where each agent's read-outs stand (n, 3), and their lift (n,)."""
        size = self.size[agents]
        return self.record.eye[agents] + UP * _ABOVE_HEAD * size[:, None], _READOUT_LIFT * size

    def clearance(self, stimuli: Ints) -> Floats:
        """(n,) The lift that brings a mark at an object's centre out past its corners."""
        return 1.8 * self.record.radius[stimuli]
