"""The moments of a take that an animator may want to mark."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, are_identical
from ...basics.clock import TICKS_PER_THOUGHT
from ...motion.requests.problems import EXPLANATIONS
from ...perception.senses.percepts import Sense
from ..physics.contact import PART_NAMES
from ..simulation import Simulation

# A touch after this long without one is a new contact.
_CONTACT_GAP = 0.25
# An object that is out of sight for less than this was never lost.
_LOST_AFTER = 0.6
_SAME_TIME = 1e-6


@dataclass(frozen=True, slots=True)
class Event:
    time: float
    kind: str  # One of `reactions.EVENTS`.
    agent: int
    stimulus: int
    detail: str = ""
    point: tuple[float, float, float] | None = None  # Of a contact.

    def __deepcopy__(self, memo: object) -> "Event":
        return self


class EventLog:
    def __init__(self, shape: tuple[int, int]) -> None:
        self.events: list[Event] = []
        self._ever_seen, self._watched, self._identified = np.zeros((3, *shape), bool)
        self._committed: Bools = np.zeros(shape[0], bool)
        self._problem: Ints = np.zeros(shape[0], int)
        self._touched_at = np.full(shape, -np.inf)

    def note(self, simulation: Simulation) -> None:
        self._note_contacts(simulation)
        if simulation.tick % TICKS_PER_THOUGHT:
            return
        self._note_senses(simulation)
        now, reflexes = simulation.time, simulation.mind.interests.reflexes
        for (agent,) in _just_now(reflexes.alarm.startled_at, now):
            self.events.append(Event(now, "startled", agent, int(reflexes.cause(now)[agent])))
        problem, cast = simulation.acting.intent.problem, simulation.acting.cast
        if not are_identical(cast.committed, self._committed):
            for agent in np.flatnonzero(cast.committed & ~self._committed).tolist():
                activity = cast.activities[agent][cast.activity[agent]]
                self.events.append(Event(now, "committed", agent, int(simulation.focus.stimulus[agent]), activity))
            self._committed = cast.committed.copy()
        if not are_identical(problem, self._problem):
            for agent in np.flatnonzero((problem > 0) & (problem != self._problem)).tolist():
                self.events.append(Event(now, "cannot", agent, -1, EXPLANATIONS[problem[agent]]))
            self._problem = problem.copy()

    def _note_senses(self, simulation: Simulation) -> None:
        now, beliefs, identified = simulation.time, simulation.mind.beliefs, simulation.mind.attention.identified
        watched = now - beliefs.sensed_at[..., Sense.VISION] < _LOST_AFTER
        if not are_identical(watched, self._watched):
            self._add(now, "first seen", watched & ~self._ever_seen)
            self._add(now, "seen again", watched & ~self._watched & self._ever_seen)
            self._add(now, "lost", self._watched & ~watched)
            self._watched, self._ever_seen = watched, self._ever_seen | watched
        for agent, stimulus in _just_now(beliefs.began_at[..., Sense.HEARING], now):
            self.events.append(Event(now, "heard", agent, stimulus))
        if not are_identical(identified, self._identified):
            self._add(now, "identified", identified & ~self._identified)
            self._identified = identified.copy()

    def _add(self, time: float, kind: str, happened: Bools) -> None:
        self.events += [Event(time, kind, agent, stimulus) for agent, stimulus in np.argwhere(happened).tolist()]

    def _note_contacts(self, simulation: Simulation) -> None:
        touches = simulation.world.touches
        if touches is None:
            return
        pair = touches.agent, touches.stimulus
        for row in np.flatnonzero(touches.time - self._touched_at[pair] > _CONTACT_GAP):
            agent, stimulus, (x, y, z) = (
                int(touches.agent[row]),
                int(touches.stimulus[row]),
                touches.point[row].tolist(),
            )
            time, part = max(float(touches.time[row]), 0.0), PART_NAMES[touches.part[row]]
            self.events.append(Event(time, "contact", agent, stimulus, part, (x, y, z)))
        self._touched_at[pair] = touches.time


def _just_now(times: Floats, now: float) -> list[list[int]]:
    """The indices of those that are."""
    if not np.count_nonzero(times > now - _SAME_TIME):
        return []
    return np.argwhere(np.abs(times - now) < _SAME_TIME).tolist()
