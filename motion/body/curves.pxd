from ...basics.vectors cimport *

cdef Index _START, _END, _CONSTANT, _LINEAR, _SQUARE, _CUBE
