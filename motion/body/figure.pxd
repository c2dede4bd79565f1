from ...basics.scalars cimport *
from ...basics.vectors cimport *

cdef class Box:
    cdef Vec middle, half
    cdef Mat frame
    cdef double corner, rounding

    cdef Box place(self, Vec middle, Mat frame, Vec half, double corner, double rounding)
    cdef double reach(self)
    cdef double thickness(self)
    cdef double gap_to(self, Vec point)
    cdef Vec nearest_in_core(self, Vec point)

cdef Box box_at(object boxes, Index row, Index piece)
cdef double box_gap(Vec local, Vec half, double corner, double rounding)
