from ...basics.matrices cimport plus, scaled
from ...basics.scalars cimport lerp
from ...basics.vectors cimport *

cdef double _LONGEST_SPAN, _SHORTEST_SPAN
cdef Index _STEPS_PER_OCTAVE
cdef object _SPANS, _TRANSITION, _TRANSITION_SLOPE, _WANDER

cdef double span_between(double start, double end) noexcept
cdef double place_of(double span)
cdef Mat transition_at(double place, Index model)
cdef double wander_at(double place, Index model)
