"""The contract between the simulation and a behaviour."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from ..basics.arrays import Bools, Ints
from ..motion.actor import Actor
from ..motion.requests.knowledge import Knowledge
from ..motion.requests.settings import WalkSettings
from .briefing import Briefing
from .keeper_settings import KeeperSettings


@dataclass
class Group:
    """The agents that share a policy."""

    body: Actor
    keys: Ints  # (A,) Address their noise.
    briefing: Briefing  # A resumed take may have other cues to come.
    walk: WalkSettings
    keeper: KeeperSettings
    has_route: Bools  # (A,) Its place is no longer where its own animation stands it.
    has_clips: Bools  # (A,) It walks by its own.


@dataclass(frozen=True)
class Report:
    """What its agents are up to, for the panel, the overlays and the events."""

    doing: Mapping[str, Bools]  # Each agent's activity is the first here that holds, or else the policy's first.
    committed: Bools | bool = False  # It has begun to go for the aim of its hands.
    expects: Bools | bool = False  # It knows where it would meet a thing.


class Policy(Protocol):
    activities: tuple[str, ...]

    def decide(self, now: float, knowledge: Knowledge) -> None:
        """Make requests of the group's body. Called at every decision, in order."""

    def report(self) -> Report:
        """Once they have been settled."""
