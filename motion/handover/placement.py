"""Places an animation of the legs where the body stands, and has the body go on from where that leaves it.

Meanwhile the animation is the body's home. Named lengths and speeds are in the body's own units.
"""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, length, turned_by, wrapped
from ..body.ground import Solids, surface_at
from ..body.skeleton import THIGHS, Body
from ..control.control_rig import ControlRig
from ..locomotion.home import Home
from ..locomotion.locomotion import Locomotion
from .frames import HEADING, PLACE, Frame, motion_between, moved

COASTING_SECONDS = 0.15  # In which the hips lose most of the velocity that the animation does not have.

# An animation that begins this near its origin, by a distance and by radians, is only in a stance.
_STANCE = (0.45, np.radians(55))
# Likewise for one that begins this near to where the last one ended: the two were made to follow each other.
_SEQUEL = (0.15, np.radians(30))
# One that ends this near to where it began has gone nowhere.
_NOWHERE = (0.08, np.radians(12))
_SEQUEL_SECONDS = 0.2  # The longest gap between two of those.
_AT_THE_GOAL = 0.25
_PLACING_STEPS = 2  # The second tells the animation's velocity.
_WALKING_OFF_SPEED = 1.4  # From a faster end it needs some steps to stop.
_STOPPING_TIME = 0.22
_STOPPING_URGENCY = 0.6
_GROUND_ABOVE = 0.3
_GROUND_BELOW = 1.5


class Placement:
    """Spots are in the `Frame` of each character's object, so whatever carries that takes them along."""

    def __init__(self, body: Body, rig: ControlRig, home: Home, locomotion: Locomotion) -> None:
        self._rig, self._home, self._locomotion, self._scale = rig, home, locomotion, rig.build.scale
        agents = len(self._scale)
        self._at_rest = np.column_stack([body.rest[:, THIGHS, :2].mean(axis=1), np.zeros(agents)])
        self.follows = np.zeros(agents, bool)  # An animation has its legs.
        self.motion, self.level = np.zeros((agents, 3)), np.zeros(agents)  # By which that is moved, and raised.
        # Its last spots, and how far its first was off its rest.
        self._source, self._end, self._stance = np.zeros((3, agents, 3))
        self._aim, self._start = np.zeros((2, agents, 3))  # Where it must begin, and where the first of a series did.
        self._velocity = np.zeros((agents, 2))  # Of the aim.
        self._earlier = np.zeros((agents, 3))  # The motion of the animation that it follows.
        self._is_sequel, self._was_home = np.zeros((2, agents), bool)
        self._steps_left = np.zeros(agents, int)
        self._ended_at = np.full(agents, -np.inf)

    @property
    def is_placing(self) -> Bools:
        return self._steps_left > 0

    def begin(self, who: Bools, source: Floats) -> None:
        """At the first step, for animations that play from before it, and so stay where they are."""
        self.follows |= who
        self._was_home |= who
        self._start[who], self._source[who] = self._at_rest[who], source[who]
        self._stance[who] = (source - self._out_of_stance(source))[who]

    def take_over(self, who: Bools, frame: Frame, now: float) -> None:
        """Note where they stand, before an animation has their legs."""
        locomotion, home, trajectory = self._locomotion, self._home, self._locomotion.trajectory
        is_sequel = self.follows | (now < self._ended_at + _SEQUEL_SECONDS)
        is_home = locomotion.stays_home & (locomotion.on_path | self._is_near_place(trajectory.place, home.place))
        arrives = length(trajectory.goal.place - trajectory.place) < _AT_THE_GOAL
        place = np.where(arrives[:, None], trajectory.goal.place, trajectory.place)
        stands = frame.local(np.column_stack([place, self._rig.root.origin[:, 2]]) * self._scale[:, None])
        turn = wrapped(trajectory.goal.heading - trajectory.heading)
        heading = trajectory.heading + turn * (arrives & (np.abs(turn) < _SEQUEL[1])) - frame.heading
        at_home = frame.local(home.place * self._scale[:, None])
        home_spot = self._out_of_stance(np.column_stack([at_home[:, PLACE], wrapped(home.heading - frame.heading)]))
        home_spot[:, HEADING] += wrapped(trajectory.heading - home.heading) * (locomotion.turned != 0)
        aim = np.where(is_home[:, None], home_spot, np.column_stack([stands[:, PLACE], heading]))
        speed = self._rig.build.tempo * ~(arrives | is_home | is_sequel)

        first = who & ~is_sequel
        self._aim[who] = np.where(is_sequel[:, None], moved(self.motion, self._source), aim)[who]
        self._velocity[who] = (turned_by(trajectory.velocity, -frame.heading) * speed[:, None])[who]
        self._earlier[who], self._is_sequel[who] = self.motion[who], is_sequel[who]
        self._start[first], self._was_home[first] = aim[first], is_home[first]
        is_level = is_home & (np.abs(at_home[:, 2]) < _SEQUEL[0] * self._scale)
        self.level[first] = np.where(is_level, 0.0, np.where(is_home, at_home[:, 2], stands[:, 2]))[first]
        self.follows |= who
        self._steps_left[who] = _PLACING_STEPS
        locomotion.stays_home |= who
        locomotion.turned[who] = 0.0

    def follow(self, source: Floats, end: Floats, is_cut: Bools, is_tied: Bools) -> None:
        """At each step. `source` is the spot under each animation's pelvis, and `end` where it would stand up."""
        placing = self.is_placing & self.follows
        if placing.any():
            seconds = self._rig.build.seconds[:, None]
            self._aim[placing, PLACE] += (self._velocity * seconds)[placing]
            is_measured = (self._steps_left < _PLACING_STEPS) & ~is_cut
            own = length(source[:, PLACE] - self._source[:, PLACE]) / seconds[:, 0] * is_measured
            share = np.maximum(1 - own / np.maximum(length(self._velocity), 1e-9), 0.0)
            aim = self._aim + np.column_stack([self._velocity * (share * COASTING_SECONDS)[:, None], 0 * share])
            first = np.where(self._is_sequel[:, None], source, self._out_of_stance(source))
            goes_on = self._is_sequel & self._is_near(moved(self._earlier, source), aim, _SEQUEL)
            motion = np.where(goes_on[:, None], self._earlier, motion_between(first, aim)) * ~is_tied[:, None]
            self.motion[placing] = motion[placing]
            self.level[placing & is_tied] = 0.0
            fresh = placing & ~self._is_sequel
            self._stance[fresh], self._start[fresh] = (source - first)[fresh], aim[fresh]
            self._steps_left[placing & ~is_cut] -= 1
        self._source[self.follows], self._end[self.follows] = source[self.follows], end[self.follows]
        self._home.restarts |= placing

    def release(self, who: Bools, is_walking: Bools, frame: Frame, now: float, solids: Solids | None) -> None:
        """Give them their legs back. Those that are `is_walking` have been stepping along with the animation."""
        rig, locomotion, home, scale = self._rig, self._locomotion, self._home, self._scale
        end = moved(self.motion, self._end - self._stance)
        has_gone = ~self._is_near(end, self._start, _NOWHERE)
        end = np.where(has_gone[:, None], end, self._start)
        place = frame.world(np.column_stack([end[:, PLACE], self.level]))
        heading, rows = frame.heading + end[:, HEADING], np.flatnonzero(who)
        soles = place[rows] * (1 - UP) + (home.place * scale[:, None])[rows] * UP
        ground = surface_at(solids, soles, _GROUND_ABOVE * scale[rows], _GROUND_BELOW * scale.max())
        place[rows, 2] = np.where(ground[:, 2] == soles[:, 2], place[rows, 2], ground[:, 2])

        is_sent, stays = ~locomotion.stays_home, self._was_home & ~has_gone
        velocity = home.velocity[:, :2] * (length(home.velocity[:, :2]) > _WALKING_OFF_SPEED)[:, None]
        velocity = np.where((is_sent | stays)[:, None], home.velocity[:, :2], velocity)
        rows = np.flatnonzero(who & ~is_walking & ~rig.legs_keyed)
        locomotion.stand_at(rows, place[rows] / scale[rows, None], heading[rows], solids)
        locomotion.nudge(rows, velocity[rows] * rig.build.tempo[rows, None])
        goal, speed = place[:, :2] + velocity * (_STOPPING_TIME * scale)[:, None], length(velocity)
        locomotion.go(who & ~is_sent & ~stays, goal, heading, np.maximum(speed, 1.0), _STOPPING_URGENCY * (speed > 0))
        locomotion.keeps_place |= who & has_gone & ~is_sent
        is_turned = who & stays & ~is_sent & (np.abs(end[:, HEADING]) > _NOWHERE[1])
        locomotion.turned[is_turned] = end[is_turned, HEADING]
        self.follows &= ~who
        self._steps_left[who], self._ended_at[who & ~is_sent] = 0, now
        home.restarts |= who

    def _out_of_stance(self, spot: Floats) -> Floats:
        return np.where(self._is_near(spot, self._at_rest, _STANCE)[:, None], self._at_rest, spot)

    def _is_near(self, first: Floats, second: Floats, most: tuple[float, float]) -> Bools:
        is_close = length(first[:, PLACE] - second[:, PLACE]) < most[0] * self._scale
        return is_close & (np.abs(wrapped(first[:, HEADING] - second[:, HEADING])) < most[1])

    def _is_near_place(self, first: Floats, second: Floats) -> Bools:
        return length(first[:, PLACE] - second[:, PLACE]) < _NOWHERE[0]
