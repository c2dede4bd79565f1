from ..basics.scalars cimport clamp
from ..basics.vectors cimport *

cdef double _RADIUS
cdef Index _HIPS, _HEAD, _FOOT_L, _FOOT_R
