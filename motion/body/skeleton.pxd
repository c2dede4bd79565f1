from ...basics.rotations cimport slerp
from ...basics.vectors cimport *

cdef Index HIPS, SPINE, CHEST, NECK, HEAD
cdef Index _UPPER_ARM_L, _UPPER_ARM_R, _THIGH_L, _THIGH_R, _DIGITS, _ANGLES
cdef object _PARENT, _SUBTREE_END

cdef class Body:
    cdef readonly object rest, present, stature, elbow_axis, knee_axis, palm, fingertip, digits, digit_tails
    cdef readonly object digit_joints, digit_radius, palm_depth, toe, ball, seat_depth, figure, eye_reach, has_arms
    cdef readonly object has_legs

cdef class Pose:
    cdef public object position, rotation, grip, face, toes, fingers

cdef double side_sign(Index side) noexcept
cdef (Index, Index, Index) arm_joints(Index side) noexcept
cdef (Index, Index, Index) leg_joints(Index side) noexcept
cdef Mat local_rotation(object rotation, Index row, Index joint)
cdef void turn_joint(Pose pose, Index row, Index joint, Mat turn)
cdef void set_local_rotation(Pose pose, Index row, Index joint, Mat local)
cdef void hang(object position, object rotation, Index row, Index joint, Vec bone, Mat local)
cdef void scale_fingers(Pose pose, Index row, Index side, double share)
