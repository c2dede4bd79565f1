"""Gets bodies to where their tasks need them, at their own pace or so as to be there on time.

It goes by the map that it is given: a beat's is the true scene, and a behaviour's is the boxes that it has perceived.
In metres and seconds; speeds and named lengths are an adult's.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, repeated
from ...basics.clock import TICK
from ...basics.geometry import UP, dot, heading_of, length, unit, wrapped
from ...perception.memory.cognitive_map import MappedBoxes
from ..body.ground import Solids
from ..locomotion.trajectory import Trajectory
from ..moves.mechanics import Mechanics
from ..requests.knowledge import Truths
from ..requests.problems import Problem
from ..requests.tasks import unset_vector
from .floor_plan import FloorPlan
from .travel import Travel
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
_ARRIVED_METRES = 0.08
_ARRIVED_SPEED = 0.45
_ARRIVED_RADIANS = 0.4
_TURNED_RADIANS = 0.08  # The same for a turn on the spot.
_LONGEST_TURN_SECONDS = 2.5
# The way is planned again when either end has moved, but not too often.
_MOVED_METRES = 0.25
_REPLANNING_SECONDS = 0.4
_TOO_FAR_METRES = 1.0  # A way that ends this much further off than it should leads nowhere.
_SQUEEZE_METRES = 0.7  # How far it edges on from the last place with room to stand.
_NO_BEARING_METRES = 0.1
_CHEST_HEIGHT_SHARE = 0.8
_IN_SIGHT_SHARE = 0.9  # Of a line of sight: what is met beyond this is the goal itself.


@dataclass(frozen=True)
class Destination:
    """Where to stand. Fields broadcast to a row for each agent."""

    goal: Any = unset_vector()  # With NaN, it stays on the spot.
    distance: Any = 0.0  # From the goal, from where it faces that.
    lean: Any = 0.0  # It minds little being further off by this much.
    extent: Any = 0.0  # How far what is at the goal may keep it off.
    facing: Any = unset_vector()  # A place to face in the end, in place of it.
    is_exact: Any = False  # It must stand on the very goal, however tight that is.
    is_for_hands: Any = False


class Navigator:
    def __init__(self, mechanics: Mechanics) -> None:
        agents, body, rig, locomotion = mechanics.agents, mechanics.body, mechanics.rig, mechanics.locomotion
        self._mechanics, self._body, self._rig, self._locomotion = mechanics, body, rig, locomotion
        self._scale, self._tempo = rig.build.scale, rig.build.tempo
        self._travel = Travel(body, rig, locomotion)
        self.destination = repeated(Destination(), agents)
        self.problem: Ints = np.zeros(agents, int)
        self._ways: dict[int, Way] = {}
        self._planned_at = np.full(agents, -np.inf)
        self._planned_from, self._end, self._direction = np.zeros((3, agents, 2))
        self._planned_to = np.full((agents, 3), np.nan)
        self._facing, self._last_heading = np.full((2, agents), np.nan)
        self._metres_left, self._top_speed = np.zeros(agents), np.full(agents, np.inf)
        # Its own pace comes first.
        self._speeds = np.tile(np.append(1.0, _SPEEDS), (agents, 1))
        self._delays = np.zeros(self._speeds.shape)

    @property
    def is_needed(self) -> Bools:
        """(A,) There is somewhere to go, or some way to turn."""
        return ~(np.isnan(self.destination.goal[:, 0]) & np.isnan(self.destination.facing[:, 0]))

    @property
    def is_there(self) -> Bools:
        trajectory = self._locomotion.trajectory
        near = length(self._locomotion.place - self._end) < _ARRIVED_METRES * self._scale
        leeway = np.where(np.isnan(self.destination.goal[:, 0]), _TURNED_RADIANS, _ARRIVED_RADIANS)
        turned = ~(np.abs(wrapped(self._facing - trajectory.heading)) > leeway)
        return ~self.is_needed | (near & turned & (length(trajectory.velocity) < _ARRIVED_SPEED))

    def forget(self, who: Bools) -> None:
        """For a new task, or after the body has been moved."""
        self._planned_at[who], self._planned_to[who], self.problem[who] = -np.inf, np.nan, Problem.NONE
        for row in np.flatnonzero(who).tolist():
            self._ways.pop(row, None)

    def plan(
        self, now: float, who: Bools, speed: Floats, under_way: Bools, solids: Solids | None, truths: Truths | None
    ) -> None:
        """Find how each of `who` would get to its `destination` from here. With `truths`, it knows the whole scene."""
        to, place = self.destination, self._mechanics.standing_place
        self._speeds[:, 0] = speed
        on_the_spot = np.isnan(to.goal[:, 0])
        straight = who & (on_the_spot | (truths is None))
        if straight.any():
            offset = np.where(on_the_spot[:, None], 0.0, to.goal[:, :2] - place)
            way, left = unit(offset), length(offset) - to.distance * ~on_the_spot
            self._end[straight] = (place + way * left[:, None])[straight]
            self._direction[straight], self._metres_left[straight] = way[straight], left[straight]
            self._last_heading[straight] = heading_of(offset)[straight]
            self._delays[straight], self._top_speed[straight] = 0.0, np.inf
        if truths is not None:
            self._keep_to_ways(now, who & ~straight, under_way, solids, truths)
        goal = np.where(straight[:, None], to.goal, self._planned_to)
        faces_goal = np.isnan(to.facing[:, :1]) & (to.is_for_hands | ~straight)[:, None]
        offset = np.where(faces_goal, goal, to.facing)[:, :2] - self._end
        self._facing[who] = np.where(length(offset) > _NO_BEARING_METRES * self._scale, heading_of(offset), np.nan)[who]

    def seconds(self) -> Floats:
        """(A,) That it would take from here, at its own pace."""
        return np.where(self.is_needed, self._durations(slice(1))[:, 0], 0.0)

    def follow(self, now: float, who: Bools, seconds: Floats, obstacles: MappedBoxes | None, ignored: Ints) -> None:
        """Go on for a decision: so as to be there in `seconds` (A,) if it can, or where that is NaN at its own pace.

        Without a planned way it goes round `obstacles`, other than the stimuli `ignored` (A, K).
        """
        to, place, speed = self.destination, self._locomotion.place, self._speeds[:, 0]
        if (timed := who & ~np.isnan(seconds)).any():
            in_time = self._durations(slice(1, None)) <= seconds[:, None]
            wanted = np.where(in_time.any(axis=1), _SPEEDS[in_time.argmax(axis=1)], _SPEEDS[-1])
            going = length(self._locomotion.trajectory.velocity)
            fastest = np.maximum(
                np.maximum(_SPEED_PER_METRE_LEFT * self._metres_left / self._scale, going), _BRISK_SPEED
            )
            speed = np.where(timed, np.minimum(wanted, fastest), speed)
        on_the_spot = np.isnan(to.goal[:, 0])
        goal, short = place + self._direction * self._metres_left[:, None], np.zeros(len(who))
        if obstacles is not None:
            goal, short = np.where(on_the_spot[:, None], place, to.goal[:, :2]), to.distance * ~on_the_spot
        speed = np.minimum(speed, self._top_speed)
        self._travel.head_for(now, who, goal, short, speed, self._facing, obstacles, ignored)
        if obstacles is not None:
            self.problem[who] = (Problem.NO_WAY * self._travel.barred)[who]

    def _durations(self, columns: slice) -> Floats:
        """(A, n) At each of those speeds."""
        trajectory, left = self._locomotion.trajectory, np.abs(self._metres_left / self._scale)[:, None]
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
        turning = np.where(left[:, 0] > _ARRIVED_METRES, turning, np.interp(turns[:, 1], *_turning_times()))
        speeds = np.minimum(self._speeds[:, columns], np.sqrt(BRAKING * left + going**2 / 2) + 1e-3)
        setting_off = _SETTING_OFF_SECONDS * np.maximum(1 - going / speeds, 0.0) + astray / BRAKING * _ASTRAY_SHARE
        walking = left / speeds + speeds / (2 * BRAKING) + setting_off + _SETTLING_SECONDS + self._delays[:, columns]
        return (turning[:, None] + walking * (left > _ARRIVED_METRES)) * self._tempo[:, None]

    def _keep_to_ways(self, now: float, who: Bools, under_way: Bools, solids: Solids | None, truths: Truths) -> None:
        to, place = self.destination, self._mechanics.standing_place
        moved = np.maximum(length(to.goal - self._planned_to), length(place - self._planned_from) * ~under_way)
        stale = who & ~(moved < _MOVED_METRES * self._scale) & (now >= self._planned_at + _REPLANNING_SECONDS)
        for row in np.flatnonzero(stale).tolist():
            self._plan_way(row, solids, truths.others_of(row))
            self._planned_at[row], self._planned_from[row], self._planned_to[row] = now, place[row], to.goal[row]
        for row in np.flatnonzero(who).tolist():
            bearing = self._ways[row].bearing(place[row])
            self._direction[row], self._metres_left[row], self._top_speed[row], self._delays[row] = bearing

    def _plan_way(self, row: int, solids: Solids | None, people: Floats) -> None:
        to, scale, place = self.destination, float(self._scale[row]), self._mechanics.standing_place[row]
        goal, level, stature = to.goal[row], self._rig.root.origin[row, 2] * scale, self._body.stature[row]
        plan = FloorPlan(solids, people, np.append(place, level), goal, scale, stature)
        corners = plan.way(to.distance[row], to.lean[row])
        short = length(goal[:2] - corners[-1])
        if to.is_exact[row] and short < _SQUEEZE_METRES * scale:
            corners = (
                np.vstack([corners, goal[:2]])
                if short > _ARRIVED_METRES * scale
                else np.vstack([corners[:-1], goal[:2]])
            )
        elif to.is_for_hands[row] and length(corners[-1] - place) < _MOVED_METRES * scale / 2:
            corners = np.array([place, place])
        self._ways[row] = Way(corners, level, scale, self._speeds[row], solids)
        self._end[row], self._last_heading[row] = corners[-1], heading_of(corners[-1] - corners[-2])
        self.problem[row] = Problem.NONE
        allowed = (
            _SQUEEZE_METRES * scale if to.is_exact[row] else to.distance[row] + to.extent[row] + _TOO_FAR_METRES * scale
        )
        if short > allowed:
            chest = np.append(corners[-1], level) + UP * _CHEST_HEIGHT_SHARE * stature
            is_in_sight = solids is None or solids.cast(chest[None], goal[None])[0][0] > _IN_SIGHT_SHARE
            self.problem[row] = Problem.OUT_OF_REACH if to.is_for_hands[row] and is_in_sight else Problem.NO_WAY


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
