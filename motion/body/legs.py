"""The solver's legs: feet on their targets or carried by the body, and a pelvis that they can reach.

Poses are in metres, and the constants in the body's own units.
"""

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Floats
from .build import Build
from .controls import (
    FOOT_CLEARANCE,
    FOOT_GROUND,
    FOOT_LOCAL,
    FOOT_SLACK,
    FOOT_SLOPE,
    FOOT_TARGET,
    FOOT_UNPLANTED,
    FOOT_YAW,
    FOOT_YIELDS,
    HEEL,
    KNEE,
    KNEELING,
    SPLAY,
    Root,
)
from .limbs import SOFT_FROM, Limbs
from .skeleton import Body, Pose
from .swivel import SwivellingLimbs

if not cython.compiled:
    from math import asin, cos, sin, sqrt, tanh

    from ...basics.rotations import (
        frame_from,
        from_rotation_vector,
        rotation_between,
        to_rotation_vector,
        turn_matrix,
        turned_by,
    )
    from ...basics.scalars import clamp, degrees, lerp, radians, ramp, smoothstep, spring, square
    from ...basics.vectors import TINY, UP, Index, Mat, Vec, float_at, mat_at, put, put_mat, put_vec, vec_at
    from .controls import floor_under, limb_value, limb_vector, to_world
    from .limbs import soft_max
    from .skeleton import HIPS, leg_joints, side_sign
    from .swivel import swivel

KNEE_RADIUS = 0.055
HEEL_SHARE = 0.28  # How far the heel lies behind the ankle, as a share of how far the toe lies ahead.
# The shares of its time between which a plain swing travels.
TRAVEL_FROM = 0.03
TRAVEL_TO = 0.95
_ANKLE_RADIUS = 0.06
# By the height of the ankle: toes are pulled up near the ground, and pointed in the air.
_LOW_ANKLE = 0.15
_HIGH_ANKLE = 0.45
_POINTING_WHEN_LOW = radians(-5)
_POINTING_WHEN_HIGH = radians(34)
_FASTEST_LOOSE_ANKLE = radians(700)
_MOST_TOE_BEND = radians(50)
_DEEPEST_KNEE_BEND = radians(148)
_FOOT_HINGE_SHARE = 0.7

# As shares of a leg's length.
_STRAIGHTEST = 0.9965
_SOFT_FROM_STANDING = 0.984
_TAUT_FROM = 0.97  # A yielding foot begins to lift.
_TAUT_RANGE = 0.07
_WELL_AHEAD = 0.2
_SOFT_FROM_ALOFT = 0.86  # It straightens ever more slowly, so that its knee does not snap.
_STRAIGHTEST_ALOFT = 0.99
_PLAYED_STRAIGHTER = 0.08  # It softens so much later for a leg that a clip swings.

_TAUT_LIFT = 0.08
_WELL_ALOFT_HEIGHT = 0.06
_DROP_ROUNDING = 0.0025  # The height over which the pelvis changes from one leg's limit to the other's.
_DEEPEST_DROP = 0.4
_DROP_HALF_LIFE = 0.042
_LEG_GIVE = 0.007  # By straightening and by its shoe, while the pelvis catches up.


class Soles:
    """(A, 2, ...) Feet that splay at rest are squared, so that FOOT_YAW is the way the toes point on every rig."""

    def __init__(self, body: Body) -> None:
        self.square = geometry.inverse(geometry.frame_from(body.toe * [1.0, 1.0, 0.0], geometry.UP))
        self.toe, self.ball = geometry.rotate(self.square, body.toe), geometry.rotate(self.square, body.ball)
        self.heel = self.toe * [0.0, -HEEL_SHARE, 1.0]
        self.toe_length = np.maximum(self.toe[..., 1] - self.ball[..., 1], 1e-9)

    def pivot(self, pitch: Floats) -> Floats:
        """From the ankle to what the foot rolls about."""
        return np.where(pitch[..., None] > 0, self.ball, self.heel)

    def on_tips(self, pitch: Floats) -> Floats:
        """How far the ball is off the ground at so many radians, since the toes bend no further."""
        return self.toe_length * np.sin(np.maximum(pitch - _MOST_TOE_BEND, 0.0))


def knee_hinges(pelvis: Floats, across_feet: Floats) -> Floats:
    """(A, 2, 3) Over planted feet."""
    hinges = np.empty(across_feet.shape)
    for row in range(len(hinges)):
        for side in range(2):
            put_vec(_knee_hinge(mat_at(pelvis, row), vec_at(across_feet, row, side), 0.0), hinges, row, side)
    return hinges


@cython.cfunc
def _knee_hinge(pelvis: Mat, across_foot: Vec, loose: float) -> Vec:
    """A knee bends about the axis of its hip or, on a planted foot, mostly about the foot's."""
    return pelvis.right + (across_foot - pelvis.right) * (_FOOT_HINGE_SHARE * (1 - loose))


class Legs:
    def __init__(self, body: Body, build: Build) -> None:
        agents, limbs = len(build.scale), Limbs.legs(body)
        self._knees, self._span, self._soles = SwivellingLimbs(limbs, build.step), limbs.span, Soles(body)
        self._scale, self._size, self._step = build.scale, body.size, build.step
        self._knee_radius = KNEE_RADIUS * body.size
        thigh, shin = build.thigh, build.leg - build.thigh
        self._shortest = np.sqrt(thigh * thigh + shin * shin + 2 * thigh * shin * cos(_DEEPEST_KNEE_BEND)) * build.scale
        self._has_begun = False
        self._in_shin = np.zeros((agents, 2, 3, 3))  # How the feet were last turned.
        self.drop = np.zeros(agents)  # By which the pelvis last came down, in the body's units.
        self._drop_rate = np.zeros(agents)

    def pose(self, pose: Pose, controls: Floats, root: Root, weight: Floats, played: Floats | None) -> None:
        """The trunk is moved up or down only by its `weight` (A,). Legs that are `played` (A,) straighten more."""
        position, pose.toes = pose.position, np.empty(pose.toes.shape)
        joints: Index = position.shape[1]
        for row in range(len(controls)):
            share = 0.0 if played is None else float_at(played, row)
            left_foot, left = self._planted(pose, controls, root, row, 0)
            right_foot, right = self._planted(pose, controls, root, row, 1)
            drop = self._sink(
                row, self._out_of_reach(pose, controls, row, 0, left), self._out_of_reach(pose, controls, row, 1, right)
            )
            left += UP * self._lift(pose, controls, row, 0, left, share)
            right += UP * self._lift(pose, controls, row, 1, right, share)
            rise = max(self._cramp(pose, controls, row, 0, left), self._cramp(pose, controls, row, 1, right))
            rise = (rise - drop * float_at(self._scale, row)) * float_at(weight, row)
            for joint in range(joints):
                put(float_at(position, row, joint, 2) + rise, position, row, joint, 2)
            self._place_leg(pose, controls, root, row, 0, left_foot, left, share)
            self._place_leg(pose, controls, root, row, 1, right_foot, right, share)
        self._has_begun = True

    def _planted(self, pose: Pose, controls: Floats, root: Root, row: Index, side: Index) -> tuple[Mat, Vec]:
        """A foot's rotation, and its ankle before any lift. It rolls about its ball or heel, and bends its toes."""
        soles, scale, heading = self._soles, float_at(self._scale, row), float_at(root.heading, row)
        target, pitch = limb_vector(controls, row, FOOT_TARGET, side), limb_value(controls, row, HEEL, side)
        lift, toe_length = max(target.z, 0.0) * scale, float_at(soles.toe_length, row, side)
        # Toes lie flat on the ground, and straighten as the foot leaves it.
        droop = asin(min(0.4 * lift / toe_length, 1.0))
        put(clamp(radians(pitch) - droop, 0.0, _MOST_TOE_BEND), pose.toes, row, side)
        on_tips = toe_length * sin(max(radians(pitch) - _MOST_TOE_BEND, 0.0))

        flat = turn_matrix(Vec(limb_value(controls, row, FOOT_YAW, side) + degrees(heading), 0.0, 0.0))
        slope = limb_vector(controls, row, FOOT_SLOPE, side).level()
        if slope.x or slope.y:
            normal = (UP - turned_by(slope, heading)).unit()
            flat = frame_from(flat.forward.reject(normal), normal)
        foot = flat * turn_matrix(Vec(0.0, 0.0, pitch))
        spot = turned_by(Vec(target.x, target.y, limb_value(controls, row, FOOT_GROUND, side)), heading)
        pivot = vec_at(soles.ball if pitch > 0 else soles.heel, row, side)
        rolled = flat * (pivot - UP * float_at(soles.toe, row, side, 2)) - foot * pivot
        return foot, (vec_at(root.origin, row) + spot) * scale + rolled + UP * max(on_tips - lift, 0.0)

    def _out_of_reach(self, pose: Pose, controls: Floats, row: Index, side: Index, ankle: Vec) -> float:
        """How far the pelvis must come down for this leg, in the body's units."""
        leg, reach = _hip(pose, row, side) - ankle, square(_STRAIGHTEST * float_at(self._span, row, side))
        highest = sqrt(max(reach - square(leg.x) - square(leg.y), reach / 9))
        return (leg.z - highest) / float_at(self._scale, row) - limb_value(controls, row, FOOT_SLACK, side)

    def _sink(self, row: Index, left: float, right: float) -> float:
        """The pelvis is heavy, so it comes up gently. It may be pulled down at once, or a foot would float."""
        needed = min(soft_max(soft_max(left, right, _DROP_ROUNDING), 0.0, _DROP_ROUNDING), _DEEPEST_DROP)
        last, rate = float_at(self.drop, row) if self._has_begun else needed, float_at(self._drop_rate, row)
        sunk, sinking = spring(UP * last, UP * rate, UP * needed, float_at(self._step, row), _DROP_HALF_LIFE)
        drop = max(sunk.z, needed - _LEG_GIVE)
        put(drop, self.drop, row)
        put(sinking.z, self._drop_rate, row)
        return drop

    def _lift(self, pose: Pose, controls: Floats, row: Index, side: Index, ankle: Vec, played: float) -> float:
        """That of its target, and more for a foot that yields to a taut leg."""
        scale, span = float_at(self._scale, row), float_at(self._span, row, side)
        height, yields = limb_vector(controls, row, FOOT_TARGET, side).z, limb_value(controls, row, FOOT_YIELDS, side)
        lift = max(height, 0.0) * scale
        if not yields:
            return lift
        leg = (ankle + UP * lift - _hip(pose, row, side)) / span
        taut = smoothstep((leg.length() - _TAUT_FROM) / _TAUT_RANGE)
        # A foot that a clip is landing must not hang, and then drop.
        landing = played * smoothstep(leg.dot(mat_at(pose.rotation, row, HIPS).forward) / _WELL_AHEAD)
        return lift + yields * taut * max(_TAUT_LIFT - height, 0.0) * (1 - landing) * scale

    def _cramp(self, pose: Pose, controls: Floats, row: Index, side: Index, ankle: Vec) -> float:
        """How far the body must be raised for this leg, if planted, to fold under it. Short, thick legs fold less."""
        leg = _hip(pose, row, side) - ankle
        least = sqrt(max(square(float_at(self._shortest, row)) - square(leg.x) - square(leg.y), 0.0))
        loose = limb_value(controls, row, FOOT_UNPLANTED, side)
        return clamp(least - leg.z, 0.0, least) * (1 - smoothstep(2 * loose))

    def _place_leg(
        self, pose: Pose, controls: Floats, root: Root, row: Index, side: Index, foot: Mat, ankle: Vec, played: float
    ) -> None:
        """`foot` and `ankle` are as they would be if it were planted."""
        scale, span = float_at(self._scale, row), float_at(self._span, row, side)
        pelvis, hip = mat_at(pose.rotation, row, HIPS), _hip(pose, row, side)
        loose = clamp(limb_value(controls, row, FOOT_UNPLANTED, side), 0.0, 1.0)
        yields, clearance = (
            limb_value(controls, row, FOOT_YIELDS, side),
            limb_value(controls, row, FOOT_CLEARANCE, side),
        )
        if loose:
            carried = hip + pelvis * limb_vector(controls, row, FOOT_LOCAL, side) * span
            least = floor_under(root, row, carried, scale) + _ANKLE_RADIUS * float_at(self._size, row)
            ankle += (Vec(carried.x, carried.y, max(carried.z, least + clearance * scale)) - ankle) * loose
        height = limb_vector(controls, row, FOOT_TARGET, side).z
        if aloft := smoothstep(max(4 * loose, height / _WELL_ALOFT_HEIGHT - 0.5 * (1 - yields))):
            ankle -= _overstretch(ankle - hip, span, played) * aloft

        hinge, middle = _knee_hinge(pelvis, foot.right, loose), (hip + ankle) / 2
        pole = hinge.cross(ankle - hip)
        pole += hinge * (limb_value(controls, row, SPLAY, side) * side_sign(side) * pole.length())
        if kneeling := limb_value(controls, row, KNEELING, side):
            knee = to_world(root, row, limb_vector(controls, row, KNEE, side)) * scale
            pole += ((knee - middle) * 2 - pole) * kneeling
        lowest = floor_under(root, row, middle, scale) + float_at(self._knee_radius, row) * (1 - 0.8 * kneeling)
        swivel(self._knees, pose, row, side, ankle, pole, lowest, lerp(_SOFT_FROM_STANDING, SOFT_FROM, yields))

        joint = leg_joints(side)[2]
        shin, ankle = mat_at(pose.rotation, row, joint), vec_at(pose.position, row, joint)
        if loose:
            height = ankle.z - floor_under(root, row, ankle + foot * vec_at(self._soles.toe, row, side) / 2, scale)
            foot = self._loosened(row, side, shin, foot, loose, clearance, height)
            foot = self._within_ankle_speed(row, side, shin, foot)
            put(float_at(pose.toes, row, side) * (1 - loose), pose.toes, row, side)
        put_mat(shin.inverse() * foot, self._in_shin, row, side)
        put_mat(foot * mat_at(self._soles.square, row, side), pose.rotation, row, joint)

    def _loosened(
        self, row: Index, side: Index, shin: Mat, planted: Mat, loose: float, clearance: float, height: float
    ) -> Mat:
        """The rotation of a foot that follows its shin by `loose`, turned up if its toe would dig in."""
        scale, toe = float_at(self._scale, row), vec_at(self._soles.toe, row, side)
        pointed = lerp(_POINTING_WHEN_LOW, _POINTING_WHEN_HIGH, ramp(height / scale, _LOW_ANKLE, _HIGH_ANKLE))
        forward = planted.forward + (shin.forward * cos(pointed) - shin.up * sin(pointed) - planted.forward) * loose
        foot = frame_from(forward, (planted.right + (shin.right - planted.right) * loose).cross(forward))
        way, share = (foot * toe).unit(), smoothstep(2 * loose)
        # While a foot is planted its toes bend, so its unbent tip may be under the ground.
        lowest = lerp(-float_at(self._soles.toe_length, row, side), (0.02 + 0.4 * clearance) * scale, share)
        rise = clamp((lowest - height) / max(toe.length(), TINY), way.z, 1.0)
        return rotation_between(way, way.level().unit() * sqrt(max(1 - square(rise), 0.0)) + UP * rise) * foot

    def _within_ankle_speed(self, row: Index, side: Index, shin: Mat, foot: Mat) -> Mat:
        if not self._has_begun:
            return foot
        carried, most = shin * mat_at(self._in_shin, row, side), _FASTEST_LOOSE_ANKLE * float_at(self._step, row)
        return carried * from_rotation_vector(to_rotation_vector(carried.inverse() * foot).limited(most))


@cython.cfunc
def _hip(pose: Pose, row: Index, side: Index) -> Vec:
    return vec_at(pose.position, row, leg_joints(side)[0])


@cython.cfunc
def _overstretch(leg: Vec, span: float, played: float) -> Vec:
    """The part of the vector from hip to ankle that a yielding leg gives up."""
    start = _SOFT_FROM_ALOFT + _PLAYED_STRAIGHTER * played
    beyond, room = max(leg.length() / span - start, 0.0), _STRAIGHTEST_ALOFT - start
    return leg.unit() * (span * (beyond - room * tanh(beyond / room)))
