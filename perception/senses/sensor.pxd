from ...basics.matrices cimport transposed
from ...basics.noise cimport Key, normal_at
from ...basics.rotations cimport elevation_of, heading_of
from ...basics.vectors cimport *

cdef class Sensor:
    cdef readonly object position, rotation

cdef Vec in_frame_of(Sensor sensor, Index agent, Vec point)
cdef Vec half_size_of(object truth, Index agent, Index stimulus)
cdef Vec noise_at(Key draw, Index count)
