from libc.math cimport floor, log1p

from ...basics.matrices cimport transposed
from ...basics.scalars cimport clamp, square
from ...basics.vectors cimport *
from .habits cimport Habits

cdef double nan, GRAVITY, TURN_FADE, _LEAST_GRAVITY, _GENTLE_IMPACT
cdef object _DRAG

cdef Mat swing(double span, double frequency)
cdef (Vec, Vec, double) fly(Mat start, Vec position, Vec velocity, double span, Habits habits, Index track, Index flier)
