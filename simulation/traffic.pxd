from ..basics.rotations cimport heading_of
from ..basics.vectors cimport *

cdef double DECISION, HUMAN_STATURE, _CREEPING_SPEED, _CUT_SPEED, _CUT_PERSON_SPEED
cdef double _LEAST_HEIGHT_METRES, _LEAST_HALF_WIDTH_METRES
cdef Index NOBODY
