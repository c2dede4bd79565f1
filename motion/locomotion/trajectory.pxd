from ...basics.rotations cimport turned_by
from ...basics.scalars cimport clamp, decay, lag, square, wrapped
from ...basics.table cimport Table
from ...basics.vectors cimport *

cdef Table _MOST_ACCELERATION, _VELOCITY_GAIN, _ACCELERATION_HALF_LIFE, _EASING_FACTOR, _MOST_TURN_RADIANS_PER_TIME
cdef Table _HEADING_GAIN, _TURN_RATE_HALF_LIFE
cdef double BOUND, _BRAKING_SHARE

cdef class Trajectory:
    cdef public object place, heading, velocity, acceleration, wanted, turn_rate
    cdef public Goal goal
    cdef object _step

    cdef double urgency(self, Index row)
    cdef Vec lacking(self, Index row)
    cdef Vec seen(self, Index row, Vec way)
    cdef (Vec, Vec, double) expected(self, Index row, double time)
    cdef double way_left(self, Index row, Vec way)
    cdef void stop(self, Index row, Vec place, double heading)
    cdef void stay(self, Index row)
    cdef void _travel(self, Index row, double step, double urgency)
    cdef void _turn(self, Index row, double step, double urgency)

cdef class Goal:
    cdef public object place, drift, speed, heading, urgency
