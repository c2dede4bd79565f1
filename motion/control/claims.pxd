from ...basics.vectors cimport *

cdef Index PARTS
