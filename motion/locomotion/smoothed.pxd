from ...basics.scalars cimport spring
from ...basics.vectors cimport *



cdef class Smoothed:
    cdef dict __dict__
    cdef double follow(self, double goal, Index row, Index column, double step)
    cdef void stop_at(self, double value, Index row, Index column)
    cdef void reset(self, Index row)
