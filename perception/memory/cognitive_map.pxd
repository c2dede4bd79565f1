from libc.math cimport floor

from ...basics.scalars cimport clamp
from ...basics.vectors cimport *

cdef double _STICKINESS, _NARROWEST_SURFACE, _FURTHEST

cdef class CognitiveMap:
    cdef public object voxel_size, mapped, corners, tops, broad

cdef void insert(CognitiveMap voxels, Index agent, Index stimulus, Vec centre, Vec half_size)
cdef double surface_under(CognitiveMap voxels, Index agent, Index stimulus, Vec point, double ground)
