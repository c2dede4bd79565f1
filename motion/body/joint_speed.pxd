from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .controls cimport Root, floor_under
from .skeleton cimport Body, Pose, arm_joints, local_rotation, set_local_rotation, turn_joint

cdef double _FASTEST_RADIANS_PER_SECOND, _LEAST_LEVER_METRES
cdef object _LIMITED

cdef class JointSpeedLimit:
    cdef object _who, _most, _fingertip, _scale, _least_lever, _local, _has_begun

    cdef Flag _slow(self, Pose pose, Index row)
    cdef void _lift_off_ground(self, Pose pose, Root root, Index row, Index side)
