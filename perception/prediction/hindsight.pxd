from libc.math cimport log1p

from ...basics.matrices cimport diagonal, inverted, plus
from ...basics.scalars cimport clamp, lerp, square
from ...basics.vectors cimport *
from .trail cimport BEAT, MARKS, Trail, mark

cdef double TRIAL, HEED_MEMORY, SKILL_MEMORY, DOUBT_MEMORY, SKILL_POWER, SMALL_MISS, LEVERAGE, SHARE, FLUKE
cdef double LEAST_HEED
cdef object FIRST_HEED, FIRMNESS
cdef Index TRIAL_BEATS, OPINIONS, STOP, TURN, COURSE, REPEAT
cdef Mat _SPILL

cdef class Hindsight:
    cdef public object trials, due, products, heed, error, skill, doubt

cdef Index review(Hindsight hindsight, Trail trail, Index track)
