from ..basics.vectors cimport *
from ..simulation.physics.state cimport PropState
from .goal_frame cimport in_goal_frame

cdef Index _CATCH, _GOAL, _PARRY, _WIDE
cdef double inf, _AT_REST_SPEED, _CLEARED_METRES, _SECURE_HOLD_SECONDS

cdef class Referee:
    cdef public object shots, results
    cdef object _goals

    cpdef Flag is_open(self, Index shot)
    cdef Flag _is_touched(self, Index shot)
