from ...basics.matrices cimport scaled
from ...basics.noise cimport Key, address, normal_at
from ...basics.scalars cimport square
from ...basics.vectors cimport *
from .percepts cimport Percepts
from .sensor cimport Sensor, half_size_of, noise_at

cdef double _POSITION_ERROR_METRES, _SIZE_ERROR_SHARE
cdef Key _TOUCH, _FELT_SIZE

cdef class Touch:
    cdef object _whole_body, _hand_parts, _delay, _pipeline, _keys

    cdef void _report(self, Index thought, object touches, Index contact, object truth, Percepts percepts, Index row)
