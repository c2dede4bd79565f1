from libc.math cimport expm1

from ...basics.matrices cimport diagonal, outer, plus, transposed
from ...basics.scalars cimport square
from ...basics.vectors cimport *
from .dynamics cimport place_of, transition_at, wander_at
from .habits cimport Habits, frequency_of
from .paths cimport fly, swing

cdef double inf, BOUNCE_SPREAD, SKID_SPREAD, GROUNDED, _LEAST_BOUNCE, _LEAST_PROBABILITY
cdef Index TURNING, _COUNT, _FIRST_FLIER, _FLIERS
cdef object _AXIS_NOISE, _DWELL

cdef class Bank:
    cdef public object state, covariance, probability

cdef (Vec, Vec) present(Bank bank, Index track)
cdef double airborne_share(object shares, Index track)
cdef (Vec, Vec) foreseen(Bank bank, Habits habits, Index track, Index model, double span)
cdef (Vec, Vec, Mat) blend(Bank bank, Habits habits, object weight, Index track, double span, object reach, Index point)
