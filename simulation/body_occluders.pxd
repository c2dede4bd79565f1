from ..basics.vectors cimport *
from .physics.contact cimport closest_approach

cdef double _RADIUS
cdef Index _HIPS, _HEAD, _FOOT_L, _FOOT_R
