from ...basics.matrices cimport inverted, plus, widened
from ...basics.scalars cimport square
from ...basics.vectors cimport *

cdef double _VELOCITY_DOUBT
