from ..basics.scalars cimport clamp, smoothstep
from ..basics.vectors cimport *

cdef double ENGAGE_TIME, RELAX_TIME, _AWAKE_LIVELINESS
cdef Index PARTS, _LEGS, _SPINE, _FIRST_ARM, _AT_EASE
