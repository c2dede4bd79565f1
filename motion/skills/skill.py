"""The contract of a skill."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ..body.ground import Solids
from ..body.parts import WHOLE_BODY
from ..moves.mechanics import Mechanics
from ..navigation.destination import Destination
from ..requests.kinds import Priority
from ..requests.knowledge import Knowledge, Truths
from ..requests.problems import Problem
from ..requests.requests import Request
from ..requests.tasks import NO_STIMULUS, Offer, Task, unset_vector
from ..requests.vicinity import Vicinity


@dataclass(frozen=True)
class Situation:
    """What a skill has to go by at a decision. It holds the scene, so nothing may keep it."""

    now: float
    knowledge: Knowledge
    solids: Solids | None  # The shape of the ground, and of what is to be sat on.
    vicinity: Vicinity
    truths: Truths | None = None  # Only for a beat.

    def told(self, truths: Truths) -> "Situation":
        """As a beat has it."""
        return Situation(self.now, self.knowledge, self.solids, self.vicinity, truths)

    @property
    def in_hands(self) -> Ints:
        return self.knowledge.in_hands if self.truths is None else self.truths.in_hands

    @property
    def held(self) -> Ints:
        """(A,) One of those, or -1."""
        return np.asarray(self.in_hands.max(axis=1))

    @property
    def priority(self) -> Priority:
        return Priority.BEHAVIOUR if self.truths is None else Priority.BEAT


class Skill:
    """It serves a whole batch, and is told which agents, `who` (A,), each call is about."""

    takes: ClassVar[tuple[type[Request], ...]] = ()
    parts: ClassVar[Bools] = WHOLE_BODY  # Its requests are passed over while a higher priority has any of these.

    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics, self._rig, self._build = mechanics, mechanics.rig, mechanics.build

    def start(self, who: Bools, request: Any) -> None:
        """Begin what is asked, or aim it again."""

    def cancel(self, who: Bools) -> None:
        """Stop as soon as the body can."""

    def decide(self, situation: Situation) -> None:
        """At each decision, once all requests are in."""

    def advance(self) -> None:
        """At each step, before the body is solved."""

    def needs(self) -> Bools | bool:
        """(A, PARTS) The parts that it keeps from behaviours for now."""
        return False

    def time_to_leave(self) -> Floats | float:
        """(A,) The seconds that it needs to end a posture that it holds."""
        return 0.0

    def leave(self, who: Bools, seconds: Floats, situation: Situation) -> None:
        """End that posture and stand, within `seconds` (A,) if it can."""


@dataclass(frozen=True)
class Progress:
    """Of each agent's task."""

    is_new: Bools  # It has not been planned before.
    has_begun: Bools
    floor: Floats  # The height at which its way ends, in metres; NaN until one has been found.


@dataclass(frozen=True)
class Plan:
    """How a skill would go about a task from here, or why it cannot. Fields broadcast to a row for each agent."""

    point: Any = unset_vector()  # What it acts on.
    problem: Any = int(Problem.NONE)
    is_met: Any = False  # Nothing is left to do.
    seconds: Any = 0.0  # From its start until it lands.
    stays: Any = False  # It acts as it stands or sits. Otherwise it first gets up, and goes to the destination.
    is_ready: Any = True  # Once there, it can start.
    spare_seconds: Any = 0.0  # By which it likes to be there before it starts.
    looks: Any = True  # At the point.
    attends: Any = NO_STIMULUS


@dataclass(frozen=True)
class Status:
    """Of a task that has started."""

    is_done: Any = False
    problem: Any = int(Problem.NONE)
    starts_over: Any = False  # Its target has got away, so it must go there again.
    has_landed: Any = False  # What its beat is about has happened, though it is not yet done.


class TaskSkill(Skill):
    """A skill that takes tasks. The scheduler gets the body to its destination, and starts it so as to land on time."""

    offer: ClassVar[Offer]
    is_seen_through: ClassVar[bool] = False  # Once it has started, no other task replaces it.

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        """It must move nothing, since a beat is planned long before it begins."""
        raise NotImplementedError

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        """At each decision from the one at which it `starts` (A,)."""
        return Status(is_done=True)


def first_problem(*problems: tuple[Bools, Problem]) -> Ints:
    """(A,) The first that holds for each agent."""
    found: Any = 0
    for holds, problem in reversed(problems):
        # NumPy takes a plain number several times as fast as a member of an enumeration.
        found = np.where(holds, int(problem), found)
    return np.asarray(found)
