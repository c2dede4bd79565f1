"""How a game, such as football, plugs into the world."""

from typing import Any, Protocol

from ..basics.arrays import Ints
from ..behaviours.registry import Policies
from ..perception.senses.truth import Touches
from .physics.obstacles import Path
from .physics.props import Props


class Game(Protocol):
    def sweep(self, path: Path) -> None:
        """Have a loose prop meet the game's own equipment."""

    def lets_by(self, prop: int, agent: int) -> bool:
        """Whether a prop passes through a body near it."""

    def step(self, tick: int, props: Props, touches: list[Touches]) -> None:
        """After the props have moved and touched bodies, in that order: judge, and `put` or `launch` props.

        It adds to `touches` any that it makes itself.
        """

    def follow(self, setup: Any) -> None:
        """Go on by another `GameSetup`, which has made no difference so far."""


class GameSetup(Protocol):
    def briefing_for(self, agents: Ints) -> Any:
        """What those agents are told of the game."""

    @property
    def balls(self) -> Ints:
        """The stimuli that the game moves."""

    @property
    def policies(self) -> Policies:
        """The behaviours that only this game has, by name."""

    def start(self, props: Props) -> Game:
        """A game at tick 0."""

    def first_change(self, earlier: Any) -> float:
        """The time before which it plays just as another set-up of the same game does."""
