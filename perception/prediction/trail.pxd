from libc.math cimport expm1, floor

from ...basics.scalars cimport lerp, square
from ...basics.vectors cimport *

cdef double BEAT, COURSE_WAIT, COURSE_TOLERANCE, _NO_MATCH
cdef double MATCH_MEMORY, MATCH_TOLERANCE, MATCH_HEIGHT, MATCH_PLACE, MATCH_NOW, MATCH_SLOW
cdef Index MARKS, COURSE_MARKS, SHORTEST_PERIOD
cdef object _LINE_FITS

cdef class Trail:
    cdef public object time, beats, marks, course, mismatch, vigour, period, least_mismatch

cdef Flag extend(Trail trail, Index track, double time, double span, (Vec, Vec) before, (Vec, Vec) now)
cdef (Vec, Vec) mark(Trail trail, Index track, Index age)
cdef (Vec, Vec) on_course(Trail trail, Index track, double time)
cdef (Vec, Vec) on_repeat(Trail trail, Index track, double time)
cdef double course_fit(Trail trail, Index track, Vec velocity)
cdef double repeat_fit(Trail trail, Index track, double time, Vec velocity)
