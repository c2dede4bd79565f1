from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .controls cimport Root, floor_under, limb_value, limb_vector, to_world
from .limbs cimport soft_max
from .skeleton cimport HIPS, Body, Pose, leg_joints, side_sign
from .swivel cimport SwivellingLimbs, swivel

cdef double SOFT_FROM, _ANKLE_RADIUS, _LOW_ANKLE, _HIGH_ANKLE, _POINTING_WHEN_LOW, _POINTING_WHEN_HIGH
cdef double _FASTEST_LOOSE_ANKLE, _MOST_TOE_BEND, _DEEPEST_KNEE_BEND, _FOOT_HINGE_SHARE, _STRAIGHTEST
cdef double _SOFT_FROM_STANDING, _TAUT_FROM, _TAUT_RANGE, _WELL_AHEAD, _SOFT_FROM_ALOFT, _STRAIGHTEST_ALOFT
cdef double _PLAYED_STRAIGHTER, _TAUT_LIFT, _WELL_ALOFT_HEIGHT, _DROP_ROUNDING, _DEEPEST_DROP, _DROP_HALF_LIFE
cdef double _LEG_GIVE
cdef object FOOT_CLEARANCE, FOOT_GROUND, FOOT_LOCAL, FOOT_SLACK, FOOT_SLOPE, FOOT_TARGET, FOOT_UNPLANTED, FOOT_YAW
cdef object FOOT_YIELDS, HEEL, KNEE, KNEELING, SPLAY

cdef class Soles:
    cdef public object square, toe, ball, heel, toe_length

cdef class Legs:
    cdef public object drop
    cdef SwivellingLimbs _knees
    cdef object _span, _scale, _size, _step, _knee_radius, _shortest, _has_begun, _in_shin, _drop_rate
    cdef Soles _soles

    cdef (Mat, Vec) _planted(self, Pose pose, object controls, Root root, Index row, Index side)
    cdef double _out_of_reach(self, Pose pose, object controls, Index row, Index side, Vec ankle)
    cdef double _sink(self, Index row, double left, double right)
    cdef double _lift(self, Pose pose, object controls, Index row, Index side, Vec ankle, double played)
    cdef double _cramp(self, Pose pose, object controls, Index row, Index side, Vec ankle)
    cdef void _place_leg(
        self, Pose pose, object controls, Root root, Index row, Index side, Mat foot, Vec ankle, double played
    )
    cdef Mat _loosened(
        self, Index row, Index side, Mat shin, Mat planted, double loose, double clearance, double height
    )
    cdef Mat _within_ankle_speed(self, Index row, Index side, Mat shin, Mat foot)
