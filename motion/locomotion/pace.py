"""The timing of steps, from how fast the trajectory goes, in which direction, and over what ground.

Lengths and times are in the body's own units.
"""

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import length, limit_length, turned_by, unit
from ..body.ground import Surfaces
from ..poses import gait
from ..requests.kinds import URGENT
from .footing import ANOTHER_TREAD, EDGE_MARGIN, ground_at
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
        self._trajectory, self._scale = trajectory, scale
        self.grade = np.zeros(len(scale))
        self.stretch = np.ones(len(scale))  # Of the time of a step, by one who is counting them.
        self.own_stretch: Floats = np.zeros(len(scale))  # The share by which its own style stretches a walking step.
        self.update()

    def update(self) -> None:
        trajectory = self._trajectory
        self.speed = length(trajectory.velocity)
        pace = np.maximum(self.speed, np.minimum(_ANTICIPATED_SPEED_SHARE * length(trajectory.wanted), self.speed + 1))
        hurry = self.hurry = trajectory.goal.urgency * (trajectory.goal.urgency <= URGENT)
        time = gait.STEP_TIME(pace) * (1 - hurry) + gait.HURRIED_STEP_TIME(pace) * hurry
        self.running = gait.RUNNING(pace)
        time = time * self.stretch * (1 + self.own_stretch * (1 - self.running) * (self.grade < _STAIR_GRADE))
        across, along = turned_by(trajectory.velocity, -trajectory.heading).T
        calm = np.maximum(1 - trajectory.goal.urgency / URGENT, 0.0)
        gain = limit_length(trajectory.wanted - trajectory.velocity, _ANTICIPATED_GAIN * calm)
        soon = trajectory.velocity + gain
        least_rate = np.maximum(_least_rate(across, along), _least_rate(*turned_by(soon, -trajectory.heading).T))
        self.stair_rate = pace * self.grade / _HIGHEST_STEP  # The fewest steps in a unit of time that climb so fast.
        least_rate = np.maximum(least_rate, self.stair_rate)
        self.step_time = np.maximum(time / np.maximum(time * least_rate, 1.0), QUICKEST_STEP_TIME)

        walking = gait.WALKING_SWING(pace) * (1 - hurry) + _HURRIED_SWING_SHARE * hurry
        stance = np.minimum(
            _RUNNING_STANCE_SHARE, _LONGEST_STANCE_DISTANCE / np.maximum(pace * self.step_time, _CREEPING_SPEED)
        )
        self.swing_share = walking + self.running * (2 - stance - walking)  # Of a step.
        self.swing_time = self.swing_share * self.step_time
        self._backwardness = np.minimum(1 - (along + _CREEPING_SPEED) / (self.speed + _CREEPING_SPEED), 1.3) / 1.3

    def lead_time(self, rows: Ints) -> Floats:
        """From a foot's landing until the pelvis is over it."""
        ahead = _WALKING_LEAD_SHARE + self.running[rows] * (_RUNNING_LEAD_SHARE - _WALKING_LEAD_SHARE)
        share = ahead + (_BACKWARD_LEAD_SHARE - ahead) * self._backwardness[rows]
        return share * (2 * self.step_time - self.swing_time)[rows]

    def feel_grade(self, rows: Ints, level: Floats, surfaces: Surfaces) -> None:
        """Of the ground along the way, near the heights `level` (n,)."""
        trajectory = self._trajectory
        way = unit(trajectory.wanted[rows] + trajectory.velocity[rows])
        # What stands beyond its goal, or rises behind it, is furniture and no part of its way.
        along = np.minimum(_FELT_ALONG_WAY, np.maximum(trajectory.way_left(rows, way) - EDGE_MARGIN, 0.0)[:, None])
        line = trajectory.place[rows, None] + way[:, None] * along[..., None]
        height, _ = ground_at(surfaces, line, level, self._scale[rows])
        height[(along <= 0) & (height > level[:, None] + ANOTHER_TREAD)] = np.nan
        rise = np.nan_to_num(np.abs(height[:, _GRADE_POINTS:] - height[:, :-_GRADE_POINTS]))
        self.grade[rows] = rise.max(axis=1) / (_FELT_ALONG_WAY[_GRADE_POINTS] - _FELT_ALONG_WAY[0])
        self.update()


def _least_rate(across: Floats, along: Floats) -> Floats:
    """The fewest steps in a unit of time that keep up with this velocity, since only forward steps can be long."""
    return np.hypot(across / _WIDEST_STEP, np.minimum(along, 0.0) / _LONGEST_BACK_STEP)
