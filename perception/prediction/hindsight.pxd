from libc.math cimport log1p

from ...basics.matrices cimport diagonal, inverted, plus
from ...basics.scalars cimport clamp, lerp, square
from ...basics.vectors cimport *
from .trail cimport BEAT, MARKS, mark

cdef double TRIAL, HEED_MEMORY, SKILL_MEMORY, DOUBT_MEMORY, SKILL_POWER, SMALL_MISS, LEVERAGE, SHARE, FLUKE
cdef double LEAST_HEED
cdef object FIRST_HEED, FIRMNESS
cdef Index TRIAL_BEATS, OPINIONS, STOP, TURN, COURSE, REPEAT
cdef Mat _SPILL

cdef Index review(object hindsight, object trail, Index track)
