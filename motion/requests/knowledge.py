"""What passes between the simulation and a group of bodies: what they know, and what they intend."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...perception.attention.focus import Focus
from ...perception.attention.reflexes import Alarm
from ...perception.memory.cognitive_map import MappedBoxes
from ...perception.prediction.forecast import Forecast
from .company import Company

WAY_CORNERS = 8


@dataclass(frozen=True)
class Things:
    """Each agent's beliefs about every stimulus. Arrays are (A, S, ...), and mean nothing where it is not `known`."""

    known: Bools
    position: Floats
    velocity: Floats
    half_size: Floats
    moving: Bools
    in_sight: Bools
    age: Floats  # Seconds since any sense reported it.


@dataclass(frozen=True)
class Knowledge:
    """All that a behaviour or a skill may know of the world, for its own agents. It is renewed at every decision."""

    focus: Focus
    # The focus at the absolute times (A, H). Costly: ask only when needed.
    forecast: Callable[[Floats], Forecast]
    obstacles: Callable[[], MappedBoxes]
    things: Callable[[], Things]
    in_hands: Ints  # (A, 2) The stimulus whose weight it feels in each hand, or -1.
    gaze: Floats  # (A, 3) What its eyes are on; NaN while they are idle, or have no influence.
    alarm: Alarm
    company: Company

    @property
    def held(self) -> Ints:
        """(A,) One of those, or -1."""
        return np.maximum(self.in_hands[:, 0], self.in_hands[:, 1])


@dataclass(frozen=True)
class Truths:
    """What a body is told for the sake of its beats, and for nothing else."""

    in_hands: Ints  # (A, 2) The stimulus that is in each hand, or -1.
    centre: Floats  # (S, 3) Of each stimulus.
    axes: Floats  # (S, 3, 3) From there to the faces of its box.


@dataclass
class Intent:
    """What a body is up to, for the world and the mind."""

    grasping: Bools  # (A, 2) Hands that would hold what they meet. Letting go releases it.
    taking: Ints  # (A,) A stimulus on which the grasping hands close if they are at it, even one at rest; or -1.
    reaching: Floats  # (A, 2) From 0 to 1, how far each hand has come that is on its way to a thing or a place.
    steadying: Floats  # (A, 2) From 0 to 1, how far each would keep what it holds upright.
    release: Floats  # (A, 3) The velocity of what the hands let go in this tick; NaN for their own.
    strike: Floats  # (A, 3) The velocity at which its hands knock away what they meet; NaN if they do not.
    kicking: Ints  # (A,) A stimulus that it is about to kick or head, or -1.
    kick: Floats  # (A, 3) The velocity at which that would leave.
    attend: Ints  # (A,) A stimulus that it needs to attend to, or -1.
    ignored: Bools  # (A, S)
    look: Floats  # (A, 3) Where it needs to look, or NaN.
    head_freedom: Floats  # (A,) The share of its head that a clip leaves to the gaze.
    problem: Ints  # (A,) The `Problem` with its behaviour's last task.
    way: Floats  # (A, WAY_CORNERS, 3) The next corners of the way that it is on, and then NaN.
    ready: Bools  # (A,) It would catch what it attends to, and so does not shrink from it.
    passing: Ints  # (A,) A stimulus that it is giving or being given, which its body does not knock; or -1.
    addressing: Ints  # (A,) The stimulus of whom it is offering that, or -1. The next four are as in `Offers`.
    meeting: Floats  # (A, 3)
    hands_over_at: Floats  # (A,)
    giving_side: Floats  # (A,)
    beckons: Bools  # (A,)

    def forget_needs(self) -> None:
        """Those that each decision states afresh."""
        for stimulus in (self.attend, self.taking, self.passing, self.addressing):
            stimulus.fill(-1)
        self.look.fill(np.nan)
        self.way.fill(np.nan)
        self.hands_over_at.fill(np.inf)

    @classmethod
    def idle(cls, agents: int, stimuli: int = 0) -> "Intent":
        release, strike, kick, look = np.full((4, agents, 3), np.nan)
        taking, kicking, attend = np.full((3, agents), -1)
        return cls(
            grasping=np.zeros((agents, 2), bool),
            taking=taking,
            reaching=np.zeros((agents, 2)),
            steadying=np.zeros((agents, 2)),
            release=release,
            strike=strike,
            kicking=kicking,
            kick=kick,
            attend=attend,
            ignored=np.zeros((agents, stimuli), bool),
            look=look,
            head_freedom=np.ones(agents),
            problem=np.zeros(agents, int),
            way=np.full((agents, WAY_CORNERS, 3), np.nan),
            ready=np.zeros(agents, bool),
            passing=np.full(agents, -1),
            addressing=np.full(agents, -1),
            meeting=np.zeros((agents, 3)),
            hands_over_at=np.full(agents, np.inf),
            giving_side=np.zeros(agents),
            beckons=np.zeros(agents, bool),
        )
