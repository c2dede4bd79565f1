from ..basics.vectors cimport *
from .memory.beliefs cimport HEARING, TOUCH, VISION, radius_of

cdef double inf, _OLDEST, _NEEDED, _UNNEEDED, _LOST_SECONDS
