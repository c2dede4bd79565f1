from ...basics.vectors cimport *

cdef double _RESTART_LAG_SECONDS
cdef Index _NO_KICK
