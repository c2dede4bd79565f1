from libc.math cimport log10

from ...basics.vectors cimport *

cdef Index _INVERSE, _LINEAR, _EXPONENT
