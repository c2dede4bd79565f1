from ...basics.scalars cimport clamp, hypot, lerp
from ...basics.vectors cimport *
from ..poses cimport gait
from .footing cimport ANOTHER_TREAD, EDGE_MARGIN
from .trajectory cimport Trajectory

cdef Index _GRADE_POINTS
cdef double URGENT, QUICKEST_STEP_TIME, _HURRIED_SWING_SHARE, _RUNNING_STANCE_SHARE, _LONGEST_STANCE_DISTANCE
cdef double _WALKING_LEAD_SHARE, _RUNNING_LEAD_SHARE, _BACKWARD_LEAD_SHARE, _HIGHEST_STEP, _WIDEST_STEP
cdef double _LONGEST_BACK_STEP, _ANTICIPATED_SPEED_SHARE, _ANTICIPATED_GAIN, _CREEPING_SPEED, _STAIR_GRADE

cdef class Pace:
    cdef public object grade, stretch, own_stretch, speed, hurry, running, stair_rate, step_time, swing_time
    cdef public object swing_share
    cdef Trajectory _trajectory
    cdef object _scale, _backwardness

    cdef void update(self, Index row)
    cdef double lead_time(self, Index row)
