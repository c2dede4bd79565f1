from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .skeleton cimport Body, Pose

cdef class Box:
    cdef Vec middle, half
    cdef Mat frame
    cdef double corner, rounding

    cdef Box place(self, Vec middle, Mat frame, Vec half, double corner, double rounding)
    cdef double reach(self)
    cdef double thickness(self)
    cdef double gap_to(self, Vec point)
    cdef Vec nearest_in_core(self, Vec point)

cdef class Boxes:
    cdef readonly object middle, frame, half, corner, rounding

cdef Box box_at(Boxes boxes, Index row, Index piece)
cdef double box_gap(Vec local, Vec half, double corner, double rounding)
