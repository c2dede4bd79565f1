from ...basics.rotations cimport from_rotation_vector, to_rotation_vector
from ...basics.scalars cimport clamp, ramp, smoothstep, square
from ...basics.vectors cimport *
from ..body.limbs cimport bend_limb
from ..body.skeleton cimport leg_joints

cdef double TICK, _TOUCHING_HEIGHT, _ALOFT_HEIGHT, _HOVERING_HEIGHT, _ROLLING_HEIGHT, _MAKING_UP_TIME
cdef double _ASTRAY_IN_A_BLEND, _ASTRAY, _LEFT_BEHIND, _CREEPING_TIME, _THERE, _STEP_TIME, _LEADING_TIME, _STEP_HEIGHT
cdef double _FULL_STEP_LENGTH, _LOWEST_STEP_SHARE, _LIFTING_SHARE, _SETTING_OFF_SHARE, _LANDED_SHARE
cdef double _STRAIGHTEST_SHARE, _DEEPEST_DROP, _CUT_SPEED, _HURRYING_INFLUENCE, _NO_INFLUENCE
