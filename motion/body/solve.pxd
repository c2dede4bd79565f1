from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .controls cimport to_world, value_of, vector_of
from .skeleton cimport HEAD, HIPS, NECK, SPINE, arm_joints, hang, leg_joints, local_rotation, scale_fingers, set_local_rotation

cdef double _SHOULDER_RADIUS, _BEND_LEVER, _MOST_RIGHTING, _SAFE_ROLL, _LYING_HEIGHT, _UPRIGHT_HEIGHT
cdef Index _LEGS, _BACK, _ARM_L, _FIRST_OF_LIMBS
cdef Vec _RIGHTING
cdef object BEND, FACING, HEAD_TURN, PART_OF_JOINT, PELVIS, TUMBLE, TURN
