from ...basics.scalars cimport radians
from ...basics.vectors cimport *

cdef double nan, _STEADY_LOOK_COSINE, _SMOOTHING_SHARE, _STALE_LOOK_SECONDS, _FOLLOWING_SECONDS, _REFRACTORY_SECONDS
cdef double _AIMED_AT_COSINE, _READABLE_LOOK_METRES, _UNKNOWN_TARGET_METRES
