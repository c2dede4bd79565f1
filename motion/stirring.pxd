from ..basics.scalars cimport clamp, lerp, smoothstep
from ..basics.vectors cimport *

cdef Index PARTS, _LEGS, _SPINE, _FIRST_ARM, _HOLD
cdef double ENGAGE_TIME, RELAX_TIME, _HANGING_FROM_ARMS, _HANGING_OVER_ARMS, _RAISED_SWING_SHARE
