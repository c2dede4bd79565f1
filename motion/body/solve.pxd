from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .arms cimport Arms
from .clearance cimport Clearance
from .controls cimport Root, to_world, value_of, vector_of
from .joint_speed cimport JointSpeedLimit
from .legs cimport Legs
from .skeleton cimport HEAD, HIPS, NECK, SPINE, Body, Pose, arm_joints, hang, leg_joints, local_rotation, scale_fingers, set_local_rotation

cdef double _SHOULDER_RADIUS, _BEND_LEVER, _MOST_RIGHTING, _SAFE_ROLL, _LYING_HEIGHT, _UPRIGHT_HEIGHT
cdef Index _LEGS, _BACK, _ARM_L, _FIRST_OF_LIMBS
cdef Vec _RIGHTING
cdef object BEND, FACING, HEAD_TURN, PART_OF_JOINT, PELVIS, TUMBLE, TURN

cdef class Solver:
    cdef public Legs legs
    cdef public Arms arms
    cdef object _build, _replaces_spine, _hips_offset, _bends, _shares
    cdef JointSpeedLimit _joint_speed
    cdef Clearance _clearance

    cdef void _pose_trunk(
        self, Pose own, Pose pose, object bones, object controls, Root root, object weight, object base, Index row, double most_lean
    )
    cdef (Vec, Vec) _with_shoulders_up(self, Index row, Vec turn, Vec bend, double height)
