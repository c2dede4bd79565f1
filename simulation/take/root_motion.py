"""Root motion: a smooth, level frame on the ground under each body, worked out from the pose alone.

It is kept in the frame of the root as the character's own animation has it. So an object that is keyed along a path, or
carried, takes its root along, and the root adds only what the body does besides.
"""

from dataclasses import dataclass
from math import pi

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import DECISION, TICKS_PER_DECISION
from ...motion.body.ground import Surfaces
from ...motion.body.skeleton import FEET, THIGHS, Body, Joint, Pose
from ..scene.source import BODY, OwnRoots, SceneSample

if not cython.compiled:
    from math import cos, isfinite

    from ...basics.rotations import direction_of, from_quaternion, heading_of, spherical_frame, turned_by
    from ...basics.scalars import clamp, decay, lag, radians, ramp, smoothstep, spring, wrapped
    from ...basics.vectors import (
        UP,
        Flag,
        Index,
        Mat,
        Vec,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_three,
        put_vec,
        quat_at,
        three_at,
        vec_at,
    )
    from ...motion.body.skeleton import HIPS

# A root's shift: along x, y and z in metres, and about z in radians.
_LEVEL = 2
_HEADING = 3
_THIGH_L = Joint.THIGH_L
_THIGH_R = Joint.THIGH_R
_FOOT_L = Joint.FOOT_L
_FOOT_R = Joint.FOOT_R

# Lengths and speeds are an adult's, and grow with the body.
_SWAY_METRES = 0.12  # So far the hips may be from between the feet, and take no root along.
_SWAY_METRES_PER_SECOND = 0.5  # Hips that go faster across the way are not swaying, but leaping.
_SWAY_RADIANS = radians(10)  # So far they may turn from the way that the feet point.
_SLACK_METRES = 0.1  # A root that stands stays until the body is this far off.
_WEAVE_METRES = 0.015  # On its way it keeps straight on, while the body is no further to the side.
_SLACK_RADIANS = radians(25)
_SLACK_HEIGHT_METRES = 0.02
_TRAVEL_METRES_PER_SECOND = 0.25  # From about this speed a body is on its way.
_TRAVEL_RADIANS_PER_SECOND = 0.5
_STRIDE_METRES_PER_SECOND = 0.3  # Feet that pass each other at about this speed are walking.
_STRIDE_HALF_LIFE_SECONDS = 0.173
_VELOCITY_HALF_LIFE_SECONDS = 0.0693
_LEAD_SECONDS = 0.08  # Makes up most of what the spring trails by.
_TIGHTENING_HALF_LIFE_SECONDS = 0.208  # A root that is pulled takes up its slack.
_LOOSENING_HALF_LIFE_SECONDS = 0.347
_HALF_LIFE_SECONDS = np.array([0.0932, 0.0932, 0.21, 0.168])  # For each part of the shift.
# Between these tilts the hips stop telling a heading.
_TUMBLED_COSINE = cos(radians(55))
_UPRIGHT_COSINE = cos(radians(30))
_ON_LEVEL_METRES = 0.004  # A sole this near the root's level needs no ray.
_RAY_ABOVE_METRES = 0.15  # Over the sole.
_RAY_BELOW_METRES = 1.0
_LEAST_INFLUENCE = 0.1  # Under this the root fades back to its own animation.


@dataclass(frozen=True)
class Roots:
    """The ground under each body, in the world."""

    rows: Ints  # (R,) The agents whose roots we drive.
    position: Floats  # (R, 3)
    rotation: Floats  # (R, 3, 3)


class RootMotion:
    """Of the R agents whose roots we drive. It is worked out at each decision, and mixed between."""

    def __init__(self, body: Body, rows: Ints) -> None:
        count = len(rows)
        self._rows, self._size = rows, body.size[rows]
        self._hips_at_rest = body.rest[rows][:, THIGHS, :2].mean(axis=1)
        self._feet_at_rest = body.rest[rows][:, FEET, :2].mean(axis=1)
        self._soles = (body.toe * [0.5, 0.5, 1.0])[rows]  # From the ankles to their middles.
        # Shifts: a goal, a spring that follows it, and those at the ends of the decision under way.
        self._goal, self._value, self._rate, self._start, self._end = np.zeros((5, count, 4))
        self._hips, self._velocity, self._stance = np.zeros((3, count, 2))
        self._stride = np.zeros((count, 3))  # The means of xx, xy and yy, for the velocity at which the feet pass.
        self._tightness = np.zeros((count, 2))  # Of place and heading: 0 is slack, and 1 tight.

    def step(self, tick: Index, pose: Pose, sample: SceneSample, own: OwnRoots) -> Floats:
        """(R, 4) The shifts at this tick."""
        done = tick % TICKS_PER_DECISION
        if not done:
            levels = self._levels(pose, own, sample.surfaces)
            for root in range(len(levels)):
                row, frame = int_at(self._rows, root), from_quaternion(quat_at(own.turn, root))
                heading = self._heading(root, row, pose.rotation, frame)
                place = self._place(root, row, pose.position, vec_at(own.position, root), frame, heading, tick == 0)
                self._pull(root, place + UP * float_at(levels, root), heading)
                self._follow(root, smoothstep(float_at(sample.influence, row, BODY) / _LEAST_INFLUENCE), tick == 0)
        return self._start + (self._end - self._start) * (done / TICKS_PER_DECISION)

    def _heading(self, root: Index, row: Index, rotation: Floats, frame: Mat) -> float:
        """The hips swing with each stride, and the two feet together do not."""
        last, pelvis = float_at(self._goal, root, _HEADING), frame.inverse() * mat_at(rotation, row, HIPS)
        feet = frame.unrotate(mat_at(rotation, row, _FOOT_L).right + mat_at(rotation, row, _FOOT_R).right)
        to_feet = clamp(wrapped(heading_of(feet) - heading_of(pelvis.right)), -_SWAY_RADIANS, _SWAY_RADIANS)
        turn = wrapped(heading_of(pelvis.right) + pi / 2 + to_feet - last)
        return last + turn * smoothstep(ramp(pelvis.up.z, _TUMBLED_COSINE, _UPRIGHT_COSINE))

    def _place(
        self, root: Index, row: Index, position: Floats, origin: Vec, frame: Mat, heading: float, is_first: Flag
    ) -> Vec:
        """The hips go smoothly along the way but sway across it, and the point between the feet does the reverse."""
        left, right = vec_at(position, row, _FOOT_L), vec_at(position, row, _FOOT_R)
        thighs = (vec_at(position, row, _THIGH_L) + vec_at(position, row, _THIGH_R)) / 2
        hips = frame.unrotate(thighs - origin).level() - turned_by(vec_at(self._hips_at_rest, root), heading)
        feet = frame.unrotate((left + right) / 2 - origin).level() - turned_by(
            vec_at(self._feet_at_rest, root), heading
        )
        self._note_gait(root, hips, frame.unrotate(left - right).level(), is_first)
        size, stride = float_at(self._size, root), vec_at(self._stride, root)
        lead = vec_at(self._velocity, root) * _LEAD_SECONDS
        lead -= _across(lead, stride).limited(_SWAY_METRES_PER_SECOND * _LEAD_SECONDS * size)
        return hips + lead - _across(hips - feet, stride).limited(_SWAY_METRES * size)

    def _note_gait(self, root: Index, hips: Vec, stance: Vec, is_first: Flag) -> None:
        """The feet pass each other along the way that it walks, whatever carries it and however its object is keyed."""
        if not is_first:
            usual = DECISION * _STRIDE_METRES_PER_SECOND * float_at(self._size, root)
            passing = (stance - vec_at(self._stance, root)) / usual
            stride = Vec(passing.x * passing.x, passing.x * passing.y, passing.y * passing.y)
            _close_on(stride, self._stride, root, _STRIDE_HALF_LIFE_SECONDS)
            _close_on((hips - vec_at(self._hips, root)) / DECISION, self._velocity, root, _VELOCITY_HALF_LIFE_SECONDS)
        put_vec(hips, self._hips, root)
        put_vec(stance, self._stance, root)

    def _levels(self, pose: Pose, own: OwnRoots, surfaces: Surfaces | None) -> Floats:
        """(R,) That of the ground under both feet, so that a jump or a lifted foot leaves it as it is."""
        count = len(self._rows)
        soles, heights, is_off = np.empty((count, 2, 3)), np.empty((count, 2)), np.empty((count, 2), bool)
        for root in range(count):
            row, up = int_at(self._rows, root), from_quaternion(quat_at(own.turn, root)).up
            last, size = float_at(self._goal, root, _LEVEL), float_at(self._size, root)
            for side in range(2):
                foot = _FOOT_R if side else _FOOT_L
                sole = vec_at(pose.position, row, foot) + mat_at(pose.rotation, row, foot) * vec_at(
                    self._soles, root, side
                )
                height = (sole - vec_at(own.position, root)).dot(up)
                put_vec(sole, soles, root, side)
                put(height, heights, root, side)
                put(abs(height - last) > _ON_LEVEL_METRES * size, is_off, root, side)
        drops, levels = self._drops(soles, is_off, surfaces), np.empty(count)
        for root in range(count):
            put((self._ground(root, 0, heights, drops) + self._ground(root, 1, heights, drops)) / 2, levels, root)
        return levels

    def _drops(self, soles: Floats, is_off: Bools, surfaces: Surfaces | None) -> Floats:
        """(R, 2) From each sole that is off the level down to the ground, or inf."""
        drops = np.full(is_off.shape, np.inf)
        if surfaces is not None and np.count_nonzero(is_off):
            size, points = self._size[is_off.nonzero()[0]], soles[is_off]
            above, below = _RAY_ABOVE_METRES * size, _RAY_BELOW_METRES * size
            start, end = points + geometry.UP * above[:, None], points - geometry.UP * below[:, None]
            drops[is_off] = surfaces.cast(start, end, footing=True)[0] * (above + below) - above
        return drops

    def _ground(self, root: Index, side: Index, heights: Floats, drops: Floats) -> float:
        last, height, drop = (
            float_at(self._goal, root, _LEVEL),
            float_at(heights, root, side),
            float_at(drops, root, side),
        )
        if not isfinite(drop):
            return min(last, height + _RAY_ABOVE_METRES * float_at(self._size, root))
        # A foot that swings out over an edge does not take the root down there.
        return max(height - drop, min(last, height, float_at(heights, root, 1 - side)))

    def _pull(self, root: Index, place: Vec, heading: float) -> None:
        """Draw the goal after these on a leash, which is slack while the root stands and tight on its way."""
        goal, facing, size = (
            three_at(self._goal, root, 0),
            float_at(self._goal, root, _HEADING),
            float_at(self._size, root),
        )
        slack, gap = self._slack(root, 0), place - goal
        most_rise, most_turn = slack * _SLACK_HEIGHT_METRES * size, self._slack(root, 1) * _SLACK_RADIANS
        moved = gap - gap.level().limited(slack * _SLACK_METRES * size) - UP * clamp(gap.z, -most_rise, most_rise)
        moved -= moved.level().reject(direction_of(facing)).limited((1 - slack) * _WEAVE_METRES * size)
        turned = heading - facing - clamp(heading - facing, -most_turn, most_turn)
        put_three(goal + moved, self._goal, root, 0)
        put(facing + turned, self._goal, root, _HEADING)
        # A turn on the spot leaves the slack in its place.
        travel = moved.length() / (_TRAVEL_METRES_PER_SECOND * size)
        self._tighten(root, 0, travel / DECISION)
        self._tighten(root, 1, (travel + abs(turned) / _TRAVEL_RADIANS_PER_SECOND) / DECISION)

    def _slack(self, root: Index, which: Index) -> float:
        """The cube keeps the leash tight through the slow end of a move."""
        looseness = 1 - float_at(self._tightness, root, which)
        return looseness * looseness * looseness

    def _tighten(self, root: Index, which: Index, pace: float) -> None:
        tightness, goal = float_at(self._tightness, root, which), min(pace, 1.0)
        half_life = _TIGHTENING_HALF_LIFE_SECONDS if goal > tightness else _LOOSENING_HALF_LIFE_SECONDS
        put(lag(tightness, goal, DECISION, half_life), self._tightness, root, which)

    def _follow(self, root: Index, weight: float, is_first: Flag) -> None:
        for part in range(len(_HALF_LIFE_SECONDS)):
            goal, rate = UP * float_at(self._goal, root, part), UP * float_at(self._rate, root, part)
            value = goal if is_first else UP * float_at(self._value, root, part)
            value, rate = spring(value, rate, goal, DECISION, float_at(_HALF_LIFE_SECONDS, part))
            put(value.z, self._value, root, part)
            put(rate.z, self._rate, root, part)
            put(value.z * weight if is_first else float_at(self._end, root, part), self._start, root, part)
            put(value.z * weight, self._end, root, part)


@cython.cfunc
def _close_on(goal: Vec, values: Floats, root: Index, half_life: float) -> None:
    put_vec(goal + (vec_at(values, root) - goal) * decay(DECISION, half_life), values, root)


@cython.cfunc
def _across(way: Vec, stride: Vec) -> Vec:
    """The part of a level vector that is not along the stride. With none, that is all of it."""
    along = Vec(stride.x * way.x + stride.y * way.y, stride.y * way.x + stride.z * way.y, 0.0)
    return way - along / (1 + stride.x + stride.z)


def shifted(own: OwnRoots, shift: Floats) -> Roots:
    position, rotation = np.empty((len(shift), 3)), np.empty((len(shift), 3, 3))
    for root in range(len(shift)):
        frame = from_quaternion(quat_at(own.turn, root))
        put_vec(vec_at(own.position, root) + frame * three_at(shift, root, 0), position, root)
        put_mat(frame * spherical_frame(float_at(shift, root, _HEADING), 0.0), rotation, root)
    return Roots(own.rows, position, rotation)
