"""Attempts at kicked balls, told in football's words."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import length
from ...football.referee import Outcome
from ...simulation.take.events import Event
from ..explainer.attempts import EARLIEST_GUESS_SECONDS, Attempt
from ..explainer.episodes import Kind, Moment
from ..overlays.names import short_name
from .kicks import Kick

# After the ball's expected arrival.
_LATEST_MEETING_SECONDS = 0.3
_KEEPER_FROM_GOAL_METRES = 16.5
# By which Blender tells objects of one name apart.
_COPY_NUMBER = re.compile(r"(?<=.)\.\d{3}$")
_REBOUND = 4.0  # Seconds after a shot, within which a second one may share its chapter's frames.


@dataclass(frozen=True)
class KickAttempt(Attempt):
    kick: Kick

    thing, beginning = "the ball", "the kick"

    @cached_property
    def block(self) -> Event | None:
        is_stopped = self.kick.outcome in (Outcome.PARRY, Outcome.CATCH) and not self.contact
        return next(iter(self.kick.touches), None) if is_stopped else None

    @property
    def distance(self) -> float:
        return self.kick.distance if self._is_at_goal else super().distance

    @property
    def opening(self) -> Moment:
        verb, noun = ("shoots", "A shot") if self.kick.is_shot else ("passes", "A pass")
        who = f"{self.name_of(self.kick.kicker)} {verb}" if self.kick.kicker >= 0 else noun
        # A kick has its whole speed at once.
        return Moment(self.start, Kind.STARTS, "Kick", f"{who} from {self.pace(0.0)}")

    @property
    def verdict(self) -> str:
        if self.block:
            return "Blocked"
        if not self.kick.is_shot:
            return super().verdict
        words = {Outcome.GOAL: "Goal"} | ({Outcome.PARRY: "Saved", Outcome.CATCH: "Caught"} if self.contact else {})
        return words.get(self.kick.outcome, "Woodwork" if self.kick.hit_woodwork else "No goal")

    @property
    def outer_cause(self) -> str | None:
        if self.block:
            return f"{self.thing} never got as far as {self.name_of(self.agent)}"
        if self.verdict in ("No goal", "Woodwork"):
            return _off_target(self.kick)
        if self.contact:
            return "the touch was not enough" if self.verdict == "Goal" else None
        return f"deflected by {self.name_of(self.kick.touches[0].agent)}" if self.kick.touches else None

    @property
    def is_side_issue(self) -> bool:
        """It is no shot, or its rebound is put in at once."""
        rebound = self.kick.follow_up
        is_put_in = rebound and rebound.outcome == Outcome.GOAL and rebound.time < self.kick.time + _REBOUND
        return not self.kick.is_shot or bool(is_put_in)

    @property
    def bar(self) -> Floats | None:
        if not self._is_at_goal:
            return None
        goals, goal = self.kick.tables.goals, self.kick.goal
        corners = np.array([(side * goals.width[goal] / 2, 0, goals.height[goal]) for side in (-1, 1)])
        return goals.centre[goal] + corners @ goals.facing[goal].T

    @property
    def _is_at_goal(self) -> bool:
        return self.kick.is_shot and self.kick.goal >= 0

    def called(self, name: str) -> str:
        return short_name(_COPY_NUMBER.sub("", name))


def at_kick(kick: Kick) -> KickAttempt | None:
    """It is the attempt of whoever goes for it or, for a shot, of whoever stands in the goal."""
    if kick.is_received or not is_over(kick):
        return None
    take, limit = kick.take, limit_of(kick)
    commitments = (one for one in take.events if one.kind == "committed" and one.stimulus == kick.stimulus)
    agents = [one.agent for one in commitments if kick.time - EARLIEST_GUESS_SECONDS <= one.time <= limit]
    if kick.is_shot and kick.goal >= 0:
        away = length(take.record_at(kick.time).hips - kick.tables.goals.centre[kick.goal])
        nearest = int(away.argmin())
        agents += [nearest] * bool(away[nearest] < _KEEPER_FROM_GOAL_METRES * take.facts.size[nearest])
    agent = next((one for one in agents if one != kick.kicker), None)
    return None if agent is None else KickAttempt(take, agent, kick.stimulus, kick.time, limit, kick)


def limit_of(kick: Kick) -> float:
    """By when any attempt at it is over."""
    limit = max([kick.arrival_time + _LATEST_MEETING_SECONDS, *(one.time for one in kick.touches)])
    return min(limit, kick.follow_up.time) if kick.follow_up else limit


def is_over(kick: Kick) -> bool:
    """Otherwise the take ends with the ball in the air, and nobody can say what came of it."""
    return (
        min(kick.settled_at, kick.arrival_time + _LATEST_MEETING_SECONDS) <= kick.take.duration
        or kick.outcome != Outcome.WIDE
    )


def _off_target(kick: Kick) -> str:
    if kick.hit_woodwork:
        return "the shot came off the frame of the goal"
    if kick.outcome != Outcome.WIDE:
        return "the shot was stopped on its way"
    return "the shot did not get as far as the goal" if kick.stops_short else "the shot was off target"
