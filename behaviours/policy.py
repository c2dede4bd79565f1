"""The contract between the simulation and a behaviour."""

from dataclasses import dataclass
from typing import Protocol

from ..basics.arrays import Ints
from ..motion.controller import Controller
from ..motion.requests.knowledge import Knowledge
from ..motion.requests.settings import WalkSettings
from .briefing import Briefing
from .keeper_settings import KeeperSettings


@dataclass
class Group:
    """The agents that share a behaviour."""

    body: Controller
    keys: Ints  # (A,) Address their noise.
    briefing: Briefing  # A resumed take may have other cues to come.
    walk: WalkSettings
    keeper: KeeperSettings


class Policy(Protocol):
    activities: tuple[str, ...]

    def decide(self, now: float, knowledge: Knowledge) -> None:
        """Make requests of the group's body, and name its activity. Called at every decision, in order."""
