from ...basics.matrices cimport diagonal, transposed, widened
from ...basics.noise cimport Key, address, uniform_at
from ...basics.rotations cimport frame_from
from ...basics.scalars cimport lerp, square
from ...basics.vectors cimport *
from .sensor cimport in_frame_of, noise_at

cdef double _SWELL_DECIBELS, _DISTANCE_ERROR, _NEAREST_METRES, _LEAST_VARIANCE
cdef Key _HEARING, _FRONT_BACK
