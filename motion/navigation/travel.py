"""Going to a place, round the obstacles that the agent has mapped. Places are in the world, in metres."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import direction_of, heading_of, length, smoothstep, unit, wrapped
from ...perception.memory.cognitive_map import MappedBoxes
from ..body.skeleton import Body
from ..control.control_rig import ControlRig
from ..locomotion.locomotion import Locomotion
from ..requests.kinds import CALM
from .route import Footprints

# Lengths and speeds are an adult's.
_MARGIN_METRES = 0.5  # The room that it leaves round things.
_LEAST_MARGIN_METRES = 0.3
_LOOK_AHEAD_METRES = 3.0
_ROUTE_SECONDS = 0.13  # Between one search for a route and the next.
_ARRIVED_METRES = 0.1
_A_STEP_OR_TWO_METRES = 0.7  # It does not turn round for a shorter way.
_EASY_TURN_RADIANS = 0.3  # It slows for a wider one.
_SHARP_TURN_RADIANS = 1.7  # It waits for a wider one.
_RUNNING_SPEED = 2.1
_RUNNING_URGENCY = 0.45
_PATIENCE_SECONDS = 1.5


class Travel:
    def __init__(self, body: Body, rig: ControlRig, locomotion: Locomotion) -> None:
        agents = len(body.size)
        self._body, self._rig, self._locomotion = body, rig, locomotion
        self._bend, self._goal = np.full((2, agents, 2), np.nan)
        self._room = np.full(agents, np.inf)
        self._routed_at = np.full(agents, -np.inf)
        self._hemmed_since: Floats = np.full(agents, np.inf)
        self.barred, self.goal_taken = np.zeros((2, agents), bool)

    def head_for(
        self,
        now: float,
        who: Bools,
        goal: Floats,
        short: Floats,
        speed: Floats,
        facing: Floats,
        obstacles: MappedBoxes | None,
        ignored: Ints,
    ) -> None:
        """Go on toward `goal` (A, 2), to stop `short` (A,) of it and then face the heading `facing` (A,), if not NaN.

        The stimuli `ignored` (A, K) are no obstacles.
        """
        locomotion, size = self._locomotion, self._body.size
        place, heading = locomotion.place, locomotion.trajectory.heading
        goal = np.where(who[:, None], goal, place)
        stale = who & ((now >= self._routed_at + _ROUTE_SECONDS) | ~(length(goal - self._goal) < _MARGIN_METRES * size))
        if obstacles is None:
            self._bend[who] = self._goal[who] = goal[who]
        elif stale.any():
            counted = (ignored[..., None] != np.arange(obstacles.mapped.shape[1])).all(axis=1)
            self._route(now, stale, goal, replace(obstacles, mapped=obstacles.mapped & counted))
        direct = ~(length(self._bend - self._goal) > 0)
        bend = np.where(direct[:, None], goal, self._bend)
        way, to_go = unit(bend - place), length(bend - place) + length(goal - bend) - short
        near = direct & (to_go < _A_STEP_OR_TWO_METRES * size)
        final = np.where(
            np.isnan(facing),
            np.where(to_go < 3 * _ARRIVED_METRES * size, locomotion.trajectory.goal.heading, heading_of(way)),
            facing,
        )
        wanted = np.where(near, final, heading_of(way))
        turn = np.abs(wrapped(wanted - heading))

        hemmed = who & (self._room < np.minimum(to_go - _ARRIVED_METRES * size, _ARRIVED_METRES * size))
        self._hemmed_since = np.where(hemmed, np.minimum(self._hemmed_since, now), np.inf)
        self.barred = who & (
            np.isnan(self._bend[:, 0]) & (to_go > _ARRIVED_METRES * size)
            | (now > self._hemmed_since + _PATIENCE_SECONDS)
        )

        pace = speed * np.where(
            near, 1.0, 1 - smoothstep((turn - _EASY_TURN_RADIANS) / (_SHARP_TURN_RADIANS - _EASY_TURN_RADIANS))
        )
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
            bend = footprints.next_point(place, way, goal, _MARGIN_METRES * size)
            if np.isnan(bend).any():
                bend = np.where(
                    np.isnan(bend), footprints.next_point(place, way, goal, _LEAST_MARGIN_METRES * size), bend
                )
            ahead = unit(np.where(np.isnan(bend), goal, bend) - place) * (_LOOK_AHEAD_METRES * size)[:, None]
            room = footprints.room_ahead(place, ahead, _LEAST_MARGIN_METRES * size)
            taken[:] = (footprints.solid & (footprints.gap(goal) < (_MARGIN_METRES * size)[:, None])).any(axis=1)
        self._bend[who], self._goal[who], self._room[who], self._routed_at[who] = bend[who], goal[who], room[who], now
        self.goal_taken[who] = taken[who]
