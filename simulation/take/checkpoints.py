"""Copies of a simulation on its way, from which a take can go on after an edit."""

from copy import deepcopy
from dataclasses import dataclass

from ...basics.clock import TICKS_PER_SECOND
from ..scene.source import SceneSample, SceneSource
from ..scene_setup import SceneSetup
from ..simulation import Simulation
from .events import EventLog
from .root_motion import RootMotion

_LEAST_SPACING_TICKS = TICKS_PER_SECOND
# A longer or larger take spaces its checkpoints further apart, so as to keep within these.
_MOST_CHECKPOINTS = 24
MOST_BYTES = 150e6
_BYTES_PER_AGENT = 50_000
_BYTES_PER_PAIR = 17_000


@dataclass(frozen=True)
class Checkpoint:
    simulation: Simulation
    log: EventLog
    roots: RootMotion | None
    records: int  # How many frames had been recorded.

    def copy(self, setup: SceneSetup, source: SceneSource | None) -> "Checkpoint":
        """A checkpoint that is only kept needs no `source`, and would keep all of an outdated one alive."""
        return Checkpoint(
            self.simulation.copy(setup, source or _nowhere), *deepcopy((self.log, self.roots)), self.records
        )


def _nowhere(time: float) -> SceneSample:
    raise RuntimeError("A checkpoint was stepped. Step a copy of it.")


def spacing_at(tick: int, agents: int, stimuli: int) -> int:
    """The ticks between the checkpoints of a take that has come so far."""
    most = min(_MOST_CHECKPOINTS, MOST_BYTES / (agents * (_BYTES_PER_AGENT + stimuli * _BYTES_PER_PAIR)))
    spacing = _LEAST_SPACING_TICKS
    while tick > most * spacing:
        spacing *= 2
    return spacing
