"""The contract between the simulation and whatever moves a group of agents below the neck."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..perception.attention.focus import Focus
from ..perception.memory.cognitive_map import MappedBoxes
from ..perception.prediction.forecast import Forecast
from .body.skeleton import Pose


@dataclass(frozen=True)
class Knowledge:
    """All that a behaviour may know of the world, for its own agents. It is renewed at every thought."""

    focus: Focus
    # The focus at the absolute times (A, H). Costly: ask a few dozen times a second at most, and only when needed.
    forecast: Callable[[Floats], Forecast]
    obstacles: Callable[[], MappedBoxes]
    holding: Bools | bool = False  # (A,) It feels the weight of something in its hands.


@dataclass
class Intent:
    """What a behaviour is up to, for the world, the overlays and the panel."""

    activity: Ints  # (A,) Index into the behaviour's `activities`.
    committed: Bools  # (A,) It has begun to go for the object.
    interception: Floats  # (A, 3) Where it expects to meet the object, or NaN.
    interception_time: Floats  # (A,) When, or NaN.
    grasping: Bools  # (A, 2) Hands that would hold what they meet. Letting go releases it.
    taking: Ints  # (A,) A stimulus on which the grasping hands close if they are at it, even one at rest; or -1.
    release: Floats  # (A, 3) The velocity of what the hands let go in this tick; NaN for their own.

    @classmethod
    def idle(cls, agents: int) -> "Intent":
        return cls(
            np.zeros(agents, int),
            np.zeros(agents, bool),
            np.full((agents, 3), np.nan),
            np.full(agents, np.nan),
            np.zeros((agents, 2), bool),
            np.full(agents, -1),
            np.full((agents, 3), np.nan),
        )


class Behaviour(Protocol):
    activities: tuple[str, ...]
    intent: Intent

    def step(self, tick: int, base: Pose, knowledge: Knowledge) -> Pose:
        """The pose at this tick, given the character's own animation `base`, which must be left as it is.

        Called for every tick in order, from 0. Gaze turns the neck, head and eyes afterwards.
        """
