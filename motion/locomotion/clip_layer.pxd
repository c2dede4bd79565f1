from ...basics.rotations cimport turned_by
from ...basics.scalars cimport clamp, degrees, smoothstep, square
from ...basics.springs cimport Smoothed
from ...basics.vectors cimport *
from ..body.controls cimport add, add_three
from .feet cimport Feet
from .footsteps cimport Footsteps
from .matching cimport Matching
from .trajectory cimport Trajectory

cdef Index _HEIGHT
cdef double _FADING_HALF_LIFE, _FADED_SHARE, _SHAPE_HALF_LIFE, _FOOT_HALF_LIFE, _CROSS_FADING_TIME
cdef double _LANDING_HALF_LIVES, _MOST_QUICKENING, _FULL_OVERSTRIDE, _ROLLING_HALF_LIFE, _SAG_SHARE
cdef double _SINKING_HALF_LIFE, _LATE_SHARE, _SHORT_STEP, _CLEARANCE, _CLEARING_GRADE, _SWING_POWER, _LEAST_SWING
cdef double _MOST_SWING, _HURRIED_RATE, _HURRY_HALF_LIFE
cdef Index LIFT, PITCH, YAW

cdef class ClipLayer:
    cdef public object weight
    cdef Matching _matching
    cdef object _has_clips, _step, _scale, _shape, _feet, _is_shaped, _left_frame, _left_share, _faded
    cdef Footsteps _footsteps
    cdef Trajectory _trajectory
    cdef Smoothed _fades, _rolling, _hurry, _sinking

    cpdef double striding(self, Index row)
    cdef double gait_share(self, Index row)
    cdef void add_to(self, object controls, Index row, object rest)
    cdef double lift(self, Index row, Index foot)
    cdef double pitch(self, Index row, Index foot)
    cdef Vec _aside(self, Index row, Index foot)
    cdef double _fade(self, Index row, Flag at_once)
    cdef double _swing(self, Index row)
    cdef void _make_up_for_stride(self, Index row, double height)
    cdef Flag _takes_shape(self, Index row, Index foot, Flag at_once)
    cdef void _shape_foot(self, Index row, Index foot, double swing, object source, object rates)
