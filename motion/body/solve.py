"""From a body, its own animation and the controls to a pose, on any proportions, with nothing under the ground."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from .arms import Aim, Arms
from .base_pose import BasePose
from .build import Build
from .clearance import Clearance
from .controls import BEND, FACING, HEAD_TURN, PELVIS, TUMBLE, TURN, Root
from .joint_speed import JointSpeedLimit
from .legs import Legs
from .parts import ARMS, PART_OF_JOINT, Part
from .skeleton import THIGHS, Body, Joint, Pose, bones_of, fade

if not cython.compiled:
    from math import acos, atan2

    from ...basics.rotations import from_rotation_vector, slerp, turn_matrix
    from ...basics.scalars import clamp, degrees, hypot, lerp, ramp
    from ...basics.vectors import (
        IDENTITY,
        TINY,
        UP,
        ZERO,
        Index,
        Mat,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_vec,
        vec_at,
    )
    from .controls import to_world, value_of, vector_of
    from .skeleton import (
        HEAD,
        HIPS,
        NECK,
        SPINE,
        arm_joints,
        hang,
        leg_joints,
        local_rotation,
        scale_fingers,
        set_local_rotation,
    )

_SHOULDER_RADIUS = 0.085
# How much of a bend of the spine shows in the line from the pelvis to the shoulders.
_BEND_LEVER = 0.6
# The neck takes back these shares of the trunk's yaw, roll and pitch, to keep the head up and to the front.
_RIGHTING = Vec(0.5, 0.3, 0.6)
_MOST_RIGHTING = 38.0
_SAFE_ROLL = 30.0  # Degrees, at which no shoulder is near the ground.
# Of the pelvis: between these the body goes from lying along a slope to being upright.
_LYING_HEIGHT = 0.25
_UPRIGHT_HEIGHT = 0.75
_LEGS = int(Part.LEGS)
_BACK = int(Part.SPINE)
_ARM_L = int(Part.ARM_L)
_FIRST_OF_LIMBS = int(Joint.CLAVICLE_L)


class Solver:
    """It remembers only what has inertia: where the hands were, and which way the knees and elbows pointed."""

    def __init__(self, body: Body, build: Build, hand_speed: Floats, replaces_spine: Bools) -> None:
        self._build, self._replaces_spine = build, replaces_spine
        self._hips_offset = body.rest[:, Joint.HIPS] - body.rest[:, THIGHS].mean(axis=1)
        spine = body.present[:, [Joint.SPINE, Joint.CHEST]]
        self._bends = spine.sum(axis=1) > 0
        # Each joint's share of the bend of the back, or of the righting of the head.
        self._shares = np.zeros((len(spine), Joint.HEAD + 1))
        self._shares[:, [Joint.SPINE, Joint.CHEST]] = spine / np.maximum(spine.sum(axis=1, keepdims=True), 1)
        self._shares[:, [Joint.NECK, Joint.HEAD]] = body.present[:, [Joint.NECK, Joint.HEAD]] / 2
        self._joint_speed = JointSpeedLimit(body, build, replaces_spine)
        self._clearance = Clearance(body, build, replaces_spine)
        self.legs, self.arms = Legs(body, build), Arms(body, build, hand_speed)

    def solve(
        self,
        own: Pose,
        controls: Floats,
        root: Root,
        weight: Floats,
        aim: Aim,
        most_lean: Floats,
        base: BasePose | None = None,
        aside: Floats | None = None,
    ) -> Pose:
        """`weight` (A, PARTS) is each part's, against `own`.

        The spine's bend is added to its own: by up to `most_lean` (A,) degrees, on hips that are the character's own.
        Each wrist is moved `aside` (A, 2, 3).
        """
        pose, bones = own.with_joints(np.empty(own.position.shape), np.empty(own.rotation.shape)), bones_of(own)
        for row in range(len(controls)):
            self._pose_trunk(own, pose, bones, controls, root, weight, base, row, float_at(most_lean, row))
        if np.count_nonzero(weight[:, Part.LEGS]):
            self.legs.pose(pose, controls, root, weight[:, Part.LEGS], base.legs if base else None)
        if np.count_nonzero(weight[:, ARMS]):
            self.arms.pose(pose, controls, root, aim)
            if base:
                _take_arms(base, pose)
            self._clearance.apply(pose, controls, aside, base)
            self._joint_speed.apply(pose, root)
        else:
            self.arms.forget()
        of_joint = weight.take(PART_OF_JOINT, 1)
        of_joint[:, :_FIRST_OF_LIMBS] = 1.0
        fade(own, pose, of_joint)
        return pose

    def _pose_trunk(
        self,
        own: Pose,
        pose: Pose,
        bones: Floats,
        controls: Floats,
        root: Root,
        weight: Floats,
        base: BasePose | None,
        row: Index,
        most_lean: float,
    ) -> None:
        """With the limbs hanging from it as they do at rest."""
        legs, spine = float_at(weight, row, _LEGS), float_at(weight, row, _BACK)
        pelvis, turn = vector_of(controls, row, PELVIS), vector_of(controls, row, TURN)
        bend = vector_of(controls, row, BEND) if bool_at(self._bends, row) else ZERO
        if abs(turn.y) >= _SAFE_ROLL:
            turn, bend = self._with_shoulders_up(row, turn, bend, pelvis.z)
        # What the hips are not free to do, the spine does.
        bend += (_within(turn + bend, most_lean) - bend) * (1 - legs)
        tilt = (turn if base is None else turn - vec_at(base.turn, row)) * legs + bend
        tilt -= _yaw(value_of(controls, row, FACING))
        righting = _within(-_RIGHTING.times(tilt), _MOST_RIGHTING) + _yaw(value_of(controls, row, HEAD_TURN))

        position, rotation, facing = pose.position, pose.rotation, _pelvis_rotation(controls, root, row, turn, pelvis.z)
        offset = vec_at(self._hips_offset, row) - (ZERO if base is None else _take_bones(base, bones, row))
        hips = to_world(root, row, pelvis) * float_at(self._build.scale, row) + facing * offset
        put_vec(hips + (vec_at(own.position, row, HIPS) - hips) * (1 - legs), position, row, HIPS)
        put_mat(slerp(mat_at(own.rotation, row, HIPS), facing, legs), rotation, row, HIPS)

        keeps_own, shares = not bool_at(self._replaces_spine, row), self._shares
        for joint in range(SPINE, len(PART_OF_JOINT)):
            local = local_rotation(own.rotation, row, joint) if keeps_own and joint < _FIRST_OF_LIMBS else IDENTITY
            if joint <= HEAD:
                if base is not None:
                    local = slerp(local, mat_at(base.local, row, joint - SPINE), float_at(base.back, row))
                angles = bend if joint < NECK else righting
                local = local * turn_matrix(angles * (spine * float_at(shares, row, joint)))
            hang(position, rotation, row, joint, vec_at(bones, row, joint), local)

    def _with_shoulders_up(self, row: Index, turn: Vec, bend: Vec, height: float) -> tuple[Vec, Vec]:
        """`turn` and `bend`, less whatever roll would put the lower shoulder, or a large head, into the ground."""
        build = self._build
        trunk, shoulder = float_at(build.trunk, row), float_at(build.shoulder, row)
        to_shoulder, to_head = max(hypot(trunk, shoulder), TINY), max(trunk + float_at(build.neck, row), TINY)
        shoulder_drop = clamp((_SHOULDER_RADIUS * float_at(build.girth, row) - height) / to_shoulder, -1.0, 1.0)
        head_drop = clamp((float_at(build.head, row) - height) / to_head, -1.0, 1.0)
        most = degrees(min(acos(shoulder_drop) - atan2(shoulder, trunk), acos(head_drop)))
        lean = turn.y + _BEND_LEVER * bend.y
        excess = Vec(0.0, lean - clamp(lean, -most, most), 0.0)
        if bool_at(self._bends, row):
            return turn - excess * (1 - _BEND_LEVER), bend - excess
        return turn - excess, bend


@cython.cfunc
def _within(angles: Vec, most: float) -> Vec:
    return Vec(clamp(angles.x, -most, most), clamp(angles.y, -most, most), clamp(angles.z, -most, most))


@cython.cfunc
def _yaw(angle: float) -> Vec:
    return Vec(angle, 0.0, 0.0)


@cython.cfunc
def _pelvis_rotation(controls: Floats, root: Root, row: Index, turn: Vec, height: float) -> Mat:
    rotation, slope = turn_matrix(turn + _yaw(degrees(float_at(root.heading, row)))), vec_at(root.slope, row)
    if tumble := value_of(controls, row, TUMBLE):
        rotation = rotation * turn_matrix(_yaw(tumble))
    if slope.x or slope.y:
        return from_rotation_vector(slope.cross(UP) * (1 - ramp(height, _LYING_HEIGHT, _UPRIGHT_HEIGHT))) * rotation
    return rotation


@cython.cfunc
def _take_bones(base: BasePose, bones: Floats, row: Index) -> Vec:
    """Bring `bones` toward the base's, in place. Returns how far that moves the point between the hip joints."""
    theirs, between = base.bones, ZERO
    for joint in range(len(PART_OF_JOINT)):
        part = int_at(PART_OF_JOINT, joint)
        if part > _BACK:
            share = float_at(base.arms, row, part - _ARM_L)
        else:
            share = float_at(base.legs if part == _LEGS else base.back, row)
        if share:
            own = vec_at(bones, row, joint)
            moved = (vec_at(theirs, row, joint) - own) * share
            put_vec(own + moved, bones, row, joint)
            if joint == leg_joints(0)[0] or joint == leg_joints(1)[0]:
                between += moved / 2
    return between


@cython.cfunc
def _take_arms(base: BasePose, pose: Pose) -> None:
    """Bring the arms and hands of `pose` toward the base's."""
    for row in range(len(base.arms)):
        for side in range(2):
            share = float_at(base.arms, row, side)
            if not share:
                continue
            upper, _, hand = arm_joints(side)
            for joint in range(upper - 1, hand + 1):
                local = slerp(local_rotation(pose.rotation, row, joint), mat_at(base.local, row, joint - SPINE), share)
                set_local_rotation(pose, row, joint, local)
            share *= float_at(base.fingers, row, 0)
            put(lerp(float_at(pose.grip, row, side), float_at(base.grip, row, side), share), pose.grip, row, side)
            scale_fingers(pose, row, side, 1 - share)
