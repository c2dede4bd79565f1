"""A limit on how fast arms and ankles turn. In a dive, a limb at a human speed can spin a joint past any person's."""

import cython
import numpy as np

from ...basics.arrays import Bools
from .build import Build
from .controls import Root
from .skeleton import ARM_JOINTS, FEET, JOINTS, Body, Pose

if not cython.compiled:
    from math import cos

    from ...basics.rotations import from_rotation_vector, to_rotation_vector
    from ...basics.scalars import radians, square
    from ...basics.vectors import UP, Flag, Index, Vec, bool_at, float_at, int_at, mat_at, put_mat, vec_at
    from .controls import floor_under
    from .skeleton import arm_joints, local_rotation, set_local_rotation, turn_joint

_LIMITED = np.r_[ARM_JOINTS, FEET]
_FASTEST_RADIANS_PER_SECOND = radians(900)
_LEAST_LEVER_METRES = 0.2  # For an adult.


class JointSpeedLimit:
    def __init__(self, body: Body, build: Build, who: Bools) -> None:
        self._who, self._most = who, _FASTEST_RADIANS_PER_SECOND * build.step
        self._fingertip, self._scale, self._least_lever = body.fingertip, build.scale, _LEAST_LEVER_METRES * body.size
        self._local = np.zeros((len(who), JOINTS, 3, 3))  # At the last step.
        self._has_begun = False

    def apply(self, pose: Pose, root: Root) -> None:
        for row in range(len(self._who)):
            if bool_at(self._who, row) and self._slow(pose, row):
                for side in range(2):
                    self._lift_off_ground(pose, root, row, side)
        self._has_begun = True

    def _slow(self, pose: Pose, row: Index) -> Flag:
        """Returns whether any joint was too fast."""
        rotation, last, most, was_fast = pose.rotation, self._local, float_at(self._most, row), False
        least_trace = 1 + 2 * cos(most)
        for index in range(len(_LIMITED)):
            joint = int_at(_LIMITED, index)
            before, local = mat_at(last, row, joint), local_rotation(rotation, row, joint)
            trace = before.right.dot(local.right) + before.forward.dot(local.forward) + before.up.dot(local.up)
            if trace < least_trace and self._has_begun:
                local = before * from_rotation_vector(to_rotation_vector(before.inverse() * local).limited(most))
                set_local_rotation(pose, row, joint, local)
                was_fast = True
            put_mat(local, last, row, joint)
        return was_fast

    def _lift_off_ground(self, pose: Pose, root: Root, row: Index, side: Index) -> None:
        """An arm that lags may be left in the ground, and is swung up about its shoulder."""
        upper, lower, hand = arm_joints(side)
        position, scale = pose.position, float_at(self._scale, row)
        elbow, wrist = vec_at(position, row, lower), vec_at(position, row, hand)
        tip = wrist + mat_at(pose.rotation, row, hand) * vec_at(self._fingertip, row, side)
        lowest = _deeper(root, row, _deeper(root, row, elbow, wrist, scale), tip, scale)
        depth = floor_under(root, row, lowest, scale) - lowest.z
        if depth > 0:
            axis = (lowest - vec_at(position, row, upper)).cross(UP)
            lever = max(axis.length(), float_at(self._least_lever, row))
            turn_joint(pose, row, upper, from_rotation_vector(axis * (depth / square(lever))))
            put_mat(local_rotation(pose.rotation, row, upper), self._local, row, upper)


@cython.cfunc
def _deeper(root: Root, row: Index, first: Vec, second: Vec, scale: float) -> Vec:
    is_lower = second.z - floor_under(root, row, second, scale) < first.z - floor_under(root, row, first, scale)
    return second if is_lower else first
