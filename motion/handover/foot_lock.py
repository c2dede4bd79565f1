"""Keeps feet from sliding in a blend of two poses. Named lengths and times are in the body's own units.

A foot on the ground stays where it is, and makes that up when it is next in the air, or else by a step of its own.
"""

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ..body.build import Build
from ..body.legs import HEEL_SHARE
from ..body.limbs import Limbs
from ..body.skeleton import Body, Pose
from .transition import Feet

if not cython.compiled:
    from math import exp, sqrt, tanh

    from ...basics.rotations import from_rotation_vector, to_rotation_vector
    from ...basics.scalars import clamp, ramp, smoothstep, square
    from ...basics.vectors import (
        TINY,
        UP,
        ZERO,
        Flag,
        Index,
        Mat,
        Vec,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_vec,
        vec_at,
    )
    from ..body.limbs import bend_limb
    from ..body.skeleton import leg_joints

# Between these heights a sole leaves the ground.
_TOUCHING_HEIGHT = 0.012
_ALOFT_HEIGHT = 0.035
_HOVERING_HEIGHT = 0.04  # An animation's lower foot may stand this far over the floor.
_ROLLING_HEIGHT = 0.008  # Heel and ball share the weight while they are this near to level.
_MAKING_UP_TIME = 0.07  # In the air.
# How far a foot may be from its place before it steps: in a blend, after one, and while the other foot steps too.
_ASTRAY_IN_A_BLEND = 0.04
_ASTRAY = 0.009
_LEFT_BEHIND = 0.45
_CREEPING_TIME = 0.3  # In which it makes up less than that.
_THERE = 1e-5
_STEP_TIME = 0.32
_LEADING_TIME = 0.12
_STEP_HEIGHT = 0.075
_FULL_STEP_LENGTH = 0.15  # A shorter step is lower, down to the next share.
_LOWEST_STEP_SHARE = 0.6
# Shares of a step.
_LIFTING_SHARE = 0.33
_SETTING_OFF_SHARE = 0.15
_LANDED_SHARE = 0.85
_STRAIGHTEST_SHARE = 0.995  # Of a leg's length.
_DEEPEST_DROP = 0.15
_CUT_SPEED = 25.0
# Under this Influence both feet hurry, since at 0 they must be where the user has them.
_HURRYING_INFLUENCE = 0.06
_NO_INFLUENCE = 0.004


class FootLock:
    def __init__(self, body: Body, build: Build) -> None:
        agents, self._build, self._legs = len(build.scale), build, Limbs.legs(body)
        heel, ball = body.toe * [-HEEL_SHARE, -HEEL_SHARE, 1.0], body.ball * (1 - geometry.UP) + body.toe * geometry.UP
        self._soles = np.stack([heel, ball], axis=2)  # (A, 2, 2, 3) From the ankles.
        self._offset, self._twist = np.zeros((agents, 2, 3)), np.zeros((agents, 2))  # From where the pose has them.
        self._phase, self._height = np.ones((agents, 2)), np.zeros((agents, 2))  # Of each foot's own step.
        self._wanted = np.zeros((agents, 2, 3))  # Where the last pose had the ankles.
        # Short legs under a large body have large shoes.
        self._height_unit = np.sqrt(build.scale * np.maximum(build.scale, body.size))

    @property
    def is_at_work(self) -> Bools:
        at_work = np.zeros(len(self._phase), bool)
        for row in range(len(at_work)):
            for foot in range(2):
                if float_at(self._phase, row, foot) < 1 or self._astray(row, foot) > 0:
                    put(True, at_work, row)
        return at_work

    def clearance(self, feet: Feet, floor: Floats) -> Floats:
        """(A, 2) Of each sole over its `floor` (A, 2)."""
        clearance = np.empty((len(floor), 2))
        for row in range(len(floor)):
            for foot in range(2):
                put(self._clearance(row, foot, feet, floor), clearance, row, foot)
        return clearance

    def keep(
        self, pose: Pose, rows: Ints, feet: Feet, last: Feet, floor: Floats, blending: Floats, influence: Floats
    ) -> None:
        """A tick for those rows of `pose`, in place.

        `last` is as they were shown, `floor` (A, 2) the height of the ground, and `blending` (A,) from 0 to 1.
        """
        aloft = np.empty(2)
        for index in range(len(rows)):
            row = int_at(rows, index)
            blend, share, unit = float_at(blending, row), float_at(influence, row), float_at(self._height_unit, row)
            lowest = min(self._clearance(row, 0, feet, floor), self._clearance(row, 1, feet, floor))
            for foot in range(2):
                clearance = self._clearance(row, foot, feet, floor)
                ankle = vec_at(feet.ankle, row, foot) + UP * (max(-clearance, 0.0) * blend)
                height = clearance / unit - clamp(lowest / unit, 0.0, _HOVERING_HEIGHT)
                put(self._follow(row, foot, ankle, height, feet, last, blend > 0, share), aloft, foot)
            self._begin_steps(row, aloft, blend > 0, share)
            self._show(pose, row, feet, smoothstep(share / _NO_INFLUENCE))

    def _follow(
        self,
        row: Index,
        foot: Index,
        ankle: Vec,
        height: float,
        feet: Feet,
        last: Feet,
        is_blending: Flag,
        influence: float,
    ) -> float:
        """A tick of a foot that the pose has at `ankle`, and so high. Returns how far it is aloft, from 0 to 1."""
        step, before = TICK / float_at(self._build.tempo, row), float_at(self._phase, row, foot)
        phase = min(before + step / _STEP_TIME, 1.0)
        aloft = smoothstep(ramp(height, _TOUCHING_HEIGHT, _ALOFT_HEIGHT))
        aloft = max(aloft, smoothstep(min(phase, 1 - phase) / _SETTING_OFF_SHARE - 1))
        slide = self._hold(row, foot, ankle, mat_at(feet.rotation, row, foot), last, 1 - aloft if is_blending else 0.0)

        # How much of its offset it has yet to make up.
        kept, astray, lead = exp(-aloft * step / _MAKING_UP_TIME), self._astray(row, foot), ZERO
        if phase < 1:
            kept = _left_of(phase) / max(_left_of(before), TINY) if _left_of(before) > 0 else 1.0
            # A changing Influence draws the body along, so a foot lands ahead of it.
            if _HURRYING_INFLUENCE < influence < 1:
                lead = (ankle - vec_at(self._wanted, row, foot)).level() * (_LEADING_TIME / step)
        if astray < _ASTRAY and not is_blending:
            kept *= exp(-step / _CREEPING_TIME) if astray > _THERE else 0.0
        if slide > _CUT_SPEED * step or influence <= 0:
            kept, lead = 0.0, ZERO
        put_vec(lead + (vec_at(self._offset, row, foot) - lead) * kept, self._offset, row, foot)
        put(float_at(self._twist, row, foot) * kept, self._twist, row, foot)
        put_vec(ankle, self._wanted, row, foot)
        put(phase if influence > 0 else 1.0, self._phase, row, foot)
        return aloft

    def _hold(self, row: Index, foot: Index, ankle: Vec, rotation: Mat, last: Feet, share: float) -> float:
        """Take that share of its slide and turn out of it. Returns how far it would have slid."""
        twist, offset, was = (
            float_at(self._twist, row, foot),
            vec_at(self._offset, row, foot),
            mat_at(last.rotation, row, foot),
        )
        twist -= share * to_rotation_vector(_twisted(rotation, twist) * was.inverse()).z
        heel, ball = self._sole(row, foot, ankle + offset, _twisted(rotation, twist))
        last_heel, last_ball = self._sole(row, foot, vec_at(last.ankle, row, foot), was)
        on_ball = smoothstep((heel.z - ball.z) / (_ROLLING_HEIGHT * float_at(self._height_unit, row)) + 0.5)
        slide = ((heel - last_heel) * (1 - on_ball) + (ball - last_ball) * on_ball).level()
        put(twist, self._twist, row, foot)
        put_vec(offset - slide * share, self._offset, row, foot)
        return slide.length() / float_at(self._build.scale, row)

    def _begin_steps(self, row: Index, aloft: Floats, is_blending: Flag, influence: float) -> None:
        hurries = influence < _HURRYING_INFLUENCE
        most = _ASTRAY_IN_A_BLEND if is_blending and not hurries else _ASTRAY
        left, right = self._need_to_step(row, 0, aloft, most), self._need_to_step(row, 1, aloft, most)
        leader: Index = 1 if right > left else 0
        other_bears = float_at(self._phase, row, 1 - leader) > _LANDED_SHARE and float_at(aloft, 1 - leader) < 0.5
        for foot in range(2):
            need = right if foot else left
            if need > _LEFT_BEHIND or (need > 0 and foot == leader and (other_bears or hurries)):
                share = 1.0 if is_blending else clamp(need / _FULL_STEP_LENGTH, _LOWEST_STEP_SHARE, 1.0)
                put(0.0, self._phase, row, foot)
                put(_STEP_HEIGHT * share, self._height, row, foot)

    def _need_to_step(self, row: Index, foot: Index, aloft: Floats, most: float) -> float:
        """How far it is astray, if that is over the `most` and it is on the ground."""
        astray = self._astray(row, foot)
        return (
            astray if astray > most and float_at(self._phase, row, foot) == 1 and float_at(aloft, foot) < 0.5 else 0.0
        )

    def _show(self, pose: Pose, row: Index, feet: Feet, shown: float) -> None:
        left, right = self._ankle(row, 0, shown), self._ankle(row, 1, shown)
        pose.position[row, :, 2] -= max(self._drop(pose, row, 0, left), self._drop(pose, row, 1, right))
        for foot in range(2):
            hip, _, ankle = leg_joints(foot)
            bend_limb(pose, row, hip, vec_at(self._legs.hinge, row, foot), right if foot else left)
            twist = float_at(self._twist, row, foot) * shown
            put_mat(_twisted(mat_at(feet.rotation, row, foot), twist), pose.rotation, row, ankle)

    def _ankle(self, row: Index, foot: Index, shown: float) -> Vec:
        phase, height = float_at(self._phase, row, foot), float_at(self._height, row, foot)
        lift = height * float_at(self._height_unit, row) * smoothstep(min(phase, 1 - phase) / _LIFTING_SHARE)
        return vec_at(self._wanted, row, foot) + (vec_at(self._offset, row, foot) + UP * lift) * shown

    def _drop(self, pose: Pose, row: Index, foot: Index, target: Vec) -> float:
        """How far the pelvis must come down for a leg to reach. It may be as straight as it is."""
        thigh, shin, end = leg_joints(foot)
        hip, knee = vec_at(pose.position, row, thigh), vec_at(pose.position, row, shin)
        ankle, leg = vec_at(pose.position, row, end), hip - target
        reach = max(
            _STRAIGHTEST_SHARE * ((knee - hip).length() + (ankle - knee).length()), (ankle - hip).length(), TINY
        )
        drop = leg.z - sqrt(max(square(reach) - leg.level().dot(leg), 0.0))
        # A leg that lies along the ground gains nothing by it.
        drop *= smoothstep(2 * leg.z / reach - 0.5)
        deepest = _DEEPEST_DROP * float_at(self._build.scale, row)
        return deepest * tanh(max(drop, 0.0) / deepest)

    def _astray(self, row: Index, foot: Index) -> float:
        """How far a foot, or its toe, is from where the pose has it."""
        swung = abs(float_at(self._twist, row, foot)) * float_at(self._build.foot, row)
        return vec_at(self._offset, row, foot).length() / float_at(self._build.scale, row) + swung

    def _clearance(self, row: Index, foot: Index, feet: Feet, floor: Floats) -> float:
        heel, ball = self._sole(row, foot, vec_at(feet.ankle, row, foot), mat_at(feet.rotation, row, foot))
        return min(heel.z, ball.z) - float_at(floor, row, foot)

    def _sole(self, row: Index, foot: Index, ankle: Vec, rotation: Mat) -> tuple[Vec, Vec]:
        """The heel and the ball."""
        heel, ball = vec_at(self._soles, row, foot, 0), vec_at(self._soles, row, foot, 1)
        return ankle + rotation * heel, ankle + rotation * ball


@cython.cfunc
def _twisted(rotation: Mat, twist: float) -> Mat:
    return from_rotation_vector(UP * twist) * rotation


@cython.cfunc
def _left_of(phase: float) -> float:
    """The share of its way that a step has yet to go. The foot is up before it sets off, and over its print early."""
    return 1 - smoothstep((phase - _SETTING_OFF_SHARE) / (1 - 2 * _SETTING_OFF_SHARE))
