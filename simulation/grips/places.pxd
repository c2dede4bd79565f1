from ...basics.rotations cimport from_rotation_vector, slerp, to_rotation_vector
from ...basics.scalars cimport clamp, smoothstep
from ...basics.vectors cimport *

cdef double TICK

cdef object place_at(Vec position, Mat rotation)
