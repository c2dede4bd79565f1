from ...basics.rotations cimport elevation_of, heading_of
from ...basics.vectors cimport *

cdef Vec in_frame_of(object sensor, Index agent, Vec point)
