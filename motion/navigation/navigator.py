"""Gets bodies to where their tasks need them, at their own pace or so as to be there on time.

A beat goes by the true scene, and a behaviour by what its agent believes. In metres and seconds; speeds and named
lengths are an adult's.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf, nan

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, Ints, assign, concatenate, repeated, select
from ...basics.clock import TICK
from ...basics.geometry import length
from ..body.ground import Solids
from ..locomotion.trajectory import Trajectory
from ..moves.mechanics import Mechanics
from ..requests.knowledge import WAY_CORNERS, Knowledge
from ..requests.problems import Problem
from ..requests.vicinity import Vicinity
from .atlas import Atlas
from .destination import ARRIVED_METRES, Destination, path_to
from .lean_room import LeanRoom
from .obstacles import Obstacles
from .steering import Course, Steering
from .way import BRAKING, STEERING_METRES, Way

if not cython.compiled:
    from math import isnan, sqrt

    from ...basics.rotations import heading_of
    from ...basics.scalars import square, wrapped
    from ...basics.vectors import TINY, Flag, Index, bool_at, float_at, int_at, put, put_vec, vec_at

_SPEEDS = np.linspace(0.3, 3.4, 32)  # From a dawdle to a run.
# It does not break into a run for a last step or two: past a brisk walk, its speed is at most so much for each metre.
_BRISK_SPEED = 1.5
_SPEED_PER_METRE_LEFT = 0.8
_SETTING_OFF_SECONDS = 0.5
_SETTLING_SECONDS = 0.32
_ASTRAY_SHARE = 0.5  # Of the time in which it loses speed in the wrong direction; meanwhile it turns.
_FREE_TURN_RADIANS = 0.7  # It turns this far as it walks, and loses no time.
_SECONDS_PER_RADIAN = 0.36
_ARRIVED_SPEED = 0.45
_ARRIVED_RADIANS = 0.4
_TURNED_RADIANS = 0.08  # The same for a turn on the spot.
_LONGEST_TURN_SECONDS = 2.5
# The way is planned again when either end has moved or the map has changed, but not too often.
_MOVED_METRES = 0.25
_SAME_METRES = 0.03  # For a new task.
_STRAYED_METRES = 1.2
_OFF_LEVEL_METRES = 0.6
_REPLANNING_SECONDS = 0.4
_SAME_TIME_SECONDS = 1.5  # Two who are to be at one place within this of each other cannot both have it.
_LEANING_SHARE = 0.85  # Of the way to where its head will be, to which another is taken to be as wide as it stands.
_HELD_UP_SECONDS = 4.0  # Each time that it has waited so long, it looks for another way.
_MINDED_METRES = 5.0  # Of the way ahead, on which it minds what has come to stand there.
_MINDED_POINTS = 18
_BESIDE_METRES = 0.6
_PERSONAL_METRES = 0.14  # That it leaves besides, in stopping near someone.
_PASSED_METRES = 0.7  # A stop on its way is behind it from so near.
_JOSTLED_METRES = 0.7  # Held up so near to the end by another who is making for it, it stays where it is.
_JOSTLED_SECONDS = 0.5
_GIVING_UP_SECONDS = 8.0
_NO_BEARING_METRES = 0.1
_BESIDE_A_MARK_METRES = 1.4  # One who has had to stop beside a mere place does not turn to it.
_LOWEST_CRATE_METRES = 0.5  # Of what a beat walks round, though it is only believed in.


@dataclass(frozen=True)
class Outlook:
    """All that a way is planned by. It holds the scene, so nothing may keep it."""

    now: float
    knowledge: Knowledge
    vicinity: Vicinity
    solids: Solids | None
    is_told: bool  # It knows the whole scene.
    ignored: Ints  # (A, K) Stimuli that are no obstacles.
    deadline: Floats  # (A,) Of two who are told to go to one place, the earlier has it.


@dataclass(frozen=True)
class _Plan:
    """Places are where they would be had nothing carried the body."""

    way: Way | None  # None if it found none.
    edition: Hashable = None  # Of the map.
    beside: Hashable = None  # What stood near the way.
    is_straight: bool = False
    is_provisional: bool = False
    patches: int = 0  # How many it had seen.


class Navigator:
    def __init__(self, mechanics: Mechanics, atlas: Atlas, steering: Steering) -> None:
        agents, self._mechanics, self._locomotion = mechanics.agents, mechanics, mechanics.locomotion
        self._atlas, self._steering = atlas, steering
        self._scale, self._tempo = mechanics.build.scale, mechanics.build.tempo
        self.destination = repeated(Destination(), agents)
        self.problem: Ints = np.zeros(agents, int)
        self._plans, self._planned = [_Plan(None)] * agents, repeated(Destination(), agents)
        self._found: Ints = np.zeros(agents, int)  # The problem with the plan.
        self._checked_at = np.full(agents, -np.inf)
        self._is_new = np.ones(agents, bool)
        self._planned_from = np.zeros((agents, 3))
        self._end, self._direction = np.zeros((2, agents, 2))
        self._lean = np.zeros((agents, 2))  # From the end of its way to its head, as it reaches from there.
        self._facing, self._last_heading = np.full((2, agents), np.nan)
        self.metres_left, self._gone, self._aside = np.zeros((3, agents))
        self._at_last_check = np.zeros((agents, 2))  # How far it had gone, and how long it had waited.
        self.floor = np.full(agents, np.nan)  # The height at which its way ends.
        self._top_speed = np.full(agents, np.inf)
        # Its own pace comes first.
        self._speeds = np.tile(np.append(1.0, _SPEEDS), (agents, 1))
        self._delays = np.zeros(self._speeds.shape)

    @property
    def is_needed(self) -> Bools:
        """(A,) There is somewhere to go, or some way to turn."""
        goal, facing = self.destination.goal, self.destination.facing
        is_needed = np.empty(len(goal), bool)
        for row in range(len(goal)):
            put(not (isnan(float_at(goal, row, 0)) and isnan(float_at(facing, row, 0))), is_needed, row)
        return is_needed

    @property
    def is_there(self) -> Bools:
        to, trajectory, is_there = self.destination, self._locomotion.trajectory, ~self.is_needed
        for row in range(len(is_there)):
            only_turns = isnan(float_at(to.goal, row, 0))
            if bool_at(is_there, row) or int_at(self.problem, row):
                continue
            if only_turns or not self._plans[row].is_provisional:
                scale = float_at(self._scale, row)
                left, slack = float_at(self.metres_left, row) / scale, float_at(to.slack, row) / scale
                turn = abs(wrapped(float_at(self._facing, row) - float_at(trajectory.heading, row)))
                stands = (
                    (left < ARRIVED_METRES + slack or self._is_jostled(row))
                    and (isnan(turn) or turn <= (_TURNED_RADIANS if only_turns else _ARRIVED_RADIANS))
                    and vec_at(trajectory.velocity, row).length() < _ARRIVED_SPEED + slack / _SETTLING_SECONDS / 2
                )
                put(stands or (bool_at(to.passes, row) and left < _PASSED_METRES), is_there, row)
        return is_there

    def _is_jostled(self, row: Index) -> Flag:
        to = self.destination
        return (
            float_at(self._steering.waited, row) > _JOSTLED_SECONDS
            and float_at(self.metres_left, row) < _JOSTLED_METRES * float_at(self._scale, row)
            and not (bool_at(to.is_exact, row) or bool_at(to.is_for_hands, row) or bool_at(to.passes, row))
        )

    def forget(self, who: Bools) -> None:
        """For a new task."""
        self._is_new |= who
        self.problem[who], self.floor[who] = Problem.NONE, np.nan

    def plan(self, outlook: Outlook, who: Bools, speed: Floats, under_way: Bools) -> None:
        """Find how each of `who` would get to its `destination` from here."""
        to, atlas, feet = self.destination, self._atlas, self._mechanics.position
        feet[:, :2], self._speeds[:, 0] = self._mechanics.standing_place, speed
        now: float = outlook.now
        for row in range(len(who)):
            if bool_at(who, row) and not isnan(float_at(to.goal, row, 0)):
                is_due = now >= float_at(self._checked_at, row) + _REPLANNING_SECONDS
                if is_due or bool_at(self._is_new, row):
                    self._check_way(outlook, row, feet[row], under_way)
        goal, start = atlas.uncarried(to.goal), atlas.uncarried(feet)
        toward, end = start.copy(), start.copy()
        for row in range(len(who)):
            if bool_at(who, row):
                self._take_bearing(row, start, goal, toward, end)
        toward, end = atlas.carried(toward), atlas.carried(end)
        for row in range(len(who)):
            if bool_at(who, row):
                put_vec((vec_at(toward, row) - vec_at(feet, row)).level().unit(), self._direction, row)
                put_vec(vec_at(end, row), self._end, row)
                put(nan if int_at(self.problem, row) else float_at(end, row, 2), self.floor, row)
                put(self._last_facing(row, outlook.is_told), self._facing, row)

    def _take_bearing(self, row: Index, start: Floats, goal: Floats, toward: Floats, end: Floats) -> None:
        """From its `start` on its way: what it heads `toward`, and the `end`. All are (A, 3), and not carried."""
        plan, goes = self._plans[row], not isnan(float_at(goal, row, 0))
        put(int_at(self._found, row) if goes else 0, self.problem, row)
        if goes:
            put(False, self._is_new, row)
        if not (goes and plan.way):
            self.metres_left[row], self._top_speed[row], self._delays[row] = 0.0, inf, 0.0
            return
        bearing = plan.way.bearing(start[row, :2], float_at(self._gone, row))
        toward[row], self.metres_left[row], self._top_speed[row], self._delays[row] = bearing[:4]
        self._gone[row], self._aside[row], end[row] = bearing.gone, bearing.aside, plan.way.corners[-1]
        # Over open ground, it follows a goal that moves without waiting to plan again.
        if plan.is_straight and (vec_at(goal, row) - vec_at(self._planned.goal, row)).length() > 0:
            offset = (vec_at(goal, row) - vec_at(start, row)).level()
            way = offset - offset.unit() * float_at(self.destination.distance, row)
            put_vec(vec_at(start, row) + way, toward, row)
            put_vec(vec_at(start, row) + way, end, row)
            put(way.length(), self.metres_left, row)

    def _last_facing(self, row: Index, is_told: Flag) -> float:
        """The heading that it must have at the end, or NaN."""
        to = self.destination
        target, least = vec_at(to.facing, row), _NO_BEARING_METRES
        if isnan(target.x) and (is_told or bool_at(to.is_for_hands, row)):
            target = vec_at(to.goal, row)
            if float_at(to.distance, row) + float_at(to.extent, row) == 0:
                least = _BESIDE_A_MARK_METRES
        offset = target.level() - vec_at(self._end, row)
        return heading_of(offset) if offset.length() > least * float_at(self._scale, row) else nan

    def way_ahead(self, row: int) -> Floats:
        """(n, 3) The next few corners."""
        way = self._plans[row].way
        return self._atlas.carried(way.corners_after(self._gone[row])[:WAY_CORNERS], row) if way else np.zeros((0, 3))

    def seconds(self, who: Bools) -> Floats:
        """(A,) That each of `who` would take from here, at its own pace."""
        seconds, is_needed = np.zeros(len(who)), self.is_needed
        for row in range(len(who)):
            if bool_at(who, row) and bool_at(is_needed, row):
                left, going, lost = self._outset(row)
                put(self._duration(row, 0, left, going, lost), seconds, row)
        return seconds

    def follow(self, vicinity: Vicinity, who: Bools, seconds: Floats, is_under_way: Bools) -> None:
        """Go on for a decision: so as to be there in `seconds` (A,) if it can, or where that is NaN at its own pace."""
        to = self.destination
        speeds, left, edged = np.zeros(len(who)), np.zeros(len(who)), np.zeros(len(who))
        is_pressed = np.zeros(len(who), bool)
        for row in range(len(who)):
            if bool_at(who, row):
                way = self._plans[row].way
                speed, is_late = self._speed_to_take(row, float_at(seconds, row))
                put(min(speed, float_at(self._top_speed, row)), speeds, row)
                put(is_late, is_pressed, row)
                put(0.0 if self._is_jostled(row) else float_at(self.metres_left, row), left, row)
                put(way.edged if way else 0.0, edged, row)
        if np.count_nonzero(is_under_way):
            sets_off = who & is_under_way & (self.metres_left > _PASSED_METRES * self._scale)
            if sets_off.any():
                self._locomotion.set_off(sets_off, self._direction * (speeds * self._tempo)[:, None])
        is_on_way, is_tight = self._aside < _NO_BEARING_METRES * self._scale, to.is_exact | to.is_for_hands
        course = Course(self._direction, left, speeds, self._facing, to.passes, is_on_way, is_tight, edged, is_pressed)
        self._steering.steer(who & (self.problem == 0), course, vicinity)
        self._locomotion.halt(who & (self.problem != 0))

    @property
    def is_blocked(self) -> Bools:
        """(A,) It has waited so long that it would give up."""
        return self._steering.is_stuck(_GIVING_UP_SECONDS)

    def _speed_to_take(self, row: Index, seconds: float) -> tuple[float, Flag]:
        """The slowest at which it is there within `seconds`, and whether it is late at any. For NaN, its own pace."""
        if isnan(seconds):
            return float_at(self._speeds, row, 0), False
        left, going, lost = self._outset(row)
        column: Index = 1
        while column < len(_SPEEDS) and self._duration(row, column, left, going, lost) > seconds:
            column += 1
        fastest = max(
            _SPEED_PER_METRE_LEFT * float_at(self.metres_left, row) / float_at(self._scale, row),
            vec_at(self._locomotion.trajectory.velocity, row).length(),
            _BRISK_SPEED,
        )
        is_late: Flag = self._duration(row, len(_SPEEDS), left, going, lost) > seconds
        return min(float_at(self._speeds, row, column), fastest), is_late

    def _outset(self, row: Index) -> tuple[float, float, float]:
        """In its own units: the way that it has to cover, its speed along that, and what it loses at any speed."""
        trajectory, direction = self._locomotion.trajectory, vec_at(self._direction, row)
        velocity, heading = vec_at(trajectory.velocity, row), float_at(trajectory.heading, row)
        left, going = float_at(self.metres_left, row) / float_at(self._scale, row), max(velocity.dot(direction), 0.0)
        first, last, free = heading, heading, 0.0
        if left > STEERING_METRES:
            first, last, free = heading_of(direction), float_at(self._last_heading, row), _FREE_TURN_RADIANS
        first_turn, last_turn = abs(wrapped(first - heading)), abs(wrapped(float_at(self._facing, row) - last))
        last_turn = 0.0 if isnan(last_turn) else last_turn
        # What speed it has in any other direction must be lost, and the ground that it covers meanwhile made up.
        astray = (velocity - direction * going).length()
        if astray > _ARRIVED_SPEED:
            left += astray * (astray / (2 * BRAKING) + _SETTING_OFF_SECONDS / 2)
        if left <= ARRIVED_METRES:
            return left, going, float(np.interp(last_turn, *_turning_times()))
        turning = _SECONDS_PER_RADIAN * (max(first_turn - free, 0.0) + max(last_turn - free, 0.0))
        return left, going, turning + astray / BRAKING * _ASTRAY_SHARE + _SETTLING_SECONDS

    def _duration(self, row: Index, column: Index, left: float, going: float, lost: float) -> float:
        """Seconds from that outset, at the speed in that `column`."""
        time = lost
        if left > ARRIVED_METRES:
            speed = min(max(float_at(self._speeds, row, column), TINY), sqrt(BRAKING * left + square(going) / 2) + 1e-3)
            setting_off = _SETTING_OFF_SECONDS * max(1 - going / speed, 0.0)
            time += left / speed + speed / (2 * BRAKING) + setting_off + float_at(self._delays, row, column)
        return time * float_at(self._tempo, row)

    def _check_way(self, outlook: Outlook, row: int, feet: Floats, under_way: Bools) -> None:
        """Plan again, unless all is as it was."""
        atlas, plan, to = self._atlas, self._plans[row], select(self.destination, row)
        layout, obstacles = outlook.vicinity.layout(row, outlook.is_told), self._obstacles(outlook, row, under_way)
        start, asked = atlas.uncarried(feet, row), replace(to, goal=atlas.uncarried(to.goal, row))
        self._checked_at[row], is_on_it = outlook.now, under_way[row] and not self._is_new[row]
        has_seen_more = plan.is_provisional and plan.patches < len(atlas.patches[row])
        is_stale = (
            self._is_lost(row, start) if is_on_it else self._differs(row, length(start - self._planned_from[row]))
        )
        is_stale = is_stale or has_seen_more or self._is_another(row, asked) or plan.edition != layout.edition
        if not is_stale and plan.beside == self._beside(row, plan.way, obstacles):
            return

        ground, scale = atlas.ground(row, layout, obstacles, outlook.is_told), float(self._scale[row])
        to, feet, cramped = replace(to, goal=to.goal - layout.shift), feet - layout.shift, None
        # With no distance, the goal is the place to stand, and not the thing.
        if leans := to.is_for_hands and to.distance > 0:
            room = LeanRoom(self._mechanics, row, to.goal, feet[2])
            cramped = partial(room.lack, obstacles=obstacles, solids=outlook.solids if outlook.is_told else None)
        path, self._lean[row] = path_to(ground, feet, to, scale, outlook.solids, cramped), 0.0
        assign(self._planned, row, asked)
        self._planned_from[row], self._gone[row], self._aside[row] = start, 0.0, 0.0
        if isinstance(path, Problem):
            self._plans[row], self._found[row] = _Plan(None, layout.edition, self._beside(row, None, obstacles)), path
            return
        if leans:
            self._lean[row] = (room.heads(path.corners[-1:])[0] - path.corners[-1])[:2]
        corners, trail = (atlas.uncarried(one + layout.shift, row) for one in (path.corners, path.trail))
        way = Way(corners, trail, scale, self._speeds[row], path.edged)
        beside, patches = self._beside(row, way, obstacles), len(atlas.patches[row])
        self._plans[row] = _Plan(way, layout.edition, beside, path.is_straight, path.is_provisional, patches)
        self._found[row], self._last_heading[row] = (
            Problem.NONE,
            geometry.heading_of(path.corners[-1] - path.corners[-2]),
        )

    def _differs(self, row: int, metres: Floats) -> bool:
        """A behaviour may ask for what it cannot have at every decision, and a search in vain is the longest."""
        leeway = _SAME_METRES if self._is_new[row] and self._plans[row].way else _MOVED_METRES
        return not metres < leeway * self._scale[row]

    def _is_another(self, row: int, to: Destination) -> bool:
        planned = select(self._planned, row)
        kinds = {(one.is_exact, one.is_for_hands, one.is_rough) for one in (to, planned)}
        return len(kinds) > 1 or self._differs(
            row, length(to.goal - planned.goal) + abs(to.distance - planned.distance)
        )

    def _is_lost(self, row: int, feet: Floats) -> bool:
        """Others have put it beside the stairs or behind a wall, or have long held it up. Ask once at each check."""
        way, scale, waited = self._plans[row].way, self._scale[row], self._steering.waited[row]
        was_at, had_waited = self._at_last_check[row].tolist()
        self._at_last_check[row] = self._gone[row], waited
        if way is None or waited > had_waited:
            return bool(waited // _HELD_UP_SECONDS > had_waited // _HELD_UP_SECONDS)
        is_off_level = abs(way.points_at(self._gone[row])[2] - feet[2]) > _OFF_LEVEL_METRES * scale
        is_stopped = self._gone[row] < was_at + ARRIVED_METRES * scale and self._aside[row] > _MOVED_METRES * scale
        return bool(is_off_level or is_stopped or self._aside[row] > _STRAYED_METRES * scale)

    def _obstacles(self, outlook: Outlook, row: int, under_way: Bools) -> Obstacles:
        to, scale = self.destination, self._scale[row]
        boxes, things = select(outlook.knowledge.obstacles(), row), outlook.knowledge.things()
        counts = boxes.mapped & ~self._mechanics.setup.is_character
        counts[outlook.ignored[row][outlook.ignored[row] >= 0]] = False
        counts[outlook.solids.meshed if outlook.solids else []] = False
        # A box that holds it is a floor or a room.
        place = self._locomotion.place[row]
        counts &= ((boxes.low[:, :2] > place) | (boxes.high[:, :2] < place)).any(axis=1)
        if outlook.is_told:
            counts &= ~things.moving[row] & (boxes.high[:, 2] - boxes.low[:, 2] > _LOWEST_CRATE_METRES * scale)
        found = [Obstacles.boxes(boxes.low[counts], boxes.high[counts])]

        personal = _PERSONAL_METRES * scale * (not (to.is_exact[row] or to.is_for_hands[row]))
        # The room that it asks for is that of its trunk.
        personal += (self._steering.radius[row] - self._atlas.half_width[row]) * self._mechanics.figure.is_bulky[row]
        seen = outlook.vicinity.others(row) if outlook.is_told else outlook.vicinity.seen(np.array([row]))
        if seen is not None:
            people = select(seen, seen.are_standing)
            found.append(Obstacles.people(people.place, people.radius + personal, people.height, people.lean))
        if outlook.is_told and not self._mechanics.setup.are_apart:
            order = outlook.deadline + np.arange(len(under_way)) * TICK / len(under_way)
            has_a_way = under_way | (~self._is_new & (self._found == 0))
            first = (
                has_a_way & (order < order[row]) & (order > order[row] - _SAME_TIME_SECONDS) & ~np.isnan(to.goal[:, 0])
            )
            ends = np.column_stack([self._end, self._mechanics.position[:, 2]])[first]
            radius, height = self._steering.radius[first] + personal, self._mechanics.body.stature[first]
            found.append(Obstacles.people(ends, radius, height, self._lean[first] * _LEANING_SHARE))
        return concatenate(found)

    def _beside(self, row: int, way: Way | None, obstacles: Obstacles) -> Hashable:
        """Roughly where the obstacles are that bear on the way ahead, or on its goal."""
        if not len(obstacles.radius):
            return ()
        scale, height = self._scale[row], float(self._mechanics.body.stature[row])
        is_near = length(obstacles.low[:, :2] - self.destination.goal[row, :2]) < _MINDED_METRES * scale / 2
        if way:
            ahead = way.points_at(self._gone[row] + np.linspace(0.0, _MINDED_METRES * scale, _MINDED_POINTS))
            is_near |= obstacles.gaps(self._atlas.carried(ahead, row), height).min(axis=0) < _BESIDE_METRES * scale
        corners = self._atlas.uncarried(np.vstack([obstacles.low[is_near], obstacles.high[is_near]]), row)
        return frozenset(map(tuple, np.rint(corners[:, :2] / (_MOVED_METRES * scale / 2)).tolist()))


@cache
def _turning_times() -> tuple[Floats, Floats]:
    """Angles, and how long a turn on the spot takes through each, found by making it."""
    angles = np.linspace(_TURNED_RADIANS, np.pi, 48)
    trajectory = Trajectory(np.zeros((len(angles), 2)), -angles, np.full(len(angles), 2 * TICK))
    trajectory.goal.heading[:] = 0.0
    steps = np.zeros(len(angles))
    for _ in range(round(_LONGEST_TURN_SECONDS / (2 * TICK))):
        steps += trajectory.heading < -_TURNED_RADIANS
        trajectory.advance()
    return angles, steps * 2 * TICK
