"""Gets bodies to where their tasks need them, at their own pace or so as to be there on time.

A beat goes by the true scene, and a behaviour by what its agent believes. In metres and seconds; speeds and named
lengths are an adult's.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, concatenate, repeated, select
from ...basics.clock import TICK
from ...basics.geometry import dot, heading_of, length, unit, wrapped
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
        return ~(np.isnan(self.destination.goal[:, 0]) & np.isnan(self.destination.facing[:, 0]))

    @property
    def is_there(self) -> Bools:
        to, trajectory, left = self.destination, self._locomotion.trajectory, self.metres_left / self._scale
        leeway = np.where(np.isnan(to.goal[:, 0]), _TURNED_RADIANS, _ARRIVED_RADIANS)
        turned = ~(np.abs(wrapped(self._facing - trajectory.heading)) > leeway)
        slack = to.slack / self._scale
        is_slow = length(trajectory.velocity) < _ARRIVED_SPEED + slack / _SETTLING_SECONDS / 2
        stands = ((left < ARRIVED_METRES + slack) | self._is_jostled) & turned & is_slow
        is_final = np.array([not plan.is_provisional for plan in self._plans]) | np.isnan(to.goal[:, 0])
        return ~self.is_needed | (is_final & (self.problem == 0) & (stands | (to.passes & (left < _PASSED_METRES))))

    @property
    def _is_jostled(self) -> Bools:
        to, is_near = self.destination, self.metres_left < _JOSTLED_METRES * self._scale
        return is_near & (self._steering.waited > _JOSTLED_SECONDS) & ~(to.is_exact | to.is_for_hands | to.passes)

    def forget(self, who: Bools) -> None:
        """For a new task."""
        self._is_new |= who
        self.problem[who], self.floor[who] = Problem.NONE, np.nan

    def plan(self, outlook: Outlook, who: Bools, speed: Floats, under_way: Bools) -> None:
        """Find how each of `who` would get to its `destination` from here."""
        to, atlas, mechanics = self.destination, self._atlas, self._mechanics
        feet = np.column_stack([mechanics.standing_place, mechanics.position[:, 2]])
        self._speeds[:, 0] = speed
        goes, goal, start = who & ~np.isnan(to.goal[:, 0]), atlas.uncarried(to.goal), atlas.uncarried(feet)
        is_due = goes & (self._is_new | (outlook.now >= self._checked_at + _REPLANNING_SECONDS))
        for row in np.flatnonzero(is_due).tolist():
            self._check_way(outlook, row, feet[row], under_way)
        self.problem[who], self._is_new[goes] = (self._found * goes)[who], False

        toward, end = start.copy(), start.copy()
        self.metres_left[who], self._top_speed[who], self._delays[who] = 0.0, np.inf, 0.0
        is_straight = np.zeros(len(who), bool)
        for row in np.flatnonzero(goes).tolist():
            if way := (plan := self._plans[row]).way:
                bearing = way.bearing(start[row, :2], self._gone[row])
                toward[row], self.metres_left[row], self._top_speed[row], self._delays[row] = bearing[:4]
                self._gone[row], self._aside[row], end[row] = bearing.gone, bearing.aside, way.corners[-1]
                is_straight[row] = plan.is_straight
        # Over open ground, it follows a goal that moves without waiting to plan again.
        if (tracks := is_straight & (length(goal - self._planned.goal) > 0)).any():
            offset = (goal - start) * (1.0, 1.0, 0.0)
            toward[tracks] = end[tracks] = (start + offset - unit(offset) * to.distance[:, None])[tracks]
            self.metres_left[tracks] = length(end - start)[tracks]
        self._direction[who] = unit((atlas.carried(toward) - feet)[:, :2])[who]
        end = atlas.carried(end)
        self._end[who], self.floor[who] = end[who, :2], np.where(self.problem == 0, end[:, 2], np.nan)[who]

        faces_goal = np.isnan(to.facing[:, :1]) & ((to.is_for_hands | outlook.is_told) & goes)[:, None]
        offset = np.where(faces_goal, to.goal, to.facing)[:, :2] - self._end
        is_a_place = faces_goal[:, 0] & (to.distance + to.extent == 0)
        has_bearing = length(offset) > np.where(is_a_place, _BESIDE_A_MARK_METRES, _NO_BEARING_METRES) * self._scale
        self._facing[who] = np.where(has_bearing, heading_of(offset), np.nan)[who]

    def way_ahead(self, row: int) -> Floats:
        """(n, 3) The next few corners."""
        way = self._plans[row].way
        return self._atlas.carried(way.corners_after(self._gone[row])[:WAY_CORNERS], row) if way else np.zeros((0, 3))

    def seconds(self) -> Floats:
        """(A,) That it would take from here, at its own pace."""
        return np.where(self.is_needed, self._durations(slice(1))[:, 0], 0.0)

    def follow(self, vicinity: Vicinity, who: Bools, seconds: Floats, is_under_way: Bools) -> None:
        """Go on for a decision: so as to be there in `seconds` (A,) if it can, or where that is NaN at its own pace."""
        to, speed = self.destination, self._speeds[:, 0]
        if (timed := who & ~np.isnan(seconds)).any():
            in_time = self._durations(slice(1, None)) <= seconds[:, None]
            wanted = np.where(in_time.any(axis=1), _SPEEDS[in_time.argmax(axis=1)], _SPEEDS[-1])
            going = length(self._locomotion.trajectory.velocity)
            fastest = np.maximum(
                np.maximum(_SPEED_PER_METRE_LEFT * self.metres_left / self._scale, going), _BRISK_SPEED
            )
            speed = np.where(timed, np.minimum(wanted, fastest), speed)
        speed, is_tight = np.minimum(speed, self._top_speed), to.is_exact | to.is_for_hands
        if (sets_off := who & is_under_way & (self.metres_left > _PASSED_METRES * self._scale)).any():
            self._locomotion.set_off(sets_off, self._direction * (speed * self._tempo)[:, None])
        course = Course(
            self._direction,
            self.metres_left * ~self._is_jostled,
            speed,
            self._facing,
            to.passes,
            self._aside < _NO_BEARING_METRES * self._scale,
            is_tight,
            np.array([plan.way.edged if plan.way else 0.0 for plan in self._plans]),
        )
        self._steering.steer(who & (self.problem == 0), course, vicinity)
        self._locomotion.halt(who & (self.problem != 0))

    @property
    def is_blocked(self) -> Bools:
        """(A,) It has waited so long that it would give up."""
        return self._steering.is_stuck(_GIVING_UP_SECONDS)

    def _durations(self, columns: slice) -> Floats:
        """(A, n) At each of those speeds."""
        trajectory, left = self._locomotion.trajectory, (self.metres_left / self._scale)[:, None]
        going, is_a_walk = (
            np.maximum(dot(trajectory.velocity, self._direction), 0.0)[:, None],
            left[:, 0] > STEERING_METRES,
        )
        # What speed it has in any other direction must be lost, and the ground that it covers meanwhile made up.
        astray = length(trajectory.velocity - going * self._direction)[:, None]
        left = left + astray * (astray / (2 * BRAKING) + _SETTING_OFF_SECONDS / 2) * (astray > _ARRIVED_SPEED)
        first = np.where(is_a_walk, heading_of(self._direction), trajectory.heading)
        last = np.where(is_a_walk, self._last_heading, first)
        turns = np.abs(wrapped(np.column_stack([first - trajectory.heading, np.nan_to_num(self._facing - last)])))
        turning = _SECONDS_PER_RADIAN * np.maximum(turns - _FREE_TURN_RADIANS * is_a_walk[:, None], 0.0).sum(axis=1)
        turning = np.where(left[:, 0] > ARRIVED_METRES, turning, np.interp(turns[:, 1], *_turning_times()))
        speeds = np.minimum(self._speeds[:, columns], np.sqrt(BRAKING * left + going**2 / 2) + 1e-3)
        setting_off = _SETTING_OFF_SECONDS * np.maximum(1 - going / speeds, 0.0) + astray / BRAKING * _ASTRAY_SHARE
        walking = left / speeds + speeds / (2 * BRAKING) + setting_off + _SETTLING_SECONDS + self._delays[:, columns]
        return (turning[:, None] + walking * (left > ARRIVED_METRES)) * self._tempo[:, None]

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
        self._found[row], self._last_heading[row] = Problem.NONE, heading_of(path.corners[-1] - path.corners[-2])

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
