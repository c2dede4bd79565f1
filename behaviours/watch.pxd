from ..basics.rotations cimport heading_of
from ..basics.scalars cimport sign, wrapped
from ..basics.vectors cimport *

cdef double DECISION, _LEFT_TO_HEAD_RADIANS, _LETHARGY_RADIANS, _NO_BEARING_METRES, _TURNING_RATE
