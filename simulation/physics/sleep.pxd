from ...basics.vectors cimport *

cdef double _ROCKING, _STILL_WITHIN_METRES, _WAKING_GAP
cdef Index _TICKS_TO_SLEEP

cdef Flag is_asleep(object props, Index row)
cdef void nudge(object props, Index row, object neighbours)
