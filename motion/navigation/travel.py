"""Going to a place, round the obstacles that the agent has mapped. Places are in the world, in metres."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import direction_of, heading_of, length, smoothstep, unit, wrapped
from ...perception.memory.cognitive_map import MappedBoxes
from ..body.skeleton import Body
from ..control.control_rig import ControlRig
from ..locomotion.locomotion import Locomotion
from ..locomotion.trajectory import CALM
from .route import Footprints

# For an adult: the room it leaves round things, the least that it accepts, and how far ahead it checks for that.
MARGIN, _LEAST_MARGIN, _LOOK_AHEAD = 0.5, 0.3, 3.0
_ROUTE_INTERVAL = 0.13
_ARRIVED, _ARRIVED_TURN, _ARRIVED_SPEED = 0.1, 0.3, 0.35
# It does not turn round for a way that is shorter than this.
_A_STEP_OR_TWO = 0.7
# It slows for a turn of more than the first of these radians, and waits for one of more than the second.
_EASY_TURN, _SHARP_TURN = 0.3, 1.7
_RUNNING_SPEED, _RUNNING_URGENCY = 2.1, 0.45
_PATIENCE = 1.5


class Travel:
    def __init__(self, body: Body, rig: ControlRig, locomotion: Locomotion) -> None:
        agents = len(body.size)
        self._body, self._rig, self._locomotion = body, rig, locomotion
        self._bend, self._goal = np.full((2, agents, 2), np.nan)
        self._room = np.full(agents, np.inf)
        self._routed_at = np.full(agents, -np.inf)
        self._hemmed_since: Floats = np.full(agents, np.inf)
        self.arrived, self.barred, self.goal_taken = np.zeros((3, agents), bool)

    def head_for(
        self,
        now: float,
        who: Bools,
        goal: Floats,
        short: Floats,
        speed: Floats,
        facing: Floats,
        obstacles: MappedBoxes,
        ignored: Ints,
    ) -> None:
        """Go on toward `goal` (A, 2), to stop `short` (A,) of it and then face the heading `facing` (A,), if not NaN.

        The stimuli `ignored` (A, K) are no obstacles.
        """
        locomotion, size = self._locomotion, self._body.size
        place, heading = locomotion.place, locomotion.trajectory.heading
        goal = np.where(who[:, None], goal, place)
        stale = who & ((now >= self._routed_at + _ROUTE_INTERVAL) | ~(length(goal - self._goal) < MARGIN * size))
        if stale.any():
            counted = (ignored[..., None] != np.arange(obstacles.mapped.shape[1])).all(axis=1)
            self._route(now, stale, goal, replace(obstacles, mapped=obstacles.mapped & counted))
        direct = ~(length(self._bend - self._goal) > 0)
        bend = np.where(direct[:, None], goal, self._bend)
        way, to_go = unit(bend - place), length(bend - place) + length(goal - bend) - short
        near = direct & (to_go < _A_STEP_OR_TWO * size)
        final = np.where(
            np.isnan(facing),
            np.where(to_go < 3 * _ARRIVED * size, locomotion.trajectory.goal.heading, heading_of(way)),
            facing,
        )
        wanted = np.where(near, final, heading_of(way))
        turn = np.abs(wrapped(wanted - heading))

        hemmed = who & (self._room < np.minimum(to_go - _ARRIVED * size, _ARRIVED * size))
        self._hemmed_since = np.where(hemmed, np.minimum(self._hemmed_since, now), np.inf)
        self.barred = who & (
            np.isnan(self._bend[:, 0]) & (to_go > _ARRIVED * size) | (now > self._hemmed_since + _PATIENCE)
        )
        slow = length(locomotion.trajectory.velocity) < _ARRIVED_SPEED
        self.arrived = who & (np.abs(to_go) < _ARRIVED * size) & (turn < _ARRIVED_TURN) & slow

        pace = speed * np.where(near, 1.0, 1 - smoothstep((turn - _EASY_TURN) / (_SHARP_TURN - _EASY_TURN)))
        ahead = way * np.minimum(to_go, self._room)[:, None]
        urgency = np.where(speed > _RUNNING_SPEED, _RUNNING_URGENCY, CALM)
        locomotion.go(who & ~self.barred, place + ahead, wanted, pace, urgency)
        locomotion.halt(self.barred)

    def _route(self, now: float, who: Bools, goal: Floats, obstacles: MappedBoxes) -> None:
        locomotion, size = self._locomotion, self._body.size
        place, ground = locomotion.place, self._rig.root.origin[:, 2] * self._rig.build.scale
        footprints = Footprints.near(obstacles, place, ground + 0.05 * size, ground + self._body.stature)
        bend = goal
        room: Floats = np.full(len(goal), np.inf)
        taken = np.zeros(len(goal), bool)
        if footprints.solid.any():
            way = direction_of(locomotion.trajectory.goal.heading)
            bend = footprints.next_point(place, way, goal, MARGIN * size)
            if np.isnan(bend).any():
                bend = np.where(np.isnan(bend), footprints.next_point(place, way, goal, _LEAST_MARGIN * size), bend)
            ahead = unit(np.where(np.isnan(bend), goal, bend) - place) * (_LOOK_AHEAD * size)[:, None]
            room = footprints.room_ahead(place, ahead, _LEAST_MARGIN * size)
            taken[:] = (footprints.solid & (footprints.gap(goal) < (MARGIN * size)[:, None])).any(axis=1)
        self._bend[who], self._goal[who], self._room[who], self._routed_at[who] = bend[who], goal[who], room[who], now
        self.goal_taken[who] = taken[who]
