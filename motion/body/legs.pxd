from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .controls cimport floor_under, limb_value, limb_vector, to_world
from .limbs cimport soft_max
from .skeleton cimport HIPS, leg_joints, side_sign
from .swivel cimport swivel

cdef double SOFT_FROM, _ANKLE_RADIUS, _LOW_ANKLE, _HIGH_ANKLE, _POINTING_WHEN_LOW, _POINTING_WHEN_HIGH
cdef double _FASTEST_LOOSE_ANKLE, _MOST_TOE_BEND, _DEEPEST_KNEE_BEND, _FOOT_HINGE_SHARE, _STRAIGHTEST
cdef double _SOFT_FROM_STANDING, _TAUT_FROM, _TAUT_RANGE, _WELL_AHEAD, _SOFT_FROM_ALOFT, _STRAIGHTEST_ALOFT
cdef double _PLAYED_STRAIGHTER, _TAUT_LIFT, _WELL_ALOFT_HEIGHT, _DROP_ROUNDING, _DEEPEST_DROP, _DROP_HALF_LIFE
cdef double _LEG_GIVE
cdef object FOOT_CLEARANCE, FOOT_GROUND, FOOT_LOCAL, FOOT_SLACK, FOOT_SLOPE, FOOT_TARGET, FOOT_UNPLANTED, FOOT_YAW
cdef object FOOT_YIELDS, HEEL, KNEE, KNEELING, SPLAY
