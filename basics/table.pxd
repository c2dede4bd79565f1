from .vectors cimport *

cdef class Table:
    cdef tuple _keys, _values, _arrays
    cpdef double at(self, double key)
