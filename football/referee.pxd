from ..basics.vectors cimport *
from .goal_frame cimport in_goal_frame

cdef Index _CATCH, _GOAL, _PARRY, _WIDE
cdef double inf, _AT_REST_SPEED, _CLEARED_METRES, _SECURE_HOLD_SECONDS
