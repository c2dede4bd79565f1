from ...basics.matrices cimport diagonal, transposed, widened
from ...basics.noise cimport Key, address, uniform_at
from ...basics.rotations cimport frame_from
from ...basics.scalars cimport lerp, square
from ...basics.vectors cimport *
from .percepts cimport Percepts
from .sensor cimport Sensor, in_frame_of, noise_at

cdef double _SWELL_DECIBELS, _DISTANCE_ERROR, _NEAREST_METRES, _LEAST_VARIANCE
cdef Key _HEARING, _FRONT_BACK

cdef class Hearing:
    cdef public object verdict, busy
    cdef object _fall_off, _settings, _pipeline, _keys, _reported_at, _reported_loudness

    cdef object _due(self, double now, object loudness)
    cdef void _report(self, Index thought, Sensor ears, object truth, object heard, Percepts percepts, Index row)
    cdef (Vec, Mat) _locate(self, Index thought, Index agent, Index stimulus, Vec local)
