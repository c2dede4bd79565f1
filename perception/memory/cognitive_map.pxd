from libc.math cimport floor

from ...basics.scalars cimport clamp
from ...basics.vectors cimport *

cdef double _STICKINESS, _NARROWEST_SURFACE, _FURTHEST

cdef void insert(object voxels, Index agent, Index stimulus, Vec centre, Vec half_size)
cdef double surface_under(object voxels, Index agent, Index stimulus, Vec point, double ground)
