from ...basics.vectors cimport *
from .bodies cimport Neighbours
from .state cimport PropState

cdef double _ROCKING, _STILL_WITHIN_METRES, _WAKING_GAP
cdef Index _TICKS_TO_SLEEP

cdef Flag is_asleep(PropState props, Index row)
cdef void nudge(PropState props, Index row, Neighbours neighbours)
