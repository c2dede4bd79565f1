from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.springs cimport limited_spring
from ...basics.vectors cimport *
from .controls cimport floor_under, limb_value, limb_vector, to_world, value_of, vector_of
from .limbs cimport soft_max
from .skeleton cimport CHEST, HEAD, arm_joints, side_sign
from .swivel cimport swivel, turn_toward

cdef double TICK, _HAND_HALF_LIFE, _LEAST_TEMPO, _FORESIGHT_TIME, _ELBOW_RADIUS, _ELBOW_SWING, _WRIST_RADIUS
cdef double _HALF_HAND_GAP, _HALF_BASKET_GAP, _LOWEST_W, _W_MARGIN, _W_FINGER_RISE, _BASKET_FINGER_RISE
cdef double _BASKET_FINGER_LEAD, _UPRIGHT_BIAS, _ROOM_BESIDE_SPINE, _ROOM_BEFORE_SPINE, _HEAD_ROOM, _RAISED_ROOM_FACTOR
cdef double _RAISED_ROUNDING_SHARE, _TRUNK_ROUNDING_SHARE, _NEAREST_TO_SHOULDER, _NEAREST_ROUNDING, _SOFT_FROM_HANGING
cdef double _SOFT_FROM_REACHING, _SHRUG_SHARE, _DROOP_SHARE, _MOST_WRIST_BEND_CHORD, _FOREARM_TWIST_RADIANS
cdef Index _WRIST, _FINGERS, _PALM
cdef Vec _ARM_WAY, _ELBOW_WAY, _PROPPED_FINGERS
cdef object CARRY, ELBOW_OUT, HAND, HOLD, PROP, PROP_TURN, PROPPED, REACH
