from ...basics.vectors cimport *

cdef double _MARGIN
cdef Index _FEW_PAIRS
