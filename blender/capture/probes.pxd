from ...basics.vectors cimport *

cdef double inf
