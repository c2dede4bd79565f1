"""Finds each try at stopping something in flight, and tells what the agent knew and why it did or did not get there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.geometry import UP, closest_on_segment, cross, length, unit
from ...football.referee import Outcome
from ...perception.senses.pipeline import PASSED
from ...simulation.physics.contact import Capsules
from ...simulation.take.events import Event
from ..overlays.names import short_name
from ..replay.stored import StoredTake
from .episodes import Episode, Kind, Moment, distance_text, duration_text, events_between, expected_place, frame_from_on
from .kicks import Kick

# Names what stands between an agent's eye and a stimulus at some time, if that can be found.
Blocker = Callable[[StoredTake, int, int, float], str | None]

# Before the kick.
_EARLIEST_GUESS_SECONDS = 0.6
# After the ball's expected arrival.
_LATEST_MEETING_SECONDS = 0.3
_VERDICT_DELAY_SECONDS = 0.2
# What it learns this near to the end comes too late to use.
_TOO_LATE_SECONDS = 0.15
# A shorter loss of sight is not worth telling.
_BRIEFEST_UNSEEN_SECONDS = 0.04
_LONGEST_FLIGHT_SECONDS = 2.5
_LEAST_FLIGHT_SPEED = 2.5
_GOOD_FORECAST_METRES = 0.1
_POOR_FORECAST_METRES = 0.6
_KEEPER_FROM_GOAL_METRES = 16.5
_NEAR_MISS_METRES = 1.0
# Lost time is blamed only for a gap that a hand would have closed in it.
_DIVING_HAND_SPEED = 4.0
# For which a thrower's arm goes on speeding a thing up.
_LONGEST_THROW_SECONDS = 0.25
_KILOMETRES_AN_HOUR = 3.6
_REBOUND = 4.0  # Seconds after a shot, within which a second one may share its chapter's frames.
_SIDE_ISSUE = 8  # The interest that a kick loses if the story lies in another.


def find_attempts(take: StoredTake, blocker: Blocker) -> list[Episode]:
    kicks = [Kick(take, row) for row in range(len(take.shots.time))]
    attempts = [attempt for kick in kicks if (attempt := _at_kick(kick))]
    # By stimulus, the times in which going for it is no new try.
    told = [(kick.stimulus, kick.time, kick.end) for kick in kicks if kick.is_received or not _is_over(kick)]
    for event in take.events:
        if event.kind == "committed" and event.stimulus >= 0:
            own = [(one.stimulus, one.start, one.end) for one in attempts if one.agent == event.agent]
            spans = [(start, end) for stimulus, start, end in told + own if stimulus == event.stimulus]
            if not any(start - _EARLIEST_GUESS_SECONDS <= event.time <= end for start, end in spans):
                attempts.append(_at_flight(take, event))
    return [_told(attempt, blocker) for attempt in attempts if attempt.start < attempt.end]


@dataclass(frozen=True)
class _Attempt:
    take: StoredTake
    agent: int
    stimulus: int
    start: float
    limit: float  # By when it is over.
    kick: Kick | None = None

    def truth_at(self, time: float) -> Floats:
        return self.take.stimuli_at(time)[self.stimulus]

    def events(self, kind: str, start: float, end: float) -> list[Event]:
        return events_between(self.take, kind, self.agent, self.stimulus, start, end)

    @cached_property
    def contact(self) -> Event | None:
        return next(iter(self.events("contact", self.start + TICK, self.limit)), None)

    @cached_property
    def block(self) -> Event | None:
        """Another's touch that kept the ball from it, and out of the goal."""
        is_stopped = self.kick and self.kick.outcome in (Outcome.PARRY, Outcome.CATCH) and not self.contact
        return next(iter(self.kick.touches), None) if self.kick and is_stopped else None

    @cached_property
    def nearest(self) -> tuple[float, Floats]:
        """When it comes nearest to the body, and the ends (2, 3) of the gap between their surfaces."""
        times = np.arange(self.start, max(min(self.limit, self.take.duration), self.start + TICK), TICK / 2)
        gaps = np.array([self._gap_at(time) for time in times.tolist()])
        best = length(gaps[:, 1] - gaps[:, 0]).argmin()
        return float(times[best]), gaps[best]

    @property
    def missed_by(self) -> float:
        return float(length(np.diff(self.nearest[1], axis=0))[0])

    @property
    def end(self) -> float:
        touch = self.contact or self.block
        return touch.time if touch else self.nearest[0]

    @cached_property
    def way(self) -> Floats:
        """Level, along its flight."""
        return unit((self.truth_at(self.end) - self.truth_at(self.start)) * (1 - UP))

    def passing(self, place: Floats) -> Floats:
        """Where it comes level with a place. From its end on it is taken to fly straight."""
        times = np.linspace(self.start, max(self.end - TICK, self.start + TICK), 60)
        path = np.array([self.truth_at(time) for time in times.tolist()])
        ahead = (path - place) @ self.way
        step = min(max(int(np.searchsorted(np.maximum.accumulate(ahead), 0)), 1), len(path) - 1)
        share = -ahead[step - 1] / max(ahead[step] - ahead[step - 1], 1e-6)
        return path[step - 1] + (path[step] - path[step - 1]) * share

    @property
    def thing(self) -> str:
        return short_name(self.take.facts.stimulus_names[self.stimulus]) if self.kick is None else "the ball"

    def after_start(self, time: float) -> str:
        return f"{duration_text(time - self.start)} after {'it set off' if self.kick is None else 'the kick'}"

    def expected_at(self, time: float) -> Floats:
        return expected_place(self.take, self.agent, time)

    def error_at(self, time: float) -> float:
        expected = self.expected_at(time)
        return float(length(expected - self.passing(expected)))

    def _gap_at(self, time: float) -> Floats:
        record, centre = self.take.record_at(time), self.truth_at(time)
        body = Capsules.through(record.points, self.take.facts.part_radius)
        axis, radius = closest_on_segment(centre, body.start[self.agent], body.end[self.agent]), body.radius[self.agent]
        part = np.where(radius > 0, length(centre - axis) - radius, np.inf).argmin()
        outward = unit(centre - axis[part])
        return np.array([axis[part] + outward * radius[part], centre - outward * record.radius[self.stimulus]])


def _at_kick(kick: Kick) -> _Attempt | None:
    """It is the attempt of whoever goes for it or, for a shot, of whoever stands in the goal."""
    if kick.is_received or not _is_over(kick):
        return None
    take, limit = kick.take, max([kick.arrival_time + _LATEST_MEETING_SECONDS, *(one.time for one in kick.touches)])
    limit = min(limit, kick.follow_up.time) if kick.follow_up else limit
    commitments = (one for one in take.events if one.kind == "committed" and one.stimulus == kick.stimulus)
    agents = [one.agent for one in commitments if kick.time - _EARLIEST_GUESS_SECONDS <= one.time <= limit]
    if kick.is_shot and kick.goal >= 0:
        away = length(take.record_at(kick.time).hips - take.goals.centre[kick.goal])
        nearest = int(away.argmin())
        agents += [nearest] * bool(away[nearest] < _KEEPER_FROM_GOAL_METRES * take.facts.size[nearest])
    agent = next((one for one in agents if one != kick.kicker), None)
    return None if agent is None else _Attempt(take, agent, kick.stimulus, kick.time, limit, kick)


def _is_over(kick: Kick) -> bool:
    """Otherwise the take ends with the ball in the air, and nobody can say what came of it."""
    return (
        min(kick.settled_at, kick.arrival_time + _LATEST_MEETING_SECONDS) <= kick.take.duration
        or kick.outcome != Outcome.WIDE
    )


def _at_flight(take: StoredTake, commitment: Event) -> _Attempt:
    """It starts when the thing was last slow."""
    tick = round(commitment.time * TICKS_PER_SECOND)
    first = max(tick - round(_LONGEST_FLIGHT_SECONDS * TICKS_PER_SECOND), 0)
    speed = length(np.diff(take.track[first : tick + 1, commitment.stimulus], axis=0)) / TICK
    start = (first + np.flatnonzero(speed < _LEAST_FLIGHT_SPEED).max(initial=-1) + 1) * TICK
    start = min(float(start), commitment.time - TICK)
    return _Attempt(take, commitment.agent, commitment.stimulus, start, commitment.time + _LONGEST_FLIGHT_SECONDS)


def _told(attempt: _Attempt, blocker: Blocker) -> Episode:
    take, end = attempt.take, attempt.end
    unseen, seen_at = _sight(attempt, blocker)
    caption = f"Sees {attempt.thing} {'at last' if unseen else 'move'}, {attempt.after_start(seen_at)}"
    moments = [_start(attempt), *([unseen] if unseen else []), Moment(seen_at, Kind.SEES, "Sees it", caption)]
    commitment = next(
        (one.time for one in attempt.events("committed", attempt.start - _EARLIEST_GUESS_SECONDS, end)), None
    )
    passes_at, is_wrong_way = attempt.truth_at(end), False
    if commitment is not None and commitment < attempt.start + take.facts.vision_lag[attempt.agent]:
        record, right = take.record_at(frame_from_on(take, commitment)), cross(UP, attempt.way)
        sides = (np.array([record.interception[attempt.agent], passes_at]) - record.hips[attempt.agent]) @ right
        is_wrong_way = bool(sides.prod() < 0)
        moments.append(_guess(commitment, attempt.start, is_wrong_way))
    elif commitment is not None:
        expected = attempt.expected_at(commitment)
        passes_at = attempt.passing(expected)
        caption = f"Commits: {_forecast(expected - passes_at, attempt.way)}"
        moments.append(Moment(commitment, Kind.COMMITS, "Commits", caption))
    moments = [*sorted((one for one in moments if one.time < end), key=lambda one: one.time), _result(attempt)]
    chip, cause = _verdict(attempt), _cause(attempt, seen_at, commitment, is_wrong_way)
    moments.append(Moment(min(end + _VERDICT_DELAY_SECONDS, take.duration), Kind.VERDICT, chip, f"{chip}: {cause}"))
    interest = len(moments) + 2 * bool(unseen) + is_wrong_way + bool(attempt.contact) - 3 * (commitment is None)
    interest -= _SIDE_ISSUE * _is_side_issue(attempt.kick)
    gap = None if attempt.contact or attempt.block else attempt.nearest[1]
    return Episode(take, attempt.agent, attempt.stimulus, moments, interest, passes_at, gap, _goal_mouth(attempt))


def _goal_mouth(attempt: _Attempt) -> Floats | None:
    goals, goal = attempt.take.goals, attempt.kick.goal if attempt.kick and attempt.kick.is_shot else -1
    if goal < 0:
        return None
    corners = np.array([(side * goals.width[goal] / 2, 0, goals.height[goal]) for side in (-1, 1)])
    return goals.centre[goal] + corners @ goals.facing[goal].T


def _start(attempt: _Attempt) -> Moment:
    take, start, kick = attempt.take, attempt.start, attempt.kick
    from_agent = length((attempt.truth_at(start) - take.record_at(start).hips[attempt.agent]) * (1 - UP))
    away = distance_text(kick.distance if kick and kick.is_shot and kick.goal >= 0 else from_agent)
    # A kick has its whole speed at once, and a throw gathers it.
    gathers = min(_LONGEST_THROW_SECONDS, (attempt.end - start) / 2) if kick is None else 0.0
    ticks = range(2, 4 + int(gathers / TICK))
    speed = length(np.diff([attempt.truth_at(start + tick * TICK) for tick in ticks], axis=0)).max() / TICK
    pace = f"{away} away, at {_KILOMETRES_AN_HOUR * speed:.0f} km/h"
    if kick is None:
        return Moment(start, Kind.STARTS, "Sets off", f"{attempt.thing} sets off {pace}")
    verb, noun = ("shoots", "A shot") if kick.is_shot else ("passes", "A pass")
    who = f"{short_name(take.facts.names[kick.kicker])} {verb}" if kick.kicker >= 0 else noun
    return Moment(start, Kind.STARTS, "Kick", f"{who} from {pace}")


def _sight(attempt: _Attempt, blocker: Blocker) -> tuple[Moment | None, float]:
    """Its longest spell out of sight, if any, and when the mind first has it in sight after that."""
    take, agent, first = attempt.take, attempt.agent, round(attempt.start * TICKS_PER_SECOND)
    verdicts = take.sight[first : round(attempt.end * TICKS_PER_SECOND) + 1, agent, attempt.stimulus]
    edges: Ints = np.flatnonzero(np.diff(verdicts != PASSED, prepend=False, append=False)).reshape(-1, 2)
    # A ball at the fingertips is often out of sight, too late to matter.
    lag = float(take.facts.vision_lag[agent])
    edges = edges[(len(verdicts) - edges[:, 0]) * TICK > 2 * lag + _BRIEFEST_UNSEEN_SECONDS]
    begins, ends = edges[np.diff(edges).argmax()].tolist() if len(edges) else (0, 0)
    seen_at = (first + ends) * TICK + lag
    if (ends - begins) * TICK < _BRIEFEST_UNSEEN_SECONDS:
        return None, attempt.start + lag
    middle, lasting = (first + (begins + ends) // 2) * TICK, duration_text((ends - begins) * TICK)
    if verdicts[(begins + ends) // 2] != take.facts.hidden_verdict[agent]:
        return Moment(middle, Kind.UNSEEN, "Unseen", f"Out of view for {lasting}"), seen_at
    name = blocker(take, agent, attempt.stimulus, middle)
    return Moment(
        middle, Kind.UNSEEN, "Hidden", f"Hidden{f' by {short_name(name)}' if name else ''} for {lasting}"
    ), seen_at


def _guess(time: float, start: float, is_wrong: bool) -> Moment:
    when = f"{duration_text(start - time)} before the kick" if time < start else "before seeing it"
    return Moment(time, Kind.GUESSES, "Guesses", f"Guesses a side, {when}: the {'wrong' if is_wrong else 'right'} one")


def _forecast(error: Floats, way: Floats) -> str:
    """`error` is from the truth to the forecast. Left and right are those of an agent that faces the flight."""
    if length(error) < _GOOD_FORECAST_METRES:
        return f"judges it to within {distance_text(length(error))}"
    up, right = float(error[2]), float(error @ cross(UP, way))
    if abs(up) >= abs(right):
        return f"expects it {distance_text(abs(up))} {'higher' if up > 0 else 'lower'}"
    return f"expects it {distance_text(abs(right))} more to its own {'right' if right > 0 else 'left'}"


def _result(attempt: _Attempt) -> Moment:
    if attempt.contact:
        caption = f"Gets the {attempt.contact.detail} to it, {attempt.after_start(attempt.end)}"
        return Moment(attempt.end, Kind.MEETS, "Touch", caption)
    if attempt.block:
        blocker = short_name(attempt.take.facts.names[attempt.block.agent])
        return Moment(
            attempt.end, Kind.MEETS, "Block", f"{blocker} gets there first, {attempt.after_start(attempt.end)}"
        )
    word = "Short" if attempt.missed_by < _NEAR_MISS_METRES else "Beaten"
    return Moment(attempt.end, Kind.MISSES, word, f"{word} by {distance_text(attempt.missed_by)}")


def _verdict(attempt: _Attempt) -> str:
    kick = attempt.kick
    if attempt.block:
        return "Blocked"
    if kick is None or not kick.is_shot:
        # A ball that follows its own keys is not stopped by a touch.
        return "Reached" if attempt.contact else "Missed"
    words = {Outcome.GOAL: "Goal"} | ({Outcome.PARRY: "Saved", Outcome.CATCH: "Caught"} if attempt.contact else {})
    return words.get(kick.outcome, "Woodwork" if kick.hit_woodwork else "No goal")


def _off_target(kick: Kick) -> str:
    if kick.hit_woodwork:
        return "the shot came off the frame of the goal"
    if kick.outcome != Outcome.WIDE:
        return "the shot was stopped on its way"
    return "the shot did not get as far as the goal" if kick.stops_short else "the shot was off target"


def _is_side_issue(kick: Kick | None) -> bool:
    """It is no shot, or its rebound is put in at once."""
    if kick is None:
        return False
    rebound = kick.follow_up
    return not kick.is_shot or bool(rebound and rebound.outcome == Outcome.GOAL and rebound.time < kick.time + _REBOUND)


def _cause(attempt: _Attempt, seen_at: float, commitment: float | None, is_wrong_way: bool) -> str:
    left = duration_text(max(attempt.end - seen_at, 0))
    kick, verdict = attempt.kick, _verdict(attempt)
    if attempt.block:
        return f"{attempt.thing} never got as far as {short_name(attempt.take.facts.names[attempt.agent])}"
    if kick and verdict in ("No goal", "Woodwork"):
        return _off_target(kick)
    if attempt.contact and verdict == "Goal":
        return "the touch was not enough"
    if kick and kick.touches and not attempt.contact:
        return f"deflected by {short_name(attempt.take.facts.names[kick.touches[0].agent])}"
    if is_wrong_way:
        return (
            "in spite of a wrong guess" if attempt.contact else f"already going the wrong way on seeing {attempt.thing}"
        )
    if seen_at >= attempt.end:
        return "it never saw it coming"
    if attempt.contact:
        return f"{left} from sight to touch was time enough"
    gap = attempt.missed_by
    if (lost := seen_at - attempt.start - attempt.take.facts.vision_lag[attempt.agent]) * _DIVING_HAND_SPEED > gap:
        return f"losing sight of it cost {duration_text(lost)}, and the reach fell short"
    if commitment is not None and (error := attempt.error_at(attempt.end - _TOO_LATE_SECONDS)) > gap:
        return f"its forecast was {distance_text(error)} off to the last"
    if commitment is not None and (error := attempt.error_at(commitment)) > max(gap, _POOR_FORECAST_METRES):
        return f"it set off on a forecast that was {distance_text(error)} off"
    return f"too far to reach in {left}"
