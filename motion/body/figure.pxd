from ...basics.scalars cimport *
from ...basics.vectors cimport *

cdef double _LARGE_HEAD_SHARE, _BULKY_SHARE

cdef double box_gap(Vec local, Vec half, double corner, double rounding)
