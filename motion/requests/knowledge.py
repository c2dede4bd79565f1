"""What passes between the simulation and a group of bodies: what they know, and what they intend."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...perception.attention.focus import Focus
from ...perception.attention.reflexes import Alarm
from ...perception.memory.cognitive_map import MappedBoxes
from ...perception.prediction.forecast import Forecast


@dataclass(frozen=True)
class Things:
    """Each agent's beliefs about every stimulus. Arrays are (A, S, ...), and mean nothing where it is not `known`."""

    known: Bools
    position: Floats
    velocity: Floats
    radius: Floats
    moving: Bools
    in_sight: Bools


@dataclass(frozen=True)
class Knowledge:
    """All that a behaviour or a skill may know of the world, for its own agents. It is renewed at every decision."""

    focus: Focus
    # The focus at the absolute times (A, H). Costly: ask only when needed.
    forecast: Callable[[Floats], Forecast]
    obstacles: Callable[[], MappedBoxes]
    things: Callable[[], Things]
    held: Ints  # (A,) The stimulus whose weight it feels in its hands, or -1.
    gaze: Floats  # (A, 3) What its eyes are on; NaN while they are idle, or have no influence.
    alarm: Alarm


@dataclass
class Intent:
    """What a body is up to, for the world, the mind, the overlays and the panel."""

    activity: Ints  # (A,) Index into the behaviour's `activities`.
    committed: Bools  # (A,) It has begun to go for the object.
    interception: Floats  # (A, 3) Where it expects to meet the object, or NaN.
    interception_time: Floats  # (A,) When, or NaN.
    grasping: Bools  # (A, 2) Hands that would hold what they meet. Letting go releases it.
    taking: Ints  # (A,) A stimulus on which the grasping hands close if they are at it, even one at rest; or -1.
    release: Floats  # (A, 3) The velocity of what the hands let go in this tick; NaN for their own.
    strike: Floats  # (A, 3) The velocity at which its hands knock away what they meet; NaN if they do not.
    attend: Ints  # (A,) A stimulus that its task needs it to attend to, or -1.
    look: Floats  # (A, 3) Where its task needs it to look, or NaN.
    problem: Ints  # (A,) The `Problem` with its last request.
    ready: Bools  # (A,) It would catch what it attends to, and so does not shrink from it.

    @classmethod
    def idle(cls, agents: int) -> "Intent":
        interception, release, strike, look = np.full((4, agents, 3), np.nan)
        activity, problem = np.zeros((2, agents), int)
        taking, attend = np.full((2, agents), -1)
        committed, grasping = np.zeros(agents, bool), np.zeros((agents, 2), bool)
        never = np.full(agents, np.nan)
        return cls(
            activity,
            committed,
            interception,
            never,
            grasping,
            taking,
            release,
            strike,
            attend,
            look,
            problem,
            committed.copy(),
        )
