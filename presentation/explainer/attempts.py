"""Finds each try at stopping something in flight, and tells what the agent knew and why it did or did not get there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.geometry import UP, closest_on_segment, cross, length, unit
from ...perception.senses.pipeline import PASSED
from ...simulation.physics.contact import Capsules
from ...simulation.take.events import Event
from ..overlays.names import short_name
from ..replay.stored import StoredTake
from .episodes import (
    Billing,
    Episode,
    Kind,
    Moment,
    distance_text,
    duration_text,
    events_between,
    expected_place,
    frame_from_on,
)
from .phrases import Phrases, capitalised

# Names what stands between an agent's eye and a stimulus at some time, if that can be found.
Blocker = Callable[[StoredTake, int, int, float], str | None]

# Before the kick.
EARLIEST_GUESS_SECONDS = 0.6
_VERDICT_DELAY_SECONDS = 0.2
_LEAST_MOVING_SECONDS = 0.08  # A touch that follows a commitment sooner owes nothing to it.
# What it learns this near to the end comes too late to use.
_TOO_LATE_SECONDS = 0.15
# A shorter loss of sight is not worth telling.
_BRIEFEST_UNSEEN_SECONDS = 0.04
_LONGEST_FLIGHT_SECONDS = 2.5
_LEAST_FLIGHT_SPEED = 2.5
_GOOD_FORECAST_METRES = 0.1
_POOR_FORECAST_METRES = 0.6
_NEAR_MISS_METRES = 1.0
# Lost time is blamed only for a gap that a hand would have closed in it.
_DIVING_HAND_SPEED = 4.0
# For which a thrower's arm goes on speeding a thing up.
_LONGEST_THROW_SECONDS = 0.25
_KILOMETRES_AN_HOUR = 3.6
_SIDE_ISSUE = 8  # The interest that an attempt loses if the story lies in another.


@dataclass(frozen=True)
class Attempt:
    """At whatever flies. A game that knows more of its balls overrides how it opens and ends."""

    take: StoredTake
    agent: int
    stimulus: int
    start: float
    limit: float  # By when it is over.

    beginning = "it set off"
    phrases = Phrases()

    def called(self, name: str) -> str:
        """What a caption calls the object of that name."""
        return short_name(name)

    def name_of(self, agent: int) -> str:
        return self.called(self.take.facts.names[agent])

    def say(self, phrase: str, **blanks: str) -> str:
        """A name that fills a blank stays as it is."""
        who = self.name_of(self.agent)
        return phrase.format(who=who, Who=capitalised(who), thing=self.thing, **blanks)

    @property
    def billing(self) -> Billing | None:
        return None

    @property
    def asides(self) -> list[Moment]:
        """What else happens to it on its way."""
        return []

    def in_the_way(self, time: float) -> str | None:
        """The name of who hides it, when a ray to its middle slips past them."""
        return None

    def summing_up(self, cause: str) -> str:
        return f"{self.verdict}: {cause}"

    def truth_at(self, time: float) -> Floats:
        return self.take.stimuli_at(time)[self.stimulus]

    def events(self, kind: str, start: float, end: float) -> list[Event]:
        return events_between(self.take, kind, self.agent, self.stimulus, start, end)

    @cached_property
    def contact(self) -> Event | None:
        return next(iter(self.events("contact", self.start + TICK, self.limit)), None)

    @property
    def block(self) -> Event | None:
        """Another's touch that kept it from the agent."""
        return None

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
        return short_name(self.take.facts.stimulus_names[self.stimulus])

    def after_start(self, time: float) -> str:
        return f"{duration_text(time - self.start)} after {self.beginning}"

    @property
    def distance(self) -> float:
        """At its start, along the ground."""
        return float(length((self.truth_at(self.start) - self.take.record_at(self.start).hips[self.agent]) * (1 - UP)))

    def pace(self, gathers: float) -> str:
        """Of a thing that gathers speed for so many seconds."""
        path = [self.truth_at(self.start + tick * TICK) for tick in range(2, 4 + int(gathers / TICK))]
        speed = length(np.diff(path, axis=0)).max() / TICK
        return f"{distance_text(self.distance)} away, at {_KILOMETRES_AN_HOUR * speed:.0f} km/h"

    @property
    def opening(self) -> Moment:
        pace = self.pace(min(_LONGEST_THROW_SECONDS, (self.end - self.start) / 2))
        return Moment(self.start, Kind.STARTS, "Sets off", f"{self.thing} sets off {pace}")

    @property
    def verdict(self) -> str:
        # A ball that follows its own keys is not stopped by a touch.
        return "Reached" if self.contact else "Missed"

    @property
    def outer_cause(self) -> str | None:
        """Of the verdict, if that is not in what the agent saw and did."""
        return None

    @property
    def is_side_issue(self) -> bool:
        return False

    @property
    def bar(self) -> Floats | None:
        """The ends (2, 3) of the top of what the agent guards."""
        return None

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


@dataclass(frozen=True)
class Plays:
    """What a game makes of a take."""

    attempts: list[Attempt]
    other_flights: list[tuple[int, float, float]]  # A stimulus, and from when to when going for it is no attempt.


def find_attempts(take: StoredTake, plays: Plays, blocker: Blocker) -> list[Episode]:
    attempts = list(plays.attempts)
    for event in take.events:
        if event.kind == "committed" and event.stimulus >= 0:
            own = [(one.stimulus, one.start, one.end) for one in attempts if one.agent == event.agent]
            spans = [(start, end) for stimulus, start, end in plays.other_flights + own if stimulus == event.stimulus]
            if not any(start - EARLIEST_GUESS_SECONDS <= event.time <= end for start, end in spans):
                attempts.append(_at_flight(take, event))
    return [_told(attempt, blocker) for attempt in attempts if attempt.start < attempt.end]


def _at_flight(take: StoredTake, commitment: Event) -> Attempt:
    """It starts when the thing was last slow."""
    tick = round(commitment.time * TICKS_PER_SECOND)
    first = max(tick - round(_LONGEST_FLIGHT_SECONDS * TICKS_PER_SECOND), 0)
    speed = length(np.diff(take.track[first : tick + 1, commitment.stimulus], axis=0)) / TICK
    start = (first + np.flatnonzero(speed < _LEAST_FLIGHT_SPEED).max(initial=-1) + 1) * TICK
    start = min(float(start), commitment.time - TICK)
    return Attempt(take, commitment.agent, commitment.stimulus, start, commitment.time + _LONGEST_FLIGHT_SECONDS)


def _told(attempt: Attempt, blocker: Blocker) -> Episode:
    take, end = attempt.take, attempt.end
    unseen, seen_at = _sight(attempt, blocker)
    caption = attempt.say(attempt.phrases.sees, how="at last" if unseen else "move", when=attempt.after_start(seen_at))
    moments = [
        attempt.opening,
        *([unseen] if unseen else []),
        Moment(seen_at, Kind.SEES, attempt.phrases.sees_chip, caption),
        *attempt.asides,
    ]
    commitment = next(
        (one.time for one in attempt.events("committed", attempt.start - EARLIEST_GUESS_SECONDS, end)), None
    )
    passes_at, is_wrong_way = attempt.truth_at(end), False
    if commitment is not None and commitment < attempt.start + take.facts.vision_lag[attempt.agent]:
        record, right = take.record_at(frame_from_on(take, commitment)), cross(UP, attempt.way)
        sides = (np.array([record.interception[attempt.agent], passes_at]) - record.hips[attempt.agent]) @ right
        is_wrong_way = bool(sides.prod() < 0)
        moments.append(_guess(attempt, commitment, is_wrong_way))
    elif commitment is not None:
        expected = attempt.expected_at(commitment)
        passes_at = attempt.passing(expected)
        caption = _forecast(attempt, expected - passes_at)
        moments.append(Moment(commitment, Kind.COMMITS, "Commits", caption))
    moments = [*sorted((one for one in moments if one.time < end), key=lambda one: one.time), _result(attempt)]
    chip, cause = attempt.verdict, attempt.outer_cause or _cause(attempt, seen_at, commitment, is_wrong_way)
    moments.append(
        Moment(min(end + _VERDICT_DELAY_SECONDS, take.duration), Kind.VERDICT, chip, attempt.summing_up(cause))
    )
    interest = len(moments) + 2 * bool(unseen) + is_wrong_way + bool(attempt.contact) - 3 * (commitment is None)
    interest -= _SIDE_ISSUE * attempt.is_side_issue
    gap = None if attempt.contact or attempt.block else attempt.nearest[1]
    return Episode(
        take, attempt.agent, attempt.stimulus, moments, interest, passes_at, gap, attempt.bar, attempt.billing
    )


def _sight(attempt: Attempt, blocker: Blocker) -> tuple[Moment | None, float]:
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
        return Moment(middle, Kind.UNSEEN, "Unseen", attempt.say(attempt.phrases.out_of_view, lasting=lasting)), seen_at
    name = blocker(take, agent, attempt.stimulus, middle) or attempt.in_the_way(middle)
    caption = attempt.say(attempt.phrases.hidden, by=f" by {attempt.called(name)}" if name else "", lasting=lasting)
    return Moment(middle, Kind.UNSEEN, "Hidden", caption), seen_at


def _guess(attempt: Attempt, time: float, is_wrong: bool) -> Moment:
    early = attempt.start - time
    when = f"{duration_text(early)} before {attempt.beginning}" if early > 0 else attempt.phrases.unsighted
    caption = attempt.say(attempt.phrases.guesses, when=when, which="wrong" if is_wrong else "right")
    return Moment(time, Kind.GUESSES, "Guesses", caption)


def _forecast(attempt: Attempt, error: Floats) -> str:
    """`error` is from the truth to the forecast. Left and right are those of an agent that faces the flight."""
    if length(error) < _GOOD_FORECAST_METRES:
        return attempt.say(attempt.phrases.judges, gap=distance_text(length(error)))
    up, right = float(error[2]), float(error @ cross(UP, attempt.way))
    if abs(up) >= abs(right):
        return attempt.say(attempt.phrases.expects, gap=distance_text(abs(up)), way="higher" if up > 0 else "lower")
    way = f"{attempt.phrases.aside} {'right' if right > 0 else 'left'}"
    return attempt.say(attempt.phrases.expects, gap=distance_text(abs(right)), way=way)


def _result(attempt: Attempt) -> Moment:
    when = attempt.after_start(attempt.end)
    if attempt.contact:
        caption = attempt.say(attempt.phrases.touches, part=attempt.contact.detail, when=when)
        return Moment(attempt.end, Kind.MEETS, "Touch", caption)
    if attempt.block:
        other = attempt.name_of(attempt.block.agent)
        caption = attempt.say(attempt.phrases.blocks, other=other, Other=capitalised(other), when=when)
        return Moment(attempt.end, Kind.MEETS, "Block", caption)
    is_near = attempt.missed_by < _NEAR_MISS_METRES
    caption = attempt.say(
        attempt.phrases.short if is_near else attempt.phrases.beaten, gap=distance_text(attempt.missed_by)
    )
    return Moment(attempt.end, Kind.MISSES, "Short" if is_near else attempt.phrases.beaten_chip, caption)


def _cause(attempt: Attempt, seen_at: float, commitment: float | None, is_wrong_way: bool) -> str:
    left = duration_text(max(attempt.end - seen_at, 0))
    if is_wrong_way:
        return (
            "in spite of a wrong guess" if attempt.contact else f"already going the wrong way on seeing {attempt.thing}"
        )
    if seen_at >= attempt.end:
        return attempt.say(attempt.phrases.never_saw)
    if attempt.contact and commitment is not None and commitment < attempt.start:
        return attempt.say(attempt.phrases.guessed_right, left=left)
    if attempt.contact and (commitment is None or attempt.end - commitment < _LEAST_MOVING_SECONDS):
        return f"{attempt.thing} struck the {attempt.contact.detail}, before any move to meet it"
    if attempt.contact:
        return f"{left} from sight to touch was time enough"
    gap = attempt.missed_by
    if (lost := seen_at - attempt.start - attempt.take.facts.vision_lag[attempt.agent]) * _DIVING_HAND_SPEED > gap:
        return attempt.say(attempt.phrases.lost_sight, lasting=duration_text(lost))
    if commitment is not None and (error := attempt.error_at(attempt.end - _TOO_LATE_SECONDS)) > gap:
        return f"the forecast was {distance_text(error)} off to the last"
    if commitment is not None and (error := attempt.error_at(commitment)) > max(gap, _POOR_FORECAST_METRES):
        return f"set off on a forecast that was {distance_text(error)} off"
    return f"too far to reach in {left}"
