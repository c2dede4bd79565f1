from ...basics.rotations cimport slerp
from ...basics.vectors cimport *

cdef Index HIPS, SPINE, CHEST, NECK, HEAD
cdef Index _UPPER_ARM_L, _UPPER_ARM_R, _THIGH_L, _THIGH_R, _DIGITS, _ANGLES

cdef double side_sign(Index side) noexcept
cdef (Index, Index, Index) arm_joints(Index side) noexcept
cdef (Index, Index, Index) leg_joints(Index side) noexcept
cdef Mat local_rotation(object rotation, Index row, Index joint)
cdef void turn_joint(object pose, Index row, Index joint, Mat turn)
cdef void set_local_rotation(object pose, Index row, Index joint, Mat local)
cdef void hang(object position, object rotation, Index row, Index joint, Vec bone, Mat local)
cdef void scale_fingers(object pose, Index row, Index side, double share)
