from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.springs cimport limited_spring
from ...basics.vectors cimport *
from .controls cimport Root, floor_under, limb_value, limb_vector, to_world, value_of, vector_of
from .limbs cimport soft_max
from .skeleton cimport CHEST, HEAD, Body, Pose, arm_joints, side_sign
from .swivel cimport SwivellingLimbs, swivel, turn_toward

cdef double TICK, _HAND_HALF_LIFE, _LEAST_TEMPO, _FORESIGHT_TIME, _ELBOW_RADIUS, _ELBOW_SWING, _WRIST_RADIUS
cdef double _HALF_HAND_GAP, _HALF_BASKET_GAP, _LOWEST_W, _W_MARGIN, _W_FINGER_RISE, _BASKET_FINGER_RISE
cdef double _BASKET_FINGER_LEAD, _UPRIGHT_BIAS, _ROOM_BESIDE_SPINE, _ROOM_BEFORE_SPINE, _HEAD_ROOM, _RAISED_ROOM_FACTOR
cdef double _RAISED_ROUNDING_SHARE, _TRUNK_ROUNDING_SHARE, _NEAREST_TO_SHOULDER, _NEAREST_ROUNDING, _SOFT_FROM_HANGING
cdef double _SOFT_FROM_REACHING, _SHRUG_SHARE, _DROOP_SHARE, _MOST_WRIST_BEND_CHORD, _FOREARM_TWIST_RADIANS
cdef Index _WRIST, _FINGERS, _PALM
cdef Vec _ARM_WAY, _ELBOW_WAY, _PROPPED_FINGERS
cdef object CARRY, ELBOW_OUT, HAND, HOLD, PROP, PROP_TURN, PROPPED, REACH

cdef class Arms:
    cdef object _digits, _span, _interval, _scale, _size, _hand, _head, _has_collar, _rest_rise, _knuckles_at_rest
    cdef object _hand_ahead, _lag, _foresight, _half_life, _most_speed, _most_acceleration, _most_roll, _has_begun
    cdef object _shape, _rate, _goal, _fingers, _palms, _knuckles, _ball, _is_basket, _middle
    cdef SwivellingLimbs _elbows

    cdef void _watch_ball(self, Index row, Mat chest, Vec middle, object aim)
    cdef void _shape_hand(
        self, object controls, Index row, Index side, Mat chest, Vec shoulder, object aim, Flag is_sought
    )
    cdef (Vec, Vec, Vec) _reaching(self, Index row, Index side, Mat chest, Vec shoulder, object aim, double paired)
    cdef Vec _cupping(self, Index row, Index side, Mat chest, Vec ball, Vec facing, Vec spread)
    cdef (Vec, Vec, Vec) _holding(self, Index row, Index side, Mat chest, Vec carry, double radius)
    cdef void _follow(self, Index row, Index side, Vec wrist, Vec fingers, Vec palm)
    cdef void _place_arm(self, Pose pose, object controls, Root root, Index row, Index side, Mat chest, Vec middle)
    cdef Vec _swing_collarbone(self, Pose pose, Index row, Index side, Vec spine, Vec wrist)
    cdef void _turn_hand(
        self, Pose pose, Index row, Index side, Vec fingers, Vec palm, double propped, double lowest_tip
    )
