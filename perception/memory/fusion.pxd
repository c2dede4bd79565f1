from ...basics.matrices cimport inverted, plus, widened
from ...basics.scalars cimport square
from ...basics.vectors cimport *
from ..senses.percepts cimport Percepts

cdef double _VELOCITY_DOUBT

cdef class Measurements:
    cdef readonly object agent, stimulus, position, covariance
