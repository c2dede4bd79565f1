"""Facing, following and fleeing a stimulus, all by what is believed of it. Lengths and speeds are an adult's."""

from enum import IntEnum

import numpy as np

from ..basics import noise
from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import UP, clamp, cross, direction_of, dot, heading_of, length, turned_by, wrapped
from ..motion.requests.knowledge import Things
from ..motion.requests.requests import Attend, GoHome, LookAt, Stop
from ..motion.requests.tasks import NO_STIMULUS, NO_TASK, Task
from .policy import Group

# A later one interrupts an earlier.
RESPONSES = {
    "face": "Stops and turns to it, and then goes on",
    "follow": "Goes after it as far as arm's length, searches if it is lost, and comes back",
    "flee": "Runs from it, and comes back when it has gone",
}

_LOST_AFTER_SECONDS = 0.6
_FACING_SECONDS = 3.0
_WORTH_A_TURN_RADIANS = np.radians(25)
_BETWEEN_TURNS_SECONDS = 0.8
# Following.
_ARMS_LENGTH_METRES = 0.8
_SLACK_METRES = 0.45  # Once it has stopped, the other may move this far before it goes on.
_CLOSING_SPEED_PER_METRE = 0.25
_FOLLOWING_SPEED = 2.6  # At most.
# Searching. It tries the place where it lost the other, then straight on, and then to one side.
_SEARCHING_PACE = 1.25
_PLACES_ONWARD = 2
_ONWARD_METRES = 3.0
_ASIDE_RADIANS = np.radians(75)
_GLANCE_RADIANS = np.radians(70)
_GLANCE_SECONDS = 1.0
_GLANCE_METRES = 5.0
_EYE_HEIGHT_METRES = 1.5
# It gives up a leg that takes longer than this, and so much more for each metre.
_PATIENCE_SECONDS = 10.0
_PATIENCE_SECONDS_PER_METRE = 3.0
# Fleeing.
_FLEEING_SPEED = 3.0
_FLIGHT_METRES = 6.0
_SAFE_METRES = 5.0
_RUNS_ON_WITHIN_METRES = 2.5  # Of the end of its flight, if it is not yet safe.
_WRONG_WAY_METRES = 0.75  # A way round that takes it this far back leads past the threat.
_CORNERED_TURN_RADIANS = np.radians(70)
_CLOSING_IN_METRES = 0.75  # A threat that comes so much nearer sets it off again.
_WARY_SECONDS = 3.0
# Going back.
_AT_ITS_PLACE_METRES = 0.3
_BY_ITS_PATH_METRES = 1.2
_CATCHING_UP_SPEED = 2.6


class _Phase(IntEnum):
    NONE = 0
    RETURNING = 1
    FACING = 2
    LOOKING_ROUND = 3
    SEEKING = 4
    FOLLOWING = 5
    WARY = 6
    FLEEING = 7


_FIRST_PHASES = {"face": _Phase.FACING, "follow": _Phase.FOLLOWING, "flee": _Phase.FLEEING}


class Responses:
    activities = ("facing", "following", "searching", "fleeing", "keeping away", "going back")

    def __init__(self, group: Group, has_place: Bools) -> None:
        """Those that do not `has_place` (A,) stay where a response leaves them."""
        self._body, self._walk_speed, self._has_place = group.body, group.walk.walk_speed, has_place
        self._is_character, agents = group.briefing.is_character, len(group.keys)
        self._side = np.sign(noise.uniform(group.keys, "searching side", 0)[:, 0] - 0.5)
        self._phase, self._tries = np.zeros((2, agents), int)
        self._cued_phase, self._cued_by = np.zeros((2, agents), int)
        self._cued_at = np.zeros(agents)
        self._stimulus: Ints = np.full(agents, NO_STIMULUS)
        self._is_new, self._has_asked, self._was_busy = np.zeros((3, agents), bool)
        # When the phase began, when it last sensed the stimulus, and when it last began to turn.
        self._since, self._sensed_at, self._turned_at = np.full((3, agents), -np.inf)
        # Of the stimulus, as it was last sensed.
        self._position, self._velocity, self._half_size = np.zeros((3, agents, 3))
        # Where it is making for, and where it and the stimulus were when it set off or stopped.
        self._goal, self._from, self._stimulus_was = np.zeros((3, agents, 3))
        self._bearing: Floats = np.zeros(agents)  # Of its search or its flight.
        # Where it stood and how it faced, from where its own animation stands it, which a deck may carry.
        self._own_place, self._own_heading = np.zeros((agents, 3)), np.zeros(agents)

    @property
    def is_busy(self) -> Bools:
        return self._phase != int(_Phase.NONE)

    def doing(self) -> dict[str, Bools]:
        phases = (
            self._in(_Phase.FACING),
            self._in(_Phase.FOLLOWING),
            self._in(_Phase.SEEKING, _Phase.LOOKING_ROUND),
            self._in(_Phase.FLEEING),
            self._in(_Phase.WARY),
            self._in(_Phase.RETURNING),
        )
        return dict(zip(self.activities, phases, strict=True))

    @property
    def has_work(self) -> bool:
        return bool((self.is_busy | (self._cued_phase != int(_Phase.NONE))).any())

    def set_off(self, now: float, row: int, response: str, stimulus: int) -> None:
        """It begins once it has an idea where the stimulus is. A touch is an event before the mind has it."""
        if _FIRST_PHASES[response] > self._cued_phase[row]:
            self._cued_phase[row], self._cued_by[row], self._cued_at[row] = _FIRST_PHASES[response], stimulus, now

    def decide(self, now: float, things: Things, is_on_route: Bools) -> None:
        """While it `has_work`."""
        body = self._body
        self._take_cues(now, things)
        self._note_own_place((self.is_busy & ~self._was_busy) | body.is_directed)
        is_sensed, who = self._sense(now, things), self.is_busy & ~body.is_directed
        ended = who & self._has_asked & (body.task == NO_TASK)
        began = who & self._is_new
        self._is_new &= ~who
        self._since[began], self._turned_at[began], self._tries[began] = now, -np.inf, 0
        self._stimulus_was[began] = np.nan
        ended &= ~began
        self._enter(who & self._in(_Phase.FACING) & (now > self._since + _FACING_SECONDS), _Phase.RETURNING, now)
        self._follow(now, who, ended, is_sensed)
        self._flee(now, who, began, ended, is_sensed)
        self._return(now, who, ended, is_on_route)
        self._ask(now, who, is_sensed)
        self._was_busy = self.is_busy

    def _take_cues(self, now: float, things: Things) -> None:
        """It keeps to what it is doing, unless the new response matters more."""
        phase, cued, is_same = self._phase, self._cued_phase, self._cued_by == self._stimulus
        is_placed = (cued != int(_Phase.NONE)) & things.known[np.arange(len(cued)), self._cued_by]
        # While it keeps away from a thing, it is the thing's coming nearer that makes it run again.
        matters_more = (cued > phase) & ~(is_same & self._in(_Phase.WARY))
        begins = is_placed & (matters_more | ((cued == phase) & ~is_same & ~self._in(_Phase.FOLLOWING)))
        self._phase[begins], self._stimulus[begins], self._is_new[begins] = cued[begins], self._cued_by[begins], True
        cued[is_placed | (now > self._cued_at + _LOST_AFTER_SECONDS)] = _Phase.NONE

    def _sense(self, now: float, things: Things) -> Bools:
        """Returns those that have their stimulus by some sense, or had it a moment ago."""
        pair = np.arange(len(self._phase)), self._stimulus
        is_known = self.is_busy & things.known[pair]
        is_sensed = is_known & (things.age[pair] < _LOST_AFTER_SECONDS)
        told: Bools = is_sensed | (is_known & self._is_new)
        self._position[told], self._half_size[told] = things.position[pair][told], things.half_size[pair][told]
        self._velocity[told] = (things.velocity[pair] * np.outer(things.moving[pair], 1 - UP))[told]
        self._sensed_at[told] = now - things.age[pair][told]
        return is_sensed

    def _follow(self, now: float, who: Bools, ended: Bools, is_sensed: Bools) -> None:
        body, phase = self._body, self._phase.copy()
        stops = ended & (phase == int(_Phase.FOLLOWING))
        self._stimulus_was[stops] = self._position[stops]
        if (loses := who & (phase == int(_Phase.FOLLOWING)) & ~is_sensed).any():
            way = np.where(length(self._velocity)[:, None] > 0, self._velocity, self._position - body.position)
            self._bearing[loses], self._tries[loses] = heading_of(way)[loses], 0
            self._make_for(loses, _Phase.SEEKING, now, self._position)
        arrives = who & (phase == int(_Phase.SEEKING)) & (ended | self._is_overdue(now))
        self._enter(arrives, _Phase.LOOKING_ROUND, now)
        if (has_looked := who & self._in(_Phase.LOOKING_ROUND) & (now > self._since + 2 * _GLANCE_SECONDS)).any():
            self._bearing += has_looked * self._tries * self._side * _ASIDE_RADIANS
            self._tries += has_looked
            self._make_for(has_looked, _Phase.SEEKING, now, self._toward(self._bearing, _ONWARD_METRES))
            self._enter(has_looked & (self._tries > _PLACES_ONWARD), _Phase.RETURNING, now)
        finds = who & is_sensed & self._in(_Phase.SEEKING, _Phase.LOOKING_ROUND)
        self._enter(finds, _Phase.FOLLOWING, now)
        self._stimulus_was[finds] = np.nan

    def _flee(self, now: float, who: Bools, began: Bools, ended: Bools, is_sensed: Bools) -> None:
        body, scale = self._body, self._body.build.scale
        flees, is_wary = who & self._in(_Phase.FLEEING), who & self._in(_Phase.WARY)
        if not (flees | is_wary).any():
            return
        # With its back turned, it supposes that the threat comes on as it did, for as long as a flight takes.
        unsensed = np.minimum(now - self._sensed_at, _FLIGHT_METRES / _FLEEING_SPEED)[:, None]
        away = (body.position - self._position - self._velocity * unsensed * ~is_sensed[:, None]) * (1 - UP)
        gap, under_way = length(away) / scale, flees & ~began
        is_near = gap < _SAFE_METRES
        closes_in = is_sensed & (length((body.position - self._stimulus_was)[:, :2]) / scale > gap + _CLOSING_IN_METRES)
        runs_on = under_way & is_near & (length((self._goal - body.position)[:, :2]) < _RUNS_ON_WITHIN_METRES * scale)
        runs_on &= ~ended & (length(self._from - body.position) > _RUNS_ON_WITHIN_METRES * scale)
        gone = dot((body.position - self._from)[:, :2], direction_of(self._bearing)) / scale
        stops = under_way & ~runs_on & (ended | (gone < -_WRONG_WAY_METRES) | self._is_overdue(now))
        dodges = stops & is_near & (self._tries == 0)
        runs = (flees & began) | runs_on | (is_wary & is_near & closes_in)
        self._tries = np.where(runs, 0, self._tries + dodges)
        # Against a wall it goes on to the side to which that has already turned it.
        ahead = np.column_stack([direction_of(self._bearing), np.zeros(len(who))])
        turned = cross(ahead, body.position - self._from)[:, 2]
        side = np.where(np.abs(turned) > _AT_ITS_PLACE_METRES * scale, np.sign(turned), self._side)
        bearing = np.where(gap > 0, heading_of(away), body.heading + np.pi) + dodges * side * _CORNERED_TURN_RADIANS
        self._bearing = np.where(runs | dodges, bearing, self._bearing)
        self._make_for(runs | dodges, _Phase.FLEEING, now, self._toward(self._bearing, _FLIGHT_METRES))
        self._enter(stops & ~dodges, _Phase.WARY, now)
        self._stimulus_was[stops] = self._position[stops]
        # It does not go back to a place by which it can tell that the threat still stands.
        is_taken = length((self._position - self._place_now())[:, :2]) < _SAFE_METRES * scale
        self._since[is_wary & is_sensed & (is_near | is_taken)] = now
        self._enter(who & self._in(_Phase.WARY) & (now > self._since + _WARY_SECONDS), _Phase.RETURNING, now)

    def _return(self, now: float, who: Bools, ended: Bools, is_on_route: Bools) -> None:
        if not (returns := who & self._in(_Phase.RETURNING)).any():
            return
        body, place, sets_off = self._body, self._place_now(), self._since == now
        self._goal[returns] = place[returns]
        off = length((place - body.position)[:, :2]) / body.build.scale
        is_back = np.where(body.is_home_moving, off < _BY_ITS_PATH_METRES, sets_off & (off < _AT_ITS_PLACE_METRES))
        is_back |= ended & ~sets_off
        body.ask(returns & is_back & ~is_on_route & body.is_home_moving, GoHome())
        self._phase[returns & (is_back | is_on_route | ~self._has_place)] = _Phase.NONE

    def _ask(self, now: float, who: Bools, is_sensed: Bools) -> None:
        body, scale = self._body, self._body.build.scale
        is_following, is_returning = self._in(_Phase.FOLLOWING), self._in(_Phase.RETURNING)
        reach = self._half_size[:, :2].max(axis=1) + _ARMS_LENGTH_METRES * scale
        gap = (length((self._position - body.position)[:, :2]) - reach) / scale
        has_moved = ~(length(self._position - self._stimulus_was) < _SLACK_METRES * scale)
        was_going = self._has_asked & (body.task == "go_to") & (self._since < now)
        is_apart = (gap > _SLACK_METRES) | (np.abs(self._position - body.shoulders)[:, 2] > reach + body.size)
        pursues = is_following & (was_going | (has_moved & is_apart))
        goes = who & (pursues | is_returning | self._in(_Phase.SEEKING, _Phase.FLEEING))

        searching = _SEARCHING_PACE * self._walk_speed
        chasing = length(self._velocity) / body.build.tempo + _CLOSING_SPEED_PER_METRE * gap
        speed = np.select(
            [is_following | (self._in(_Phase.SEEKING) & (self._tries == 0)), self._in(_Phase.FLEEING), is_returning],
            [
                clamp(chasing, searching, np.maximum(_FOLLOWING_SPEED, searching)),
                _FLEEING_SPEED,
                np.where(body.is_home_moving, _CATCHING_UP_SPEED, self._walk_speed),
            ],
            searching,
        )
        as_before = self._goal + self._toward(body.home_heading + self._own_heading, 1.0) - body.position
        task = Task(
            "go_to",
            np.where(is_following[:, None], self._position, self._goal),
            self._half_size * is_following[:, None],
            np.where(is_following, self._stimulus, NO_STIMULUS),
            is_following & self._is_character[self._stimulus],
            facing=np.where((is_returning & ~body.is_home_moving)[:, None], as_before, np.nan),
            speed=speed,
            distance=np.where(is_following, reach, np.nan),
            is_rough=True,
        )
        body.ask(who & ~goes & (body.task != NO_TASK) & ((body.task != "face") | ~self.is_busy), Stop())
        body.ask(goes, task)
        self._has_asked = goes
        self._look(now, who, who & self.is_busy & ~goes, is_sensed)

    def _look(self, now: float, who: Bools, stands: Bools, is_sensed: Bools) -> None:
        body, looks_round = self._body, self._in(_Phase.LOOKING_ROUND)
        side = np.where(now < self._since + _GLANCE_SECONDS, -self._side, self._side)
        glance = self._toward(self._bearing + side * _GLANCE_RADIANS, _GLANCE_METRES)
        glance += UP * _EYE_HEIGHT_METRES * body.build.scale[:, None]
        watches = self._in(_Phase.FACING, _Phase.FOLLOWING, _Phase.WARY)
        point = np.where(looks_round[:, None], glance, np.where(watches[:, None], self._position, np.nan))
        body.ask(who, LookAt(point))
        body.ask(who, Attend(np.where(watches & is_sensed, self._stimulus, NO_STIMULUS)))
        faced = np.where(looks_round[:, None], self._toward(self._bearing, _GLANCE_METRES), self._position)
        is_off = np.abs(wrapped(heading_of(faced - body.position) - body.heading)) > _WORTH_A_TURN_RADIANS
        turns = stands & is_off & (now > self._turned_at + _BETWEEN_TURNS_SECONDS)
        self._turned_at[turns] = now
        body.ask(turns | (stands & (body.task == "face")), Task("face", faced))

    def _in(self, *phases: _Phase) -> Bools:
        return np.logical_or.reduce([self._phase == int(phase) for phase in phases])

    def _enter(self, who: Bools, phase: _Phase, now: float) -> None:
        self._phase[who], self._since[who] = phase, now

    def _make_for(self, who: Bools, phase: _Phase, now: float, goal: Floats) -> None:
        self._enter(who, phase, now)
        self._goal[who], self._from[who] = goal[who], self._body.position[who]

    def _is_overdue(self, now: float) -> Bools:
        metres = length(self._goal - self._from) / self._body.build.scale
        return now > self._since + _PATIENCE_SECONDS + _PATIENCE_SECONDS_PER_METRE * metres

    def _toward(self, heading: Floats, metres: float) -> Floats:
        """(A, 3) On its own level."""
        way = np.column_stack([direction_of(heading), np.zeros(len(heading))])
        return self._body.position + way * metres * self._body.build.scale[:, None]

    def _note_own_place(self, who: Bools) -> None:
        body = self._body
        # One that keeps to a keyed path lags a little behind it.
        offset = turned_by(body.position - body.home, -body.home_heading) * ~body.is_on_path[:, None]
        self._own_place[who], self._own_heading[who] = offset[who], (body.heading - body.home_heading)[who]

    def _place_now(self) -> Floats:
        return self._body.home + turned_by(self._own_place, self._body.home_heading)
