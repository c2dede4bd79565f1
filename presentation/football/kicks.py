"""What a kick was, judged by where the ball went: a shot, a pass that was received, or neither."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.geometry import UP, length, unrotate
from ...football.referee import Outcome
from ...simulation.take.events import Event
from ..replay.stored import StoredTake
from .tables import ShotTables

_AT_THE_LINE = 2.0  # m. An aim as near as this to the goal line is a shot's.
_HARD = 15.0  # m/s. So is any other aim on the way into the goal, at this speed, unless another shot waits for it.
_RECEIVED_WITHIN = 1.5  # m from its aim, where the ball is next played.
_PUT_BACK = 1.0  # m in one tick, which no kicked ball flies.


@dataclass(frozen=True)
class Kick:
    take: StoredTake
    tables: ShotTables
    row: int  # In `tables.shots`.

    @property
    def time(self) -> float:
        return float(self.tables.shots.time[self.row])

    @property
    def arrival_time(self) -> float:
        return float(self.tables.shots.arrival_time[self.row])

    @property
    def stimulus(self) -> int:
        return int(self.tables.shots.stimulus[self.row])

    @property
    def kicker(self) -> int:
        return int(self.tables.shots.kicker[self.row])

    @property
    def goal(self) -> int:
        return int(self.tables.shots.goal[self.row])

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.tables.shots.outcome[self.row])

    @property
    def hit_woodwork(self) -> bool:
        return bool(self.tables.shots.woodwork[self.row])

    @property
    def settled_at(self) -> float:
        return float(self.tables.shots.settled_at[self.row])

    @cached_property
    def follow_up(self) -> "Kick | None":
        """The next kick of the ball, unless that has been put somewhere else for it."""
        shots = self.tables.shots
        later = np.flatnonzero((shots.stimulus == self.stimulus) & (shots.time > self.time))
        if not len(later):
            return None
        following = Kick(self.take, self.tables, int(later[shots.time[later].argmin()]))
        steps = length(np.diff(self._path(following.time), axis=0))
        return following if steps.max(initial=0) < _PUT_BACK else None

    @property
    def end(self) -> float:
        """When it is settled, or the ball is played again."""
        return min(self.settled_at, self.follow_up.time if self.follow_up else math.inf, self.take.duration)

    @cached_property
    def touches(self) -> list[Event]:
        """By anyone but those who kick it."""
        kickers = (self.kicker, self.follow_up.kicker) if self.follow_up else (self.kicker,)
        contacts = (one for one in self.take.events if one.kind == "contact" and one.stimulus == self.stimulus)
        return [one for one in contacts if self.time + TICK <= one.time <= self.end and one.agent not in kickers]

    @cached_property
    def is_received(self) -> bool:
        if self.follow_up is None or self.hit_woodwork or (self._aims_at_the_line and self.touches):
            return False
        is_early = self.follow_up.time < self.arrival_time and not self.touches
        return is_early or bool(length((self._at(self.follow_up.time) - self._aim) * (1 - UP)) < _RECEIVED_WITHIN)

    @cached_property
    def is_shot(self) -> bool:
        if self.is_received:
            return False
        if self.goal < 0 or self.outcome == Outcome.GOAL or self.hit_woodwork or self._aims_at_the_line:
            return True
        ends = self.tables.ends
        if ends.is_pass[(ends.time == self.time) & (ends.stimulus == self.stimulus)].any():
            return False
        start, aim = self._seen_from_goal(np.array([self._at(self.time), self._aim]))
        is_hard = length(self._velocity_at(self.time + 2 * TICK)) >= _HARD
        across = start[0] + (aim[0] - start[0]) * start[1] / max(start[1] - aim[1], 1e-6)
        return bool(is_hard and abs(across) < self.tables.goals.width[self.goal] / 2)

    @property
    def distance(self) -> float:
        """Along the ground to the middle of the goal line, as football gives it."""
        return float(length(self._seen_from_goal(self._at(self.time))[:2]))

    @property
    def stops_short(self) -> bool:
        return self.goal >= 0 and bool(self._seen_from_goal(self._path(self.end))[:, 1].min() > _AT_THE_LINE / 2)

    @property
    def _aims_at_the_line(self) -> bool:
        """A corner starts on the line, and may end as near to it."""
        if self.goal < 0:
            return False
        start, aim = self._seen_from_goal(np.array([self._at(self.time), self._aim]))[:, 1]
        return bool(aim < min(_AT_THE_LINE, start / 2))

    @cached_property
    def _aim(self) -> Floats:
        """Where it is on arrival, or would have been if it had flown on."""
        stops = [self.arrival_time, self.end, *(one.time for one in self.touches[:1])]
        last = max(min(stops) - TICK, self.time + TICK)
        return self._at(last) + self._velocity_at(last) * (self.arrival_time - last)

    def _at(self, time: float) -> Floats:
        return self.take.stimuli_at(time)[self.stimulus]

    def _velocity_at(self, time: float) -> Floats:
        return (self._at(time) - self._at(time - TICK)) / TICK

    def _path(self, end: float) -> Floats:
        return self.take.track[math.ceil(self.time / TICK) : math.ceil(end / TICK) + 1, self.stimulus]

    def _seen_from_goal(self, places: Floats) -> Floats:
        """Across its mouth, out onto the pitch, and up."""
        goals = self.tables.goals
        return unrotate(goals.facing[self.goal], places - goals.centre[self.goal])
