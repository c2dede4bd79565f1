"""Walking a route: from stop to stop, or after a point that keeps a little ahead on a curve. Lengths are an adult's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import clamp, closest_on_segment, direction_of, dot, length, unit
from ..motion.requests.tasks import NO_TASK, Task, stopping_distance
from .policy import Group

AT_A_PLACE = -1
UNDER_WAY = -np.inf

# People's free speeds have a standard deviation of a fifth of their mean. We leave out the slowest and the fastest.
_PACE_SPREAD_SHARE = 0.16
_MOST_PACE_SHARE = 0.25
_LOOK_AHEAD_METRES = 1.1
# On a curve it makes for a point so far ahead that cutting a bend and swinging wide of it cancel out.
_PURSUIT_SECONDS = 0.7
_LEAST_PURSUIT_METRES = 0.72
_STOREY_METRES = 1.5  # A point that is further above or below is on another floor.
_SHARP_TURN_COSINE = np.cos(np.radians(125))  # It stops for a sharper one.
_NARROWEST_LOOP_METRES = 1.5  # In a smaller one it would spin, so it goes round once.
_RETRY_SECONDS = 2.0
# It goes round what stands on a curve, and reports no way only when so many points in a row are out of its reach.
_MOST_MISSED_POINTS = 14
# It joins part of the way along only if that is this much nearer than the start.
_JOINING_SHARE = 0.5
_TURNING_ROUND_METRES = 0.5  # What it adds to a leg's distance for having to turn round.


@dataclass(frozen=True)
class Route:
    """W counts its waypoints: its stops, with each curve as its points."""

    agent: int
    source: Ints  # (W,) The row in `Waypoints`, or `AT_A_PLACE`.
    place: Floats  # (W, 3) Of those that are at a place.
    is_on_curve: Bools  # (W,) The next follows on the same curve.
    pause: Floats  # (W,) Seconds.
    loops: bool = False
    joins_nearest: bool = False
    start: float = UNDER_WAY

    @property
    def is_closed(self) -> bool:
        """It is one curve that has no end."""
        return bool(self.is_on_curve.all())


@dataclass(frozen=True)
class Waypoints:
    """Where the animator's stops and curves are now. An agent is told that, but must find its own way there."""

    position: Floats  # (N, 3) There is always at least one.
    half_size: Floats  # (N, 3) Zero for what it can stand on.
    is_person: Bools  # (N,)


class RouteWalking:
    def __init__(self, group: Group, routes: Sequence[Route | None]) -> None:
        self._body, self._routes, agents = group.body, routes, len(routes)
        self._count = np.array([len(route.source) if route else 1 for route in routes])
        shape = agents, self._count.max()
        self._source, self._place = np.full(shape, AT_A_PLACE), np.zeros((*shape, 3))
        self._is_on_curve, self._pause = np.zeros(shape, bool), np.zeros(shape)
        for row, route in enumerate(routes):
            if route:
                its = row, slice(len(route.source))
                self._source[its], self._place[its] = route.source, route.place
                self._is_on_curve[its], self._pause[its] = route.is_on_curve, route.pause
        self._start = np.array([route.start if route else np.inf for route in routes])
        spread = _PACE_SPREAD_SHARE * noise.normal(group.keys, "pace", 0)[:, 0] * ~group.has_clips
        self.speed = group.walk.walk_speed * (1 + _MOST_PACE_SHARE * np.tanh(spread / _MOST_PACE_SHARE))
        self._rows = np.arange(agents)
        self._next, self._missed = np.zeros((2, agents), int)
        self._left: Floats = np.ones(agents)  # How many waypoints it has yet to reach.
        self._waits_until = np.full(agents, -np.inf)
        self._has_joined, self._has_asked, self._has_strayed = np.zeros((3, agents), bool)
        self.is_stuck: Bools = np.zeros(agents, bool)
        self.is_walking: Bools = np.zeros(agents, bool)

    def is_on_route(self, now: float) -> Bools:
        return (now >= self._start) & (self._left > 0)

    def decide(self, now: float, is_free: Bools, waypoints: Waypoints) -> None:
        """Those that are not `is_free` have a beat or a reaction to see to."""
        body, is_on_route = self._body, self.is_on_route(now)
        self._has_strayed |= is_on_route & ~is_free
        # One that a beat has seated waits for a beat to stand it up.
        who = is_on_route & is_free & ~(self._has_strayed & body.is_seated)
        for row in np.flatnonzero(who & (~self._has_joined | self._has_strayed)).tolist():
            (self._rejoin if self._has_joined[row] else self._join)(row, waypoints)
        self._has_joined |= who
        self._has_strayed &= ~who
        self._note_endings(now, who & self._has_asked & (body.task == NO_TASK), waypoints)
        for _ in range(self._count.max()):
            if not (is_near := who & self._is_passing_along() & self._is_near(waypoints)).any():
                break
            self._missed[is_near] = 0
            self._advance(is_near)
        self._has_asked = who & (self._left > 0) & (now >= self._waits_until)
        self.is_walking = who & (self._left > 0)
        if self._has_asked.any():
            body.ask(self._has_asked, self._task(now, waypoints))

    def _task(self, now: float, waypoints: Waypoints) -> Task:
        body, at = self._body, (self._rows, self._next)
        source, place = self._source[at], self._position(self._rows, self._next, waypoints)
        half_size = waypoints.half_size[source] * (source != AT_A_PLACE)[:, None]
        is_person, radius = waypoints.is_person[source] & (source != AT_A_PLACE), half_size[:, :2].max(axis=1)
        distance = np.where(is_person | (radius > 0), stopping_distance(radius, is_person, body.build.scale), np.nan)
        onward = self._position(self._rows, (self._next + 1) % self._count, waypoints) - place
        is_gentle = dot(unit(place[:, :2] - body.place), unit(onward[:, :2])) > _SHARP_TURN_COSINE
        along = self._is_passing_along()
        return Task(
            "go_to",
            place,
            half_size,
            is_person=is_person,
            speed=self.speed,
            distance=distance,
            passes=along | ((self._left > 1) & (self._pause[at] == 0) & is_gentle),
            is_rough=along & (self._missed < _MOST_MISSED_POINTS),
            is_under_way=(self._start == UNDER_WAY) & (now == 0),
        )

    def _note_endings(self, now: float, ended: Bools, waypoints: Waypoints) -> None:
        is_refused = ended & (self._body.problem != 0)
        self.is_stuck = np.where(self._has_asked, is_refused, self.is_stuck)
        self._waits_until[is_refused] = now + _RETRY_SECONDS
        if (is_met := ended & ~is_refused).any():
            is_short = self._is_passing_along() & (length(self._offset(waypoints)[:, :2]) > _LOOK_AHEAD_METRES)
            self._missed[is_met] = ((self._missed + 1) * is_short)[is_met]
            self._waits_until[is_met] = now + self._pause[self._rows, self._next][is_met]
            self._advance(is_met)

    def _advance(self, who: Bools) -> None:
        self._next = (self._next + who) % self._count
        self._left = self._left - who

    def _is_passing_along(self) -> Bools:
        """The next waypoint only shows where a curve goes."""
        return self._is_on_curve[self._rows, self._next] & (self._left > 1)

    def _is_near(self, waypoints: Waypoints) -> Bools:
        offset = self._offset(waypoints)
        ahead = np.maximum(_PURSUIT_SECONDS * self.speed, _LEAST_PURSUIT_METRES)
        return (length(offset[:, :2]) < ahead) & (np.abs(offset[:, 2]) < _STOREY_METRES)

    def _offset(self, waypoints: Waypoints) -> Floats:
        """(A, 3) To the next waypoint, in its own units."""
        body = self._body
        return (self._position(self._rows, self._next, waypoints) - body.position) / body.build.scale[:, None]

    def _position(self, rows: Ints | int, points: Ints, waypoints: Waypoints) -> Floats:
        source = self._source[rows, points]
        return np.where((source == AT_A_PLACE)[:, None], self._place[rows, points], waypoints.position[source])

    def _join(self, row: int, waypoints: Waypoints) -> None:
        body, route, count = self._body, self._routes[row], self._count[row]
        assert route is not None
        place, scale = body.position[row], body.build.scale[row]
        ends = self._position(row, np.arange(count), waypoints)
        starts = np.roll(ends, 1, axis=0)
        loops = route.loops and length(np.ptp(ends, axis=0)) > _NARROWEST_LOOP_METRES * scale
        if route.joins_nearest:
            if not (loops or route.is_closed):
                starts[0] = ends[0]
            off = length(closest_on_segment(place, starts, ends) - place)
            against = clamp(-dot(unit((ends - starts)[:, :2]), direction_of(body.heading)[row]), 0.0, 1.0)
            leg = int((off + _TURNING_ROUND_METRES * scale * against).argmin())
            # One that stands by the end is meant to walk it all.
            is_at_end = not loops and length(ends[leg] - ends[-1]) < _LOOK_AHEAD_METRES * scale
            is_nearer = off[leg] < _JOINING_SHARE * length(ends[0] - place) and not is_at_end
            self._next[row] = leg if route.is_closed or is_nearer else 0
        self._left[row] = np.inf if loops else count - self._next[row] * (not route.is_closed)

    def _rejoin(self, row: int, waypoints: Waypoints) -> None:
        """It goes on to the same stop, or to the nearest point of what is left of its curve."""
        self._waits_until[row], self._missed[row], self.is_stuck[row] = -np.inf, 0, False
        ahead = (self._next[row] + np.arange(int(min(self._left[row], self._count[row])))) % self._count[row]
        ahead = ahead[: np.append(self._is_on_curve[row, ahead], False).argmin() + 1]
        skipped = length(self._position(row, ahead, waypoints) - self._body.position[row]).argmin()
        self._next[row], self._left[row] = ahead[skipped], self._left[row] - skipped
