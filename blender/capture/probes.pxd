from ...basics.vectors cimport *

cdef double inf, _ROUNDING_SHARE
