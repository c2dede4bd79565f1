from ..basics.vectors cimport *

cdef double DECISION, HUMAN_STATURE, _CREEPING_SPEED, _CUT_PERSON_SPEED
cdef Index NOBODY
