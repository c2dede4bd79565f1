from .scalars cimport spring, stiffness_of
from .vectors cimport *

cdef (Vec, Vec) limited_spring(
    Vec value, Vec rate, Vec goal, double step, double half_life, double most_speed, double most_acceleration
)

cdef class Smoothed:
    cdef public object value, rate
    cdef object _half_life

    cdef double follow(self, double goal, Index row, Index column, double step)
    cdef void stop_at(self, double value, Index row, Index column)
    cdef void reset(self, Index row)
