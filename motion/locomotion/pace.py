"""The timing of steps, from how fast the trajectory goes, in which direction, and over what ground.

Lengths and times are in the body's own units.
"""

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from ..body.ground import Surfaces
from ..requests.kinds import URGENT
from .footing import ground_at

if not cython.compiled:
    from math import isnan

    from ...basics.scalars import clamp, hypot, lerp
    from ...basics.vectors import Index, Vec, float_at, int_at, put, put_vec, vec_at
    from ..poses import gait
    from .footing import ANOTHER_TREAD, EDGE_MARGIN
    from .trajectory import Trajectory

QUICKEST_STEP_TIME = 0.17
_HURRIED_SWING_SHARE = 0.94  # Of a step.
_RUNNING_STANCE_SHARE = 0.68  # Of a step, at the most.
_LONGEST_STANCE_DISTANCE = 0.76
# The share of its time on the ground that a foot spends ahead of the pelvis, in the way that the body goes.
_WALKING_LEAD_SHARE = 0.39
_RUNNING_LEAD_SHARE = 0.34
_BACKWARD_LEAD_SHARE = 0.55

_HIGHEST_STEP = 0.165
_WIDEST_STEP = 0.3
_LONGEST_BACK_STEP = 0.47
_ANTICIPATED_SPEED_SHARE = 0.6  # It sets off with the steps of this share of the speed that it means to reach.
_ANTICIPATED_GAIN = 0.8  # Of velocity within a step, when it is in no hurry.
_CREEPING_SPEED = 0.05

_FELT_ALONG_WAY = np.linspace(-0.28, 1.12, 11)
_STAIR_GRADE = 0.25  # From it on, the treads set the step.
_GRADE_POINTS = 4  # Of those, over which a grade is taken: two usual treads.


class Pace:
    """Arrays are (A,)."""

    def __init__(self, trajectory: Trajectory, scale: Floats) -> None:
        agents = len(scale)
        self._trajectory, self._scale = trajectory, scale
        self.grade = np.zeros(agents)
        self.stretch = np.ones(agents)  # Of the time of a step, by one who is counting them.
        self.own_stretch = np.zeros(agents)  # The share by which its own style stretches a walking step.
        self.speed, self.hurry, self.running, self._backwardness = np.zeros((4, agents))
        self.stair_rate = np.zeros(agents)  # The fewest steps in a unit of time that climb so fast.
        self.step_time, self.swing_time, self.swing_share = np.zeros((3, agents))  # That share is of a step.
        for row in range(agents):
            self.update(row)

    def update(self, row: Index) -> None:
        trajectory = self._trajectory
        velocity, wanted = vec_at(trajectory.velocity, row), vec_at(trajectory.wanted, row)
        speed, urgency, grade = velocity.length(), trajectory.urgency(row), float_at(self.grade, row)
        pace = clamp(_ANTICIPATED_SPEED_SHARE * wanted.length(), speed, speed + 1)
        hurry, running = urgency if urgency <= URGENT else 0.0, gait.RUNNING.at(pace)
        time = lerp(gait.STEP_TIME.at(pace), gait.HURRIED_STEP_TIME.at(pace), hurry) * float_at(self.stretch, row)
        if grade < _STAIR_GRADE:
            time *= 1 + float_at(self.own_stretch, row) * (1 - running)
        gain = (wanted - velocity).limited(_ANTICIPATED_GAIN * max(1 - urgency / URGENT, 0.0))
        going, stair_rate = trajectory.seen(row, velocity), pace * grade / _HIGHEST_STEP
        least_rate = max(_least_rate(going), _least_rate(trajectory.seen(row, velocity + gain)), stair_rate)
        time = max(time / max(time * least_rate, 1.0), QUICKEST_STEP_TIME)

        walking = lerp(gait.WALKING_SWING.at(pace), _HURRIED_SWING_SHARE, hurry)
        stance = min(_RUNNING_STANCE_SHARE, _LONGEST_STANCE_DISTANCE / max(pace * time, _CREEPING_SPEED))
        swing_share = lerp(walking, 2 - stance, running)
        put(speed, self.speed, row)
        put(hurry, self.hurry, row)
        put(running, self.running, row)
        put(stair_rate, self.stair_rate, row)
        put(time, self.step_time, row)
        put(swing_share, self.swing_share, row)
        put(swing_share * time, self.swing_time, row)
        put(min(1 - (going.y + _CREEPING_SPEED) / (speed + _CREEPING_SPEED), 1.3) / 1.3, self._backwardness, row)

    def lead_time(self, row: Index) -> float:
        """From a foot's landing until the pelvis is over it."""
        forward = lerp(_WALKING_LEAD_SHARE, _RUNNING_LEAD_SHARE, float_at(self.running, row))
        share = lerp(forward, _BACKWARD_LEAD_SHARE, float_at(self._backwardness, row))
        return share * (2 * float_at(self.step_time, row) - float_at(self.swing_time, row))

    def feel_grade(self, rows: Ints, level: Floats, surfaces: Surfaces) -> None:
        """Of the ground along the way, near the heights `level` (n,)."""
        trajectory = self._trajectory
        points = len(_FELT_ALONG_WAY)
        line, is_behind = np.empty((len(rows), points, 2)), np.empty((len(rows), points), bool)
        for index in range(len(rows)):
            row = int_at(rows, index)
            way = (vec_at(trajectory.wanted, row) + vec_at(trajectory.velocity, row)).unit()
            # What stands beyond its goal, or rises behind it, is furniture and no part of its way.
            furthest = max(trajectory.way_left(row, way) - EDGE_MARGIN, 0.0)
            for point in range(points):
                along = min(float_at(_FELT_ALONG_WAY, point), furthest)
                put_vec(vec_at(trajectory.place, row) + way * along, line, index, point)
                put(along <= 0, is_behind, index, point)
        height, _ = ground_at(surfaces, line, level, self._scale[rows])
        height[is_behind & (height > level[:, None] + ANOTHER_TREAD)] = np.nan
        run = float_at(_FELT_ALONG_WAY, _GRADE_POINTS) - float_at(_FELT_ALONG_WAY, 0)
        for index in range(len(rows)):
            row, most = int_at(rows, index), 0.0
            for point in range(_GRADE_POINTS, points):
                rise = abs(float_at(height, index, point) - float_at(height, index, point - _GRADE_POINTS))
                if not isnan(rise):
                    most = max(most, rise)
            put(most / run, self.grade, row)
            self.update(row)


@cython.cfunc
def _least_rate(going: Vec) -> float:
    """The fewest steps in a unit of time that keep up with this velocity, since only forward steps can be long."""
    return hypot(going.x / _WIDEST_STEP, min(going.y, 0.0) / _LONGEST_BACK_STEP)
