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
_BYTES_PER_AGENT = 110_000
_BYTES_PER_PAIR = 17_000


@dataclass(frozen=True)
class Checkpoint:
    simulation: Simulation
    log: EventLog
    roots: RootMotion | None
    records: int  # How many frames had been recorded.

    def copy(self, setup: SceneSetup, source: SceneSource) -> "Checkpoint":
        """One to go on from."""
        return self._with(self.simulation.copy(setup, source))

    def kept(self, last: "Checkpoint | None") -> "Checkpoint":
        """One only to keep, which shares arrays with the `last` such. A source would keep outdated samples alive."""
        return self._with(self.simulation.copy(source=_nowhere, earlier=last.simulation if last else None))

    def _with(self, simulation: Simulation) -> "Checkpoint":
        return Checkpoint(simulation, *deepcopy((self.log, self.roots)), self.records)


def _nowhere(time: float) -> SceneSample:
    raise RuntimeError("A checkpoint was stepped. Step a copy of it.")


def spacing_at(tick: int, agents: int, stimuli: int) -> int:
    """The ticks between the checkpoints of a take that has come so far."""
    most = min(_MOST_CHECKPOINTS, MOST_BYTES / (agents * (_BYTES_PER_AGENT + stimuli * _BYTES_PER_PAIR)))
    spacing = _LEAST_SPACING_TICKS
    while tick > most * spacing:
        spacing *= 2
    return spacing
